//! Plans that keep their loads up to date as tasks move.

use gridsweep_core::{Rng, first_least};

use super::Search;
use super::objective::Objective;
use crate::Problem;

/// If the amount taken from a running total is over this many times what is left, rounding has
/// spoilt the remainder, and the total is computed afresh.
const PROHIBITIVE: f64 = 1e6;

/// A task's move to another machine. It is a swap if a task from there comes back.
#[derive(Clone, Copy)]
pub struct Exchange {
    pub task: usize,
    pub to: usize,
    pub back: Option<usize>,
}

/// What an exchange adds to the loads of its two machines.
#[derive(Clone, Copy)]
pub struct Effect {
    pub from: usize,
    pub to: usize,
    pub added_at_from: f64,
    pub added_at_to: f64,
}

/// An assignment with its loads.
#[derive(Clone)]
pub struct Plan {
    /// The machine of each task.
    pub machines: Vec<usize>,
    pub loads: Vec<f64>,
}

impl Plan {
    pub fn new(problem: &Problem, machines: Vec<usize>) -> Self {
        Self { loads: problem.loads(&machines), machines }
    }

    /// Moves a task to the machine `to`.
    #[inline(always)]
    pub fn shift(&mut self, problem: &Problem, task: usize, to: usize) {
        let row = problem.row(task);
        let from = std::mem::replace(&mut self.machines[task], to);
        self.loads[to] += row[to];
        self.loads[from] -= row[from];
        if row[from] > PROHIBITIVE * self.loads[from] {
            std::hint::cold_path();
            self.loads = problem.loads(&self.machines);
        }
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.machines.copy_from_slice(&other.machines);
        self.loads.copy_from_slice(&other.loads);
    }
}

/// A plan for local search, which also knows each machine's tasks. While one is in use, nothing
/// else may change the search's best plan.
pub struct WorkingPlan<'a> {
    problem: &'a Problem,
    objective: &'a Objective,
    plan: Plan,
    /// It stays 0 unless the objective counts it.
    flowtime: f64,
    /// The machine with the greatest load, the lowest on a tie.
    busiest: usize,
    /// The tasks of each machine, in no order.
    queues: Vec<Vec<usize>>,
    /// Where each task is in its machine's queue.
    positions: Vec<usize>,
    /// The tasks that may differ from the best plan, so that a new best costs no full copy.
    moved: Vec<usize>,
    has_moved: Vec<bool>,
}

impl<'a> WorkingPlan<'a> {
    pub fn new(search: &Search<'a>, machines: Vec<usize>) -> Self {
        let Search { problem, objective, .. } = *search;
        let mut queues = vec![Vec::new(); problem.machines()];
        let mut positions = Vec::with_capacity(machines.len());
        for (task, &machine) in machines.iter().enumerate() {
            positions.push(queues[machine].len());
            queues[machine].push(task);
        }
        let plan = Plan::new(problem, machines);
        Self {
            problem,
            objective,
            flowtime: objective.flowtime(problem, &plan.machines),
            busiest: position_of_greatest(&plan.loads),
            plan,
            queues,
            positions,
            moved: (0..problem.tasks()).collect(),
            has_moved: vec![true; problem.tasks()],
        }
    }

    #[inline]
    pub fn loads(&self) -> &[f64] {
        &self.plan.loads
    }

    /// The machine of each task.
    #[inline]
    pub fn machines(&self) -> &[usize] {
        &self.plan.machines
    }

    #[inline]
    pub fn busiest(&self) -> usize {
        self.busiest
    }

    #[inline]
    pub fn makespan(&self) -> f64 {
        self.plan.loads[self.busiest]
    }

    /// The value of the search's objective.
    pub fn value(&self) -> f64 {
        self.objective.score(self.loads(), self.flowtime).objective
    }

    #[inline]
    pub fn tasks_on(&self, machine: usize) -> &[usize] {
        &self.queues[machine]
    }

    /// All of a machine's tasks, starting from a random one.
    pub fn tasks_in_turn<'s>(
        &'s self,
        machine: usize,
        rng: &mut Rng,
    ) -> impl Iterator<Item = usize> + Clone + use<'s> {
        let tasks = self.tasks_on(machine);
        let (earlier, later) = tasks.split_at(rng.below(tasks.len()));
        later.iter().chain(earlier).copied()
    }

    /// What an exchange would do, unless it would use a forbidden cell.
    #[inline]
    pub fn effect(&self, exchange: Exchange) -> Option<Effect> {
        let Exchange { task, to, back } = exchange;
        let from = self.plan.machines[task];
        let mut added_at_from = -self.problem.time(task, from);
        let mut added_at_to = self.problem.time(task, to);
        if let Some(other) = back {
            added_at_from += self.problem.time(other, from);
            added_at_to -= self.problem.time(other, to);
        }
        let is_allowed = (added_at_from + added_at_to).is_finite();
        is_allowed.then_some(Effect { from, to, added_at_from, added_at_to })
    }

    /// What an exchange with this effect would add to the makespan.
    #[inline]
    pub fn rise_in_makespan(&self, effect: Effect) -> f64 {
        let Effect { from, to, added_at_from, added_at_to } = effect;
        let loads = self.loads();
        let greatest_other_load = if self.busiest == from || self.busiest == to {
            let others = (0..loads.len()).filter(|&machine| machine != from && machine != to);
            others.map(|machine| loads[machine]).fold(0.0, f64::max)
        } else {
            self.makespan()
        };
        let greater_new_load = (loads[from] + added_at_from).max(loads[to] + added_at_to);
        greatest_other_load.max(greater_new_load) - self.makespan()
    }

    /// What an exchange would add to the terms of the objective other than the makespan's.
    #[inline]
    pub fn rise_beside_makespan(&self, exchange: Exchange, effect: Effect) -> f64 {
        let objective = self.objective;
        let Effect { from, to, added_at_from, added_at_to } = effect;
        let rise = objective.on_load(from) * added_at_from + objective.on_load(to) * added_at_to;
        if !objective.counts_flowtime() {
            return rise;
        }
        let Exchange { task, back, .. } = exchange;
        let mut added = self.flowtime_of(task, to, back) - self.flowtime_of(task, from, None);
        if let Some(other) = back {
            added += self.flowtime_of(other, from, Some(task)) - self.flowtime_of(other, to, None);
        }
        rise + objective.on_flowtime * added
    }

    /// What a task adds to a machine's flowtime, once `leaving` has left it. A machine runs its
    /// shortest first, so of any two tasks the longer waits for the time of the shorter.
    fn flowtime_of(&self, task: usize, machine: usize, leaving: Option<usize>) -> f64 {
        let time = self.problem.time(task, machine);
        let mut flowtime = self.problem.ready()[machine] + time;
        for &other in self.tasks_on(machine) {
            if other != task && Some(other) != leaving {
                flowtime += time.min(self.problem.time(other, machine));
            }
        }
        flowtime
    }

    /// Makes a move or a swap.
    pub fn apply(&mut self, exchange: Exchange) {
        let from = self.plan.machines[exchange.task];
        self.shift(exchange.task, exchange.to);
        if let Some(other) = exchange.back {
            self.shift(other, from);
        }
        self.busiest = position_of_greatest(self.loads());
    }

    fn shift(&mut self, task: usize, to: usize) {
        let from = self.plan.machines[task];
        let queue = &mut self.queues[from];
        let position = self.positions[task];
        self.positions[queue[queue.len() - 1]] = position;
        queue.swap_remove(position);
        self.positions[task] = self.queues[to].len();
        self.queues[to].push(task);
        self.plan.shift(self.problem, task, to);
        if self.objective.counts_flowtime() {
            let removed = self.flowtime_of(task, from, None);
            self.flowtime += self.flowtime_of(task, to, None) - removed;
            if removed > PROHIBITIVE * self.flowtime {
                self.flowtime = self.objective.flowtime(self.problem, self.machines());
            }
        }
        if !self.has_moved[task] {
            self.has_moved[task] = true;
            self.moved.push(task);
        }
    }

    /// Makes this the search's best plan, if it beats the best so far.
    pub fn offer(&mut self, search: &mut Search) {
        if let Some(best) = search.improve(self.objective.score(self.loads(), self.flowtime)) {
            for task in self.moved.drain(..) {
                best[task] = self.plan.machines[task];
                self.has_moved[task] = false;
            }
            debug_assert!(best.len() > 64 || *best == self.plan.machines);
        }
    }
}

fn position_of_greatest(loads: &[f64]) -> usize {
    first_least(loads.iter().map(|load| -load)).0
}
