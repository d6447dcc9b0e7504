//! Guided self-scheduling (Polychronopoulos and Kuck 1987) and weighted factoring (Hummel et al.
//! 1996). The first resource to be free, the fastest on a tie, takes jobs in arrival order: at
//! least one, and more while they stay within a target.

use super::Entry;
use crate::problem::inclusive;
use crate::{Broker, Problem, Resource, grouper};

pub(super) fn gss() -> Entry {
    let rule = |problem: &Problem, broker: &mut Broker| {
        pull(problem, broker, |_, remaining| remaining / problem.resources.len() as f64)
    };
    Entry::new("gss", "A free resource pulls 1 / m of the MI that remain", move |_| {
        Ok(grouper(rule))
    })
    .citation("Polychronopoulos and Kuck 1987")
    .cost("O(n·m)")
}

pub(super) fn weighted_factoring() -> Entry {
    let rule = |problem: &Problem, broker: &mut Broker| {
        let total_speed: f64 = problem.resources.iter().map(|resource| resource.speed).sum();
        let (mut dispatches, mut batch) = (0, 0.0);
        pull(problem, broker, |resource, remaining| {
            if dispatches % problem.resources.len() == 0 {
                batch = remaining / 2.0;
            }
            dispatches += 1;
            (batch * resource.speed / total_speed)
                .max((problem.overhead + resource.startup) * resource.speed)
        });
    };
    Entry::new(
        "weighted-factoring",
        "A free resource pulls its speed's share of half the MI that remained",
        move |_| Ok(grouper(rule)),
    )
    .citation("Hummel et al. 1996")
    .cost("O(n·m)")
}

/// `target` is given the resource and the MI that remain.
fn pull(problem: &Problem, broker: &mut Broker, mut target: impl FnMut(&Resource, f64) -> f64) {
    let (jobs, fastest_first) = (&problem.jobs, problem.fastest_first());
    let (mut next, mut remaining) = (0, jobs.iter().map(|job| job.length).sum::<f64>());
    while let Some(head) = jobs.get(next) {
        let able = fastest_first.iter().copied().filter(|&at| problem.resources[at].holds(head));
        let taker = broker.wait_for(able).expect("every job fits somewhere");
        let (resource, first, mut taken) = (&problem.resources[taker], next, head.length);
        let limit = inclusive(target(resource, remaining));
        next += 1;
        while let Some(job) =
            jobs.get(next).filter(|job| resource.holds(job) && taken + job.length <= limit)
        {
            (next, taken) = (next + 1, taken + job.length);
        }
        remaining = (remaining - taken).max(0.0);
        broker.send(taker, first as u32..next as u32);
    }
}
