//! A queue that can be scanned for every job that fits, without looking at most that do not.
//!
//! It is a binary tree over blocks of jobs, and each node holds the least of each need under it.

use crate::Job;

const BLOCK: usize = 16;
const TAKEN: Job =
    Job { length: f64::INFINITY, data: f64::INFINITY, memory: f64::INFINITY, priority: 0.0 };

pub trait Taker {
    /// If this is false, it is also false for every job that needs at least as much.
    fn fits(&self, job: &Job) -> bool;

    fn take(&mut self, number: u32, job: &Job);
}

pub struct Queue<'a> {
    jobs: &'a mut [(u32, Job)],
    /// Node 1 is the root, and the second half has a leaf for each block.
    least: Vec<Job>,
}

fn lesser(a: Job, b: &Job) -> Job {
    let least = |a: f64, b: f64| if b < a { b } else { a };
    Job {
        length: least(a.length, b.length),
        data: least(a.data, b.data),
        memory: least(a.memory, b.memory),
        ..a
    }
}

impl<'a> Queue<'a> {
    pub fn new(jobs: &'a mut [(u32, Job)]) -> Self {
        let leaves = jobs.len().div_ceil(BLOCK).next_power_of_two();
        let mut least = vec![TAKEN; 2 * leaves];
        for (leaf, block) in least[leaves..].iter_mut().zip(jobs.chunks(BLOCK)) {
            *leaf = block.iter().map(|(_, job)| job).fold(TAKEN, lesser);
        }
        (1..leaves)
            .rev()
            .for_each(|node| least[node] = lesser(least[2 * node], &least[2 * node + 1]));
        Self { jobs, least }
    }

    pub fn is_empty(&self) -> bool {
        self.least[1].length.is_infinite()
    }

    /// Offers each job in order. Those that fit leave the queue.
    pub fn scan(&mut self, taker: &mut impl Taker) {
        self.scan_under(1, taker);
    }

    fn scan_under(&mut self, node: usize, taker: &mut impl Taker) {
        if self.least[node].length.is_infinite() || !taker.fits(&self.least[node]) {
            return;
        }
        let Some(block) = node.checked_sub(self.least.len() / 2) else {
            self.scan_under(2 * node, taker);
            self.scan_under(2 * node + 1, taker);
            self.least[node] = lesser(self.least[2 * node], &self.least[2 * node + 1]);
            return;
        };
        let mut least = TAKEN;
        for (number, job) in self.jobs[block * BLOCK..]
            .iter_mut()
            .take(BLOCK)
            .filter(|(_, job)| job.length.is_finite())
        {
            if taker.fits(job) {
                taker.take(*number, job);
                *job = TAKEN;
            }
            least = lesser(least, job);
        }
        self.least[node] = least;
    }

    pub fn rest(&self) -> impl Iterator<Item = (u32, Job)> {
        self.jobs.iter().copied().filter(|(_, job)| job.length.is_finite())
    }
}
