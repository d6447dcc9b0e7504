//! The baselines, which take the jobs in order of arrival and never look ahead.

use gridsweep_core::{Key, Kind, checkpoint, first_least};

use super::Entry;
use crate::problem::MAX_JOBS;
use crate::{Broker, Problem, grouper};

const JOBS: Key<usize> =
    Key::new("jobs", Kind::Whole(1, MAX_JOBS as i64), "Jobs in a group").or("20");

pub(super) fn ungrouped() -> Entry {
    Entry::new("ungrouped", "One job a dispatch, round robin", |_| {
        Ok(grouper(|problem, broker| round_robin(problem, broker, 1)))
    })
    .cost("O(n)")
}

pub(super) fn fixed_size() -> Entry {
    Entry::new("fixed-size", "Equal counts, round robin, as workflow engines batch", |parameters| {
        let size = parameters.get(&JOBS);
        Ok(grouper(move |problem, broker| round_robin(problem, broker, size)))
    })
    .parameters(&[JOBS])
    .cost("O(n)")
}

pub(super) fn ungrouped_mct() -> Entry {
    let summary = "One job a dispatch, to its earliest end, overheads included";
    Entry::new("ungrouped-mct", summary, |_| Ok(grouper(earliest_end))).cost("O(n·m)")
}

/// Sends each run of `size` jobs to the next resource in turn that can hold them all.
fn round_robin(problem: &Problem, broker: &mut Broker, size: usize) {
    let mut turns = problem.resources.iter().enumerate().cycle();
    let mut first = 0;
    for group in problem.jobs.chunks(size) {
        let memory = group.iter().map(|job| job.memory).fold(0.0, f64::max);
        let (resource, _) =
            turns.find(|(_, resource)| memory <= resource.memory).expect("turns never end");
        let end = first + group.len() as u32;
        broker.send(resource, first..end);
        first = end;
    }
}

/// Sends each job alone to where it would end soonest, if there were no background load.
fn earliest_end(problem: &Problem, broker: &mut Broker) {
    let mut sent = 0.0;
    let mut free_times = vec![0.0_f64; problem.resources.len()];
    for (job, number) in problem.jobs.iter().zip(0..) {
        checkpoint(problem.resources.len());
        sent += problem.overhead;
        let resources = problem.resources.iter().zip(&free_times);
        let ends = resources.map(|(resource, free_time)| {
            free_time.max(sent) + resource.startup + resource.time(job)
        });
        let (resource, end) = first_least(ends);
        free_times[resource] = end;
        broker.send(resource, [number]);
    }
}
