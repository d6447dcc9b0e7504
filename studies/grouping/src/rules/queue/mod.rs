//! A queue that can be scanned for every job that fits, without looking at most that do not.
//!
//! There are two trees over the jobs, and both take exactly those that a scan of the whole list
//! would. Each node holds the least length, the least data and the least memory under it. Together
//! they describe a job that is no larger than any real one there, so a node can be skipped if even
//! that job does not fit.
//!
//! - `by_order` leaves the jobs in their order. It is quick to build and reads memory in sequence,
//!   but skips nothing where long jobs and data-heavy ones lie side by side.
//! - `by_size` sorts like jobs together, so it skips well in any order, but at a higher cost.
//!
//! A queue begins with the first. It changes to the second once the first has wasted about as much
//! time as building the second takes, so no order of jobs makes it quadratic.

mod by_order;
mod by_size;

use by_order::OrderTree;
use by_size::SizeTree;

use crate::Job;

/// The jobs under each leaf of a tree.
const BLOCK_SIZE: usize = 16;
/// The queue changes to the size tree once the order tree has opened more than this many blocks for
/// each job without finding a job that fits.
const WASTE_A_JOB: usize = 4;
const ROOT: usize = 1;
/// Stands in the place of a job that has left the queue.
const TAKEN: Job =
    Job { length: f64::INFINITY, data: f64::INFINITY, memory: f64::INFINITY, priority: 0.0 };

/// Something that is being filled with jobs.
pub trait Packer {
    /// Whether there is room for a job. If not, there is none for any that needs at least as much.
    fn fits(&self, job: &Job) -> bool;

    /// Adds a job that fits.
    fn take(&mut self, number: u32, job: &Job);
}

#[inline]
fn is_taken(job: &Job) -> bool {
    job.length.is_infinite()
}

/// The lesser of each of two jobs' needs.
#[inline]
fn least_of(a: Job, b: &Job) -> Job {
    // No need is NaN, and this is quicker than `f64::min`, which allows for one.
    let lesser = |a: f64, b: f64| if b < a { b } else { a };
    Job {
        length: lesser(a.length, b.length),
        data: lesser(a.data, b.data),
        memory: lesser(a.memory, b.memory),
        ..a
    }
}

/// Jobs with their numbers, in a given order.
pub struct JobQueue<'a> {
    jobs: &'a mut [(u32, Job)],
    tree: Tree,
}

enum Tree {
    ByOrder(OrderTree),
    BySize(SizeTree),
}

impl<'a> JobQueue<'a> {
    /// The most memory that the trees take for each job. Each has up to four nodes for each block.
    pub const BYTES_A_JOB: u64 = 64;

    pub fn new(jobs: &'a mut [(u32, Job)]) -> Self {
        Self { tree: Tree::ByOrder(OrderTree::new(jobs)), jobs }
    }

    pub fn is_empty(&self) -> bool {
        match &self.tree {
            Tree::ByOrder(tree) => tree.is_empty(),
            Tree::BySize(tree) => tree.is_empty(),
        }
    }

    /// The jobs that have not been taken, in order.
    pub fn remaining(&self) -> impl Iterator<Item = (u32, Job)> {
        self.jobs.iter().copied().filter(|(_, job)| !is_taken(job))
    }

    /// Offers each job in order. Those that fit go to the packer, and leave the queue.
    pub fn scan(&mut self, packer: &mut impl Packer) {
        match &mut self.tree {
            Tree::ByOrder(tree) => {
                tree.scan(self.jobs, packer);
                if tree.blocks_opened_in_vain() > WASTE_A_JOB * self.jobs.len() {
                    self.tree = Tree::BySize(SizeTree::new(self.jobs));
                }
            }
            Tree::BySize(tree) => {
                // Room only shrinks, so a job that has been passed over never fits later in a scan.
                while let Some(position) = tree.take_first_fitting(packer) {
                    let (number, job) = &mut self.jobs[position];
                    packer.take(*number, job);
                    *job = TAKEN;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use gridsweep_core::Seed;

    use super::*;

    /// A group with equal room for length, data and memory. It counts the questions put to it.
    struct Bin {
        room: Job,
        taken: Vec<u32>,
        questions: Cell<usize>,
    }

    impl Bin {
        fn new(room: f64) -> Self {
            let room = Job { length: room, data: room, memory: room, priority: 0.0 };
            Self { room, taken: Vec::new(), questions: Cell::new(0) }
        }
    }

    impl Packer for Bin {
        fn fits(&self, job: &Job) -> bool {
            self.questions.set(self.questions.get() + 1);
            let room = self.room;
            job.length <= room.length && job.data <= room.data && job.memory <= room.memory
        }

        fn take(&mut self, number: u32, job: &Job) {
            self.room.length -= job.length;
            self.room.data -= job.data;
            self.room.memory -= job.memory;
            self.taken.push(number);
        }
    }

    #[test]
    fn the_size_tree_takes_what_a_plain_scan_does() {
        let mut rng = Seed(1).rng();
        for _ in 0..50 {
            let count = 1 + rng.below(300) as u32;
            let mut amount = || rng.below(12) as f64;
            let mut draw =
                || Job { length: amount(), data: amount(), memory: amount(), priority: 0.0 };
            let mut jobs: Vec<(u32, Job)> = (0..count).map(|number| (number, draw())).collect();
            let mut list = jobs.clone();
            let mut queue = JobQueue { tree: Tree::BySize(SizeTree::new(&jobs)), jobs: &mut jobs };
            while !list.is_empty() {
                let room = rng.below(40) as f64;
                let mut expected = Bin::new(room);
                list.retain(|(number, job)| {
                    let fits = expected.fits(job);
                    if fits {
                        expected.take(*number, job);
                    }
                    !fits
                });
                let mut bin = Bin::new(room);
                queue.scan(&mut bin);
                assert_eq!(bin.taken, expected.taken);
                assert!(queue.remaining().eq(list.iter().copied()));
            }
            assert!(queue.is_empty());
        }
    }

    #[test]
    fn long_and_data_heavy_jobs_in_turn_take_few_questions() {
        let long = Job { length: 6.0, data: 1.0, ..Job::default() };
        let heavy = Job { length: 1.0, data: 6.0, ..Job::default() };
        let count = 10_000;
        let mut jobs: Vec<(u32, Job)> = (0..count).zip([long, heavy].into_iter().cycle()).collect();
        let mut queue = JobQueue::new(&mut jobs);
        let mut questions = 0;
        for pair in 0..count / 2 {
            let mut bin = Bin::new(10.0);
            queue.scan(&mut bin);
            assert_eq!(bin.taken, [2 * pair, 2 * pair + 1]);
            questions += bin.questions.get();
        }
        // A plain scan asks 2,500 questions for each job.
        assert!(questions < 200 * count as usize, "{questions}");
    }
}
