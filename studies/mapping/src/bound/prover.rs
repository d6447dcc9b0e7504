//! The highest bound so far, and what every trial of it needs.

use super::pacing::Pacing;
use super::seats::Seats;
use super::trial::{self, Trial};
use super::unit::Unit;
use super::{Bound, Proof, dot, prices, rounding};
use crate::Problem;
use crate::kernels::{DemandTable, Scratch, least_priced_times};
use crate::problem::greatest;

/// The first trial aims above the bound by this share of a mean task's time, but within the two
/// limits below, which are shares of the bound.
const FIRST_REACH: f64 = 0.3;
const MIN_FIRST_REACH: f64 = 0.002;
const MAX_FIRST_REACH: f64 = 0.1;

pub struct Prover<'a> {
    pub problem: &'a Problem,
    pub bound: Bound,
    pub unit: Option<Unit>,
    /// No good plan uses a time above this. Such times count as this, so that they do not swamp the
    /// rest.
    cap: f64,
    seats: Seats,
}

impl<'a> Prover<'a> {
    /// Starts from the greatest of the tasks' least times and the machines' ready times. The times
    /// must not be tiny.
    pub fn new(problem: &'a Problem, scratch: &Scratch) -> Self {
        let machines = problem.machines();
        let least_times = least_priced_times(problem, &vec![1.0; machines], scratch);
        let last_ready = greatest(problem.ready());
        let unavoidable = greatest(&least_times).max(last_ready);
        // Some plan ends by this time: the one that gives every task its least time.
        let serial = last_ready + least_times.iter().sum::<f64>();
        let unit = Unit::of(problem, serial);
        let prices = vec![1.0 / machines as f64; machines];
        let proof = Proof {
            limit: unavoidable.next_down(),
            prices: prices.clone(),
            fees: vec![0.0; machines],
            unit: unit.map(Unit::size),
        };
        let bound = Bound { value: unavoidable, prices, proof };
        Self { problem, bound, unit, cap: serial * machines as f64, seats: Seats::default() }
    }

    /// Raises the bound to that of the plain linear program, and says whether trials may raise it
    /// further.
    pub fn find_prices(&mut self, pacing: Pacing, scratch: &mut Scratch) -> bool {
        let problem = self.problem;
        let unavoidable = self.bound.value;
        let mut table = DemandTable::new(problem, self.cap, scratch);
        let prices = prices::find(problem, &mut table, pacing);
        let may_rise = trial::may_help(problem, table, &prices, unavoidable);
        // The ascent works on rounded times, so the bound itself is taken from the true ones.
        let priced_times: f64 = least_priced_times(problem, &prices, scratch).iter().sum();
        let priced_load = priced_times + dot(&prices, problem.ready());
        let limit = (priced_load * (1.0 - rounding(problem))).max(unavoidable).next_down();
        self.bound.proof.limit = limit;
        self.bound.proof.prices.clone_from(&prices);
        self.bound.prices = prices;
        self.accept(self.bound.proof.clone());
        may_rise
    }

    /// How far above the bound the first trial should be, as a share of the bound.
    pub fn first_reach(&self) -> f64 {
        let reach = FIRST_REACH * self.problem.machines() as f64 / self.problem.tasks() as f64;
        reach.clamp(MIN_FIRST_REACH, MAX_FIRST_REACH)
    }

    /// A trial of whether any plan ends by `aim`, which gives up if it cannot rule out even
    /// `least_useful`.
    pub fn trial<'s>(
        &mut self,
        aim: f64,
        least_useful: f64,
        pacing: Pacing,
        scratch: &'s mut Scratch,
    ) -> Trial<'s>
    where
        'a: 's,
    {
        // `accept` lowers a proof's limit a little to allow for rounding, so the limit is set just
        // high enough that the result still passes the aim.
        let limit = aim * (1.0 + 4.0 * rounding(self.problem));
        let table = DemandTable::new(self.problem, self.cap, scratch);
        Trial::new(self.problem, table, &mut self.seats, limit, least_useful, pacing)
    }

    /// Raises the bound to what `proof` shows, if that is higher.
    pub fn accept(&mut self, proof: Proof) {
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
