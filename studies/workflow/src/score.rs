//! A plan's metrics.

use gridsweep_core::{Direction, OPTIMAL_GAP, metrics, quotient};

use crate::problem::{least, max};
use crate::ranks::longest_to_end;
use crate::{Plan, Problem};

const TIME: &str = "time units";

metrics! {
    /// What a plan achieves on one workflow.
    pub struct Metrics {
        /// When the last task ends.
        makespan: f64 = unit(TIME),
        /// Makespan over the longest path, with each task at its least time and no transfers.
        slr: Option<f64> = unit(""),
        /// The time of all tasks on the best single machine, over makespan.
        speedup: Option<f64> = unit("").better(Direction::Higher),
        /// Speedup over the number of machines.
        efficiency: Option<f64> = unit("").better(Direction::Higher),
        /// The data on the edges whose tasks are on different machines.
        data_moved: f64 = unit("data units"),
        /// Busy watts x load plus idle watts x (makespan - load), summed over the machines.
        energy: Option<f64> = unit("watts x time units"),
        /// Price x load, summed over the machines.
        cost: Option<f64> = unit("price units"),
        /// No plan has a lower makespan.
        lower_bound: Option<f64> = unit(TIME).better(Direction::Neither),
        /// Makespan over lower bound, less 1.
        gap: Option<f64> = unit("").by_difference(0.005),
        /// 1 if `exact` has proved that the lower bound is the optimum, and 0 if it could not.
        proved: Option<f64> = unit("").whole().by_difference(0.5).better(Direction::Neither),
    }
}

/// A lower bound, and whether it is the optimum, if a proof of that was tried.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Bound {
    pub value: f64,
    pub is_optimum: Option<bool>,
}

/// What is true of an instance whatever the plan.
pub(crate) struct Facts {
    shortest_critical_path: f64,
    sequential_time: f64,
}

impl Facts {
    pub fn measure(problem: &Problem) -> Self {
        let least_times = problem.times.rows().map(least).collect();
        let paths = longest_to_end(&problem.graph, least_times, |_| 0.0);
        Self {
            shortest_critical_path: paths.into_iter().fold(0.0, max),
            sequential_time: least(&total_times(problem, 0..problem.tasks())),
        }
    }
}

/// The time of some tasks together, on each machine.
pub(crate) fn total_times(problem: &Problem, tasks: impl IntoIterator<Item = usize>) -> Vec<f64> {
    let mut totals = vec![0.0; problem.machines()];
    for task in tasks {
        for (total, time) in totals.iter_mut().zip(problem.times.row(task)) {
            *total += time;
        }
    }
    totals
}

/// Measures a valid plan.
pub(crate) fn score(
    problem: &Problem,
    facts: &Facts,
    bound: Option<Bound>,
    plan: &Plan,
) -> Metrics {
    let makespan = plan.makespan();
    let assignment = Vec::from_iter(plan.0.iter().map(|slot| slot.machine));
    let loads = problem.times.loads(&assignment);
    let edges = problem.graph.edges();
    let moved = edges.filter(|edge| assignment[edge.from as usize] != assignment[edge.to as usize]);
    let speedup = quotient(facts.sequential_time, makespan);
    // A bound adds the same times in another order, and may be a rounding away from an optimum.
    let is_met = |bound: f64| (makespan..=makespan * (1.0 + OPTIMAL_GAP)).contains(&bound);
    let lower_bound = bound.map(|bound| if is_met(bound.value) { makespan } else { bound.value });
    let proved = bound.and_then(|bound| bound.is_optimum);
    Metrics {
        makespan,
        slr: quotient(makespan, facts.shortest_critical_path),
        speedup,
        efficiency: speedup.map(|speedup| speedup / problem.machines() as f64),
        data_moved: moved.fold(0.0, |sum, edge| sum + edge.data),
        energy: problem.times.power().map(|power| power.energy(&loads, makespan)),
        cost: problem.times.cost(&loads),
        lower_bound,
        gap: lower_bound.and_then(|bound| quotient(makespan, bound)).map(|ratio| ratio - 1.0),
        proved: proved.map(|is_optimum| f64::from(is_optimum || lower_bound == Some(makespan))),
    }
}
