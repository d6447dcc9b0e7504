//! A list of dispatches, and the one evaluator that checks and times it.

use std::ops::Range;

use prefetch_index::prefetch_index;

use crate::{Availability, Problem};

const PREFETCH_DISTANCE: usize = 32;

#[derive(Debug, Clone)]
pub struct Dispatch {
    pub resource: usize,
    pub release: f64,
    pub(crate) jobs: Range<u32>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Timing {
    pub sent: f64,
    pub start: f64,
    pub transfer: f64,
    pub compute: f64,
    pub end: f64,
}

pub struct Plan<'a> {
    pub problem: &'a Problem,
    pub oversize_jobs: usize,
    pub(crate) availability: &'a Availability,
    pub(crate) dispatches: Vec<Dispatch>,
    /// Those of all dispatches, end to end.
    pub(crate) jobs: Vec<u32>,
}

impl Plan<'_> {
    /// Each dispatch in order, with its jobs and its times.
    pub fn timed(&self) -> impl Iterator<Item = (&Dispatch, &[u32], Timing)> {
        let mut clock = Clock::new(self.problem);
        self.dispatches.iter().map(move |it| (it, it.among(&self.jobs), clock.time(self, it)))
    }

    /// A sorting rule sends jobs in no order that the cache can guess, so later ones are fetched early.
    fn jobs_of(&self, dispatch: &Dispatch) -> impl Iterator<Item = u32> {
        dispatch.jobs.clone().map(|at| {
            if let Some(&later) = self.jobs.get(at as usize + PREFETCH_DISTANCE) {
                prefetch_index(&self.problem.jobs, later as usize);
            }
            self.jobs[at as usize]
        })
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let Problem { jobs, resources, .. } = self.problem;
        let mut is_sent = vec![false; jobs.len()];
        for dispatch in &self.dispatches {
            let resource = resources
                .get(dispatch.resource)
                .ok_or_else(|| format!("there is no resource {}", dispatch.resource))?;
            for job in self.jobs_of(dispatch) {
                match is_sent.get_mut(job as usize) {
                    None => return Err(format!("there is no job {job}")),
                    Some(true) => return Err(format!("job {job} is sent twice")),
                    Some(is_sent) if resource.holds(&jobs[job as usize]) => *is_sent = true,
                    Some(_) => {
                        return Err(format!(
                            "job {job} does not fit the memory of resource {}",
                            dispatch.resource
                        ));
                    }
                }
            }
        }
        is_sent
            .iter()
            .position(|is_sent| !is_sent)
            .map_or(Ok(()), |job| Err(format!("job {job} is never sent")))
    }
}

impl Dispatch {
    fn among<'j>(&self, jobs: &'j [u32]) -> &'j [u32] {
        &jobs[self.jobs.start as usize..self.jobs.end as usize]
    }
}

/// When the broker and each resource are next free.
pub(crate) struct Clock {
    sent: f64,
    pub free: Vec<f64>,
}

impl Clock {
    pub fn new(problem: &Problem) -> Self {
        Self { sent: 0.0, free: vec![0.0; problem.resources.len()] }
    }

    pub fn time(&mut self, plan: &Plan, dispatch: &Dispatch) -> Timing {
        let Plan { problem, availability, .. } = plan;
        let resource = &problem.resources[dispatch.resource];
        let group = plan.jobs_of(dispatch).map(|job| &problem.jobs[job as usize]);
        let (length, data) =
            group.fold((0.0, 0.0), |(length, data), job| (length + job.length, data + job.data));
        self.sent = self.sent.max(dispatch.release) + problem.overhead;
        let (start, transfer) =
            (self.sent.max(self.free[dispatch.resource]), data / resource.bandwidth);
        let computing_from = start + resource.startup + transfer;
        let compute =
            availability.stretch(dispatch.resource, computing_from, length / resource.speed);
        self.free[dispatch.resource] = computing_from + compute;
        Timing { sent: self.sent, start, transfer, compute, end: computing_from + compute }
    }
}
