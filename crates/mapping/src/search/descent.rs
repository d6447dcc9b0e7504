//! Descent: moves and swaps off the busiest machine, until none lowers the greater of the two loads.
//!
//! Each of its tasks in turn takes the improving move, or failing that the improving swap, that adds
//! least to the total load, which keeps room for later steps.

use gridsweep_core::{Result, Settings};

use super::schedule::Schedule;
use super::{Entry, Method, Search};

pub(super) fn entry() -> Entry {
    super::entry::<Descent>(
        "descent",
        "Moves and swaps off the busiest machine, to a local optimum",
    )
    .cost("O(1) an evaluation")
}

struct Descent;

impl Method for Descent {
    fn new(_: &Settings) -> Result<Self> {
        Ok(Self)
    }

    fn run(&self, search: &mut Search) {
        descend(search, search.best.clone());
    }
}

pub(super) fn descend(search: &mut Search, start: Vec<usize>) {
    let mut schedule = Schedule::new(search.problem, start);
    loop {
        schedule.offer(search);
        let busiest = schedule.busiest();
        let tasks = schedule.tasks_on(busiest);
        let (earlier, later) = tasks.split_at(search.rng.below(tasks.len()));
        let in_turn = || later.iter().chain(earlier).copied();
        let step = in_turn().find_map(|task| best_move(search, &schedule, task));
        let Some(Step { task, to, back, .. }) =
            step.or_else(|| in_turn().find_map(|task| best_swap(search, &schedule, task)))
        else {
            return;
        };
        schedule.shift(task, to);
        back.into_iter().for_each(|other| schedule.shift(other, busiest));
    }
}

#[derive(Clone, Copy)]
struct Step {
    task: usize,
    to: usize,
    back: Option<usize>,
    added: f64,
}

fn keep_better(best: &mut Option<Step>, step: Step) {
    if best.is_none_or(|best| step.added < best.added) {
        *best = Some(step);
    }
}

fn best_move(search: &mut Search, schedule: &Schedule, task: usize) -> Option<Step> {
    let (row, loads, from) =
        (search.problem.row(task), schedule.loads(), schedule.machines()[task]);
    let mut best = None;
    for to in (0..loads.len()).filter(|&to| to != from).take_while(|_| search.spend()) {
        if (loads[to] + row[to]).max(loads[from] - row[from]) < loads[from] {
            keep_better(&mut best, Step { task, to, back: None, added: row[to] });
        }
    }
    best
}

fn best_swap(search: &mut Search, schedule: &Schedule, task: usize) -> Option<Step> {
    let (problem, loads, from) = (search.problem, schedule.loads(), schedule.machines()[task]);
    let (row, mut best) = (problem.row(task), None);
    let others = schedule.machines().iter().copied().enumerate().filter(|&(_, to)| to != from);
    for (other, to) in others.take_while(|_| search.spend()) {
        let (here, there) =
            (problem.time(other, from) - row[from], row[to] - problem.time(other, to));
        if (loads[from] + here).max(loads[to] + there) < loads[from] {
            keep_better(&mut best, Step { task, to, back: Some(other), added: here + there });
        }
    }
    best
}
