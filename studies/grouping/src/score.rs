//! A plan's metrics.

use gridsweep_core::{Direction, metrics, quotient};

use crate::Plan;

metrics! {
    /// What a plan achieves on one set of jobs.
    pub struct Metrics {
        /// When the last group ends.
        makespan: f64 = unit("s"),
        /// The sum over groups of dispatch overhead + end - start.
        processing_time: f64 = unit("s"),
        /// The part of that in dispatch overhead and start-up.
        overhead_time: f64 = unit("s"),
        /// The part in moving data.
        transfer_time: f64 = unit("s").by_difference(0.01),
        /// The part in computing.
        compute_time: f64 = unit("s"),
        /// The sum of price x (end - start).
        cost: f64 = unit("price units"),
        /// Mean busy time over makespan.
        utilization: Option<f64> = unit("").better(Direction::Higher),
        /// The greatest busy time over the mean, less 1.
        imbalance: Option<f64> = unit("").by_difference(0.005),
        /// Dispatches.
        groups: f64 = unit("").whole(),
        /// Resources that got no group.
        idle_resources: f64 = unit("").whole().by_difference(0.05),
        /// Jobs that broke the rule's limits everywhere, and went alone.
        oversize_jobs: f64 = unit("").whole().by_difference(0.05),
        /// No plan has a lower makespan.
        lower_bound: Option<f64> = unit("s").better(Direction::Neither),
        /// Makespan over lower bound, less 1.
        gap: Option<f64> = unit("").by_difference(0.005),
    }
}

/// Measures a valid plan.
pub(crate) fn score(plan: &Plan, lower_bound: Option<f64>) -> Metrics {
    let resources = &plan.problem.resources;
    // Each resource's busy time, or `None` if it gets no group.
    let mut busy: Vec<Option<f64>> = vec![None; resources.len()];
    let mut makespan = 0.0_f64;
    let mut overhead = 0.0;
    let mut transfer = 0.0;
    let mut compute = 0.0;
    let mut cost = 0.0;
    for (dispatch, _, timing) in plan.timed() {
        let resource = &resources[dispatch.resource];
        *busy[dispatch.resource].get_or_insert(0.0) += timing.end - timing.start;
        makespan = makespan.max(timing.end);
        overhead += plan.problem.overhead + resource.startup;
        transfer += timing.transfer;
        compute += timing.compute;
        cost += resource.price * (timing.end - timing.start);
    }
    let mean_busy = busy.iter().flatten().sum::<f64>() / busy.len() as f64;
    let excess = |ratio: Option<f64>| ratio.map(|ratio| ratio - 1.0);
    let most_busy = busy.iter().flatten().copied().fold(0.0, f64::max);
    Metrics {
        makespan,
        processing_time: overhead + transfer + compute,
        overhead_time: overhead,
        transfer_time: transfer,
        compute_time: compute,
        cost,
        utilization: quotient(mean_busy, makespan),
        imbalance: excess(quotient(most_busy, mean_busy)),
        groups: plan.dispatches.len() as f64,
        idle_resources: busy.iter().filter(|time| time.is_none()).count() as f64,
        oversize_jobs: plan.oversize_jobs as f64,
        lower_bound,
        gap: excess(lower_bound.and_then(|bound| quotient(makespan, bound))),
    }
}
