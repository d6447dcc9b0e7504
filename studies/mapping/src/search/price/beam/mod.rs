//! Rounds of beam search, which suit a few machines.
//!
//! # Derivation
//!
//! Draw a plan and its idle times as [`super`] describes. The aim is the chance that the draw lands
//! on the target T on every machine.
//!
//! 1. That is easiest to estimate if draws land on T on average. [`soft_prices`] finds the prices
//!    at which they do.
//! 2. Suppose that some tasks are decided. Call d(j) = p(j) x (expected load(j) + s(j) - T) the
//!    *drift* of machine j. The undecided tasks and the idle times are many independent draws, so
//!    their priced sum is about normal, with some covariance C. They cancel the drift with a
//!    density in proportion to exp(-½ dᵀC⁻¹d).
//! 3. Each way of doing so has a density in proportion to exp(Σ d(j)), because drift is priced time
//!    that is no longer there to be filled. Dividing the one by the other, the number of ways to
//!    finish is in proportion to exp(-cost), where cost = Σ d(j) + ½ dᵀC⁻¹d.
//!
//! The first term of the cost rewards cheap choices, and the second even loads. The second is weak
//! while many tasks are left, and grows as C shrinks. [`frontier`] decides the tasks from the
//! longest down and keeps the partial plans of least cost, with the coefficients that [`levels`]
//! prepares.
//!
//! # Rounds
//!
//! A round's *cut* is how far its target lies from the best makespan toward the bound. A round that
//! gets half way to its target earns a bolder cut, and any other a milder cut and a wider beam.
//! Once the beam is at its widest, rounds vary at random, and most keep part of the best plan so
//! that the rest is searched more fully.

mod frontier;
mod levels;
mod soft_prices;
mod symmetric;

use gridsweep_core::Size;
use soft_prices::SoftPrices;

use super::hunt::{EVALUATION_WORK, Hunt};
use super::offers::{Offer, Task, shortlist, shortlist_work};

/// The evaluations of the first round, for each task.
const FIRST_EFFORT: u64 = 8;
/// The evaluations of the widest round, for each task.
const WIDEST_EFFORT: u64 = 250;
/// The most evaluations that any round may take. This caps the memory, since a beam remembers about
/// two bytes for each evaluation.
const MAX_EFFORT: u64 = 1 << 26;
/// The limits on the cut. They do not apply to the first round, nor to the widest rounds, which
/// draw their cuts at random.
const MILDEST_CUT: f64 = 0.1;
const BOLDEST_CUT: f64 = 0.5;
/// The chance that one of the widest rounds keeps part of the best plan.
const PARTIAL_ROUND_CHANCE: f64 = 0.7;
/// The chance that a task stays, if its machine is among those kept.
const STAY_CHANCE: f64 = 0.8;

/// The state that one round hands to the next: the tasks' offers, the cut and the effort.
pub struct Rounds {
    tasks: Vec<Task>,
    cut: f64,
    effort: u64,
}

impl Rounds {
    /// Gives `None` if the budget is too small, or no plan can beat the best.
    pub fn new(hunt: &mut Hunt) -> Option<Self> {
        let problem = hunt.search.problem;
        if !hunt.search.spend_on_set_up(shortlist_work(problem) as u64) {
            return None;
        }
        let gap = hunt.makespan - hunt.bound.value;
        let first_gap = hunt.first_gap();
        Some(Self {
            tasks: shortlist(problem, &hunt.bound.prices, hunt.makespan, &mut hunt.search.rng)?,
            cut: (1.0 - first_gap / gap).max(BOLDEST_CUT),
            effort: FIRST_EFFORT * problem.tasks() as u64,
        })
    }

    /// Runs one round. Gives false if no round is needed, or the budget is too small for one.
    pub fn run_one(&mut self, hunt: &mut Hunt) -> bool {
        let problem = hunt.search.problem;
        if !hunt.allows_round(EVALUATION_WORK * problem.tasks() * (problem.machines() + 4)) {
            return false;
        }
        let widest = widest_effort(self.tasks.len() as u64);
        let before = hunt.makespan;
        let mut kept_share = 0.0;
        if self.effort == widest {
            let rng = &mut hunt.search.rng;
            self.cut = rng.between(0.02, 0.25);
            if rng.chance(PARTIAL_ROUND_CHANCE) {
                kept_share = rng.between(0.3, 0.7);
            }
        }
        let round = Round {
            target: hunt.between_makespans(before - self.cut * (before - hunt.bound.value)),
            kept_share,
            effort: self.effort.min(hunt.search.budget.remaining() / 2),
        };
        if let Some(plan) = round.find_plan(hunt, &self.tasks) {
            hunt.offer(&plan);
        }
        if hunt.makespan < before.midpoint(round.target) {
            self.cut = (1.5 * self.cut).min(BOLDEST_CUT);
        } else {
            self.cut = (0.6 * self.cut).max(MILDEST_CUT);
            self.effort = (3 * self.effort).min(widest);
        }
        true
    }
}

/// The most bytes that the rounds hold.
pub fn memory(size: Size) -> u64 {
    // There are three lists of tasks: the first shortlist, a round's own copy, and the tasks of
    // that copy that still have a choice.
    let tasks = 3 * size_of::<Task>() as u64 * size.items;
    let effort = widest_effort(size.items).max(FIRST_EFFORT * size.items);
    tasks + levels::memory(size) + frontier::memory(size, effort)
}

fn widest_effort(tasks: u64) -> u64 {
    (WIDEST_EFFORT * tasks).min(MAX_EFFORT)
}

struct Round {
    /// The makespan that it aims at.
    target: f64,
    /// The share of machines that keep most of their tasks.
    kept_share: f64,
    /// About how many evaluations its beam may take.
    effort: u64,
}

impl Round {
    /// A plan under the best so far, if it finds one.
    fn find_plan(&self, hunt: &mut Hunt, tasks: &[Task]) -> Option<Vec<usize>> {
        let problem = hunt.search.problem;
        if !hunt.search.spend_many(problem.tasks() as u64) {
            return None;
        }
        let limit = hunt.makespan;
        let rng = &mut hunt.search.rng;
        let is_kept: Vec<bool> =
            (0..problem.machines()).map(|_| rng.chance(self.kept_share)).collect();
        let mut ready = problem.ready().to_vec();
        let mut free_tasks = Vec::with_capacity(tasks.len());
        for ((task, row), &machine) in tasks.iter().zip(problem.rows()).zip(&hunt.plan) {
            if is_kept[machine] && rng.chance(STAY_CHANCE) {
                ready[machine] += row[machine];
            } else {
                // Offering its present machine keeps the plans near the best one in reach.
                let present = Offer::new(machine, row[machine]);
                let fits = |offer: &Offer| problem.ready()[offer.machine] + offer.time < limit;
                free_tasks.push(task.narrowed(present, fits)?);
            }
        }
        let soft_prices = SoftPrices::find(free_tasks, ready, &hunt.bound, self.target)?;
        frontier::run(hunt, soft_prices, limit, self.effort)
    }
}
