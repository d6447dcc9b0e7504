//! A lower bound on the makespan that needs no solver.
//!
//! For machine prices w >= 0 that sum to 1, the makespan is at least the price-weighted mean load,
//! and no plan has a lower one than putting each task where time x price is least. The best prices
//! give the bound of the linear program. They are found by raising the price of busy machines.

use gridsweep_core::first_least;

use crate::kernels::{Market, Scratch};
use crate::problem::greatest;
use crate::{Problem, textbook};

const UPDATES: usize = 200;
const FIRST_STEP: f64 = 0.1;
const LAST_STEP: f64 = 0.0002;
const MOMENTUM: f64 = 0.8;

#[derive(Debug, Clone, PartialEq)]
pub struct Bound {
    /// The greatest of the priced bound, the tasks' least times and the ready times.
    pub value: f64,
    /// They sum to 1, and certify the priced bound.
    pub prices: Vec<f64>,
}

pub fn lower_bound(problem: &Problem, scratch: &mut Scratch) -> Bound {
    let (mut unavoidable, mut serial) = (greatest(problem.ready()), greatest(problem.ready()));
    for row in problem.rows() {
        let (_, least) = first_least(row.iter().copied());
        unavoidable = unavoidable.max(least);
        serial += least;
    }
    let prices = search_prices(problem, serial, scratch);
    // The search is rough, so the bound itself is taken from the true times.
    let priced = priced_load(problem, &mut textbook::demand(problem, &prices), &prices);
    // Less what rounding could add here or take from a plan's loads, so it is never above either.
    let rounding = 2.0 * (problem.tasks() + problem.machines() + 2) as f64 * f64::EPSILON;
    Bound { value: unavoidable.max(priced * (1.0 - rounding)), prices }
}

/// Adds the ready times to `demand`, and gives its price-weighted mean.
fn priced_load(problem: &Problem, demand: &mut [f64], prices: &[f64]) -> f64 {
    demand.iter_mut().zip(problem.ready()).for_each(|(load, ready)| *load += ready);
    demand.iter().zip(prices).map(|(load, price)| load * price).sum()
}

/// `serial` is a makespan that some plan meets. Times are capped near it, so that a prohibitive
/// one, which stands for "cannot run here", does not swamp the rest.
fn search_prices(problem: &Problem, serial: f64, scratch: &mut Scratch) -> Vec<f64> {
    let cap = serial * problem.machines() as f64;
    let mut market = Market::new(problem, cap, scratch);
    let mut prices = starting_prices(problem, cap);
    let (mut best_value, mut best_prices) = (0.0, prices.clone());
    let mut loads = vec![0.0; problem.machines()];
    let mut velocities = vec![0.0; problem.machines()];
    for update in 0..UPDATES {
        market.demand(&prices, &mut loads);
        let value = priced_load(problem, &mut loads, &prices);
        if value > best_value {
            best_value = value;
            best_prices.copy_from_slice(&prices);
        }
        if value == 0.0 {
            break;
        }
        let progress = update as f64 / (UPDATES - 1) as f64;
        let step = FIRST_STEP + (LAST_STEP - FIRST_STEP) * progress;
        for ((price, velocity), load) in prices.iter_mut().zip(&mut velocities).zip(&loads) {
            let excess = (load / value - 1.0).min(3.0);
            *velocity = MOMENTUM * *velocity + (1.0 - MOMENTUM) * excess;
            *price *= libm::exp(step * *velocity);
        }
        normalize(&mut prices);
    }
    best_prices
}

/// In inverse proportion to each machine's total time.
fn starting_prices(problem: &Problem, cap: f64) -> Vec<f64> {
    let mut totals = vec![0.0; problem.machines()];
    for row in problem.rows() {
        totals.iter_mut().zip(row).for_each(|(total, time)| *total += time.min(cap));
    }
    let floor = (greatest(&totals) * 1e-20).max(1e-200);
    let mut prices: Vec<f64> = totals.iter().map(|total| 1.0 / total.max(floor)).collect();
    normalize(&mut prices);
    prices
}

fn normalize(prices: &mut [f64]) {
    let total: f64 = prices.iter().sum();
    prices.iter_mut().for_each(|price| *price /= total);
}
