//! One pass by a user's formulas: one orders the tasks, and one chooses each task's machine.
//!
//! The lowest value goes first, or is chosen. Ties go to the lowest task, then the lowest machine.

use gridsweep_core::formula::{Evaluator, Formula};
use gridsweep_core::{Choice, Failure, Key, keys, positions_by_score, variables};

use super::Entry;
use super::longest_first::mean_time;
use crate::kernels::{self, Scratch};
use crate::problem::allowed_machines;
use crate::{Context, Mapper, Problem};

variables! {
    /// What an order may use. Times are over the machines on which the task can run.
    pub enum TaskVariable {
        /// The task's least time on any machine.
        MinTime = "min_time",
        /// Its second least, or its least if it has one machine.
        SecondTime = "second_time",
        /// Its mean time.
        MeanTime = "mean_time",
        /// Its greatest time.
        MaxTime = "max_time",
        /// Its number, from 0.
        Task = "task",
    }
}

variables! {
    /// What the choice of a machine may use. The first are those of [`TaskVariable`].
    pub enum MachineVariable {
        /// The task's least time on any machine.
        MinTime = "min_time",
        /// Its second least, or its least if it has one machine.
        SecondTime = "second_time",
        /// Its mean time.
        MeanTime = "mean_time",
        /// Its greatest time.
        MaxTime = "max_time",
        /// Its number, from 0.
        Task = "task",
        /// Its time on this machine.
        Time = "time",
        /// When this machine is done with what it has so far.
        Load = "load",
        /// The greatest load so far.
        Makespan = "makespan",
        /// The price of a unit of this machine's time, or 0 if there are no prices.
        Price = "price",
        /// This machine's number, from 0.
        Machine = "machine",
    }
}

const ORDER: Key<Formula> =
    Key::formula("order", TaskVariable::VARIABLES, "The task with the lowest value goes first")
        .or("formula(\"task\")");
const MACHINE: Key<Formula> =
    Key::formula("machine", MachineVariable::VARIABLES, "It goes where this is lowest")
        .or("formula(\"load + time\")");

pub(super) fn entry() -> Entry {
    Entry::new("greedy", "One pass, by formulas of your own for the order and the machine", |it| {
        let [order, machine] = [ORDER, MACHINE].map(|key| it.get(&key));
        let mut is_used = [false; TaskVariable::ALL.len()];
        for input in
            order.inputs().chain(machine.inputs()).filter(|&it| it < TaskVariable::ALL.len())
        {
            is_used[input] = true;
        }
        Ok(Box::new(Greedy {
            order: Evaluator::new(&order),
            machine: Evaluator::new(&machine),
            is_used,
        }))
    })
    .parameters(keys![ORDER, MACHINE])
    .cost("O(t·m + t·log t)")
    .memory(|_, size| 80 * size.items)
}

struct Greedy {
    order: Evaluator,
    machine: Evaluator,
    /// Whether either formula uses each [`TaskVariable`].
    is_used: [bool; TaskVariable::ALL.len()],
}

impl Mapper for Greedy {
    fn map(&mut self, problem: &Problem, context: &mut Context) -> Result<Vec<usize>, Failure> {
        let column = |(variable, is_used): (&TaskVariable, bool)| {
            if is_used { variable.column(problem, &context.scratch) } else { Vec::new() }
        };
        let columns: Vec<Vec<f64>> =
            TaskVariable::ALL.iter().zip(self.is_used).map(column).collect();
        let mut scores = Vec::with_capacity(problem.tasks());
        self.order.extend(&mut scores, problem.tasks(), |input, task| columns[input][task]);
        if let Some(task) = scores.iter().position(|score| score.is_nan()) {
            return Err(Failure::invalid_plan(format!("`order` is NaN for task {task}")));
        }
        let order = positions_by_score(scores.into_iter());
        kernels::by_formula(problem, &order, &mut self.machine, &columns, &context.scratch).map_err(
            |step| {
                let cause =
                    format!("`machine` is NaN for task {} on machine {}", step.task, step.machine);
                Failure::invalid_plan(cause)
            },
        )
    }
}

impl TaskVariable {
    fn column(self, problem: &Problem, scratch: &Scratch) -> Vec<f64> {
        let greatest = |row: &[f64]| allowed_machines(row).map(|it| row[it]).fold(0.0, f64::max);
        match self {
            Self::MinTime => kernels::least_times::<false>(problem, scratch),
            Self::SecondTime => kernels::least_times::<true>(problem, scratch),
            Self::MeanTime => problem.rows().map(mean_time).collect(),
            Self::MaxTime => problem.rows().map(greatest).collect(),
            Self::Task => (0..problem.tasks()).map(|task| task as f64).collect(),
        }
    }
}
