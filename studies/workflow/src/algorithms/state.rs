//! What `search` and `exact` share: their limits, the best plan so far, and its curve.

use std::time::Instant;

use gridsweep_core::budget::{Budget, Costs, Limits, SECONDS};
use gridsweep_core::{Curve, Failure, Key, Kind, Rng, keys};

use super::{Context, Entry, Planner, by_rank};
use crate::bound::longest_chain;
use crate::score::Bound;
use crate::{Plan, Problem};

const LIMIT: Kind = Kind::Whole(1, 1 << 53);
const WORK: Key<Option<u64>> =
    Key::new("work", LIMIT, "Stop after visiting this many tasks and edges, set-up included");
const EVALUATIONS: Key<Option<u64>> = Key::new(
    "evaluations",
    LIMIT,
    "Stop after the work of timing this many plans. With no limit, `search` gets 100,000, and \
     `exact` about a second's work",
);

/// Two makespans that are closer than this share differ only by rounding.
pub(super) const ROUNDING: f64 = 1e-12;

/// A search in progress. An evaluation is one pass over the tasks and the edges.
pub(super) struct Search<'a> {
    pub problem: &'a Problem,
    pub rng: Rng,
    pub best: Plan,
    pub best_makespan: f64,
    /// No plan ends sooner.
    pub bound: f64,
    pub budget: Budget,
    curve: Curve,
}

impl<'a> Search<'a> {
    /// A search that starts from HEFT's plan, whatever its limits.
    fn new(problem: &'a Problem, limits: Limits, default_evaluations: u64, rng: Rng) -> Self {
        let began = Instant::now();
        let evaluation = problem.size() as u64;
        let start = evaluation * Self::list_evaluations(problem);
        let best = by_rank::heft(problem);
        Self {
            problem,
            rng,
            best_makespan: best.makespan(),
            best,
            bound: longest_chain(problem),
            budget: Budget::new(limits, Costs { start, evaluation, default_evaluations }, began),
            curve: Curve::starting_at(start, began),
        }
    }

    /// How many evaluations a run of the list scheduler counts as.
    pub fn list_evaluations(problem: &Problem) -> u64 {
        4 + (problem.tasks() * problem.machines() / problem.size()) as u64
    }

    /// Takes this many evaluations, unless the search is over.
    #[inline]
    pub fn spend(&mut self, evaluations: u64) -> bool {
        !self.is_optimal()
            && (self.budget.take_before_pause(evaluations)
                || self.budget.take_at_pause(evaluations))
    }

    /// Whether the best plan meets the bound.
    #[inline]
    pub fn is_optimal(&self) -> bool {
        self.best_makespan <= self.bound * (1.0 + ROUNDING)
    }

    /// Keeps a valid plan if it is the best so far.
    pub fn offer(&mut self, plan: &Plan) {
        let makespan = plan.makespan();
        if makespan < self.best_makespan {
            self.curve.extend_to(self.budget.work(), self.best_makespan);
            self.best.0.clone_from(&plan.0);
            self.best_makespan = makespan;
        }
    }
}

/// A way to search.
#[derive(Clone, Copy)]
pub(super) struct Method {
    /// Improves the best plan, and gives what it has proved, if it tries to.
    pub run: fn(&mut Search, &Context) -> Option<Bound>,
    pub default_evaluations: fn(&Problem) -> u64,
}

impl Method {
    /// The registry's entry, with the parameters that set the limits.
    pub fn entry(self, name: &str, summary: &'static str) -> Entry {
        let entry = Entry::new(name, summary, move |parameters| {
            let limits = Limits {
                evaluations: parameters.get(&EVALUATIONS),
                work: parameters.get(&WORK),
                seconds: parameters.get(&SECONDS),
            };
            Ok(Box::new(Searcher { method: self, limits }))
        });
        entry.parameters(keys![WORK, EVALUATIONS, SECONDS]).random()
    }

    pub fn search(self, problem: &Problem, limits: Limits, context: &mut Context) -> Plan {
        let evaluations = (self.default_evaluations)(problem);
        let mut search = Search::new(problem, limits, evaluations, context.seed.rng());
        context.proof = (self.run)(&mut search, context);
        let work = search.budget.work();
        search.curve.extend_to(work, search.best_makespan);
        context.curve = search.curve.end_at(work, search.best_makespan);
        search.best
    }
}

struct Searcher {
    method: Method,
    limits: Limits,
}

impl Planner for Searcher {
    fn plan(&mut self, problem: &Problem, context: &mut Context) -> Result<Plan, Failure> {
        Ok(self.method.search(problem, self.limits, context))
    }
}
