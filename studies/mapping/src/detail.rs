//! A plan with its matrix, in the forms that commands show.

use std::sync::Arc;

use gridsweep_core::tables::{Table, Tables};
use gridsweep_core::{Chart, Detail, Gantt, Lane, PlanJson};
use serde::Serialize;

use crate::bound::plain_prices;
use crate::{Bound, Problem, Proof};

/// One algorithm's plan for one matrix.
#[derive(Debug)]
pub struct Solution {
    /// The times that the plan was scored on.
    pub problem: Arc<Problem>,
    /// The machine of each task.
    pub assignment: Vec<usize>,
    /// The matrix's lower bound, if it was computed.
    pub bound: Option<Bound>,
}

/// What anyone needs to check a plan and its lower bound without this program.
#[derive(Debug, Serialize)]
struct Certificate<'a> {
    makespan: f64,
    lower_bound: f64,
    optimal: bool,
    prices: Vec<f64>,
    proof: &'a Proof,
    assignment: &'a [usize],
}

impl Solution {
    /// The lanes of the Gantt chart. Each machine runs its shortest task first, as `flowtime`
    /// assumes.
    fn lanes(&self) -> Vec<Lane> {
        let mut queues = vec![Vec::new(); self.problem.machines()];
        for (task, &machine) in self.assignment.iter().enumerate() {
            queues[machine].push((task, self.problem.time(task, machine)));
        }
        let mut lanes = Vec::new();
        for (machine, mut queue) in queues.into_iter().enumerate() {
            queue.sort_by(|(_, one), (_, other)| one.total_cmp(other));
            let mut now = self.problem.ready()[machine];
            let mut lane = Lane { name: machine.to_string(), ..Lane::default() };
            for (task, time) in queue {
                lane.bars.push((now, now + time));
                now += time;
                if self.assignment.len() <= Gantt::MOST_LABELLED {
                    lane.labels.push(task.to_string());
                }
            }
            lanes.push(lane);
        }
        lanes
    }
}

impl Detail for Solution {
    fn tables(&self) -> Tables {
        Tables(vec![Table::positions("assignment", &self.assignment)])
    }

    fn json(&self) -> Option<PlanJson> {
        Some(PlanJson::new("assignment", &self.assignment))
    }

    fn certificate(&self) -> Option<PlanJson> {
        let bound = self.bound.as_ref()?;
        let makespan = self.problem.makespan(&self.assignment);
        let certificate = Certificate {
            makespan,
            lower_bound: bound.value,
            optimal: bound.is_met_by(makespan),
            prices: plain_prices(&self.problem),
            proof: &bound.proof,
            assignment: &self.assignment,
        };
        Some(PlanJson::new("certificate", &certificate))
    }

    fn chart(&self) -> Option<Chart> {
        Some(Chart::Gantt(Gantt {
            lane: "machine",
            time: "time (the matrix's units)",
            lanes: self.lanes(),
            has_loads: true,
            lower_bound: self.bound.as_ref().map(|bound| bound.value),
        }))
    }
}
