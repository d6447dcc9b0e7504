//! The prices of the plain linear program.
//!
//! A plan's makespan is at least its price-weighted mean load. That mean is least when each task
//! goes where time x price is least, so any prices give a lower bound. [`gridsweep_core::ascent`]
//! searches for the prices that give the highest.

use gridsweep_core::ascent::{Pace, Relaxation, ascend};

use super::pacing::Pacing;
use crate::Problem;
use crate::kernels::DemandTable;
use crate::problem::greatest;

/// How many updates pass between calls of `DemandTable::focus`, which picks out the tasks that
/// might still change machine. A call costs as much as a few updates.
const FOCUS_INTERVAL: usize = 32;

/// The best prices that an ascent finds. They sum to 1.
pub fn find(problem: &Problem, table: &mut DemandTable, pacing: Pacing) -> Vec<f64> {
    let start = starting_prices(problem, table);
    let mut relaxation = PricedLoads { ready: problem.ready(), table, pacing, update: 0 };
    summing_to_one(ascend(&mut relaxation, start, problem.shape.cells()))
}

/// The priced bound as a function of the prices.
struct PricedLoads<'a, 'b> {
    ready: &'a [f64],
    table: &'a mut DemandTable<'b>,
    pacing: Pacing,
    update: usize,
}

impl Relaxation for PricedLoads<'_, '_> {
    fn evaluate(&mut self, prices: &[f64], overloads: &mut [f64]) -> f64 {
        self.update += 1;
        if self.update.is_multiple_of(FOCUS_INTERVAL) {
            // Prices seldom drift further than one step would move a machine whose overload is 1.
            self.table.focus(prices, 1.0 + self.step_size(self.update));
        }
        // `overloads` is used as working memory: it holds the demands, then the loads, and only at
        // the end the overloads.
        self.table.demand(prices, overloads);
        let mut priced_load = 0.0;
        let mut total_price = 0.0;
        for ((load, ready), price) in overloads.iter_mut().zip(self.ready).zip(prices) {
            *load += ready;
            priced_load += price * *load;
            total_price += price;
        }
        let reciprocal_bound = total_price / priced_load;
        for load in overloads {
            *load = *load * reciprocal_bound - 1.0;
        }
        priced_load / total_price
    }

    fn step_size(&self, update: usize) -> f64 {
        self.pacing.step_size(update)
    }

    fn pace(&self) -> Pace {
        self.pacing.pace
    }

    /// Steps are small, so the start of the exponential's series will do.
    fn growth(change: f64) -> f64 {
        1.0 + change
    }
}

/// Prices in inverse proportion to each machine's total time.
fn starting_prices(problem: &Problem, table: &DemandTable) -> Vec<f64> {
    let totals = table.capped_totals(&vec![f64::INFINITY; problem.machines()]);
    // The floor keeps the price finite for a machine that takes no time.
    let floor = (greatest(&totals) * 1e-20).max(1e-200);
    summing_to_one(totals.iter().map(|total| 1.0 / total.max(floor)).collect())
}

/// The same prices on a scale where they sum to 1.
pub fn summing_to_one(mut prices: Vec<f64>) -> Vec<f64> {
    let total: f64 = prices.iter().sum();
    for price in &mut prices {
        *price /= total;
    }
    prices
}
