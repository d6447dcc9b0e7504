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
//! linear program. With many tasks a machine there is nothing to add. Otherwise [`Prover`] bisects
//! on T, with a [`trial`] for each. If all times are multiples of one [`unit`](mod@unit), so is the
//! makespan, and the bound is the first multiple above T.

mod pacing;
mod prices;
mod trial;
mod unit;

use serde::Serialize;

use self::pacing::Pacing;
use self::prices::summing_to_one;
use self::trial::Trial;
use self::unit::Unit;
use crate::Problem;
use crate::kernels::{DemandTable, Scratch, least_priced_times};
use crate::magnify::Magnified;
use crate::problem::greatest;

/// The bisection ends once it knows the bound to within this share.
const PRECISION: f64 = 0.002;
/// The first trial aims above the bound by this share of a mean task's time, but by no more than
/// `MAX_FIRST_REACH` as a share of the bound.
const FIRST_REACH: f64 = 0.3;
const MAX_FIRST_REACH: f64 = 0.1;
/// After a success, the next trial reaches this many times further above the bound.
const GALLOP: f64 = 4.0;
const MAX_TRIALS: usize = 20;
/// Past this many cells a trial is slow, and the last 0.2% is not worth another.
const MANY_CELLS: usize = 1 << 18;
/// Each price in `Prover::guide` is at least this share of the machine's price in the plain linear
/// program, even if a trial found that no task fits on that machine.
const LEAST_GUIDE: f64 = 0.1;

/// A makespan that no plan can beat, with its proof.
#[derive(Debug, Clone, PartialEq)]
pub struct Bound {
    /// No plan has a lower makespan.
    pub value: f64,
    /// A price for each machine in the plain linear program. They sum to 1.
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
    let mut prover = Prover::new(&problem, scratch);
    while prover.has_trial() {
        prover.run_trial(scratch);
    }
    let mut bound = prover.bound;
    bound.value /= factor;
    bound.proof.limit /= factor;
    bound.proof.unit = bound.proof.unit.map(|unit| unit / factor);
    for fee in &mut bound.proof.fees {
        *fee /= factor;
    }
    bound
}

/// The bound in the making, so that a search can pay for it step by step.
pub(crate) struct Prover<'a> {
    /// The highest bound that has been proved so far.
    pub bound: Bound,
    /// Prices that sum to 1 and allow for rooms and seats, as far as the trials have found them.
    pub guide: Vec<f64>,
    problem: &'a Problem,
    /// No good plan uses a time above this. Such times count as this, so that they do not swamp the
    /// rest.
    cap: f64,
    unit: Option<Unit>,
    /// The least limit that a trial failed to rule out.
    unproved: f64,
    /// How far above the bound the next trial may be, as a share of the bound.
    reach: f64,
    trials_left: usize,
}

impl<'a> Prover<'a> {
    /// Finds the bound of the plain linear program. The times must not be tiny.
    pub fn new(problem: &'a Problem, scratch: &mut Scratch) -> Self {
        let machines = problem.machines();
        let least_times = least_priced_times(problem, &vec![1.0; machines], scratch);
        let last_ready = greatest(problem.ready());
        let unavoidable = greatest(&least_times).max(last_ready);
        // Some plan ends by this time: the one that gives every task its least time.
        let serial = last_ready + least_times.iter().sum::<f64>();
        let cap = serial * machines as f64;

        let mut table = DemandTable::new(problem, cap, scratch);
        let prices = prices::find(problem, &mut table);
        let may_rise = trial::may_help(problem, table, &prices, unavoidable);
        // The ascent works on rounded times, so the bound itself is taken from the true ones.
        let priced_times: f64 = least_priced_times(problem, &prices, scratch).iter().sum();
        let priced_load = priced_times + dot(&prices, problem.ready());
        let unit = Unit::of(problem, serial);
        let proof = Proof {
            limit: (priced_load * (1.0 - rounding(problem))).max(unavoidable).next_down(),
            prices: prices.clone(),
            fees: vec![0.0; machines],
            unit: unit.map(Unit::size),
        };
        let mut prover = Self {
            guide: prices.clone(),
            bound: Bound { value: unavoidable, prices, proof: proof.clone() },
            problem,
            cap,
            unit,
            unproved: f64::INFINITY,
            reach: (FIRST_REACH * machines as f64 / problem.tasks() as f64)
                .clamp(PRECISION, MAX_FIRST_REACH),
            trials_left: if may_rise { MAX_TRIALS } else { 0 },
        };
        prover.accept(proof);
        prover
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
        self.trials_left > 0 && self.bound.value * (1.0 + PRECISION) < self.unproved
    }

    /// Tries to rule out the next limit of the bisection.
    pub fn run_trial(&mut self, scratch: &mut Scratch) {
        let low = self.bound.value;
        let aim = (low * (1.0 + self.reach)).min(low.midpoint(self.unproved));
        let aim = self.unit.map_or(aim, |unit| unit.at_most(aim));
        // `accept` lowers a proof's limit a little to allow for rounding, so the limit is set just
        // high enough that the result still passes the aim.
        let limit = aim * (1.0 + 4.0 * rounding(self.problem));
        let table = DemandTable::new(self.problem, self.cap, scratch);
        let near_the_bound = low * (1.0 - PRECISION);
        let mut trial = Trial::new(self.problem, table, limit, near_the_bound);
        let proof = trial.prove(&self.guide);
        self.trials_left -= 1;
        if proof.limit == limit {
            self.reach *= GALLOP;
        } else {
            self.unproved = aim;
            let prices = trial.inclusive_prices(&proof).collect();
            self.set_guide(prices);
            // If the charges still rule out a limit near the present bound, then no room or seat
            // matters between the bound and the aim. The lower limit that they rule out is then
            // close to the best that can be proved.
            if proof.limit > near_the_bound {
                self.reach = PRECISION;
                if self.problem.shape.cells() > MANY_CELLS {
                    self.trials_left = 0;
                }
            }
        }
        self.accept(proof);
    }

    fn set_guide(&mut self, prices: Vec<f64>) {
        let prices = summing_to_one(prices).into_iter().zip(&self.bound.prices);
        let floored = prices.map(|(price, plain)| price.max(LEAST_GUIDE * plain));
        self.guide = summing_to_one(floored.collect());
    }

    /// Raises the bound to what `proof` shows, if that is higher.
    fn accept(&mut self, proof: Proof) {
        // A plan's loads are rounded too, and may come out a little under their true values.
        let margin = 1.0 - rounding(self.problem);
        let limit = proof.limit * margin;
        let value = self.unit.map_or(limit, |unit| unit.next_makespan(limit, margin));
        if value > self.bound.value {
            self.bound.value = value;
            self.bound.proof = Proof { unit: self.unit.map(Unit::size), ..proof };
        }
    }
}

/// More than the relative error of any sum over a problem's tasks and machines.
pub(crate) fn rounding(problem: &Problem) -> f64 {
    2.0 * (problem.tasks() + problem.machines() + 8) as f64 * f64::EPSILON
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}
