//! The bound at a node (Fisher, Jaikumar and Van Wassenhove 1986).
//!
//! Give each open task a *value*, and let every machine take the most valuable tasks that fit in
//! its room, whatever the others take. A plan is one such choice, in which each task is taken just
//! once. So if the machines together earn less than the sum of the values, there is no plan. What
//! they earn beyond that sum is the *slack*.
//!
//! Any values give a true bound. At the lower bound's prices, it is already as strong as that
//! bound, and it also knows how tasks pack. A subgradient ascent then raises the value of a task
//! that no machine takes, and lowers that of one which several do.

use std::collections::HashMap;

use super::knapsack::{Item, Knapsack, Losses, Table};
use super::node::Node;
use crate::search::price::Hunt;

/// The values are scaled to this sum, so that no knapsack can overflow.
const TOTAL_VALUE: f64 = (1 << 29) as f64;
/// The most numbers in a knapsack's table.
pub const MOST_TABLE_CELLS: usize = 1 << 22;
/// The first step is this share of the one that would leave no slack, if the slack were linear.
const FIRST_STEP: f64 = 0.3;
/// What the step is multiplied by after a gain, and after none.
const STEP_AFTER_GAIN: f64 = 1.1;
const STEP_AFTER_LOSS: f64 = 0.85;
/// A step aims this share of a mean value beyond the slack, or it would never get below zero.
const OVERSHOOT: f64 = 0.001;
/// One step leaves a value at least this share of what it was.
const LEAST_KEPT: f64 = 0.3;
/// The share of the earlier direction in the next.
const MOMENTUM: f64 = 0.5;
/// The least weight of the latest choice in a running share.
const LEAST_WEIGHT: f32 = 0.1;

/// What an ascent has come to.
pub enum Finding {
    /// The node has no plan.
    Refuted,
    /// Each open task is taken, as [`Relaxation::takers`] says. That is a plan, unless rounding has
    /// let a machine take too much.
    Covered,
    /// Neither.
    Undecided,
    /// The budget is gone.
    Unpaid,
}

/// The knapsacks of a node, and the values of its tasks. Values outlast the node, since they are a
/// good start for the next.
pub struct Relaxation {
    pub values: Vec<f64>,
    /// For each cell, how often of late the machine has taken the task.
    pub shares: Vec<f32>,
    /// A machine that took each task, in the last choice.
    pub takers: Vec<usize>,
    /// For each task, the first one that has the same times.
    pub kinds: Vec<usize>,
    whole_values: Vec<i32>,
    /// How many machines took each task, in the last choice.
    times_taken: Vec<i32>,
    direction: Vec<f64>,
    knapsacks: Vec<Knapsack>,
    table: Table,
}

impl Relaxation {
    /// Values each task at the least that it pays, at the hunt's prices.
    pub fn new(hunt: &Hunt) -> Self {
        let problem = hunt.search.problem;
        let least_paid = |row: &[f64]| {
            let paid = row.iter().zip(&hunt.bound.prices).map(|(time, price)| time * price);
            // A task that is worth nothing would never be taken.
            (paid.fold(f64::INFINITY, f64::min) / hunt.makespan).clamp(1e-6, 1.0)
        };
        Self {
            values: problem.rows().map(least_paid).collect(),
            shares: vec![0.0; problem.shape.cells()],
            takers: vec![0; problem.tasks()],
            kinds: kinds(problem.rows().map(|row| row.iter().copied())),
            whole_values: vec![0; problem.tasks()],
            times_taken: vec![0; problem.tasks()],
            direction: vec![0.0; problem.tasks()],
            knapsacks: vec![Knapsack::default(); problem.machines()],
            table: Table::new(hunt.search.scratch.level),
        }
    }

    /// Makes the knapsacks of a settled node. A room has this many `steps`, unless the times have a
    /// `unit` that is not much finer, and needs no rounding.
    pub fn lay_out(&mut self, node: &Node, steps: usize, unit: Option<f64>) {
        let steps = steps.min(MOST_TABLE_CELLS / 2 / (node.open.len() + 1));
        let mut open = node.open.clone();
        open.sort_by_key(|&task| self.kinds[task]);
        for (machine, knapsack) in self.knapsacks.iter_mut().enumerate() {
            let room = node.limit - node.loads[machine];
            let mut steps_a_time = ((steps as f64 - 0.5) / room).min(f64::MAX);
            let mut allowance = 0.0;
            knapsack.capacity = steps - 1;
            if let Some(unit) = unit.filter(|unit| room / unit < (2 * steps) as f64) {
                // A limit lies half way between two multiples, but a time may be a hair under one.
                steps_a_time = 1.0 / unit;
                allowance = 0.25;
                knapsack.capacity = (room / unit) as usize;
            }
            knapsack.room = room;
            knapsack.steps_a_time = steps_a_time;
            knapsack.items.clear();
            for &task in open.iter().filter(|&&task| node.admits(task, machine)) {
                let time = node.problem.time(task, machine);
                let weight = knapsack.capacity.min((time * steps_a_time + allowance) as usize);
                knapsack.items.push(Item { task, time, weight });
            }
        }
    }

    /// Looks for values that refute the node, and leaves the best that it has found.
    pub fn ascend(&mut self, node: &Node, updates: usize, hunt: &mut Hunt) -> Finding {
        let mut least_slack = i64::MAX;
        let mut best_values = self.values.clone();
        let mut step = FIRST_STEP;
        for update in 0..updates {
            if !hunt.spend(self.work()) {
                return Finding::Unpaid;
            }
            let slack = self.choose(node, (1.0 / (update + 1) as f32).max(LEAST_WEIGHT));
            if slack < 0 {
                return Finding::Refuted;
            }
            if node.open.iter().all(|&task| self.times_taken[task] > 0) {
                return Finding::Covered;
            }
            step *= if slack < least_slack { STEP_AFTER_GAIN } else { STEP_AFTER_LOSS };
            if slack < least_slack {
                least_slack = slack;
                best_values.copy_from_slice(&self.values);
            }
            let aim = least_slack as f64 + OVERSHOOT * TOTAL_VALUE / node.open.len() as f64;
            self.update_values(node, step * aim, if update == 0 { 0.0 } else { MOMENTUM });
        }
        self.values = best_values;
        Finding::Undecided
    }

    /// Rules out each cell whose use would cost the machines more than the slack. Gives the share
    /// of the open cells that it has ruled out.
    pub fn rule_out_dear_cells(&mut self, node: &mut Node) -> f64 {
        let mut slack = -self.round_values(node);
        // A task that goes to one machine must be left by all the others.
        let mut loss_if_all_leave = vec![0_i64; self.values.len()];
        let mut cells = Vec::new();
        for (machine, knapsack) in self.knapsacks.iter().enumerate() {
            let best =
                self.table.losses(knapsack, &self.whole_values, |task, Losses { taken, left }| {
                    loss_if_all_leave[task] += i64::from(left);
                    cells.push((task, machine, i64::from(taken - left)));
                });
            slack += i64::from(best);
        }
        let changes = node.changes();
        for &(task, machine, further_loss) in &cells {
            if loss_if_all_leave[task] + further_loss > slack {
                node.rule_out(task, machine);
            }
        }
        (node.changes() - changes) as f64 / cells.len() as f64
    }

    /// The work of filling every knapsack once.
    pub fn work(&self) -> usize {
        self.knapsacks.iter().map(Knapsack::work).sum()
    }

    /// Lets each machine choose, and gives the slack. The choice has this `weight` in the shares.
    fn choose(&mut self, node: &Node, weight: f32) -> i64 {
        let mut slack = -self.round_values(node);
        self.times_taken.fill(0);
        let machines = self.knapsacks.len();
        for (machine, knapsack) in self.knapsacks.iter().enumerate() {
            slack += i64::from(self.table.choose(knapsack, &self.whole_values));
            for (&Item { task, .. }, &is_taken) in knapsack.items.iter().zip(&self.table.is_taken) {
                let share = &mut self.shares[task * machines + machine];
                *share += weight * (f32::from(is_taken) - *share);
                if is_taken {
                    self.times_taken[task] += 1;
                    self.takers[task] = machine;
                }
            }
        }
        slack
    }

    /// Scales the open tasks' values, makes whole numbers of them, and gives the sum of those.
    fn round_values(&mut self, node: &Node) -> i64 {
        let factor = TOTAL_VALUE / node.open.iter().map(|&task| self.values[task]).sum::<f64>();
        let mut total = 0;
        for &task in &node.open {
            self.values[task] = (self.values[task] * factor).max(1.0);
            self.whole_values[task] = self.values[task] as i32;
            total += i64::from(self.whole_values[task]);
        }
        total
    }

    /// Moves the values so far that the slack would fall by `gain`, if it were linear.
    fn update_values(&mut self, node: &Node, gain: f64, momentum: f64) {
        // Machines take the first of some equal tasks. That is no reason to value it differently.
        let mut by_kind = vec![(0, 0); self.kinds.len()];
        for &task in &node.open {
            let (tasks, taken) = &mut by_kind[self.kinds[task]];
            *tasks += 1;
            *taken += self.times_taken[task];
        }
        let mut squares = 0.0;
        for &task in &node.open {
            let (tasks, taken) = by_kind[self.kinds[task]];
            let want = 1.0 - f64::from(taken) / f64::from(tasks);
            let direction = &mut self.direction[task];
            *direction = want + momentum * (*direction - want);
            squares += *direction * *direction;
        }
        let length = gain / squares.max(1e-9);
        for &task in &node.open {
            let value = &mut self.values[task];
            *value = (*value + length * self.direction[task]).max(LEAST_KEPT * *value);
        }
    }
}

/// For each list of times, the position of the first that is equal to it.
pub fn kinds(lists: impl Iterator<Item: Iterator<Item = f64>>) -> Vec<usize> {
    let mut first_of: HashMap<Vec<u64>, usize> = HashMap::new();
    let mut kinds = Vec::new();
    for (position, times) in lists.enumerate() {
        kinds.push(*first_of.entry(times.map(f64::to_bits).collect()).or_insert(position));
    }
    kinds
}
