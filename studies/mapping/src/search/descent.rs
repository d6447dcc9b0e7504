//! Descent: moves and swaps off the busiest machine, until none lowers the greater of the two
//! loads.
//!
//! The first task on that machine that has an improving move makes the move that adds least to the
//! total load, which keeps room for later steps. If none has a move, swaps are tried in the same
//! way. With any objective but the makespan, [`mixed_descent`] takes over.

use gridsweep_core::Settings;

use super::working_plan::{Exchange, WorkingPlan};
use super::{Entry, Method, Search, method, mixed_descent};
use crate::Problem;

pub(super) fn entry() -> Entry {
    let summary = "Moves and swaps off the busiest machine, to a local optimum";
    method::entry::<Descent>("descent", summary).cost("O(1) an evaluation")
}

struct Descent;

impl Method for Descent {
    fn new(_: &Settings) -> Self {
        Self
    }

    fn run(&self, search: &mut Search) {
        descend(search);
    }

    /// A swap reads two entries beyond those of the task's own row.
    fn evaluation_work(&self, _: &Problem) -> usize {
        2
    }
}

/// Descends from the search's best plan.
pub(super) fn descend(search: &mut Search) {
    if !search.lowers_makespan_alone() {
        mixed_descent::descend_from(search, search.best.clone());
        return;
    }
    let mut plan = WorkingPlan::new(search, search.best.clone());
    loop {
        plan.offer(search);
        let tasks = plan.tasks_in_turn(plan.busiest(), &mut search.rng);
        let exchange = tasks
            .clone()
            .find_map(|task| best_move(search, &plan, task))
            .or_else(|| tasks.into_iter().find_map(|task| best_swap(search, &plan, task)));
        match exchange {
            Some(exchange) => plan.apply(exchange),
            None => return,
        }
    }
}

fn best_move(search: &mut Search, plan: &WorkingPlan, task: usize) -> Option<Exchange> {
    let row = search.problem.row(task);
    let loads = plan.loads();
    let from = plan.machines()[task];
    let mut best = None;
    let mut least_added = f64::INFINITY;
    for to in (0..loads.len()).filter(|&to| to != from) {
        if !search.spend() {
            break;
        }
        let improves = (loads[to] + row[to]).max(loads[from] - row[from]) < loads[from];
        if improves && row[to] < least_added {
            least_added = row[to];
            best = Some(Exchange { task, to, back: None });
        }
    }
    best
}

fn best_swap(search: &mut Search, plan: &WorkingPlan, task: usize) -> Option<Exchange> {
    let problem = search.problem;
    let row = problem.row(task);
    let loads = plan.loads();
    let from = plan.machines()[task];
    let mut best = None;
    let mut least_added = f64::INFINITY;
    for (other, &to) in plan.machines().iter().enumerate() {
        if to == from {
            continue;
        }
        if !search.spend() {
            break;
        }
        let added_here = problem.time(other, from) - row[from];
        let added_there = row[to] - problem.time(other, to);
        let improves = (loads[from] + added_here).max(loads[to] + added_there) < loads[from];
        if improves && added_here + added_there < least_added {
            least_added = added_here + added_there;
            best = Some(Exchange { task, to, back: Some(other) });
        }
    }
    best
}
