//! Min-min's plan, for the heuristics that improve it in a second phase.

use fearless_simd::dispatch;
use gridsweep_core::{Settings, SimdLevel, Size, choices};

use crate::kernels::{self, Loads};
use crate::queues::Queues;
use crate::shared::Rule;
use crate::{Context, Problem, Step};

choices! {
    /// The order in which machines are visited.
    pub enum Order {
        /// The least load first.
        Ascending = "ascending",
        /// The greatest load first.
        Descending = "descending",
    }
}

/// A plan that a second phase is about to improve.
pub struct Draft<'a> {
    problem: &'a Problem,
    simd: SimdLevel,
    /// The machine of each task.
    pub assignment: Vec<usize>,
    pub loads: Loads,
}

impl<'a> Draft<'a> {
    /// Min-min's plan, and each machine's tasks in the order mapped.
    pub fn by_min_min(problem: &'a Problem, context: &mut Context) -> (Self, Queues<usize>) {
        let steps = context.steps(Rule::MinMin, problem);
        let mut loads = Loads::new(problem);
        for &Step { task, machine } in steps.iter() {
            loads[machine] += problem.time(task, machine);
        }
        let owners = steps.iter().map(|step| step.machine);
        let queues = Queues::new(problem.machines(), owners, steps.iter().map(|step| step.task));
        let simd = context.scratch.simd();
        (Self { problem, simd, assignment: Step::assignment(&steps), loads }, queues)
    }

    /// The most bytes that Min-min and the queues take.
    pub fn memory(_: &Settings, size: Size) -> u64 {
        kernels::min_min_memory(size) + 16 * size.items
    }

    /// All machines by load. The lower machine comes first on a tie, in either order.
    pub fn machines_by_load(&self, order: Order) -> Vec<usize> {
        let mut machines: Vec<usize> = (0..self.problem.machines()).collect();
        machines.sort_by(|&a, &b| match order {
            Order::Ascending => self.loads[a].total_cmp(&self.loads[b]),
            Order::Descending => self.loads[b].total_cmp(&self.loads[a]),
        });
        machines
    }

    /// Takes the first of `tasks` that would complete before `deadline` somewhere, and moves it to
    /// where it completes soonest. Gives the tasks after that one, if there was one.
    ///
    /// The deadline must be at most the load of the tasks' present machine, so that no task is
    /// moved to the machine that it is already on.
    pub fn move_first_before<'t>(
        &mut self,
        tasks: &'t [usize],
        deadline: f64,
    ) -> Option<&'t [usize]> {
        let Self { problem, loads, .. } = self;
        let (position, choice) = dispatch!(self.simd.0, simd => {
            loads.first_before(simd, problem, tasks, deadline)
        })?;
        let task = tasks[position];
        let from = std::mem::replace(&mut self.assignment[task], choice.machine);
        loads[from] -= problem.time(task, from);
        loads[choice.machine] = choice.cost;
        Some(&tasks[position + 1..])
    }
}
