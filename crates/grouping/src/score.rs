//! A plan's metrics.

use gridsweep_core::{Direction, Metric, quotient};

use crate::Plan;

pub(crate) const METRICS: &[Metric] = &[
    Metric::new("makespan", "s", "When the last group ends"),
    Metric::new("processing_time", "s", "The sum over groups of dispatch overhead + end - start"),
    Metric::new("overhead_time", "s", "The part of that in dispatch overhead and start-up"),
    Metric::new("transfer_time", "s", "The part in moving data").by_difference(0.01),
    Metric::new("compute_time", "s", "The part in computing"),
    Metric::new("cost", "price units", "The sum of price x (end - start)"),
    Metric::new("utilization", "", "Mean busy time over makespan").better(Direction::Higher),
    Metric::new("imbalance", "", "The greatest busy time over the mean, less 1")
        .by_difference(0.005),
    Metric::new("groups", "", "Dispatches").whole(),
    Metric::new("idle_resources", "", "Resources that got no group").whole().by_difference(0.05),
    Metric::new(
        "oversize_jobs",
        "",
        "Jobs that broke the rule's limits everywhere, and went alone",
    )
    .whole()
    .by_difference(0.05),
    Metric::new("lower_bound", "s", "No plan has a lower makespan").better(Direction::Neither),
    Metric::new("gap", "", "Makespan over lower bound, less 1").by_difference(0.005),
];

pub(crate) fn score(plan: &Plan, lower_bound: Option<f64>) -> Vec<Option<f64>> {
    let resources = &plan.problem.resources;
    let mut busy: Vec<Option<f64>> = vec![None; resources.len()];
    let [mut makespan, mut overhead, mut transfer, mut compute, mut cost, mut groups] =
        [0.0_f64; 6];
    for (dispatch, _, timing) in plan.timed() {
        let resource = &resources[dispatch.resource];
        *busy[dispatch.resource].get_or_insert(0.0) += timing.end - timing.start;
        makespan = makespan.max(timing.end);
        overhead += plan.problem.overhead + resource.startup;
        transfer += timing.transfer;
        compute += timing.compute;
        cost += resource.price * (timing.end - timing.start);
        groups += 1.0;
    }
    let mean_busy = busy.iter().flatten().sum::<f64>() / busy.len() as f64;
    let excess = |ratio: Option<f64>| ratio.map(|ratio| ratio - 1.0);
    let times =
        [makespan, overhead + transfer + compute, overhead, transfer, compute, cost].map(Some);
    let counts =
        [groups, busy.iter().filter(|it| it.is_none()).count() as f64, plan.oversize_jobs as f64]
            .map(Some);
    let balance = [
        quotient(mean_busy, makespan),
        excess(quotient(busy.iter().flatten().fold(0.0, |a, &b| b.max(a)), mean_busy)),
    ];
    [
        &times[..],
        &balance,
        &counts,
        &[lower_bound, excess(lower_bound.and_then(|bound| quotient(makespan, bound)))],
    ]
    .concat()
}
