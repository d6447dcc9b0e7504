//! A list of dispatches, and the one evaluator that checks and times it.

use std::ops::Range;

use prefetch_index::prefetch_index;

use crate::{Availability, Problem};

/// How many jobs ahead the evaluator prefetches a job into the cache.
const PREFETCH_DISTANCE: usize = 32;

/// One group of jobs, sent to one resource.
#[derive(Debug, Clone)]
pub struct Dispatch {
    /// The resource's position in the problem.
    pub resource: usize,
    /// When the rule decided to send it, in seconds.
    pub release: f64,
    /// Where its jobs are in [`Plan::jobs`].
    pub(crate) jobs: Range<u32>,
}

/// The times of one dispatch, in seconds.
#[derive(Debug, Clone, Copy, Default)]
pub struct Timing {
    /// When the broker had sent it.
    pub sent: f64,
    /// When the resource began on it.
    pub start: f64,
    /// How long its data took to move.
    pub transfer: f64,
    /// How long it took to compute, under the background load.
    pub compute: f64,
    /// When the resource had done it.
    pub end: f64,
}

/// All that a rule sent. [`Broker::finish`](crate::Broker::finish) gives one that is valid.
pub struct Plan<'a> {
    /// The problem that it solves.
    pub problem: &'a Problem,
    /// How many jobs broke the rule's limits on every resource.
    pub oversize_jobs: usize,
    pub(crate) availability: &'a Availability,
    pub(crate) dispatches: Vec<Dispatch>,
    /// The jobs of all dispatches, end to end.
    pub(crate) jobs: Vec<u32>,
}

impl Plan<'_> {
    /// Each dispatch in order, with its jobs and its times.
    pub fn timed(&self) -> impl Iterator<Item = (&Dispatch, &[u32], Timing)> {
        let mut clock = Clock::new(self.problem);
        self.dispatches.iter().map(move |dispatch| {
            let jobs = &self.jobs[dispatch.jobs.start as usize..dispatch.jobs.end as usize];
            (dispatch, jobs, clock.time(self, dispatch))
        })
    }

    /// Gives a dispatch's jobs. A rule that sorts sends them in no order that the cache can guess,
    /// so later ones are fetched early.
    fn prefetched_jobs(&self, dispatch: &Dispatch) -> impl Iterator<Item = usize> {
        dispatch.jobs.clone().map(|position| {
            if let Some(&later) = self.jobs.get(position as usize + PREFETCH_DISTANCE) {
                prefetch_index(&self.problem.jobs, later as usize);
            }
            self.jobs[position as usize] as usize
        })
    }

    /// Checks that every job is sent once, to a resource that can hold it.
    pub(crate) fn check(&self) -> Result<(), String> {
        let Problem { jobs, resources, .. } = self.problem;
        let mut is_sent = vec![false; jobs.len()];
        for dispatch in &self.dispatches {
            let number = dispatch.resource;
            let Some(resource) = resources.get(number) else {
                return Err(format!("there is no resource {number}"));
            };
            for job in self.prefetched_jobs(dispatch) {
                if job >= jobs.len() {
                    return Err(format!("there is no job {job}"));
                }
                if is_sent[job] {
                    return Err(format!("job {job} is sent twice"));
                }
                if !resource.holds(&jobs[job]) {
                    return Err(format!("job {job} does not fit the memory of resource {number}"));
                }
                is_sent[job] = true;
            }
        }
        match is_sent.iter().position(|is_sent| !is_sent) {
            Some(job) => Err(format!("job {job} is never sent")),
            None => Ok(()),
        }
    }
}

/// Times a plan's dispatches, one after another.
pub(crate) struct Clock {
    /// When the broker had sent the last group.
    sent: f64,
    /// When each resource ends its last group.
    pub free: Vec<f64>,
}

impl Clock {
    pub fn new(problem: &Problem) -> Self {
        Self { sent: 0.0, free: vec![0.0; problem.resources.len()] }
    }

    /// Times the next dispatch of a plan.
    pub fn time(&mut self, plan: &Plan, dispatch: &Dispatch) -> Timing {
        let Plan { problem, availability, .. } = plan;
        let resource = &problem.resources[dispatch.resource];
        let mut length = 0.0;
        let mut data = 0.0;
        for job in plan.prefetched_jobs(dispatch) {
            length += problem.jobs[job].length;
            data += problem.jobs[job].data;
        }
        self.sent = self.sent.max(dispatch.release) + problem.overhead;
        let start = self.sent.max(self.free[dispatch.resource]);
        let transfer = data / resource.bandwidth;
        let computing_from = start + resource.startup + transfer;
        let compute =
            availability.stretch(dispatch.resource, computing_from, length / resource.speed);
        let end = computing_from + compute;
        self.free[dispatch.resource] = end;
        Timing { sent: self.sent, start, transfer, compute, end }
    }
}
