//! Rounds of belief propagation, whose cost grows only with the number of offers.
//!
//! # Derivation
//!
//! Draw a plan and its idle times as [`super`] describes. Each task has few machines that it might
//! take, so two tasks on one machine seldom meet on another. Each machine can therefore treat its
//! tasks as independent, and each task its machines (Pearl 1988):
//!
//! 1. A task tells each machine the odds that it will come, judging by its other machines' replies.
//! 2. A machine works out how likely it is to land on the target if the task comes, and if it does
//!    not. That is a [`knapsack`] problem over its other tasks. It replies with the logarithm of
//!    the ratio, as a *surcharge* on the task's priced time.
//!
//! After some sweeps of the [`network`], a task's odds estimate the share of the plans that meet
//! the target in which it takes each machine. To get one plan, each sweep also *reinforces* every
//! task a little toward what it already prefers (Braunstein and Zecchina 2006). Long tasks settle
//! first, and short ones fill the gaps. [`repair`] clears the few overloads that may be left.
//!
//! # Rounds
//!
//! A round's *cut* is how far its target lies from the best makespan toward the bound. A round that
//! meets its target earns a bolder cut. Any other earns a milder cut, and more sweeps.

mod knapsack;
mod network;
mod repair;
mod rough;

use fearless_simd::dispatch;
use gridsweep_core::Size;
use network::Network;
use repair::Repair;

use super::hunt::Hunt;
use super::offers::{Offer, Task, shortlist, shortlist_work};
use crate::Problem;
use crate::problem::greatest;

/// The limits on the cut, and what it is multiplied by after a round.
const BOLDEST_CUT: f64 = 0.45;
const MILDEST_CUT: f64 = 0.04;
const CUT_AFTER_SUCCESS: f64 = 1.2;
const CUT_AFTER_FAILURE: f64 = 0.45;
/// The sweeps of the first round, of the longest, and of the shortest that is worth starting.
const FIRST_SWEEPS: usize = 24;
const MOST_SWEEPS: usize = 400;
const LEAST_SWEEPS: usize = 12;
/// The first sweep's reinforcement is this divided by the number of sweeps.
const FIRST_REINFORCEMENT: f32 = 2.2;
/// The last reinforcement over the first. It grows so that tasks with tied offers settle too.
const REINFORCEMENT_GROWTH: f64 = 15.0;
/// What a repair may spend on one target, as a share of what the sweeps did.
const REPAIR_SHARE: f64 = 0.1;
/// A repair that fails eases its target by this share of the gap, and then by twice as much.
const FIRST_EASING: f64 = 0.05;
const MAX_REPAIRS: usize = 10;
/// No price is less than this x gap / machines, where the gap is a share of the target.
const LEAST_PRICE: f64 = 0.7;
/// A guess at a sweep's work for each task, which is used until a round has measured it.
const FIRST_SWEEP_WORK: usize = 40;

/// The state that one round hands to the next.
pub struct Rounds {
    /// How far above the bound the next target may be.
    gap: f64,
    cut: f64,
    sweeps: usize,
    /// The mean work of a sweep in the last round.
    sweep_work: usize,
}

/// The most bytes that a round holds.
pub fn memory(size: Size) -> u64 {
    (size_of::<Task>() + Network::BYTES_A_TASK) as u64 * size.items + 128 * size.resources
}

impl Rounds {
    pub fn new(hunt: &Hunt) -> Self {
        // If other rounds have done better than a first one would, there is little left to cut.
        let is_close = hunt.makespan - hunt.bound.value < hunt.first_gap();
        Self {
            gap: hunt.first_gap(),
            cut: if is_close { BOLDEST_CUT * CUT_AFTER_FAILURE } else { BOLDEST_CUT },
            sweeps: FIRST_SWEEPS,
            sweep_work: FIRST_SWEEP_WORK * hunt.search.problem.tasks(),
        }
    }

    /// Runs one round. Gives false if no round is needed, or the budget is too small for one.
    pub fn run_one(&mut self, hunt: &mut Hunt) -> bool {
        let set_up_work = shortlist_work(hunt.search.problem);
        if !(hunt.allows_round(set_up_work + LEAST_SWEEPS * self.sweep_work)
            && hunt.spend(set_up_work))
        {
            return false;
        }
        self.gap = self.gap.min((1.0 - self.cut) * (hunt.makespan - hunt.bound.value));
        let target = hunt.between_makespans(hunt.bound.value + self.gap);
        if let Some(mut network) = network_for(hunt, target) {
            // Some of the budget is left for the repair.
            let sweeps = self.sweeps.min(hunt.work_left() / self.sweep_work / 5 * 4).max(1);
            let (plan, work) = self.propagate(hunt, &mut network, target, sweeps);
            hunt.offer(&plan);
            mend(hunt, &network, plan, target, (REPAIR_SHARE * work as f64) as usize);
        }
        if hunt.makespan <= target {
            self.cut = (self.cut * CUT_AFTER_SUCCESS).min(BOLDEST_CUT);
        } else {
            self.gap *= 2.0;
            self.cut = (self.cut * CUT_AFTER_FAILURE).max(MILDEST_CUT);
            self.sweeps = (self.sweeps * 3 / 2).min(MOST_SWEEPS);
        }
        true
    }

    /// Sweeps until the tasks' favourite machines meet the target, or the sweeps or the budget run
    /// out. Gives the plan of those favourites, and the work that it took.
    fn propagate(
        &mut self,
        hunt: &mut Hunt,
        network: &mut Network,
        target: f64,
        sweeps: usize,
    ) -> (Vec<usize>, usize) {
        let problem = hunt.search.problem;
        let level = hunt.search.scratch.level;
        let growth = libm::pow(REINFORCEMENT_GROWTH, 1.0 / sweeps as f64) as f32;
        let mut reinforcement = FIRST_REINFORCEMENT / sweeps as f32;
        let mut plan = vec![0; problem.tasks()];
        let mut total_work = 0;
        for sweep in 1..=sweeps {
            let work = dispatch!(level, simd => network.sweep(simd, reinforcement, &mut plan));
            reinforcement *= growth;
            total_work += work;
            self.sweep_work = total_work / sweep;
            if !hunt.spend(work) || greatest(&problem.loads(&plan)) <= target {
                break;
            }
        }
        (plan, total_work)
    }
}

/// Repairs the plan toward the target, or else toward the nearest that it can reach.
fn mend(hunt: &mut Hunt, network: &Network, plan: Vec<usize>, mut target: f64, work: usize) {
    let mut repair = Repair::new(hunt, network, plan);
    let unit = hunt.bound.proof.unit.unwrap_or(0.0);
    let mut easing = FIRST_EASING * (target - hunt.bound.value);
    for _ in 0..MAX_REPAIRS {
        if target >= hunt.makespan {
            return;
        }
        if repair.run(hunt, target, work) {
            hunt.offer(&repair.plan);
            return;
        }
        target = hunt.between_makespans(target + easing.max(unit));
        easing *= 2.0;
    }
}

/// Gives `None` if no plan of the tasks' offers can meet the target.
fn network_for(hunt: &mut Hunt, target: f64) -> Option<Network> {
    let problem = hunt.search.problem;
    // A machine with a price near 0 would draw more short tasks than it has time for. In a plan
    // that meets the target, each machine wastes about 1 / m of the gap, so its price is raised to
    // about that much.
    let gap = (target - hunt.bound.value) / target;
    let least_price = LEAST_PRICE * gap / problem.machines() as f64;
    let prices: Vec<f64> = hunt.bound.prices.iter().map(|price| price.max(least_price)).collect();
    let mut tasks = shortlist(problem, &prices, target, &mut hunt.search.rng)?;
    let scale = price_scale(problem, &mut tasks, &prices, target)?;
    let prices = prices.iter().map(|price| price * scale).collect();
    let unit = hunt.bound.proof.unit.unwrap_or(0.0);
    Some(Network::new(problem, &tasks, prices, target, unit, &mut hunt.search.rng))
}

/// What the prices are multiplied by, so that the loads and idle times of a draw meet the target on
/// their price-weighted average. The sweeps even out the rest.
fn price_scale(problem: &Problem, tasks: &mut [Task], prices: &[f64], target: f64) -> Option<f64> {
    /// The waste is the expected cost of a draw beyond the least possible, idle time included. It
    /// falls a little faster than the scale rises, so each correction is damped by this power.
    const POWER: f64 = 0.7;

    let mut least_cost = 0.0;
    for task in &*tasks {
        let costs = task.offers().iter().map(|offer| offer.priced_time(prices));
        least_cost += costs.fold(f64::INFINITY, f64::min);
    }
    let rooms = prices.iter().zip(problem.ready()).map(|(price, ready)| price * (target - ready));
    let slack = rooms.sum::<f64>() - least_cost;
    if slack <= 0.0 {
        return None;
    }
    // The first guess is that a third of the slack goes to idle time.
    let machines = prices.len() as f64;
    let mut scale = 3.0 * machines / slack;
    for _ in 0..2 {
        let scaled: Vec<f64> = prices.iter().map(|price| price * scale).collect();
        let mut waste = machines / scale - least_cost;
        for task in &mut *tasks {
            task.set_chances(&scaled);
            let expected = |offer: &Offer| offer.chance * offer.priced_time(prices);
            waste += task.offers().iter().map(expected).sum::<f64>();
        }
        scale *= libm::pow(waste.max(machines / scale) / slack, POWER);
    }
    Some(scale)
}
