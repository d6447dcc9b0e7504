//! Jobs, resources, and the time that one takes on the other.

use std::sync::Arc;

pub(crate) const MAX_JOBS: usize = 1 << 24;
pub(crate) const MAX_RESOURCES: usize = 1 << 12;
/// Of any amount; and 1 over it is the least rate. No time then overflows.
pub(crate) const MAX_AMOUNT: f64 = 1e15;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Job {
    /// In millions of instructions (MI).
    pub length: f64,
    /// In megabits, input and results together.
    pub data: f64,
    /// In MB.
    pub memory: f64,
    /// Higher goes first.
    pub priority: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Resource {
    pub name: String,
    /// In MI a second, with no background load.
    pub speed: f64,
    /// In megabits a second. This and the memory may be infinite.
    pub bandwidth: f64,
    pub memory: f64,
    /// Seconds before each group.
    pub startup: f64,
    /// For each second busy.
    pub price: f64,
}

/// There is at least one job, and each fits the memory of some resource.
#[derive(Debug, Clone)]
pub struct Problem {
    pub jobs: Arc<[Job]>,
    pub resources: Arc<[Resource]>,
    /// Seconds that the broker takes to send a group.
    pub overhead: f64,
}

#[derive(Clone, Copy)]
pub(crate) enum JobOrder {
    Arrival,
    Longest,
    /// The highest first, and then the shortest.
    Priority,
}

impl Resource {
    #[inline]
    pub fn holds(&self, job: &Job) -> bool {
        job.memory <= self.memory
    }

    /// Transfer and compute time at full speed. Infinite if the job does not fit.
    #[inline]
    pub fn time(&self, job: &Job) -> f64 {
        if self.holds(job) {
            job.data / self.bandwidth + job.length / self.speed
        } else {
            f64::INFINITY
        }
    }
}

impl Problem {
    /// Fills `jobs` with each job and its number. Ties keep the order of arrival.
    pub(crate) fn sort_jobs(&self, order: JobOrder, jobs: &mut Vec<(u32, Job)>) {
        jobs.clear();
        jobs.extend((0..).zip(self.jobs.iter().copied()));
        match order {
            JobOrder::Arrival => {}
            // Lengths are never negative, so their bits sort as they do.
            JobOrder::Longest => jobs.sort_unstable_by_key(|&(number, job)| {
                u128::from(!job.length.to_bits()) << 32 | u128::from(number)
            }),
            JobOrder::Priority => jobs.sort_unstable_by(|(i, a), (j, b)| {
                b.priority.total_cmp(&a.priority).then(a.length.total_cmp(&b.length)).then(i.cmp(j))
            }),
        }
    }

    /// The resources' numbers, from the greatest value. The sort is stable.
    pub(crate) fn resources_by(&self, value: impl Fn(usize) -> f64) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.resources.len()).collect();
        order.sort_by(|&a, &b| value(b).total_cmp(&value(a)));
        order
    }

    pub(crate) fn fastest_first(&self) -> Vec<usize> {
        self.resources_by(|at| self.resources[at].speed)
    }
}

/// A limit, with room for what adding decimals rounds, so that a sum equal to it fits.
pub(crate) fn inclusive(limit: f64) -> f64 {
    limit * (1.0 + 1e-12)
}
