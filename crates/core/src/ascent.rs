//! The search for the prices behind a lower bound on the makespan.
//!
//! Put a price on each machine's time, and send every task to where price x time is least. What
//! that costs gives a lower bound whatever the prices are: it is the Lagrangian relaxation of the
//! limits on the machines' loads. The bound rises if overloaded machines become dearer, so
//! [`ascend`] is a subgradient ascent. Its updates multiply, which keeps prices positive, and they
//! have momentum, which damps the swings of tasks between two machines.

/// How many times [`ascend`] evaluates a relaxation that keeps the usual pace.
pub const UPDATES: usize = 200;

/// How long an ascent runs, and how it smooths its updates.
#[derive(Debug, Clone, Copy)]
pub struct Pace {
    /// How many times the relaxation is evaluated, at most.
    pub updates: usize,
    /// The share of a price's last change that carries over to its next.
    pub momentum: f64,
    /// The cap on the overload that an update uses. At first one machine may draw nearly every
    /// task, and without a cap its price would overshoot.
    pub max_overload: f64,
    /// The ascent stops at a bound that is higher than this.
    pub goal: f64,
}

impl Pace {
    /// What suits a few dozen machines.
    pub const USUAL: Self =
        Self { updates: UPDATES, momentum: 0.8, max_overload: 3.0, goal: f64::INFINITY };
}

/// A lower bound that depends on one price for each machine.
pub trait Relaxation {
    /// The bound at these prices. It also fills in each machine's overload, which is (load - bound)
    /// / bound, where the load is the time that the tasks ask of that machine.
    fn evaluate(&mut self, prices: &[f64], overloads: &mut [f64]) -> f64;

    /// How far an overload of 1 moves the logarithm of a price. It should fall as `update` goes
    /// from 0 to the last.
    fn step_size(&self, update: usize) -> f64;

    /// The pace of its ascent.
    fn pace(&self) -> Pace {
        Pace::USUAL
    }

    /// Whether to give up, when this is the best bound after so many updates.
    fn is_hopeless(&self, _best_bound: f64, _update: usize) -> bool {
        false
    }

    /// What a price is multiplied by to move its logarithm by about `change`.
    fn growth(change: f64) -> f64 {
        libm::exp(change)
    }
}

/// The prices that gave the highest bound, in an ascent that starts from `prices`. `work` is about
/// how many numbers an evaluation reads.
#[inline(always)]
pub fn ascend<R: Relaxation>(relaxation: &mut R, mut prices: Vec<f64>, work: usize) -> Vec<f64> {
    let Pace { updates, momentum, max_overload, goal } = relaxation.pace();
    let mut best_bound = 0.0;
    let mut best_prices = prices.clone();
    let mut overloads = vec![0.0; prices.len()];
    let mut velocities = vec![0.0; prices.len()];
    for update in 0..updates {
        crate::checkpoint(work);
        let bound = relaxation.evaluate(&prices, &mut overloads);
        // Overloads are divided by the bound, so they mean nothing unless it is positive.
        if bound <= 0.0 || bound.is_nan() {
            break;
        }
        if bound > goal {
            return prices;
        }
        if bound > best_bound {
            best_bound = bound;
            best_prices.copy_from_slice(&prices);
        }
        if relaxation.is_hopeless(best_bound, update) {
            break;
        }
        let step_size = relaxation.step_size(update);
        for ((price, velocity), overload) in prices.iter_mut().zip(&mut velocities).zip(&overloads)
        {
            *velocity = momentum * *velocity + (1.0 - momentum) * overload.min(max_overload);
            *price *= R::growth(step_size * *velocity);
        }
    }
    best_prices
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One divisible task, which would take these times on each of two machines alone.
    struct Divisible([f64; 2]);

    impl Relaxation for Divisible {
        fn evaluate(&mut self, prices: &[f64], overloads: &mut [f64]) -> f64 {
            let costs = [self.0[0] * prices[0], self.0[1] * prices[1]];
            let (cheapest, cost) = crate::first_least(costs);
            let bound = cost / (prices[0] + prices[1]);
            overloads.fill(-1.0);
            overloads[cheapest] += self.0[cheapest] / bound;
            bound
        }

        fn step_size(&self, update: usize) -> f64 {
            0.1 * (1.0 - update as f64 / UPDATES as f64)
        }
    }

    #[test]
    fn prices_end_in_proportion_to_speed() {
        let prices = ascend(&mut Divisible([100.0, 300.0]), vec![1.0, 1.0], 2);
        assert!((prices[0] / prices[1] - 3.0).abs() < 0.01, "{prices:?}");
    }

    #[test]
    fn a_bound_of_zero_leaves_the_prices_alone() {
        assert_eq!(ascend(&mut Divisible([0.0, 300.0]), vec![1.0, 2.0], 2), [1.0, 2.0]);
    }
}
