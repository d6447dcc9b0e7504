//! `exact`: branch and bound, first over each task's machine and then over each machine's order
//! (Orr and Sinnen 2020). It starts from the plan of a short `search`.

mod allocation;
mod ordering;

pub(super) use allocation::explore;
use gridsweep_core::budget::Limits;
use gridsweep_core::{Seed, SimdLevel};

use super::state::{Method, ROUNDING, Search};
use super::{Context, Entry, search};
use crate::Problem;
use crate::bound::lower_bound;
use crate::problem::max;
use crate::score::Bound;

/// The tasks and edges that it visits if no limit is given.
const DEFAULT_WORK: u64 = 300_000_000;
/// No tree over more tasks or cells than this could end, so the whole budget goes to `search`.
const MOST_TASKS: usize = 128;
const MOST_CELLS: usize = 1 << 14;
/// The evaluations of the first search are this times the cube of the tasks.
const FIRST_SEARCH: u64 = 4;

const METHOD: Method =
    Method { run, default_evaluations: |problem| 1 + DEFAULT_WORK / problem.size() as u64 };

pub(super) fn entry() -> Entry {
    METHOD
        .entry("exact", "The optimum of a small graph, by branch and bound")
        .citation("Orr and Sinnen 2020")
        .exact()
        .memory(|_, size| 16 * size.cells() + 200 * size.items)
}

/// What `exact` proves with its default work, which is the same on any machine.
pub(crate) fn prove(problem: &Problem, simd: SimdLevel) -> Bound {
    let mut context = Context::new(Seed(0), simd);
    METHOD.search(problem, Limits::default(), &mut context);
    context.proof.expect("the method tries a proof")
}

fn run(search: &mut Search, context: &Context) -> Option<Bound> {
    let problem = search.problem;
    search.bound = lower_bound(problem, context.simd);
    let tasks = problem.tasks();
    let mut is_complete = false;
    if tasks <= MOST_TASKS && tasks * problem.machines() <= MOST_CELLS {
        let first_search = (FIRST_SEARCH * tasks.pow(3) as u64).min(search.budget.remaining() / 4);
        search::improve(search, first_search);
        is_complete = explore(search).is_some();
    } else {
        search::improve(search, u64::MAX);
    }
    let is_optimum = is_complete || search.is_optimal();
    let value = if is_optimum { search.best_makespan } else { search.bound };
    Some(Bound { value, is_optimum: Some(is_optimum) })
}

/// A branch is worth following only if its bound is under this.
fn target(search: &Search) -> f64 {
    search.best_makespan * (1.0 - ROUNDING)
}

/// One task, as a single machine sees it.
#[derive(Clone, Copy)]
struct Job {
    /// It cannot start sooner.
    head: f64,
    time: f64,
    /// At least this long passes from its finish to the end.
    tail: f64,
}

/// No order of these jobs on one machine ends sooner: for any set of them, the least head, all the
/// times and the least tail must pass (Carlier 1982).
fn one_machine_bound(jobs: &mut [Job]) -> f64 {
    jobs.sort_unstable_by(|first, second| second.tail.total_cmp(&first.tail));
    let mut bound = 0.0;
    for first in jobs.iter() {
        let mut finish = first.head;
        for job in jobs.iter().filter(|job| job.head >= first.head) {
            finish += job.time;
            bound = max(bound, finish + job.tail);
        }
    }
    bound
}
