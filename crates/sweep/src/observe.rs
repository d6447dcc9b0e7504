//! Runs a row of a user's program, more than once if that is needed to know it.
//!
//! A first call may import and compile, so its time is not the algorithm's. It is made again, and
//! the two results also show whether the program gives one plan for one instance and seed.

use std::time::Duration;

use gridsweep_core::{Algorithm, Failure, Outcome, Result, Scenario, Seed, Variety, Wants, Worker};
use gridsweep_store::Chance;

use crate::single::{fatal_error, settle};
use crate::{Experiment, Host};

/// A verdict with no test may rest on a program's only row of a fixed instance. Two runs of a
/// random program may agree by luck, so that row is run up to this often.
const MOST_RUNS_OF_AN_ONLY_ROW: u32 = 8;
/// Those runs end sooner once they have taken this long.
const TIME_FOR_AN_ONLY_ROW: Duration = Duration::from_millis(100);

/// One row of an algorithm that uses a program.
pub(crate) struct Observation<'a> {
    pub scenario: &'a Scenario,
    pub instance: u64,
    /// The algorithm's position in the worker.
    pub algorithm: usize,
    /// Whether the algorithm is known to be random already.
    pub is_random: bool,
    /// Whether it stops by the clock, so that two runs are expected to differ.
    pub uses_clock: bool,
}

impl Observation<'_> {
    /// Gives the row, and what it has shown of the program's randomness.
    pub fn make(&self, worker: &mut dyn Worker) -> (Result<Outcome, Failure>, Chance) {
        let mut chance = Chance::NotSeen;
        let result = self.run_until_known(worker, &mut chance);
        (result, chance)
    }

    fn run_until_known(
        &self,
        worker: &mut dyn Worker,
        chance: &mut Chance,
    ) -> Result<Outcome, Failure> {
        let mut row = self.run(worker, chance)?;
        let mut runs = 1;
        if worker.conduct().was_cold {
            row = self.run_again(&row, worker, chance)?;
            runs += 1;
        }
        let is_only_row = !self.is_random && self.scenario.outline.variety == Variety::Fixed;
        while is_only_row
            && *chance == Chance::NotSeen
            && runs < MOST_RUNS_OF_AN_ONLY_ROW
            && row.elapsed * runs < TIME_FOR_AN_ONLY_ROW
        {
            self.run_again(&row, worker, chance)?;
            runs += 1;
        }
        Ok(row)
    }

    fn run(&self, worker: &mut dyn Worker, chance: &mut Chance) -> Result<Outcome, Failure> {
        let result = worker.run(self.scenario, self.instance, self.algorithm, Wants::default());
        if worker.conduct().drew {
            *chance = Chance::Seeded.max(*chance);
        }
        result
    }

    fn run_again(
        &self,
        earlier: &Outcome,
        worker: &mut dyn Worker,
        chance: &mut Chance,
    ) -> Result<Outcome, Failure> {
        let outcome = self.run(worker, chance)?;
        if !are_identical(&outcome.metrics, &earlier.metrics) {
            *chance = if self.uses_clock { Chance::Seeded } else { Chance::Unrepeatable };
        }
        Ok(outcome)
    }
}

/// Whether two rows have the same metrics, bit for bit.
pub(crate) fn are_identical(one: &[Option<f64>], other: &[Option<f64>]) -> bool {
    let bits = |value: &Option<f64>| value.filter(|it| !it.is_nan()).map(f64::to_bits);
    one.iter().map(bits).eq(other.iter().map(bits))
}

impl Experiment {
    /// What an algorithm shows of its randomness on the first fixed instance, if it uses a program.
    /// This is for work that must be laid out before any row is known. Nothing is stored.
    pub fn rehearse(&self, algorithm: &Algorithm, host: &Host) -> Result<Chance> {
        let fixed = self.scenarios.iter().find(|it| it.outline.variety == Variety::Fixed);
        let Some(scenario) = fixed.filter(|_| !algorithm.own_programs().is_empty()) else {
            return Ok(Chance::NotSeen);
        };
        let algorithms = std::slice::from_ref(algorithm);
        let mut worker = self.study.worker(algorithms, Seed(self.design.seed), host.simd);
        let uses_clock = !algorithm.is_repeatable();
        let observation =
            Observation { scenario, instance: 0, algorithm: 0, is_random: false, uses_clock };
        host.monitor.interruptible(|| {
            let (result, chance) = observation.make(&mut *worker);
            fatal_error(&result, algorithm, host)?;
            settle(&[algorithm])?;
            Ok(chance)
        })
    }
}
