//! The bound, and the plans that the rounds must beat.

use gridsweep_core::{Registry, Size};

use super::hunt::Hunt;
use crate::bound::{Bisection, Prover};
use crate::kernels::{self, DemandTable, Scratch};
use crate::problem::cheapest_machine;
use crate::search::Search;
use crate::search::method::{min_min_work, scan_work};
use crate::{Bound, Context, Mapping, Step, heuristics};

/// Under a limit in seconds, the trials that improve the bound stop once this share of the time is
/// gone.
const TRIALS_SHARE: f64 = 0.5;
/// Every heuristic is tried where one of them may be hard to beat: with at most `FEW_TASKS` tasks a
/// machine, or if the best first plan is within `CLOSE` x `Hunt::first_gap` of the bound.
const FEW_TASKS: u64 = 8;
const CLOSE: f64 = 3.0;
/// Some heuristics take t² x m steps, so they are tried only if that is at most `CHEAP_HEURISTICS`,
/// or at most `DEAR_HEURISTICS` where there are few tasks a machine.
const CHEAP_HEURISTICS: u64 = 1 << 28;
const DEAR_HEURISTICS: u64 = 1 << 30;

/// Scores the first plans. Gives `None` if the budget is too small for the bound.
pub fn start_hunt<'s, 'a>(search: &'s mut Search<'a>) -> Option<Hunt<'s, 'a>> {
    let problem = search.problem;
    // Min-min and longest-first cost far less than the bound, so they are paid for first. On
    // related machines, longest-first is Max-min.
    if !(search.spend_on_set_up(min_min_work(problem) + 2 * scan_work(problem)) && search.spend()) {
        return None;
    }
    let min_min = Step::assignment(&kernels::min_min(problem, search.scratch));
    let longest_first = heuristics::longest_first(problem);
    let Some(bound) = find_bound(search) else {
        search.score(&min_min);
        search.score(&longest_first);
        return None;
    };
    let priced: Vec<_> = problem.rows().map(|row| cheapest_machine(row, &bound.prices)).collect();
    let mut hunt = Hunt::new(search, bound);
    for plan in [min_min, longest_first, priced] {
        hunt.offer(&plan);
    }
    let size = Size { items: problem.tasks() as u64, resources: problem.machines() as u64 };
    let may_be_hard_to_beat =
        has_few_tasks(size) || hunt.makespan - hunt.bound.value < CLOSE * hunt.first_gap();
    if !hunt.is_won()
        && may_be_hard_to_beat
        && is_small(size)
        && hunt.search.spend_on_set_up(heuristics_work(size))
    {
        offer_every_heuristic(&mut hunt);
    }
    Some(hunt)
}

/// The most bytes that the first plans and the bound hold.
pub fn memory(size: Size) -> u64 {
    let heuristics = if is_small(size) { Scratch::kept_memory(size) } else { 0 };
    kernels::min_min_memory(size) + DemandTable::memory(size) + heuristics + 64 * size.items
}

/// The bound, with the prices that best guide a search.
fn find_bound(search: &mut Search) -> Option<Bound> {
    let problem = search.problem;
    let work = Bisection::first_work(problem) + scan_work(problem);
    if !(search.spend_on_set_up(work) && search.spend()) {
        return None;
    }
    let mut bisection = Bisection::new(Prover::new(problem, search.scratch), search.scratch);
    let trial_work = Bisection::trial_work(problem);
    // A trial must leave the rounds at least half as much as it takes.
    while bisection.has_trial()
        && search.budget.affords_set_up(trial_work * 3 / 2)
        && search.budget.progress() < TRIALS_SHARE
        && search.spend_on_set_up(trial_work)
    {
        bisection.run_trial(search.scratch);
    }
    Some(bisection.into_bound())
}

fn has_few_tasks(size: Size) -> bool {
    size.items <= FEW_TASKS * size.resources
}

fn is_small(size: Size) -> bool {
    size.items * size.cells()
        <= if has_few_tasks(size) { DEAR_HEURISTICS } else { CHEAP_HEURISTICS }
}

/// The work of running every heuristic. Each reads the matrix about twice, and the quadratic ones
/// count for less than their reads because they use SIMD.
fn heuristics_work(size: Size) -> u64 {
    32 * size.cells() + size.items * size.cells() / 64
}

fn offer_every_heuristic(hunt: &mut Hunt) {
    let registry = Registry::<Mapping>::new(heuristics::entries());
    let mut context = Context::new(hunt.search.scratch.simd());
    for description in registry.descriptions() {
        let mut heuristic = registry.build_named(&description.name).expect("it has defaults");
        if let Ok(plan) = heuristic.map(hunt.search.problem, &mut context) {
            hunt.offer(&plan);
        }
    }
}
