//! A plan in the forms that commands show.

use gridsweep_core::{Chart, Detail, Gantt, Lane, Records, Value, Wants};
use serde_json::json;

use crate::Plan;

/// `names` are the jobs', if they have any.
pub(crate) fn detail(
    plan: &Plan,
    names: &[String],
    lower_bound: Option<f64>,
    wants: Wants,
) -> Detail {
    Detail {
        plan: wants.plan.then(|| ("dispatches", dispatches(plan))),
        chart: wants.chart.then(|| gantt(plan, lower_bound)),
        records: wants.records.then(|| records(plan, names)),
        ..Detail::default()
    }
}

fn dispatches(plan: &Plan) -> serde_json::Value {
    let objects = plan.timed().map(|(it, jobs, timing)| {
        json!({ "resource": it.resource, "jobs": jobs, "release": it.release, "sent": timing.sent, "start": timing.start, "end": timing.end })
    });
    objects.collect()
}

fn gantt(plan: &Plan, lower_bound: Option<f64>) -> Chart {
    let mut lanes: Vec<Lane> = plan
        .problem
        .resources
        .iter()
        .map(|it| Lane { name: it.name.clone(), bars: Vec::new() })
        .collect();
    plan.timed().for_each(|(dispatch, _, timing)| {
        lanes[dispatch.resource].bars.push((timing.start, timing.end))
    });
    Chart::Gantt(Gantt { lane: "resource", time: "time (s)", lanes, lower_bound })
}

fn records(plan: &Plan, names: &[String]) -> Records {
    let rows = plan.timed().enumerate().flat_map(|(group, (dispatch, jobs, timing))| {
        jobs.iter().map(move |&job| {
            let resource = plan.problem.resources[dispatch.resource].name.as_str();
            let name = names
                .get(job as usize)
                .filter(|name| !name.is_empty())
                .map(|name| name.as_str().into());
            let times =
                [dispatch.release, timing.start, timing.end].map(|time| Some(Value::Number(time)));
            [Some(group.into()), Some(resource.into()), Some((job as usize).into()), name]
                .into_iter()
                .chain(times)
                .collect()
        })
    });
    Records::new(&["group", "resource", "job", "name", "release_s", "start_s", "end_s"], rows)
}
