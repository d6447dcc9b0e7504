//! A user's program as a mapping algorithm: a matrix in, an assignment out.

use gridsweep_core::tables::{Column, Table, Tables};
use gridsweep_core::{Custom, Failure, Interface};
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
        let reply = self.call(Tables(arguments), context.seed)?;
        let makespan =
            |plan: &Vec<usize>| problem.check_plan(plan).is_ok().then(|| problem.makespan(plan));
        Self::last_plan(&reply, &mut context.curve, assignment_in, makespan)
    }
}

fn assignment_in(plan: &Value) -> Result<Vec<usize>, Failure> {
    Ok(Custom::indices(plan, "machine")?.into_iter().map(|machine| machine as usize).collect())
}
