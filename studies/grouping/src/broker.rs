//! What a grouping algorithm is, and what it may see and do.

use gridsweep_core::{Failure, Seed, SimdLevel};

use crate::plan::Clock;
use crate::{Availability, Dispatch, Plan, Problem};

/// Decides which jobs go together, to which resource, and in what order.
pub trait Grouper {
    /// Sends every job through the broker, once.
    fn group(&mut self, problem: &Problem, broker: &mut Broker) -> Result<(), Failure>;
}

/// Makes a [`Grouper`] of a function.
///
/// ```
/// let one_by_one = gridsweep_grouping::grouper(|problem, broker| {
///     for job in 0..problem.jobs.len() {
///         broker.send(job % problem.resources.len(), [job as u32]);
///     }
/// });
/// ```
pub fn grouper(group: impl FnMut(&Problem, &mut Broker) + 'static) -> Box<dyn Grouper> {
    struct Function<F>(F);

    impl<F: FnMut(&Problem, &mut Broker)> Grouper for Function<F> {
        fn group(&mut self, problem: &Problem, broker: &mut Broker) -> Result<(), Failure> {
            self.0(problem, broker);
            Ok(())
        }
    }

    Box::new(Function(group))
}

/// Sends groups one at a time. It shows an algorithm the present, and nothing later.
pub struct Broker<'a> {
    /// The algorithm's own random stream.
    pub seed: Seed,
    /// The widest vector instructions that it may use. At first they are the CPU's widest.
    pub simd: SimdLevel,
    plan: Plan<'a>,
    pub(crate) now: f64,
    /// Only a rule that waits needs times, so the clock is brought up to date only then.
    clock: Clock,
    timed_dispatches: usize,
}

impl<'a> Broker<'a> {
    /// Starts at time 0, with nothing sent.
    pub fn new(problem: &'a Problem, availability: &'a Availability, seed: Seed) -> Self {
        let jobs = Vec::with_capacity(problem.jobs.len());
        let plan = Plan { problem, availability, dispatches: Vec::new(), jobs, oversize_jobs: 0 };
        let simd = SimdLevel::detect();
        Self { seed, simd, plan, now: 0.0, clock: Clock::new(problem), timed_dispatches: 0 }
    }

    /// Releases these jobs now, as one group. With no jobs it does nothing.
    pub fn send(&mut self, resource: usize, jobs: impl IntoIterator<Item = u32>) {
        let start = self.plan.jobs.len() as u32;
        self.plan.jobs.extend(jobs);
        let jobs = start..self.plan.jobs.len() as u32;
        if !jobs.is_empty() {
            self.plan.dispatches.push(Dispatch { resource, release: self.now, jobs });
        }
    }

    /// Records how many jobs broke the rule's limits on every resource, and so went alone.
    pub fn report_oversize(&mut self, jobs: usize) {
        self.plan.oversize_jobs = jobs;
    }

    /// A resource's speed under its present background load.
    pub fn observed_speed(&self, resource: usize) -> f64 {
        self.plan.problem.resources[resource].speed * self.plan.availability.at(resource, self.now)
    }

    /// Lets time pass until one of the resources `among` has ended all its groups, and gives that
    /// one. On a tie, it gives the first listed.
    pub fn wait_for(&mut self, among: impl IntoIterator<Item = usize>) -> Option<usize> {
        for dispatch in &self.plan.dispatches[self.timed_dispatches..] {
            self.clock.time(&self.plan, dispatch);
        }
        self.timed_dispatches = self.plan.dispatches.len();
        // Times are never negative, so their bits order as they do.
        let resource =
            among.into_iter().min_by_key(|&resource| self.clock.free[resource].to_bits())?;
        self.now = self.now.max(self.clock.free[resource]);
        Some(resource)
    }

    /// Gives the plan, if every job was sent once to a resource that can hold it.
    pub fn finish(self) -> Result<Plan<'a>, Failure> {
        self.plan.check().map_err(Failure::invalid_plan)?;
        Ok(self.plan)
    }
}
