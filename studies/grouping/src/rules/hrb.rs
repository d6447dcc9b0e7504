//! Horizontal runtime balancing (Chen et al. 2013): one group for each resource, and the longest
//! job first into the group with the fewest MI. MI are millions of instructions. The first group
//! goes to the fastest resource, and so on.

use gridsweep_core::{checkpoint, first_least};

use super::{BYTES_A_SORTED_JOB, Entry};
use crate::problem::JobOrder;
use crate::{Broker, Job, Problem, grouper};

pub(super) fn entry() -> Entry {
    let summary = "One group a resource, longest job first into the lightest";
    Entry::new("hrb", summary, |_| Ok(grouper(hrb)))
        .citation("Chen et al. 2013")
        .cost("O(n·m)")
        .memory(|_, size| (BYTES_A_SORTED_JOB + 8) * size.items + 64 * size.resources)
}

/// What the search for the lightest group needs to know about each group.
struct Load {
    length: f64,
    /// The memory of the group's resource.
    memory: f64,
}

impl Load {
    /// The group's MI, or infinity if the job cannot go there.
    fn length_for(&self, job: &Job) -> f64 {
        if job.memory <= self.memory { self.length } else { f64::INFINITY }
    }
}

fn hrb(problem: &Problem, broker: &mut Broker) {
    let resources = problem.fastest_first();
    let mut loads: Vec<Load> = resources
        .iter()
        .map(|&resource| Load { length: 0.0, memory: problem.resources[resource].memory })
        .collect();
    let mut groups = vec![Vec::new(); resources.len()];
    let mut jobs = Vec::new();
    problem.sort_jobs(JobOrder::Longest, &mut jobs);
    for (number, job) in jobs {
        checkpoint(loads.len());
        let (lightest, _) = first_least(loads.iter().map(|load| load.length_for(&job)));
        loads[lightest].length += job.length;
        groups[lightest].push(number);
    }
    for (resource, group) in resources.into_iter().zip(groups) {
        broker.send(resource, group);
    }
}
