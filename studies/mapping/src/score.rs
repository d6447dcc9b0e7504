//! Checks a plan and computes its metrics.

use gridsweep_core::{Direction, Result, SimdLevel, metrics, quotient};

use crate::kernels::{flowtime, spreads};
use crate::magnify::magnification;
use crate::problem::{greatest, least};
use crate::textbook::{Spread, spread};
use crate::{Problem, Proved};

const TIME: &str = "time units";

metrics! {
    /// What a plan achieves on one matrix.
    pub struct Metrics {
        /// The greatest load.
        makespan: f64 = unit(TIME),
        /// The sum of finishing times, each machine going shortest first.
        flowtime: f64 = unit(TIME),
        /// Tasks over makespan.
        throughput: Option<f64> = unit("tasks per time unit").better(Direction::Higher),
        /// Mean load over makespan.
        utilization: Option<f64> = unit("").better(Direction::Higher),
        /// No plan has a lower makespan.
        lower_bound: Option<f64> = unit(TIME).better(Direction::Neither).revision(3),
        /// Makespan over lower bound, less 1.
        gap: Option<f64> = unit("").by_difference(0.005).revision(3),
        /// Measured task heterogeneity: the variation of the rows' means.
        task_cv: Option<f64> = unit("").better(Direction::Neither),
        /// Measured machine heterogeneity: the mean variation within a row.
        machine_cv: Option<f64> = unit("").better(Direction::Neither),
        /// The greatest load less the least, over the mean load.
        degree_of_imbalance: Option<f64> = unit("").by_difference(0.005),
        /// Busy watts x load plus idle watts x (makespan - load), summed over the machines.
        energy: Option<f64> = unit("watts x time units"),
        /// Price x load, summed over the machines.
        cost: Option<f64> = unit("price units"),
        /// 1 if `exact` has proved that the lower bound is the optimum, and 0 if it could not.
        proved: Option<f64> = unit("").whole().by_difference(0.5).better(Direction::Neither),
    }
}

impl Metrics {
    /// Takes in what `exact` has shown of the plan's problem.
    pub fn take_in(&mut self, Proved { lower_bound, is_optimum }: Proved) {
        if self.proved == Some(1.0) {
            return;
        }
        let bound = self.lower_bound.filter(|&own| !is_optimum && own > lower_bound);
        let bound = bound.unwrap_or(lower_bound);
        self.lower_bound = Some(bound);
        // Two optimal plans may differ in how their loads are rounded.
        self.gap = quotient(self.makespan, bound).map(|ratio| (ratio - 1.0).max(0.0));
        self.proved = Some((is_optimum || self.makespan <= bound).into());
    }

    /// Checks a plan, and scores it. `lower_bound` and `gap` are null unless a bound is given.
    pub fn measure(problem: &Problem, plan: &[usize], lower_bound: Option<f64>) -> Result<Self> {
        let simd = SimdLevel::detect();
        score(problem, &Facts::measure(problem, lower_bound, simd), plan, simd)
    }
}

/// What is true of an instance whatever the plan.
pub(crate) struct Facts {
    lower_bound: Option<f64>,
    task_variation: Option<f64>,
    machine_variation: Option<f64>,
}

impl Facts {
    pub fn measure(problem: &Problem, lower_bound: Option<f64>, simd: SimdLevel) -> Self {
        let mut row_totals = Vec::with_capacity(problem.tasks());
        let mut variations = 0.0;
        let mut rows_with_variation = 0.0;
        for Spread { total, variation } in spreads(problem, simd) {
            row_totals.push(total);
            if let Some(variation) = variation {
                variations += variation;
                rows_with_variation += 1.0;
            }
        }
        // Dividing a subnormal total would lose its digits.
        let factor = magnification(greatest(&row_totals));
        let machines = problem.machines() as f64;
        let means: Vec<f64> =
            row_totals.into_iter().map(|total| total * factor / machines).collect();
        Self {
            lower_bound,
            task_variation: spread(&means).variation,
            machine_variation: quotient(variations, rows_with_variation),
        }
    }
}

/// The metrics of a plan, or why it is not valid.
pub(crate) fn score(
    problem: &Problem,
    facts: &Facts,
    assignment: &[usize],
    simd: SimdLevel,
) -> Result<Metrics> {
    problem.check_plan(assignment)?;
    let loads = problem.loads(assignment);
    let makespan = greatest(&loads);
    let factor = magnification(makespan);
    let magnified_mean_load = loads.iter().sum::<f64>() * factor / loads.len() as f64;
    let over_bound = facts.lower_bound.and_then(|bound| quotient(makespan, bound));
    Ok(Metrics {
        makespan,
        flowtime: flowtime(problem, assignment, simd),
        throughput: quotient(problem.tasks() as f64, makespan),
        utilization: quotient(magnified_mean_load, makespan * factor),
        lower_bound: facts.lower_bound,
        gap: over_bound.map(|ratio| ratio - 1.0),
        task_cv: facts.task_variation,
        machine_cv: facts.machine_variation,
        degree_of_imbalance: quotient((makespan - least(&loads)) * factor, magnified_mean_load),
        energy: problem.power().map(|power| power.energy(&loads, makespan)),
        cost: problem.cost(&loads),
        proved: None,
    })
}
