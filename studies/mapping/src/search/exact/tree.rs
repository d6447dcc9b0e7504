//! The depth-first search for a plan that ends before the best so far.
//!
//! A branch gives a task the machine that it most likely has. Once that is shown to lead nowhere,
//! the cell is ruled out, and the node is bounded again. A better plan lowers the limit, under
//! which all that was ruled out before stays so.
//!
//! So every cell that is ruled out follows from the node's assignments alone. It therefore holds
//! too for any task or machine that those assignments leave equal to this one.

use gridsweep_core::Size;

use super::node::Node;
use super::relaxation::{Finding, MOST_TABLE_CELLS, Relaxation, kinds};
use super::tolerance;
use crate::problem::greatest;
use crate::search::price::Hunt;

/// The updates of the values at a node, and in a trial of a lower bound.
const NODE_UPDATES: usize = 12;
const TRIAL_UPDATES: usize = 100;
/// A node is bounded again, and not split, if more than this share of its cells was ruled out.
const WORTH_ANOTHER_BOUND: f64 = 0.2;
/// A knapsack has this many steps for each task that a machine has on average, within these limits.
const STEPS_A_TASK: usize = 64;
const LEAST_STEPS: usize = 128;
const MOST_STEPS: usize = 2048;
/// A large tree may be full of plans that fit only by rounding, so the steps double in number
/// after this many nodes, and again whenever the nodes have grown fourfold.
const NODES_BEFORE_FINER_STEPS: u64 = 32;
/// A tree that has not ended after this much work may never do so. Some trials then raise the
/// lower bound, by bisection.
const WORK_BEFORE_TRIALS: u64 = 150_000_000;
const TRIALS: usize = 5;
/// Every task counts as at least this much in doubt, so that its value and its options count too.
const LEAST_DOUBT: f64 = 0.1;

/// A search that can be continued.
pub struct Tree<'a> {
    node: Node<'a>,
    relaxation: Relaxation,
    /// The branches that lead to the node.
    path: Vec<Branch>,
    nodes: u64,
    has_had_trials: bool,
    /// For each machine, the first one that has the same times.
    machine_kinds: Vec<usize>,
}

struct Branch {
    task: usize,
    machine: usize,
    /// The changes before it, and the values of the tasks that were then open.
    changes: usize,
    values: Vec<(u32, f32)>,
}

/// What to do with a node.
enum Move {
    Split { task: usize, machine: usize },
    BoundAgain,
    Leave,
    Stop,
}

impl<'a> Tree<'a> {
    /// The most bytes that it holds.
    pub fn memory(size: Size) -> u64 {
        4 * MOST_TABLE_CELLS as u64 + 4 * size.items * size.items + 96 * size.cells()
    }

    /// The hunt must have a plan that is no worse than giving each task its least time.
    pub fn new(hunt: &Hunt<'_, 'a>) -> Self {
        let problem = hunt.search.problem;
        let column = |machine: usize| problem.rows().map(move |row| row[machine]);
        Self {
            node: Node::root(problem, hunt.makespan),
            relaxation: Relaxation::new(hunt),
            path: Vec::new(),
            nodes: 0,
            has_had_trials: false,
            machine_kinds: kinds((0..problem.machines()).map(column)),
        }
    }

    /// Takes one move. Gives false once the budget is gone, or the hunt's bound has been raised to
    /// its makespan.
    pub fn grow(&mut self, hunt: &mut Hunt) -> bool {
        if !self.has_had_trials && hunt.search.budget.work() > WORK_BEFORE_TRIALS {
            self.has_had_trials = true;
            raise_bound(hunt);
        }
        self.node.limit = limit_under(hunt.makespan, hunt);
        match self.examine(hunt) {
            Move::Split { task, machine } => self.enter(task, machine),
            Move::BoundAgain => {}
            Move::Leave if self.path.is_empty() => hunt.bound.value = hunt.makespan,
            Move::Leave => self.leave(),
            Move::Stop => return false,
        }
        !hunt.is_optimal()
    }

    fn examine(&mut self, hunt: &mut Hunt) -> Move {
        let Self { node, relaxation, .. } = self;
        if !hunt.spend(2 * node.problem.shape.cells()) {
            return Move::Stop;
        }
        if !node.settle() {
            return Move::Leave;
        }
        self.nodes += 1;
        let doublings = (4 * self.nodes / NODES_BEFORE_FINER_STEPS).max(1).ilog(4);
        relaxation.lay_out(node, steps(node, doublings), hunt.bound.proof.unit);
        let finding = if node.open.is_empty() {
            Finding::Covered
        } else {
            relaxation.ascend(node, NODE_UPDATES, hunt)
        };
        match finding {
            Finding::Refuted => Move::Leave,
            Finding::Covered => self.try_cover(hunt),
            Finding::Undecided if hunt.spend(3 * relaxation.work()) => {
                let changed_much = relaxation.rule_out_dear_cells(node) > WORTH_ANOTHER_BOUND;
                if changed_much || !node.settle() { Move::BoundAgain } else { self.split() }
            }
            Finding::Undecided | Finding::Unpaid => Move::Stop,
        }
    }

    /// Offers the plan that the machines have chosen. If one has taken too much, its longest task
    /// is assigned, which removes some of the rounding.
    fn try_cover(&self, hunt: &mut Hunt) -> Move {
        let Self { node, relaxation, .. } = self;
        let machines = node.plan.iter().zip(&relaxation.takers);
        let plan: Vec<usize> = machines.map(|(own, &taker)| own.unwrap_or(taker)).collect();
        let loads = node.problem.loads(&plan);
        let makespan = greatest(&loads);
        if makespan < hunt.makespan {
            hunt.offer(&plan);
            return Move::BoundAgain;
        }
        let on_busiest = node.open.iter().filter(|&&task| loads[plan[task]] == makespan);
        let time = |task: usize| node.problem.time(task, plan[task]);
        let longest = on_busiest.max_by(|&&one, &&other| time(one).total_cmp(&time(other)));
        let &task = longest.expect("the assigned tasks alone are within the limit");
        Move::Split { task, machine: plan[task] }
    }

    /// Chooses a task that is valuable, has few options, and is in doubt between them.
    fn split(&self) -> Move {
        let Self { node, relaxation, .. } = self;
        let mut best = (f64::NEG_INFINITY, Move::BoundAgain);
        for &task in &node.open {
            let share =
                |machine: usize| f64::from(relaxation.shares[task * node.loads.len() + machine]);
            let likeliest =
                node.options(task).min_by(|&one, &other| share(other).total_cmp(&share(one)));
            let machine = likeliest.expect("a settled node's tasks have options");
            let doubt = 1.0 - share(machine) / node.options(task).map(share).sum::<f64>().max(1e-9);
            let merit =
                relaxation.values[task] * (doubt + LEAST_DOUBT) / node.options(task).count() as f64;
            if merit > best.0 {
                best = (merit, Move::Split { task, machine });
            }
        }
        best.1
    }

    fn enter(&mut self, task: usize, machine: usize) {
        let values =
            self.node.open.iter().map(|&it| (it as u32, self.relaxation.values[it] as f32));
        self.path.push(Branch {
            task,
            machine,
            changes: self.node.changes(),
            values: values.collect(),
        });
        self.node.assign(task, machine);
    }

    /// Goes back to the last branch, and rules out its cell with all that are equal to it.
    fn leave(&mut self) {
        let Branch { task, machine, changes, values } = self.path.pop().expect("there is a branch");
        let Self { node, machine_kinds, .. } = self;
        node.go_back(changes);
        let is_twin = |&other: &usize| {
            machine_kinds[other] == machine_kinds[machine]
                && node.loads[other] == node.loads[machine]
        };
        let twins: Vec<usize> = (0..node.loads.len()).filter(is_twin).collect();
        for (open, value) in values {
            let open = open as usize;
            self.relaxation.values[open] = value.into();
            if self.relaxation.kinds[open] == self.relaxation.kinds[task] {
                for &twin in &twins {
                    node.rule_out(open, twin);
                }
            }
        }
    }
}

/// Raises the hunt's bound as far as the relaxation can, with no branches.
pub fn raise_bound(hunt: &mut Hunt) {
    let mut relaxation = Relaxation::new(hunt);
    let mut unproved = hunt.makespan;
    for _ in 0..TRIALS {
        let limit = hunt.between_makespans(hunt.bound.value.midpoint(unproved));
        if limit >= unproved {
            return;
        }
        let mut node = Node::root(hunt.search.problem, limit);
        let is_refuted = !node.settle()
            || !node.open.is_empty() && {
                relaxation.lay_out(&node, steps(&node, 1), hunt.bound.proof.unit);
                matches!(relaxation.ascend(&node, TRIAL_UPDATES, hunt), Finding::Refuted)
            };
        if is_refuted {
            let next = match hunt.bound.proof.unit {
                Some(unit) if unit.fract() == 0.0 => limit + unit / 2.0,
                // Only sums of whole numbers are never rounded down.
                unit => (limit + unit.unwrap_or(0.0) / 2.0) * (1.0 - tolerance(node.problem) / 2.0),
            };
            hunt.bound.value = hunt.bound.value.max(next);
        } else {
            unproved = limit;
        }
    }
}

/// The most that a load may be in a plan that is better than this makespan.
fn limit_under(makespan: f64, hunt: &Hunt) -> f64 {
    match hunt.bound.proof.unit {
        Some(unit) => makespan - unit / 2.0,
        None => makespan * (1.0 - tolerance(hunt.search.problem)),
    }
}

/// How many steps a knapsack has.
fn steps(node: &Node, doublings: u32) -> usize {
    let wanted = (STEPS_A_TASK * node.open.len() / node.loads.len()).max(LEAST_STEPS);
    (wanted << doublings.min(MOST_STEPS.ilog2())).min(MOST_STEPS)
}
