//! A user's program as a workflow algorithm: a graph and its times in, and priorities out.

use gridsweep_core::tables::{Column, Table, Tables};
use gridsweep_core::{Custom, Failure, Interface};
use serde_json::Value;

use crate::tables::{edge_table, matrix_table};
use crate::{Bandwidth, Context, Plan, Planner, Problem, Scheduler, ranks};

/// How the study calls a user's program.
pub(crate) const INTERFACE: Interface = Interface::Plan {
    arguments: &["graph", "times"],
    extras: &["upward", "downward", "bandwidth", "latency"],
    searches: true,
};

impl Planner for Custom {
    fn plan(&mut self, problem: &Problem, context: &mut Context) -> Result<Plan, Failure> {
        let Problem { graph, times, network } = problem;
        let transfers = graph.edges().map(|edge| network.mean_transfer(edge.data));
        let arguments = Tables(vec![
            edge_table("graph", graph).with_numbers("transfer", transfers),
            matrix_table("times", times),
            Table::list("upward", Column::Numbers(ranks::upward(problem))),
            Table::list("downward", Column::Numbers(ranks::downward(problem))),
            match network.bandwidth() {
                // JSON has no infinity, and the greatest float moves data as quickly.
                Bandwidth::Uniform(all) => Table::number("bandwidth", all.min(f64::MAX)),
                Bandwidth::Pairs(pairs) => Table::matrix("bandwidth", &pairs[..], times.machines()),
            },
            Table::number("latency", network.latency()),
        ]);
        let reply = self.call(arguments, context.seed)?;
        let read = |plan: &Value| plan_in(plan, problem);
        Self::last_plan(&reply, &mut context.curve, read, |plan| Some(plan.makespan()))
    }
}

/// The plan that follows from a list of priorities, or from a pair of that and a list of machines.
fn plan_in(reply: &Value, problem: &Problem) -> Result<Plan, Failure> {
    let (priorities, machines) = match reply.as_array().map(Vec::as_slice) {
        Some([Value::Array(priorities), machines]) => {
            let machines = Custom::indices(machines, "machine")?;
            (&priorities[..], Some(Vec::from_iter(machines.into_iter().map(|it| it as usize))))
        }
        Some(priorities) => (priorities, None),
        None => return Err(Custom::unexpected_value(reply, "a priority for each task")),
    };
    let number = |value: &Value| {
        value.as_f64().ok_or_else(|| Custom::unexpected_value(value, "a finite priority"))
    };
    let priorities = priorities.iter().map(number).collect::<Result<Vec<_>, _>>()?;
    Scheduler::follow(problem, &priorities, machines.as_deref()).map_err(Failure::invalid_plan)
}
