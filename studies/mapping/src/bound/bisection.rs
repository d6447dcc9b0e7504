//! Trials that each start afresh, in a bisection on the limit.
//!
//! This takes about twice as long as a [climb](super::climb). But it copes with many machines, and
//! is surer to win the last whole unit of time. A search can also pay for it trial by trial, and its
//! failed trials end at prices that guide the search.

use super::Bound;
use super::pacing::Pacing;
use super::prices::summing_to_one;
use super::prover::Prover;
use crate::Problem;
use crate::kernels::Scratch;

/// The bisection ends once it knows the bound to within this share.
const PRECISION: f64 = 0.002;
/// After a success, the next trial reaches this many times further above the bound.
const GALLOP: f64 = 4.0;
const MAX_TRIALS: usize = 20;
/// Past this many cells a trial is slow, and the last 0.2% is not worth another.
const MANY_CELLS: usize = 1 << 18;
/// Each price in `Bisection::guide` is at least this share of the machine's price in the plain
/// linear program, even if a trial found that no task fits on that machine.
const LEAST_GUIDE: f64 = 0.1;

/// The bound in the making.
pub(crate) struct Bisection<'a> {
    prover: Prover<'a>,
    /// Prices that sum to 1 and allow for rooms and seats, as far as the trials have found them.
    guide: Vec<f64>,
    /// The least limit that a trial failed to rule out.
    unproved: f64,
    /// How far above the bound the next trial may be, as a share of the bound.
    reach: f64,
    trials_left: usize,
}

impl<'a> Bisection<'a> {
    /// Finds the bound of the plain linear program.
    pub fn new(mut prover: Prover<'a>, scratch: &mut Scratch) -> Self {
        let may_rise = prover.find_prices(Pacing::plain(prover.problem), scratch);
        Self {
            guide: prover.bound.prices.clone(),
            unproved: f64::INFINITY,
            reach: prover.first_reach(),
            trials_left: if may_rise { MAX_TRIALS } else { 0 },
            prover,
        }
    }

    /// What [`new`](Self::new) costs a search, in matrix entries read.
    pub fn first_work(problem: &Problem) -> u64 {
        Pacing::plain(problem).work(problem)
    }

    /// What [`run_trial`](Self::run_trial) costs a search, in matrix entries read.
    pub fn trial_work(problem: &Problem) -> u64 {
        Pacing::trial(problem).work(problem)
    }

    /// Whether another trial might raise the bound.
    pub fn has_trial(&self) -> bool {
        self.trials_left > 0 && self.prover.bound.value * (1.0 + PRECISION) < self.unproved
    }

    /// Tries to rule out the next limit.
    pub fn run_trial(&mut self, scratch: &mut Scratch) {
        let problem = self.prover.problem;
        let low = self.prover.bound.value;
        let aim = (low * (1.0 + self.reach)).min(low.midpoint(self.unproved));
        let aim = self.prover.unit.map_or(aim, |unit| unit.at_most(aim));
        let near_the_bound = low * (1.0 - PRECISION);
        let mut trial = self.prover.trial(aim, near_the_bound, Pacing::trial(problem), scratch);
        let proof = trial.prove(&self.guide, None);
        self.trials_left -= 1;
        if proof.limit == trial.limit {
            self.reach *= GALLOP;
        } else {
            self.unproved = aim;
            self.set_guide(trial.inclusive_prices(&proof).collect());
            // If the charges still rule out a limit near the present bound, then no room or seat
            // matters between the bound and the aim. The lower limit that they rule out is then
            // close to the best that can be proved.
            if proof.limit > near_the_bound {
                self.reach = PRECISION;
                if problem.shape.cells() > MANY_CELLS {
                    self.trials_left = 0;
                }
            }
        }
        self.prover.accept(proof);
    }

    /// The bound so far, with the prices that best guide a search.
    pub fn into_bound(self) -> Bound {
        Bound { prices: self.guide, ..self.prover.bound }
    }

    fn set_guide(&mut self, prices: Vec<f64>) {
        let prices = summing_to_one(prices).into_iter().zip(&self.prover.bound.prices);
        let floored = prices.map(|(price, plain)| price.max(LEAST_GUIDE * plain));
        self.guide = summing_to_one(floored.collect());
    }
}
