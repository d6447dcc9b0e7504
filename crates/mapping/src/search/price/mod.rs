//! Price search, this project's own: a beam search among the pairs of small reduced cost.
//!
//! The lower bound's prices put each task where price x time is least, which is nearly right but
//! leaves the loads uneven. Each round aims at a makespan under the best so far. It softens the
//! prices until a random plan meets that aim on average ([`market`]), and then decides the tasks
//! from the longest down, keeping the partial plans that the rest are likeliest to complete
//! ([`beam`]). Later rounds keep part of the best plan, and search the rest more fully.

mod beam;
mod market;
mod symmetric;

use gridsweep_core::{Result, Settings, first_least};
use market::{Market, Offer, Task};

use super::descent::descend;
use super::{Entry, Method, Search};
use crate::{Bound, Problem, Step, kernels, lower_bound};

/// Rounds cost the square of the machines, so past this many there is only the final descent.
const MAX_MACHINES: usize = 512;
/// The evaluations of the first round and of the widest, for each task.
const FIRST_EFFORT: u64 = 8;
const MOST_EFFORT: u64 = 250;
/// A round keeps about two bytes an evaluation.
const MAX_ROUND: u64 = 1 << 26;

pub(super) fn entry() -> Entry {
    super::entry::<PriceSearch>(
        "price-search",
        "A beam search guided by the lower bound's machine prices",
    )
    .citation("This project")
    .cost("O(m) an evaluation")
}

struct PriceSearch;

impl Method for PriceSearch {
    fn new(_: &Settings) -> Result<Self> {
        Ok(Self)
    }

    fn usual_evaluations(problem: &Problem) -> u64 {
        (problem.tasks() * (16 + 6 * problem.machines().min(MAX_MACHINES))) as u64
    }

    fn run(&self, search: &mut Search) {
        let problem = search.problem;
        let bound = lower_bound(problem, search.scratch);
        if !search.spend() {
            return;
        }
        let cheapest = |row: &[f64]| {
            first_least(row.iter().zip(&bound.prices).map(|(time, price)| time * price)).0
        };
        search.score(&problem.rows().map(cheapest).collect::<Vec<_>>());
        // With few tasks a machine, rounding the prices' plan may be far worse than this.
        if search.spend() {
            let steps = kernels::min_min(problem, search.scratch);
            search.score(&Step::assignment(&steps));
        }
        if problem.machines() <= MAX_MACHINES {
            rounds(search, &bound);
        }
        descend(search, search.best.clone());
    }
}

fn rounds(search: &mut Search, bound: &Bound) {
    let (tasks, machines) = (search.problem.tasks() as u64, search.problem.machines() as u64);
    let widest = (MOST_EFFORT * tasks).min(MAX_ROUND);
    // The first target is about a third of a task over the bound on each machine.
    let first_gap = 0.3 * bound.value * machines as f64 / tasks as f64;
    let mut cut = (1.0 - first_gap / (search.best_makespan - bound.value)).max(0.5);
    let cheapest = |(id, row)| Task::new(id, row, &bound.prices);
    let menu: Vec<Task> = search.problem.rows().enumerate().map(cheapest).collect();
    let mut effort = FIRST_EFFORT * tasks;
    while search.best_makespan > bound.value * (1.0 + 1e-9)
        && search.remaining() > tasks * (machines + 4)
    {
        let (before, is_widest) = (search.best_makespan, effort == widest);
        let aim = if is_widest { search.rng.between(0.02, 0.25) } else { cut };
        let round = Round {
            target: before - aim * (before - bound.value),
            kept: if is_widest && search.rng.chance(0.7) {
                search.rng.between(0.3, 0.7)
            } else {
                0.0
            },
            effort: effort.min(search.remaining() / 2),
        };
        round.run(search, bound, &menu);
        // A round that gets half way to its target earns a bolder one; any other, a wider beam.
        if search.best_makespan < before.midpoint(round.target) {
            cut = (1.5 * cut).min(0.5);
        } else {
            (cut, effort) = ((0.6 * cut).max(0.1), (3 * effort).min(widest));
        }
    }
}

struct Round {
    target: f64,
    /// The share of machines that keep most of their tasks.
    kept: f64,
    effort: u64,
}

impl Round {
    /// `None` if it finds no plan under the best.
    fn run(&self, search: &mut Search, bound: &Bound, menu: &[Task]) -> Option<f64> {
        let (problem, limit) = (search.problem, search.best_makespan);
        search.spend_many(problem.tasks() as u64).then_some(())?;
        let keeps: Vec<bool> =
            (0..problem.machines()).map(|_| search.rng.chance(self.kept)).collect();
        let (mut ready, mut tasks) = (problem.ready().to_vec(), Vec::with_capacity(menu.len()));
        for ((task, row), &machine) in menu.iter().zip(problem.rows()).zip(&search.best) {
            if keeps[machine] && search.rng.chance(0.8) {
                ready[machine] += row[machine];
            } else {
                // Its present machine is always on offer, so that plans near the best one are in reach.
                let present = Offer { machine, time: row[machine], chance: 0.0 };
                tasks.push(
                    task.narrowed(present, |it| problem.ready()[it.machine] + it.time < limit)?,
                );
            }
        }
        let market =
            Market::clear(tasks, ready, &bound.prices, self.target, self.target - bound.value)?;
        let mut plan = search.best.clone();
        beam::run(search, market, limit, self.effort)?
            .into_iter()
            .for_each(|(task, machine)| plan[task] = machine);
        Some(search.score(&plan))
    }
}
