//! What every search keeps: its budget, its random stream, and its best plan so far.

use gridsweep_core::Curve;
use gridsweep_core::Rng;
use gridsweep_core::budget::Budget;

use super::objective::{Objective, Score};
use crate::kernels::Scratch;
use crate::problem::allowed_machines;
use crate::{Context, Problem, Proved};

/// One run of one method on one problem.
pub struct Search<'a> {
    /// The problem to search, whose times are magnified if they were tiny.
    pub problem: &'a Problem,
    pub objective: &'a Objective,
    pub scratch: &'a mut Scratch,
    pub rng: Rng,
    pub budget: Budget,
    /// The best plan so far by the objective. It is always valid.
    pub best: Vec<usize>,
    pub best_makespan: f64,
    /// What it has proved of the problem.
    pub proved: Option<Proved>,
    best_objective: f64,
    /// The problem as it was given, on which results are judged and reported.
    original: &'a Problem,
    start: Vec<usize>,
    curve: Curve,
}

/// What a search ends with.
pub struct Found {
    pub plan: Vec<usize>,
    /// The best makespan after each amount of work.
    pub curve: Vec<gridsweep_core::CurvePoint>,
}

impl<'a> Search<'a> {
    /// Scores the start, which is random unless given.
    pub fn new(
        original: &'a Problem,
        magnified: &'a Problem,
        context: &'a mut Context,
        budget: Budget,
        start: Option<Vec<usize>>,
        objective: &'a Objective,
    ) -> Self {
        let mut rng = context.seed.rng();
        let start = start.unwrap_or_else(|| random_plan(original, &mut rng));
        let score = objective.score_plan(magnified, &start);
        Self {
            problem: magnified,
            scratch: &mut context.scratch,
            rng,
            curve: Curve::starting_at(budget.work(), budget.began),
            budget,
            best: start.clone(),
            best_makespan: score.makespan,
            proved: None,
            best_objective: score.objective,
            original,
            objective,
            start,
        }
    }

    /// Whether nothing but the makespan counts.
    pub fn lowers_makespan_alone(&self) -> bool {
        self.objective.is_makespan()
    }

    /// Gives each task a random machine that it can run on.
    pub fn random_plan(&mut self) -> Vec<usize> {
        random_plan(self.problem, &mut self.rng)
    }

    /// Takes one evaluation from the budget, if there is one left.
    #[inline]
    pub fn spend(&mut self) -> bool {
        self.spend_many(1)
    }

    /// Takes `count` evaluations from the budget, or none if fewer are left.
    #[inline]
    pub fn spend_many(&mut self, count: u64) -> bool {
        self.budget.take_before_pause(count) || self.pause_and_spend(count)
    }

    #[cold]
    fn pause_and_spend(&mut self, count: u64) -> bool {
        let is_allowed = self.budget.take_at_pause(count);
        self.update_curve();
        is_allowed
    }

    /// Pays for set-up that is about to read this many matrix entries, if the budget can afford it.
    pub fn spend_on_set_up(&mut self, work: u64) -> bool {
        let is_allowed = self.budget.affords_set_up(work);
        if is_allowed {
            self.budget.charge_set_up(work);
            self.update_curve();
        }
        is_allowed
    }

    /// Records the curve's points that have fallen due. Work is paid for before it is done, so
    /// those points get the present best makespan, and not the result of that work.
    fn update_curve(&mut self) {
        let work = self.budget.work();
        if self.curve.next_work < work {
            let is_magnified = !std::ptr::eq(self.problem, self.original);
            let makespan =
                if is_magnified { self.original.makespan(&self.best) } else { self.best_makespan };
            self.curve.extend_to(work, makespan);
        }
        self.budget.pause_at_work(self.curve.next_work);
    }

    /// Gives the objective of a whole plan, and keeps the plan if it is the best so far.
    pub fn score(&mut self, plan: &[usize]) -> f64 {
        let score = self.objective.score_plan(self.problem, plan);
        if let Some(best) = self.improve(score) {
            best.copy_from_slice(plan);
        }
        score.objective
    }

    /// If this score is the best so far, gives the best plan, which the caller must update.
    #[inline]
    pub fn improve(&mut self, score: Score) -> Option<&mut [usize]> {
        if score.objective >= self.best_objective {
            return None;
        }
        self.best_objective = score.objective;
        self.best_makespan = score.makespan;
        Some(&mut self.best)
    }

    /// Ends the search. Its plan is never worse than its start.
    pub fn finish(mut self) -> Found {
        // A search's running totals are rounded differently from the scorer's sums, so a slight
        // gain may not be real. Both plans are therefore scored from scratch.
        let found = self.objective.score_plan(self.original, &self.best);
        let start = self.objective.score_plan(self.original, &self.start);
        let (plan, makespan) = if found.objective < start.objective {
            (self.best, found.makespan)
        } else {
            (self.start, start.makespan)
        };
        if self.objective.is_makespan() {
            self.curve.raise_to(makespan);
        }
        Found { plan, curve: self.curve.end_at(self.budget.work(), makespan) }
    }
}

fn random_plan(problem: &Problem, rng: &mut Rng) -> Vec<usize> {
    let tasks = 0..problem.tasks();
    if problem.has_forbidden() {
        return tasks.map(|task| random_machine(problem, task, rng)).collect();
    }
    let machines = problem.machines();
    let mut plan = vec![0; problem.tasks()];
    rng.fill_with(&mut plan, |rng| rng.below(machines));
    plan
}

/// One of the machines that a task can run on, each with the same chance.
#[inline]
pub fn random_machine(problem: &Problem, task: usize, rng: &mut Rng) -> usize {
    let machine = rng.below(problem.machines());
    if problem.allows(task, machine) { machine } else { random_allowed(problem.row(task), rng) }
}

/// This is kept out of line, so that the usual draw stays small enough to be inlined.
#[inline(never)]
fn random_allowed(row: &[f64], rng: &mut Rng) -> usize {
    let mut allowed = allowed_machines(row);
    let count = allowed.clone().count();
    allowed.nth(rng.below(count)).expect("every task can run somewhere")
}
