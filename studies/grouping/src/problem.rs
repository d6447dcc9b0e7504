//! Jobs, resources, and the time that one takes on the other.

use std::sync::Arc;

use gridsweep_core::choices;

pub(crate) const MAX_JOBS: usize = 1 << 24;
pub(crate) const MAX_RESOURCES: usize = 1 << 12;
/// No amount is greater than this, and no rate less than 1 over it, so no time overflows.
pub(crate) const MAX_AMOUNT: f64 = 1e15;

/// A small piece of work, which runs on one resource.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Job {
    /// Its computation, in millions of instructions (MI).
    pub length: f64,
    /// Its input and results together, in megabits.
    pub data: f64,
    /// The memory that it needs, in MB.
    pub memory: f64,
    /// Under a rule that heeds it, the higher priority goes first.
    pub priority: f64,
}

/// A machine that runs one group of jobs at a time.
#[derive(Debug, Clone, PartialEq)]
pub struct Resource {
    /// What output calls it.
    pub name: String,
    /// The MI that it computes in a second, with no background load.
    pub speed: f64,
    /// The megabits that its link moves in a second. It may be infinite.
    pub bandwidth: f64,
    /// The most MB that a job can need here. It may be infinite.
    pub memory: f64,
    /// The seconds that it takes to begin on each group.
    pub startup: f64,
    /// What it costs for each second that it is busy.
    pub price: f64,
}

/// Jobs to be sent to resources. There is at least one job, and each fits some resource's memory.
#[derive(Debug, Clone)]
pub struct Problem {
    /// The jobs, in order of arrival. A job's number is its position here.
    pub jobs: Arc<[Job]>,
    /// The resources. A resource's number is its position here.
    pub resources: Arc<[Resource]>,
    /// The seconds that the broker takes to send a group.
    pub overhead: f64,
}

choices! {
    /// The order in which a rule takes the jobs.
    pub(crate) enum JobOrder {
        /// As they are listed.
        Arrival = "arrival",
        /// By descending length.
        Longest = "longest",
        /// By descending priority, and then from the shortest.
        Priority = "priority",
    }
}

/// The values that a resource has unless others are given: no limits, and no costs. The speed is 0,
/// so the caller must set it.
impl Default for Resource {
    fn default() -> Self {
        Self {
            name: String::new(),
            speed: 0.0,
            bandwidth: f64::INFINITY,
            memory: f64::INFINITY,
            startup: 0.0,
            price: 0.0,
        }
    }
}

impl Resource {
    /// Whether its memory is enough for a job.
    #[inline]
    pub fn holds(&self, job: &Job) -> bool {
        job.memory <= self.memory
    }

    /// A job's transfer and compute time at full speed. It is infinite if the job does not fit.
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

    /// Gives the resources' numbers by descending value. Ties keep the order of the list.
    pub(crate) fn resources_by(&self, value: impl Fn(usize) -> f64) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.resources.len()).collect();
        order.sort_by(|&a, &b| value(b).total_cmp(&value(a)));
        order
    }

    pub(crate) fn fastest_first(&self) -> Vec<usize> {
        self.resources_by(|resource| self.resources[resource].speed)
    }
}

/// Widens a limit slightly, so that a sum of decimals that should equal the limit still fits after
/// rounding.
pub(crate) fn inclusive(limit: f64) -> f64 {
    limit * (1.0 + 1e-12)
}
