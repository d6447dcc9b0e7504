//! Horizontal runtime balancing (Chen et al. 2013): one group for each resource, and the longest
//! job first into the group with the fewest MI. The first group goes to the fastest, and so on.

use gridsweep_core::first_least;

use super::Entry;
use crate::problem::JobOrder;
use crate::{Broker, Problem, grouper};

pub(super) fn entry() -> Entry {
    Entry::new("hrb", "One group a resource, longest job first into the lightest", |_| {
        Ok(grouper(hrb))
    })
    .citation("Chen et al. 2013")
    .cost("O(n·m)")
}

fn hrb(problem: &Problem, broker: &mut Broker) {
    let order = problem.fastest_first();
    let mut weights: Vec<(f64, f64)> =
        order.iter().map(|&at| (0.0, problem.resources[at].memory)).collect();
    let mut groups = vec![Vec::new(); order.len()];
    let mut jobs = Vec::new();
    problem.sort_jobs(JobOrder::Longest, &mut jobs);
    for (number, job) in jobs {
        let (lightest, _) =
            first_least(weights.iter().map(|&(weight, memory)| {
                if job.memory <= memory { weight } else { f64::INFINITY }
            }));
        weights[lightest].0 += job.length;
        groups[lightest].push(number);
    }
    order.into_iter().zip(groups).for_each(|(resource, group)| broker.send(resource, group));
}
