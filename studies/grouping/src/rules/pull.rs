//! Guided self-scheduling (Polychronopoulos and Kuck 1987) and weighted factoring (Hummel et al.
//! 1996). The first resource to be free, the fastest on a tie, takes jobs in arrival order: at
//! least one, and more while they stay within a target.

use gridsweep_core::checkpoint;

use super::Entry;
use crate::problem::inclusive;
use crate::{Broker, Problem, Resource, grouper};

pub(super) fn gss() -> Entry {
    let summary = "A free resource pulls 1 / m of the MI that remain";
    Entry::new("gss", summary, |_| Ok(grouper(run_gss)))
        .citation("Polychronopoulos and Kuck 1987")
        .cost("O(n·m)")
}

pub(super) fn weighted_factoring() -> Entry {
    let summary = "A free resource pulls its speed's share of half the MI that remained";
    Entry::new("weighted-factoring", summary, |_| Ok(grouper(run_weighted_factoring)))
        .citation("Hummel et al. 1996")
        .cost("O(n·m)")
}

fn run_gss(problem: &Problem, broker: &mut Broker) {
    pull(problem, broker, |_, remaining| remaining / problem.resources.len() as f64);
}

fn run_weighted_factoring(problem: &Problem, broker: &mut Broker) {
    let total_speed: f64 = problem.resources.iter().map(|resource| resource.speed).sum();
    let mut dispatches = 0;
    let mut batch_length = 0.0;
    pull(problem, broker, |resource, remaining| {
        // Each batch of m dispatches shares half of what remained when it began.
        if dispatches % problem.resources.len() == 0 {
            batch_length = remaining / 2.0;
        }
        dispatches += 1;
        let share = batch_length * resource.speed / total_speed;
        // A shorter group would cost more to send and start than to compute.
        let least_worth_sending = (problem.overhead + resource.startup) * resource.speed;
        share.max(least_worth_sending)
    });
}

/// Sends all the jobs. `target` gives a group's MI, from its resource and the MI that remain.
fn pull(problem: &Problem, broker: &mut Broker, mut target: impl FnMut(&Resource, f64) -> f64) {
    let Problem { jobs, resources, .. } = problem;
    let fastest_first = problem.fastest_first();
    let mut remaining: f64 = jobs.iter().map(|job| job.length).sum();
    let mut first = 0;
    while let Some(first_job) = jobs.get(first) {
        checkpoint(resources.len());
        let able = fastest_first.iter().copied().filter(|&one| resources[one].holds(first_job));
        let puller = broker.wait_for(able).expect("every job fits somewhere");
        let resource = &resources[puller];
        let limit = inclusive(target(resource, remaining));
        let mut length = first_job.length;
        let mut end = first + 1;
        while let Some(job) = jobs.get(end)
            && resource.holds(job)
            && length + job.length <= limit
        {
            length += job.length;
            end += 1;
        }
        broker.send(puller, first as u32..end as u32);
        remaining = (remaining - length).max(0.0);
        first = end;
    }
}
