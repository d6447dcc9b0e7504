//! The groups that a rule has formed, and the one that it is filling.

use std::ops::Range;

use crate::rules::queue::Packer;
use crate::{Broker, Job};

/// What one resource allows a group. A limit that the rule does not have is infinite.
#[derive(Clone, Copy)]
pub struct Capacity {
    pub total_length: f64,
    pub total_data: f64,
    pub total_memory: f64,
    /// The most memory that any one job may need, which holds under every rule.
    pub job_memory: f64,
}

impl Capacity {
    /// Whether a job can join a group whose sums so far are `used`.
    #[inline]
    pub fn fits(&self, used: &Job, job: &Job) -> bool {
        used.length + job.length <= self.total_length
            && used.data + job.data <= self.total_data
            && used.memory + job.memory <= self.total_memory
            && job.memory <= self.job_memory
    }
}

/// The finished groups, and an open one that is being filled.
pub struct Groups {
    finished: Vec<Group>,
    /// The jobs of all groups end to end, with the open group's last.
    jobs: Vec<u32>,
    /// What the open group may hold.
    pub capacity: Capacity,
    /// The sums over the open group.
    used: Job,
}

/// A finished group.
pub struct Group {
    resource: usize,
    length: f64,
    /// Where its jobs are in [`Groups::jobs`].
    jobs: Range<usize>,
}

impl Packer for Groups {
    #[inline]
    fn fits(&self, job: &Job) -> bool {
        self.capacity.fits(&self.used, job)
    }

    #[inline]
    fn take(&mut self, number: u32, job: &Job) {
        self.used.length += job.length;
        self.used.data += job.data;
        self.used.memory += job.memory;
        self.jobs.push(number);
    }
}

impl Groups {
    /// Makes room for this many jobs, and opens a group.
    pub fn new(jobs: usize, capacity: Capacity) -> Self {
        let jobs = Vec::with_capacity(jobs);
        Self { finished: Vec::new(), jobs, capacity, used: Job::default() }
    }

    /// Takes jobs from the front of the queue, until one does not fit.
    #[inline]
    pub fn fill_from_front(&mut self, queue: &mut &[(u32, Job)]) {
        while self.take_front(queue) {}
    }

    /// Takes jobs from the front and the back in turn. When one end does not fit, it tries the
    /// other, and it stops when neither does.
    #[inline]
    pub fn fill_from_both_ends(&mut self, queue: &mut &[(u32, Job)]) {
        loop {
            let took_front = self.take_front(queue);
            let took_back = self.take_back(queue);
            if !took_front && !took_back {
                return;
            }
        }
    }

    /// Finishes the open group for a resource, unless it is empty, and opens another.
    #[inline]
    pub fn finish_group(&mut self, resource: usize) {
        let start = self.finished.last().map_or(0, |group| group.jobs.end);
        let jobs = start..self.jobs.len();
        if !jobs.is_empty() {
            self.finished.push(Group { resource, length: self.used.length, jobs });
        }
        self.used = Job::default();
    }

    pub fn sort_by_descending_length(&mut self) {
        self.finished.sort_by(|a, b| b.length.total_cmp(&a.length));
    }

    pub fn send(self, broker: &mut Broker) {
        for group in self.finished {
            broker.send(group.resource, self.jobs[group.jobs].iter().copied());
        }
    }

    #[inline]
    fn take_front(&mut self, queue: &mut &[(u32, Job)]) -> bool {
        if let [(number, job), rest @ ..] = queue
            && self.fits(job)
        {
            self.take(*number, job);
            *queue = rest;
            return true;
        }
        false
    }

    #[inline]
    fn take_back(&mut self, queue: &mut &[(u32, Job)]) -> bool {
        if let [rest @ .., (number, job)] = queue
            && self.fits(job)
        {
            self.take(*number, job);
            *queue = rest;
            return true;
        }
        false
    }
}
