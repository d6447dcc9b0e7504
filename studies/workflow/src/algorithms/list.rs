//! List scheduling in the order of a user's formula. Each task goes where it finishes soonest.

use gridsweep_core::formula::{Evaluator, Formula};
use gridsweep_core::{Choice, Failure, Key, keys, variables};

use super::{Context, Entry, Planner};
use crate::graph::Link;
use crate::problem::{least, max, mean};
use crate::{Plan, Problem, Scheduler, ranks};

variables! {
    enum TaskVariable {
        /// The longest path from the task's start to the end, in mean times and transfers.
        Upward = "upward",
        /// The longest path to its start, likewise.
        Downward = "downward",
        /// PEFT's rank: the mean over the machines of the least time from its finish to the end.
        Optimistic = "optimistic",
        /// Its least time on any machine.
        MinTime = "min_time",
        /// Its mean time.
        MeanTime = "mean_time",
        /// Its greatest time.
        MaxTime = "max_time",
        /// How many parents it has.
        Parents = "parents",
        /// How many children it has.
        Children = "children",
        /// The sum of the mean transfer times from its parents.
        TransferIn = "transfer_in",
        /// The same to its children.
        TransferOut = "transfer_out",
        /// Its number, from 0.
        Task = "task",
    }
}

const RANK: Key<Formula> =
    Key::formula("rank", TaskVariable::VARIABLES, "The ready task of highest rank goes next")
        .or("formula(\"upward\")");

pub(super) fn entry() -> Entry {
    Entry::new("list", "HEFT, with a formula of your own for the rank", |parameters| {
        let formula = parameters.get(&RANK);
        Ok(Box::new(List { rank: Evaluator::new(&formula), formula }))
    })
    .parameters(keys![RANK])
    .cost("O(e + n·m·log n)")
}

struct List {
    formula: Formula,
    rank: Evaluator,
}

impl Planner for List {
    fn plan(&mut self, problem: &Problem, _: &mut Context) -> Result<Plan, Failure> {
        let mut columns = vec![Vec::new(); TaskVariable::ALL.len()];
        for input in self.formula.inputs() {
            columns[input] = TaskVariable::ALL[input].column(problem);
        }
        let mut ranks = Vec::with_capacity(problem.tasks());
        self.rank.extend(&mut ranks, problem.tasks(), |input, task| columns[input][task]);
        if let Some(task) = ranks.iter().position(|rank| rank.is_nan()) {
            return Err(Failure::invalid_plan(format!("`rank` is NaN for task {task}")));
        }
        Ok(Scheduler::earliest_finish(problem, &problem.graph.order_by(&ranks)))
    }
}

impl TaskVariable {
    fn column(self, problem: &Problem) -> Vec<f64> {
        let Problem { graph, network, times } = problem;
        let transfer = |data| network.mean_transfer(data);
        let transfers = |links: &[Link]| links.iter().fold(0.0, |sum, it| sum + transfer(it.data));
        let each = |value: &dyn Fn(usize) -> f64| (0..problem.tasks()).map(value).collect();
        match self {
            Self::Upward => ranks::upward(problem),
            Self::Downward => ranks::downward(problem),
            Self::Optimistic => {
                let costs = ranks::optimistic_costs(problem, transfer);
                costs.chunks_exact(problem.machines()).map(mean).collect()
            }
            Self::MinTime => times.rows().map(least).collect(),
            Self::MeanTime => times.rows().map(mean).collect(),
            Self::MaxTime => times.rows().map(|row| row.iter().copied().fold(0.0, max)).collect(),
            Self::Parents => each(&|task| graph.parents(task).len() as f64),
            Self::Children => each(&|task| graph.children(task).len() as f64),
            Self::TransferIn => each(&|task| transfers(graph.parents(task))),
            Self::TransferOut => each(&|task| transfers(graph.children(task))),
            Self::Task => each(&|task| task as f64),
        }
    }
}
