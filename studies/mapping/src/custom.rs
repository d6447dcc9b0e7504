//! A user's program as a mapping algorithm: a matrix in, an assignment out.

use std::time::Duration;

use gridsweep_core::tables::{Column, Table, Tables};
use gridsweep_core::{CurvePoint, Custom, Failure, Interface};
use serde_json::Value;

use crate::tables::{MACHINE_COLUMNS, machine_columns};
use crate::{Context, Mapper, Problem};

/// How the study calls a user's program.
pub(crate) const INTERFACE: Interface =
    Interface::Plan { arguments: &["etc"], extras: &MACHINE_COLUMNS, searches: true };

impl Mapper for Custom {
    fn map(&mut self, problem: &Problem, context: &mut Context) -> Result<Vec<usize>, Failure> {
        let mut arguments = vec![Table::matrix("etc", &problem.times[..], problem.machines())];
        for (name, values) in machine_columns(problem) {
            arguments.push(Table::list(name, Column::Numbers(values.to_vec())));
        }
        let plan = self.call(Tables(arguments), context.seed)?;
        match plan.get("plans").and_then(Value::as_array) {
            Some(plans) => follow(plans, problem, context),
            None => assignment_in(&plan),
        }
    }
}

/// Makes a curve of the plans that a search has yielded, and gives the last of them.
fn follow(
    plans: &[Value],
    problem: &Problem,
    context: &mut Context,
) -> Result<Vec<usize>, Failure> {
    let mut last = Err(Failure::invalid_plan("it yielded no plan in time"));
    for timed_plan in plans {
        last = assignment_in(&timed_plan[1]);
        // Only the last plan counts, so an earlier one that is not valid just has no point.
        if let Ok(plan) = &last
            && problem.check_plan(plan).is_ok()
        {
            let elapsed = Duration::from_nanos(timed_plan[0].as_u64().unwrap_or_default());
            context.curve.push(CurvePoint { effort: None, elapsed, best: problem.makespan(plan) });
        }
    }
    last
}

fn assignment_in(plan: &Value) -> Result<Vec<usize>, Failure> {
    Ok(Custom::indices(plan, "machine")?.into_iter().map(|machine| machine as usize).collect())
}
