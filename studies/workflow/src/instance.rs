//! One workflow, with the world that its plans are judged in.

use std::sync::Arc;

use gridsweep_core::{Result, SimdLevel};
use gridsweep_mapping::Bounding;

use crate::algorithms::prove;
use crate::bound::lower_bound;
use crate::score::{Bound, Facts, score};
use crate::{Metrics, Plan, Problem, replay};

/// A problem, with what is known of it before any algorithm runs.
pub struct Instance {
    /// What plans are scored on.
    pub(crate) problem: Problem,
    /// What algorithms are shown, if that is something else.
    pub(crate) estimated: Option<Problem>,
    pub(crate) contention: bool,
    /// It is empty if the tasks have no names.
    pub(crate) names: Arc<[String]>,
    pub(crate) bound: Option<Bound>,
    facts: Facts,
}

impl Instance {
    pub(crate) fn new(
        problem: Problem,
        estimated: Option<Problem>,
        contention: bool,
        names: Arc<[String]>,
    ) -> Self {
        let facts = Facts::measure(&problem);
        Self { problem, estimated, contention, names, bound: None, facts }
    }

    pub(crate) fn bounded(self, bounding: Bounding, simd: SimdLevel) -> Self {
        let bound = match bounding {
            Bounding::None => None,
            Bounding::Priced => {
                Some(Bound { value: lower_bound(&self.problem, simd), is_optimum: None })
            }
            Bounding::Exact => Some(self.trusted(prove(&self.problem, simd))),
        };
        Self { bound, ..self }
    }

    /// What a proof on the true times says here. Contention leaves an optimum a mere bound.
    pub(crate) fn trusted(&self, proof: Bound) -> Bound {
        if self.contention { Bound { is_optimum: Some(false), ..proof } } else { proof }
    }

    /// What algorithms are shown.
    pub fn seen(&self) -> &Problem {
        self.estimated.as_ref().unwrap_or(&self.problem)
    }

    /// What really happens under a valid plan, unless that is just what was planned.
    pub fn replay(&self, plan: &Plan) -> Option<Plan> {
        if self.contention {
            return Some(replay::with_contention(&self.problem, plan));
        }
        self.estimated.is_some().then(|| replay::with_times(&self.problem, plan))
    }

    /// Checks and scores a plan, and gives its replay too.
    pub(crate) fn score(
        &self,
        plan: &Plan,
        bound: Option<Bound>,
    ) -> Result<(Metrics, Option<Plan>)> {
        plan.check(self.seen(), &self.names)?;
        let replayed = self.replay(plan);
        Ok((score(&self.problem, &self.facts, bound, replayed.as_ref().unwrap_or(plan)), replayed))
    }
}
