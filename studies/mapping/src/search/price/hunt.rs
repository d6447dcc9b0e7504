//! What all rounds share: the bound, the plan of least makespan, and the budget.

use crate::Bound;
use crate::search::Search;

/// The work of one evaluation, which is about that of ranking a partial plan in the beam.
pub const EVALUATION_WORK: usize = 32;
/// Under an objective other than the makespan, the rounds leave this share of the budget for a
/// final descent on that objective.
const OBJECTIVES_SHARE: f64 = 0.5;
/// The first target lies above the bound by this share of a mean task's time.
const FIRST_GAP: f64 = 0.3;

/// The part of a price search that lowers the makespan. It keeps a best plan of its own, because
/// under another objective the search's best plan need not have the least makespan.
pub struct Hunt<'s, 'a> {
    pub search: &'s mut Search<'a>,
    pub bound: Bound,
    /// The plan of least makespan so far.
    pub plan: Vec<usize>,
    pub makespan: f64,
}

impl<'s, 'a> Hunt<'s, 'a> {
    /// Starts from the search's best plan.
    pub fn new(search: &'s mut Search<'a>, bound: Bound) -> Self {
        Self { plan: search.best.clone(), makespan: search.best_makespan, search, bound }
    }

    /// Keeps the plan if it is the best so far.
    pub fn offer(&mut self, plan: &[usize]) {
        self.search.score(plan);
        let makespan = self.search.problem.makespan(plan);
        if makespan < self.makespan {
            self.makespan = makespan;
            self.plan.copy_from_slice(plan);
        }
    }

    /// Takes this much work from the budget, or none if less is left.
    pub fn spend(&mut self, work: usize) -> bool {
        self.search.spend_many(work.div_ceil(EVALUATION_WORK) as u64)
    }

    /// How much work the budget has left.
    pub fn work_left(&mut self) -> usize {
        (self.search.budget.remaining() as usize).saturating_mul(EVALUATION_WORK)
    }

    /// Whether the makespan is proved the least.
    pub fn is_won(&self) -> bool {
        self.bound.is_met_by(self.makespan)
    }

    /// Whether a round of at least this much work is called for, and can be paid for.
    pub fn allows_round(&mut self, least_work: usize) -> bool {
        let is_its_turn = self.search.lowers_makespan_alone()
            || self.search.budget.progress() < 1.0 - OBJECTIVES_SHARE;
        !self.is_won() && is_its_turn && self.work_left() > least_work
    }

    /// How far above the bound the first target is.
    pub fn first_gap(&self) -> f64 {
        let problem = self.search.problem;
        let mean_task = self.bound.value * problem.machines() as f64 / problem.tasks() as f64;
        // With a bound of 0, there is nothing but the best plan to go by.
        FIRST_GAP * if mean_task > 0.0 { mean_task } else { self.makespan }
    }

    /// Moves a target without changing which plans meet it. If all makespans are multiples of a
    /// unit, the result is half way between two multiples, where rounding cannot matter and a full
    /// machine still has some idle time.
    pub fn between_makespans(&self, target: f64) -> f64 {
        let Some(unit) = self.bound.proof.unit else { return target };
        // The bound is a hair under its multiple if the unit is a decimal.
        ((target / unit + 1e-3).floor() + 0.5) * unit
    }
}
