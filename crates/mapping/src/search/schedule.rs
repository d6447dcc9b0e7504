//! Plans that keep their loads up to date as tasks move.

use gridsweep_core::first_least;

use super::Search;
use crate::Problem;
use crate::problem::greatest;

#[derive(Clone)]
pub struct Plan {
    pub machines: Vec<usize>,
    pub loads: Vec<f64>,
}

impl Plan {
    pub fn new(problem: &Problem, machines: Vec<usize>) -> Self {
        Self { loads: problem.loads(&machines), machines }
    }

    #[inline]
    pub fn shift(&mut self, problem: &Problem, task: usize, to: usize) {
        let (row, from) = (problem.row(task), std::mem::replace(&mut self.machines[task], to));
        self.loads[to] += row[to];
        self.loads[from] -= row[from];
        // A prohibitive time takes the rest of its machine's load with it in rounding.
        if row[from] > 1e6 * self.loads[from] {
            self.loads = problem.loads(&self.machines);
        }
    }

    pub fn makespan(&self) -> f64 {
        greatest(&self.loads)
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.machines.copy_from_slice(&other.machines);
        self.loads.copy_from_slice(&other.loads);
    }
}

/// A plan for local search, which also knows each machine's tasks. While one is in use, nothing
/// else may change the search's best plan.
pub struct Schedule<'a> {
    problem: &'a Problem,
    plan: Plan,
    queues: Vec<Vec<usize>>,
    positions: Vec<usize>,
    /// The tasks that may differ from the best plan, so that a new best costs no full copy.
    moved: Vec<usize>,
    has_moved: Vec<bool>,
}

impl<'a> Schedule<'a> {
    pub fn new(problem: &'a Problem, machines: Vec<usize>) -> Self {
        let mut queues = vec![Vec::new(); problem.machines()];
        let enqueue = |(task, &machine): (usize, &usize)| {
            queues[machine].push(task);
            queues[machine].len() - 1
        };
        let positions = machines.iter().enumerate().map(enqueue).collect();
        let (moved, has_moved) = ((0..problem.tasks()).collect(), vec![true; problem.tasks()]);
        Self { problem, plan: Plan::new(problem, machines), queues, positions, moved, has_moved }
    }

    #[inline]
    pub fn loads(&self) -> &[f64] {
        &self.plan.loads
    }

    pub fn machines(&self) -> &[usize] {
        &self.plan.machines
    }

    #[inline]
    pub fn tasks_on(&self, machine: usize) -> &[usize] {
        &self.queues[machine]
    }

    pub fn busiest(&self) -> usize {
        first_least(self.loads().iter().map(|load| -load)).0
    }

    pub fn shift(&mut self, task: usize, to: usize) {
        let (queue, position) = (&mut self.queues[self.plan.machines[task]], self.positions[task]);
        self.positions[queue[queue.len() - 1]] = position;
        queue.swap_remove(position);
        self.positions[task] = self.queues[to].len();
        self.queues[to].push(task);
        self.plan.shift(self.problem, task, to);
        if !std::mem::replace(&mut self.has_moved[task], true) {
            self.moved.push(task);
        }
    }

    /// Makes this the search's best plan, if it is.
    pub fn offer(&mut self, search: &mut Search) {
        if let Some(best) = search.improve(self.plan.makespan()) {
            for task in self.moved.drain(..) {
                (best[task], self.has_moved[task]) = (self.plan.machines[task], false);
            }
            debug_assert!(best.len() > 64 || *best == self.plan.machines);
        }
    }
}
