//! A lower bound on the makespan that needs no solver.
//!
//! # Derivation
//!
//! Suppose that some plan ends by a limit T. On each machine j it then
//!
//! - has no task longer than the machine's *room*, which is T less its ready time;
//! - takes no more time than that room;
//! - has no more tasks than the machine's *seats*: the number of its shortest that fit in the room.
//!
//! Let machine j charge a price p(j) >= 0 for a unit of time, and a fee f(j) >= 0 for a task. The
//! machines can take in no more than Σ p(j) x room(j) + f(j) x seats(j). Each task pays at least
//! the least p(j) x time + f(j) among the machines that have room for it. If the tasks must pay
//! more than the machines can take in, there is no such plan. Any prices and fees that show this
//! are a [`Proof`], however they were found. By duality, some exist exactly if the linear program
//! with those three constraints has no solution.
//!
//! [`prices`] first finds the best prices without fees or rooms, which give the bound of the plain
//! linear program. With many tasks a machine there is nothing to add. Otherwise a [`trial`] is run
//! for each of several T, which a [`climb`] or a [`bisection`] chooses. If all times are multiples
//! of one [`unit`](mod@unit), so is the makespan, and the bound is the first multiple above T.

mod bisection;
mod climb;
mod pacing;
mod prices;
mod prover;
mod seats;
mod trial;
mod unit;

use gridsweep_core::SimdLevel;
use serde::Serialize;

pub(crate) use self::bisection::Bisection;
use self::pacing::{FEW_MACHINES, Pacing};
pub(crate) use self::prover::Prover;
use crate::Problem;
use crate::kernels::Scratch;
use crate::magnify::Magnified;

/// A makespan that no plan can beat, with its proof.
#[derive(Debug, Clone, PartialEq)]
pub struct Bound {
    /// No plan has a lower makespan.
    pub value: f64,
    /// Prices that sum to 1, at which the machines are about evenly loaded.
    pub prices: Vec<f64>,
    /// Why `value` is a bound.
    pub proof: Proof,
}

/// Prices and fees at which the tasks must pay more than the machines can take in by `limit`, which
/// proves that no plan ends by then.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Proof {
    /// No plan ends by this time.
    pub limit: f64,
    /// What each machine charges for a unit of time.
    pub prices: Vec<f64>,
    /// What each machine charges for a task.
    pub fees: Vec<f64>,
    /// What every time below the bound is a multiple of, if there is such a thing.
    pub unit: Option<f64>,
}

/// What `exact` has shown of a problem. Its proof is the search itself.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Proved {
    /// No plan has a lower makespan, but by rounding.
    pub lower_bound: f64,
    /// Whether some plan has that makespan.
    pub is_optimum: bool,
}

impl Proved {
    pub(crate) fn optimum(makespan: f64) -> Self {
        Self { lower_bound: makespan, is_optimum: true }
    }
}

impl Bound {
    /// Whether a plan of this makespan is proved optimal.
    pub fn is_met_by(&self, makespan: f64) -> bool {
        makespan <= self.value * (1.0 + gridsweep_core::OPTIMAL_GAP)
    }
}

/// Bounds the makespan of every plan for `problem`.
pub fn lower_bound(problem: &Problem, scratch: &mut Scratch) -> Bound {
    let Magnified { problem, factor } = Magnified::new(problem);
    let prover = Prover::new(&problem, scratch);
    let mut bound = if problem.machines() <= FEW_MACHINES && prover.unit.is_none() {
        climb::climb(prover, scratch)
    } else {
        let mut bisection = Bisection::new(prover, scratch);
        while bisection.has_trial() {
            bisection.run_trial(scratch);
        }
        bisection.into_bound()
    };
    bound.value /= factor;
    bound.proof.limit /= factor;
    bound.proof.unit = bound.proof.unit.map(|unit| unit / factor);
    for fee in &mut bound.proof.fees {
        *fee /= factor;
    }
    bound
}

/// The prices of the plain linear program, which sum to 1.
pub(crate) fn plain_prices(problem: &Problem) -> Vec<f64> {
    let Magnified { problem, .. } = Magnified::new(problem);
    let scratch = &mut Scratch::new(SimdLevel::detect());
    let mut prover = Prover::new(&problem, scratch);
    prover.find_prices(Pacing::plain(&problem), scratch);
    prover.bound.prices
}

/// More than the relative error of any sum over a problem's tasks and machines.
pub(crate) fn rounding(problem: &Problem) -> f64 {
    2.0 * (problem.tasks() + problem.machines() + 8) as f64 * f64::EPSILON
}

#[inline(always)]
fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}
