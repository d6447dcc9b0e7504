//! `search`: rounds of two kinds take turns, and each is longer than the last, so a good plan is at
//! hand whenever the budget ends.
//!
//! One kind changes what the list scheduler is told, which moves many tasks at once and suits large
//! graphs. The other anneals the machines and the order themselves, and so can reach any optimum.

mod annealing;
mod guidance;

use super::state::{Method, Search};
use super::{Entry, by_rank};
use annealing::anneal;
use guidance::Guidance;

/// The evaluations of the first round, for each task.
const FIRST_ROUND: f64 = 10.0;
/// How much longer each round is than the one before.
const GROWTH: f64 = 1.2;

pub(super) fn entry() -> Entry {
    let run = |search: &mut Search, _: &_| {
        improve(search, u64::MAX);
        None
    };
    Method { run, default_evaluations: |_| 100_000 }
        .entry("search", "Guided list scheduling and annealing, in turns")
        .memory(|_, size| 16 * size.cells() + 200 * size.items)
}

/// Searches until the budget is gone, or about this many evaluations are.
pub(super) fn improve(search: &mut Search, evaluations: u64) {
    let problem = search.problem;
    for start in [by_rank::peft, by_rank::cpop, by_rank::fastest_machine] {
        if !search.spend(Search::list_evaluations(problem)) {
            return;
        }
        search.offer(&start(problem));
    }
    let mut guidance = Guidance::new(problem);
    let mut length = FIRST_ROUND * problem.tasks() as f64;
    let mut left = evaluations;
    while left > 0 {
        let round = (length as u64).min(left.min(search.budget.remaining())).max(2);
        if !(guidance.climb(search, round / 2) && anneal(search, round - round / 2)) {
            return;
        }
        left = left.saturating_sub(round);
        length *= GROWTH;
    }
}
