//! The prices under which a random plan meets a target makespan on average.
//!
//! They maximize the concave function
//!
//! F(p) = Σ over tasks of softmin(p(j) x time) + Σ over machines of p(j) x (ready - T) + log p(j).
//!
//! Its slope in p(j) is machine j's expected load plus its expected idle time, less the target T,
//! so at the maximum every machine meets the target. Its curvature is minus the covariance of those
//! sums. Newton's method uses both, and works in relative changes of price, which have no unit.

use super::symmetric::solve;
use crate::Bound;
use crate::search::price::offers::Task;

const MAX_NEWTON_STEPS: usize = 30;
/// The prices are good enough once a step's Newton decrement is less than this.
const LEAST_DECREMENT: f64 = 0.05;
/// A step that does not raise F is halved, until it is this share of a full one.
const LEAST_STEP_LENGTH: f64 = 1e-3;
/// If no plan meets the target, the prices rise without end. The target is taken to be out of reach
/// once their total has risen by this factor.
const RUNAWAY: f64 = 1e3;

/// Prices, with the tasks whose chances they set.
pub struct SoftPrices {
    pub prices: Vec<f64>,
    pub tasks: Vec<Task>,
    /// Each machine's load apart from these tasks.
    pub ready: Vec<f64>,
    /// The makespan to be met.
    pub target: f64,
}

struct NewtonStep {
    /// The change of each price, as a share of that price.
    changes: Vec<f64>,
    /// The Newton decrement, which is twice the gain in F that a full step predicts.
    decrement: f64,
}

impl SoftPrices {
    /// Gives `None` if no plan of these offers can meet the target.
    pub fn find(tasks: Vec<Task>, ready: Vec<f64>, bound: &Bound, target: f64) -> Option<Self> {
        // The first guess is the bound's prices, which sum to 1. The nearer the target is to the
        // bound, the higher they must be to keep the tasks on their cheapest machines.
        let first_total = 3.0 * ready.len() as f64 / (target - bound.value);
        let prices = bound.prices.iter().map(|price| (price * first_total).max(1.0 / target));
        let mut soft = Self { prices: prices.collect(), tasks, ready, target };
        let mut value = soft.evaluate();
        for _ in 0..MAX_NEWTON_STEPS {
            let step = soft.newton_step();
            if step.decrement < LEAST_DECREMENT {
                break;
            }
            value = soft.climb(&step.changes, value);
            let total: f64 = soft.prices.iter().sum();
            if total.is_nan() || total > RUNAWAY * first_total {
                return None;
            }
        }
        Some(soft)
    }

    /// Sets every chance, and gives F.
    fn evaluate(&mut self) -> f64 {
        let mut machines_part = 0.0;
        for (&price, ready) in self.prices.iter().zip(&self.ready) {
            machines_part += price * (ready - self.target) + libm::log(price);
        }
        let mut tasks_part = 0.0;
        for task in &mut self.tasks {
            tasks_part += task.set_chances(&self.prices);
        }
        machines_part + tasks_part
    }

    fn newton_step(&self) -> NewtonStep {
        let machines = self.prices.len();
        let mut drifts = vec![0.0; machines];
        let mut covariance = vec![0.0; machines * machines];
        for (machine, (price, ready)) in self.prices.iter().zip(&self.ready).enumerate() {
            // A priced idle time has a mean of 1 and a variance of 1.
            drifts[machine] = price * (ready - self.target) + 1.0;
            covariance[machine * machines + machine] = 1.0;
        }
        for task in &self.tasks {
            let possible = task.offers().iter().filter(|offer| offer.chance > 0.0);
            for offer in possible.clone() {
                let priced_time = offer.priced_time(&self.prices);
                let expected = offer.chance * priced_time;
                drifts[offer.machine] += expected;
                let row = &mut covariance[offer.machine * machines..];
                row[offer.machine] += expected * priced_time;
                for other in possible.clone() {
                    row[other.machine] -= expected * other.chance * other.priced_time(&self.prices);
                }
            }
        }
        let mut changes = drifts.clone();
        solve(&mut covariance, &mut changes);
        let decrement = changes.iter().zip(&drifts).map(|(change, drift)| change * drift).sum();
        NewtonStep { changes, decrement }
    }

    /// Moves the prices along `changes` so that F rises above `before`, if it can. Gives the new F.
    fn climb(&mut self, changes: &[f64], before: f64) -> f64 {
        let old_prices = self.prices.clone();
        // No price may more than double, or fall by more than half.
        let overreach = changes.iter().fold(1.0_f64, |most, &it| most.max(-2.0 * it).max(it));
        let mut length = 1.0 / overreach;
        let mut value = before;
        while value <= before && length > LEAST_STEP_LENGTH {
            for ((price, old), change) in self.prices.iter_mut().zip(&old_prices).zip(changes) {
                *price = old * (1.0 + length * change);
            }
            value = self.evaluate();
            length /= 2.0;
        }
        value
    }
}
