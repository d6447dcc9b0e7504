//! Simulated annealing after Braun et al. 2001: move one task or swap two, and accept a rise
//! with probability exp(-rise / temperature).
//!
//! Moves are judged by the objective, with the mean load added to its makespan. On the makespan
//! alone most moves tie, and the idle machines fill with ill-suited tasks. Coolings are spread
//! evenly over the budget.

use gridsweep_core::{Declaration, Key, Kind, Rng, Settings, keys};

use super::method::scan_work;
use super::objective::Objective;
use super::state::random_machine;
use super::working_plan::{Exchange, WorkingPlan};
use super::{Entry, Method, Search, method};
use crate::Problem;
use crate::heuristics::BRAUN;
use crate::problem::least;

pub(super) const COOLING: Key<f64> = Key::new(
    "cooling",
    Kind::Number(0.01, 0.9999),
    "What each cooling multiplies the temperature by",
)
.or("0.9");
const TEMPERATURE: Key<f64> = Key::new(
    "temperature",
    Kind::Number(1e-9, 1e9),
    "The first temperature, over the mean of the tasks' least times",
)
.or("0.15");
/// The last temperature over the first.
const FALL: f64 = 0.01;
/// A rise of this many temperatures is refused without a draw.
const HOPELESS_RISE: f64 = 30.0;

pub(super) fn entry() -> Entry {
    method::entry::<Annealing>("annealing", "Random moves and swaps, with ever fewer uphill")
        .citation(BRAUN)
        .reconstruction()
        .cost("O(m) an evaluation")
}

struct Annealing {
    cooling: f64,
    temperature: f64,
}

impl Method for Annealing {
    const KEYS: &'static [Declaration] = keys![COOLING, TEMPERATURE];

    fn new(parameters: &Settings) -> Self {
        Self { cooling: parameters.get(&COOLING), temperature: parameters.get(&TEMPERATURE) }
    }

    fn run(&self, search: &mut Search) {
        let problem = search.problem;
        if !search.spend_on_set_up(scan_work(problem)) {
            return;
        }
        let least_times: f64 = problem.rows().map(least).sum();
        let mut temperature = self.temperature * least_times / problem.tasks() as f64;
        let coolings_in_all = libm::log(FALL) / libm::log(self.cooling);
        let mut coolings = 0.0;
        let mut plan = WorkingPlan::new(search, search.best.clone());
        while search.spend() {
            while coolings + 1.0 < coolings_in_all * search.budget.progress() {
                coolings += 1.0;
                temperature *= self.cooling;
            }
            let exchange = random_exchange(problem, &plan, &mut search.rng);
            if let Some(rise) = rise(search.objective, &plan, exchange)
                && is_accepted(rise, temperature, &mut search.rng)
            {
                plan.apply(exchange);
                plan.offer(search);
            }
        }
    }

    /// A swap reads four entries, and the new makespan may take every load.
    fn evaluation_work(&self, problem: &Problem) -> usize {
        4 + problem.machines()
    }
}

/// A move or, half of the time, a swap.
#[inline]
fn random_exchange(problem: &Problem, plan: &WorkingPlan, rng: &mut Rng) -> Exchange {
    let task = rng.below(problem.tasks());
    let from = plan.machines()[task];
    let ahead = from + 1 + rng.below(problem.machines() - 1);
    // This is the remainder, without the cost of a division.
    let mut to = ahead.min(ahead.wrapping_sub(problem.machines()));
    if !problem.allows(task, to) {
        to = random_machine(problem, task, rng);
    }
    let mut back = None;
    if rng.chance(0.5) {
        let tasks_there = plan.tasks_on(to);
        back = tasks_there.get(rng.below(tasks_there.len())).copied();
    }
    Exchange { task, to, back }
}

/// How much worse an exchange would make the plan, unless it is forbidden or goes nowhere.
#[inline]
fn rise(objective: &Objective, plan: &WorkingPlan, exchange: Exchange) -> Option<f64> {
    let effect = plan.effect(exchange).filter(|effect| effect.from != effect.to)?;
    let rise_in_mean_load = (effect.added_at_from + effect.added_at_to) / plan.loads().len() as f64;
    let rise_in_time = plan.rise_in_makespan(effect) + rise_in_mean_load;
    Some(objective.on_makespan * rise_in_time + plan.rise_beside_makespan(exchange, effect))
}

#[inline]
fn is_accepted(rise: f64, temperature: f64, rng: &mut Rng) -> bool {
    rise <= 0.0
        || (rise < HOPELESS_RISE * temperature && rng.chance(libm::exp(-rise / temperature)))
}
