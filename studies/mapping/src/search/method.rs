//! What a search method provides, and the parameters that all of them take.

use std::time::Instant;

use gridsweep_core::budget::{Budget, Costs, Limits, SECONDS};
use gridsweep_core::{Declaration, Failure, Key, Kind, Settings, Size, choices, keys, require};

use super::objective::{Goal, OBJECTIVE, Objective};
use super::state::{Found, Search};
use crate::magnify::Magnified;
use crate::mapper::Entry;
use crate::{Context, Mapper, Problem, Proved, Step, kernels};

choices! {
    /// Where a search's first plan comes from.
    enum Start {
        Random = "random",
        MinMin = "min-min",
    }
}

const WORK: Key<Option<u64>> = Key::new(
    "work",
    Kind::Whole(1, 1 << 53),
    "Stop after reading this many matrix entries, set-up included",
);
const EVALUATIONS: Key<Option<u64>> = Key::new(
    "evaluations",
    Kind::Whole(1, 1 << 53),
    "Stop after scoring this many candidates, set-up included. With no limit, a search gets its \
     set-up and 100,000; `ant-colony`, `price-search` and `exact` have defaults of their own",
);
const START: Key<Start> = Key::word("start", "The first plan").or("random");

/// How many evaluations most methods get if no limit is given.
pub const DEFAULT_EVALUATIONS: u64 = 100_000;
/// The revision of what all methods share. A method whose own rule changes adds to it.
pub const REVISION: u32 = 1;
/// What any search may hold for each task: its start, its best plan, and a plan in progress.
const BYTES_A_TASK: u64 = 80;

/// A search method, with its own parameters read.
pub trait Method: Sized + 'static {
    /// Its parameters, beside the limits, the start and the objective.
    const KEYS: &'static [Declaration] = keys![];
    /// Whether a candidate is a whole plan, and not a small change to one.
    const SCORES_WHOLE_PLANS: bool = false;
    /// Whether it proves its plan optimal, which it can do only for the makespan.
    const IS_EXACT: bool = false;

    /// Reads [`Self::KEYS`].
    fn new(parameters: &Settings) -> Self;

    /// Improves the search's best plan, which is at first its start. There are at least two
    /// machines.
    fn run(&self, search: &mut Search);

    /// About how many entries one evaluation reads, of the matrix and of any table that the method
    /// keeps beside it. `scripts/equal_work.py` checks that equal work takes about equal time.
    fn evaluation_work(&self, problem: &Problem) -> usize;

    /// The most bytes that it holds, beyond a few plans.
    fn memory(&self, _size: Size) -> u64 {
        0
    }

    /// How many evaluations it gets if no limit is given.
    fn default_evaluations(&self, _problem: &Problem) -> u64 {
        DEFAULT_EVALUATIONS
    }
}

/// The registry's entry for a method.
pub fn entry<M: Method>(name: &str, summary: &'static str) -> Entry {
    let entry = Entry::new(name, summary, |parameters| {
        let method = M::new(parameters);
        let start = parameters.get(&START);
        let limits = Limits {
            evaluations: parameters.get(&EVALUATIONS),
            work: parameters.get(&WORK),
            seconds: parameters.get(&SECONDS),
        };
        let goal = Goal::new(parameters)?;
        require!(!M::IS_EXACT || matches!(goal, Goal::Plain { .. }), "it lowers only the makespan");
        Ok(Box::new(Searcher { method, limits, start, goal }))
    });
    entry
        .parameters(keys![WORK, EVALUATIONS, SECONDS, START, OBJECTIVE])
        .parameters(M::KEYS)
        .random()
        .revision(|_| REVISION)
        .memory(memory::<M>)
}

/// A method with no limits, which lowers the makespan from a random start.
pub fn with_defaults(method: impl Method) -> impl Mapper {
    let limits = Limits::default();
    Searcher { method, limits, start: Start::Random, goal: Goal::MAKESPAN }
}

/// A method, with the parameters that all of them take.
struct Searcher<M> {
    method: M,
    limits: Limits,
    start: Start,
    goal: Goal,
}

impl<M: Method> Mapper for Searcher<M> {
    fn map(&mut self, problem: &Problem, context: &mut Context) -> Result<Vec<usize>, Failure> {
        self.search(None, problem, context)
    }

    fn map_from(
        &mut self,
        start: &[usize],
        problem: &Problem,
        context: &mut Context,
    ) -> Option<Result<Vec<usize>, Failure>> {
        Some(self.search(Some(start.to_vec()), problem, context))
    }
}

impl<M: Method> Searcher<M> {
    /// A `start` that is given takes the place of the one that the parameter names.
    fn search(
        &self,
        mut start: Option<Vec<usize>>,
        problem: &Problem,
        context: &mut Context,
    ) -> Result<Vec<usize>, Failure> {
        let method = &self.method;
        let began = Instant::now();
        let Magnified { problem: magnified, factor } = Magnified::new(problem);
        let objective = self.goal.objective(&magnified, context.scratch.simd())?;
        let evaluation = method.evaluation_work(problem) + flowtime_work::<M>(problem, &objective);
        let costs = Costs {
            start: problem.tasks() as u64,
            evaluation: evaluation as u64,
            default_evaluations: method.default_evaluations(problem),
        };
        let mut budget = Budget::new(self.limits, costs, began);
        budget.charge_set_up(self.goal.set_up_work(problem));
        if start.is_none() && self.start == Start::MinMin {
            // The start that was asked for is made even if it takes the whole budget.
            budget.charge_set_up(min_min_work(problem));
            start = Some(Step::assignment(&kernels::min_min(problem, &mut context.scratch)));
        }
        let mut search = Search::new(problem, &magnified, context, budget, start, &objective);
        if problem.machines() > 1 {
            method.run(&mut search);
        } else if M::IS_EXACT {
            search.proved = Some(Proved::optimum(search.best_makespan));
        }
        let proved = search.proved;
        let Found { plan, curve } = search.finish();
        context.proved = proved.map(|proved| match proved {
            Proved { is_optimum: true, .. } => Proved::optimum(problem.makespan(&plan)),
            Proved { lower_bound, .. } => Proved { lower_bound: lower_bound / factor, ..proved },
        });
        context.curve = curve;
        Ok(plan)
    }
}

fn memory<M: Method>(parameters: &Settings, size: Size) -> u64 {
    let start = match parameters.get(&START) {
        Start::Random => 0,
        Start::MinMin => kernels::min_min_memory(size),
    };
    start + BYTES_A_TASK * size.items + M::new(parameters).memory(size)
}

/// What the flowtime adds to the work of an evaluation. A whole plan's flowtime takes a sort. A
/// swap reads the times of the tasks on its two machines, twice.
fn flowtime_work<M: Method>(problem: &Problem, objective: &Objective) -> usize {
    if !objective.counts_flowtime() {
        0
    } else if M::SCORES_WHOLE_PLANS {
        sorting_work(problem)
    } else {
        4 * problem.tasks().div_ceil(problem.machines())
    }
}

/// The work of sorting a value for each task.
pub fn sorting_work(problem: &Problem) -> usize {
    problem.tasks() * problem.tasks().ilog2() as usize
}

/// The work of reading the whole matrix once.
pub fn scan_work(problem: &Problem) -> u64 {
    problem.shape.cells() as u64
}

/// The work of Min-min, which reads each entry about twice.
pub fn min_min_work(problem: &Problem) -> u64 {
    2 * scan_work(problem)
}
