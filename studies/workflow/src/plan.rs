//! A schedule, and the checker that every one goes through.

use gridsweep_core::{Result, require};

use crate::graph::task_name;
use crate::problem::max;
use crate::{Graph, Problem};

/// Where and when one task runs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Slot {
    /// Its machine, counted from 0.
    pub machine: usize,
    /// When it starts.
    pub start: f64,
    /// When it ends.
    pub finish: f64,
}

impl Slot {
    /// The slot of a task that has none yet.
    pub(crate) const NONE: Self = Self { machine: usize::MAX, start: 0.0, finish: 0.0 };
}

/// A slot for each task.
#[derive(Debug, Clone, PartialEq)]
pub struct Plan(pub Vec<Slot>);

impl Plan {
    /// When the last task ends.
    pub fn makespan(&self) -> f64 {
        self.0.iter().map(|slot| slot.finish).fold(0.0, max)
    }

    /// All tasks in order of time. If the plan is valid, each comes after its parents.
    pub fn sequence(&self, graph: &Graph) -> Vec<usize> {
        let mut tasks = graph.order().to_vec();
        // The sort is stable, which settles ties among tasks that take no time. The bits of a float
        // that is not negative sort as it does.
        tasks.sort_by_cached_key(|&task| {
            [self.0[task].start, self.0[task].finish].map(f64::to_bits)
        });
        tasks
    }

    /// Checks every rule, with no tolerance. An error calls the tasks by their `names`, if any.
    pub fn check(&self, problem: &Problem, names: &[String]) -> Result<()> {
        let name = |task| task_name(names, task);
        let [found, tasks] = [self.0.len(), problem.tasks()];
        require!(found == tasks, "the plan has {found} tasks, and the workflow {tasks}");
        for (task, &Slot { machine, start, finish }) in self.0.iter().enumerate() {
            let last = problem.machines() - 1;
            require!(
                machine <= last,
                "task {} is on machine {machine}, of 0 to {last}",
                name(task)
            );
            let time = problem.times.time(task, machine);
            require!(
                start.is_sign_positive() && start.is_finite() && finish == start + time,
                "task {} takes {time}, and cannot run from {start} to {finish}",
                name(task)
            );
        }
        for (task, &Slot { machine, start, .. }) in self.0.iter().enumerate() {
            for parent in problem.graph.parents(task) {
                let from = self.0[parent.task];
                let arrival =
                    from.finish + problem.network.transfer(parent.data, from.machine, machine);
                require!(
                    arrival <= start,
                    "task {} starts at {start}, but the data of task {} arrives at {arrival}",
                    name(task),
                    name(parent.task)
                );
            }
        }
        let mut latest = vec![None; problem.machines()];
        for task in self.sequence(&problem.graph) {
            let Slot { machine, start, .. } = self.0[task];
            if let Some(before) = latest[machine].replace(task) {
                require!(
                    self.0[before].finish <= start,
                    "tasks {} and {} overlap on machine {machine}",
                    name(before),
                    name(task)
                );
            }
        }
        Ok(())
    }
}
