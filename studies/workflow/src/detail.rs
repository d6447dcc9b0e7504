//! A schedule, in the forms that commands show.

use std::sync::Arc;

use gridsweep_core::tables::{Table, Tables};
use gridsweep_core::{Chart, Detail, Gantt, Lane, PlanJson, Result};
use serde::Serialize;

use crate::{Plan, Problem, Slot};

/// One algorithm's schedule for one workflow.
#[derive(Debug)]
pub struct Solution {
    /// What the algorithm planned.
    pub plan: Plan,
    /// What happened, if wrong estimates or contention made that differ.
    pub replayed: Option<Plan>,
    pub(crate) problem: Problem,
    /// It is empty if the tasks have no names.
    pub(crate) names: Arc<[String]>,
    pub(crate) lower_bound: Option<f64>,
}

/// One task's place in a schedule.
#[derive(Debug, Serialize)]
struct TaskRecord<'a> {
    task: usize,
    name: Option<&'a str>,
    machine: usize,
    start: f64,
    finish: f64,
}

impl Solution {
    fn actual(&self) -> &Plan {
        self.replayed.as_ref().unwrap_or(&self.plan)
    }
}

impl Detail for Solution {
    fn tables(&self) -> Tables {
        let slots = || self.actual().0.iter();
        let mut table = Table::new("schedule")
            .with_wholes("machine", slots().map(|slot| slot.machine as i64))
            .with_numbers("start", slots().map(|slot| slot.start))
            .with_numbers("finish", slots().map(|slot| slot.finish));
        if self.replayed.is_some() {
            table = table.with_numbers("planned_start", self.plan.0.iter().map(|slot| slot.start));
        }
        Tables(vec![table])
    }

    fn json(&self) -> Option<PlanJson> {
        let record = |(task, &Slot { machine, start, finish }): (usize, &Slot)| TaskRecord {
            task,
            name: self.names.get(task).map(String::as_str),
            machine,
            start,
            finish,
        };
        let records = Vec::from_iter(self.actual().0.iter().enumerate().map(record));
        Some(PlanJson::new("schedule", &records))
    }

    fn records(&self) -> Option<PlanJson> {
        self.json()
    }

    fn chart(&self) -> Option<Chart> {
        let lane = |machine: usize| Lane { name: machine.to_string(), ..Lane::default() };
        let mut lanes = Vec::from_iter((0..self.problem.machines()).map(lane));
        for task in self.actual().sequence(&self.problem.graph) {
            let Slot { machine, start, finish } = self.actual().0[task];
            lanes[machine].bars.push((start, finish));
            if self.problem.tasks() <= Gantt::MOST_LABELLED {
                let name = self.names.get(task).cloned();
                lanes[machine].labels.push(name.unwrap_or_else(|| task.to_string()));
            }
        }
        let lower_bound = self.lower_bound;
        Some(Chart::Gantt(Gantt {
            lane: "machine",
            time: "time",
            lanes,
            has_loads: true,
            lower_bound,
        }))
    }
}

/// Reads a plan that is given as tables. Each finish follows from its start, and is passed over.
pub(crate) fn read_plan(plan: &Tables, problem: &Problem) -> Result<Plan> {
    plan.check_names(&["schedule"])?;
    let columns = ["machine", "start", "finish", "planned_start"];
    let table = plan.get("schedule")?.checked(problem.tasks()..=problem.tasks(), &columns)?;
    let machines = table.wholes("machine", 0..=problem.machines() as i64 - 1)?;
    let planned = if table.has("planned_start") { "planned_start" } else { "start" };
    let starts = table.numbers(planned, 0.0..=f64::MAX.sqrt())?;
    let slot = |task: usize| {
        let machine = machines[task] as usize;
        Slot {
            machine,
            start: starts[task],
            finish: starts[task] + problem.times.time(task, machine),
        }
    };
    Ok(Plan((0..problem.tasks()).map(slot).collect()))
}
