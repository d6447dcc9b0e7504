//! A plan and its matrix in the forms that commands show.

use gridsweep_core::{Chart, Detail, Gantt, Lane, Records, Value, Wants};
use serde_json::json;

use crate::{Bound, Problem};

pub(crate) fn detail(
    problem: &Problem,
    assignment: &[usize],
    bound: Option<&Bound>,
    wants: Wants,
) -> Detail {
    Detail {
        plan: wants.plan.then(|| ("assignment", assignment.into())),
        chart: wants.chart.then(|| gantt(problem, assignment, bound.map(|bound| bound.value))),
        instance: wants.instance.then(|| matrix(problem)),
        certificate: bound.filter(|_| wants.certificate).map(|Bound { value, prices }| {
            json!({ "makespan": problem.makespan(assignment), "lower_bound": value, "prices": prices, "assignment": assignment })
        }),
        records: None,
    }
}

/// Each machine runs its tasks shortest first, as it does for `flowtime`.
fn gantt(problem: &Problem, assignment: &[usize], lower_bound: Option<f64>) -> Chart {
    let mut queues = vec![Vec::new(); problem.machines()];
    problem.rows().zip(assignment).for_each(|(row, &machine)| queues[machine].push(row[machine]));
    let lane = |(machine, mut times): (usize, Vec<f64>)| {
        times.sort_by(f64::total_cmp);
        let bar = |now: &mut f64, time: f64| Some((std::mem::replace(now, *now + time), *now));
        Lane {
            name: machine.to_string(),
            bars: times.into_iter().scan(problem.ready()[machine], bar).collect(),
        }
    };
    let lanes = queues.into_iter().enumerate().map(lane).collect();
    Chart::Gantt(Gantt { lane: "machine", time: "time (the matrix's units)", lanes, lower_bound })
}

fn matrix(problem: &Problem) -> Records {
    let machines = (0..problem.machines()).map(|machine| format!("m{machine}"));
    let row = |(task, times): (usize, &[f64])| {
        let name = Value::Text(format!("t{task}"));
        [name].into_iter().chain(times.iter().copied().map(Value::Number)).map(Some).collect()
    };
    Records {
        columns: ["task".to_owned()].into_iter().chain(machines).collect(),
        rows: problem.rows().enumerate().map(row).collect(),
    }
}
