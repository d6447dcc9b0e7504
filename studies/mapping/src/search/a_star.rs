//! A* after Braun et al. 2001: best-first search of the tree that maps one task at each level,
//! with the worst nodes pruned.
//!
//! A node's bound is the greatest of its makespan, the latest best completion of an unmapped task,
//! and the mean load if those all took their least times. Long tasks are mapped first. So that any
//! budget reaches a leaf, a node is dropped if its share of the full depth is less than the share
//! of the budget spent.
//!
//! With a mixed objective, the bound also has what the mapped tasks add to energy, cost and
//! flowtime, and the least that the others can add. A task's part in the flowtime is estimated as
//! if it ran first on its machine, as it would if it were the shortest there.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use gridsweep_core::{Declaration, Key, Kind, Settings, Size, first_least, keys};

use super::method::scan_work;
use super::objective::Objective;
use super::{Entry, Method, Search, method};
use crate::Problem;
use crate::heuristics::BRAUN;
use crate::problem::{allowed_machines, completions, greatest, least};

const NODES: Key<usize> =
    Key::new("nodes", Kind::Whole(1, 1 << 20), "How many open nodes are kept").or("1024");

pub(super) fn entry() -> Entry {
    method::entry::<AStar>("a-star", "Best-first search of a pruned tree")
        .citation(BRAUN)
        .reconstruction()
        .cost("O(t) an evaluation")
}

struct AStar {
    max_open_nodes: usize,
}

impl Method for AStar {
    const KEYS: &'static [Declaration] = keys![NODES];

    fn new(parameters: &Settings) -> Self {
        Self { max_open_nodes: parameters.get(&NODES) }
    }

    fn run(&self, search: &mut Search) {
        let problem = search.problem;
        // One scan orders the tasks, and another may have to complete the last node. That node's
        // evaluation is taken now too.
        if !(search.spend_on_set_up(2 * scan_work(problem)) && search.spend()) {
            return;
        }
        let mut tree = Tree::new(problem, search.objective, self.max_open_nodes);
        let mut node = tree.root();
        while node.depth < problem.tasks() && search.spend_many(problem.machines() as u64) {
            tree.expand(&node);
            let due_depth = (search.budget.progress() * problem.tasks() as f64) as usize;
            match tree.pop_best(due_depth.min(node.depth + 1)) {
                Some(next) => node = next,
                None => break,
            }
        }
        search.score(&tree.complete(node));
    }

    /// The m children of a node share a scan of the unmapped tasks, which are half on average. Each
    /// child also copies the loads.
    fn evaluation_work(&self, problem: &Problem) -> usize {
        problem.tasks() / 2 + problem.machines()
    }

    fn memory(&self, size: Size) -> u64 {
        // The nodes of a B-tree may be half empty.
        let open_node = 2 * size_of::<(Rank, Totals)>() as u64 + 12 * size.resources;
        self.max_open_nodes as u64 * open_node
    }
}

/// A partial plan, which maps the first `depth` tasks of the tree's order.
struct Node {
    depth: usize,
    link: Link,
    totals: Totals,
}

/// What a node's tasks add up to.
#[derive(Clone)]
struct Totals {
    loads: Vec<f64>,
    /// How many tasks each machine has. It is empty unless the flowtime counts.
    counts: Vec<u32>,
    /// The terms of the objective other than the makespan's.
    beside_makespan: f64,
}

/// How a node was reached.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Link {
    /// The position of its parent's link in [`Tree::expanded`].
    parent: usize,
    /// The machine that it gave to its last task.
    machine: usize,
}

/// An open node's place in the queue. Fields compare in order, and times by their bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    bound: u64,
    depth: Reverse<usize>,
    total_load: u64,
    link: Link,
}

struct Tree<'a> {
    problem: &'a Problem,
    objective: &'a Objective,
    /// The task that each level maps.
    order: Vec<usize>,
    /// The sum of the least times from each level down.
    least_left: Vec<f64>,
    /// The least that the tasks from each level down add to the terms beside the makespan.
    least_left_beside: Vec<f64>,
    /// The open nodes, the most promising first.
    open: BTreeMap<Rank, Totals>,
    max_open_nodes: usize,
    /// How each expanded node was reached.
    expanded: Vec<Link>,
}

/// How late the unmapped tasks must end, under the children of one node.
struct Lookahead {
    /// The makespan, or the latest best completion of an unmapped task.
    under_any_child: f64,
    /// For each machine, a bound that may be later, and that holds only under the child that puts
    /// its task on that machine.
    under_child: Vec<f64>,
}

impl<'a> Tree<'a> {
    fn new(problem: &'a Problem, objective: &'a Objective, max_open_nodes: usize) -> Self {
        let least_times: Vec<f64> = problem.rows().map(least).collect();
        let mut order: Vec<usize> = (0..problem.tasks()).collect();
        order.sort_by_key(|&task| Reverse(least_times[task].to_bits()));
        let mut least_left = vec![0.0; order.len() + 1];
        let mut least_left_beside = least_left.clone();
        for (level, &task) in order.iter().enumerate().rev() {
            least_left[level] = least_left[level + 1] + least_times[task];
            let row = problem.row(task);
            let added = allowed_machines(row).map(|at| weight_of_time(objective, at, 0) * row[at]);
            least_left_beside[level] = least_left_beside[level + 1] + first_least(added).1;
        }
        Self {
            problem,
            objective,
            order,
            least_left,
            least_left_beside,
            open: BTreeMap::new(),
            max_open_nodes,
            expanded: Vec::new(),
        }
    }

    fn root(&self) -> Node {
        let counted = if self.objective.counts_flowtime() { self.problem.machines() } else { 0 };
        let loads = self.problem.ready().to_vec();
        let totals = Totals { loads, counts: vec![0; counted], beside_makespan: 0.0 };
        Node { depth: 0, link: Link::default(), totals }
    }

    /// Opens the children of a node, and prunes the worst open nodes.
    fn expand(&mut self, node: &Node) {
        let parent = self.expanded.len();
        self.expanded.push(node.link);
        let row = self.problem.row(self.order[node.depth]);
        let lookahead = self.look_ahead(node, row);
        let Totals { loads, counts, beside_makespan } = &node.totals;
        let total_of_others = loads.iter().sum::<f64>() + self.least_left[node.depth + 1];
        for machine in allowed_machines(row) {
            let completion = loads[machine] + row[machine];
            let total_load = total_of_others + row[machine];
            let latest = lookahead.under_any_child.max(lookahead.under_child[machine]);
            let makespan = latest.max(completion).max(total_load / row.len() as f64);
            let delayed_tasks = counts.get(machine).copied().unwrap_or(0);
            let beside_makespan = beside_makespan
                + weight_of_time(self.objective, machine, delayed_tasks) * row[machine]
                + self.objective.on_flowtime * self.problem.ready()[machine];
            let bound = self.objective.on_makespan * makespan
                + beside_makespan
                + self.least_left_beside[node.depth + 1];
            let rank = Rank {
                bound: bound.to_bits(),
                depth: Reverse(node.depth + 1),
                total_load: total_load.to_bits(),
                link: Link { parent, machine },
            };
            if self.open.len() == self.max_open_nodes {
                if self.open.last_key_value().is_some_and(|(worst, _)| rank > *worst) {
                    continue;
                }
                self.open.pop_last();
            }
            let mut totals = Totals { beside_makespan, ..node.totals.clone() };
            totals.loads[machine] = completion;
            if let Some(count) = totals.counts.get_mut(machine) {
                *count += 1;
            }
            self.open.insert(rank, totals);
        }
    }

    /// `row` has the times of the task that the children map. A child delays only the tasks whose
    /// best machine it loads, and no further than to their second best.
    fn look_ahead(&self, node: &Node, row: &[f64]) -> Lookahead {
        let loads = &node.totals.loads;
        let mut under_any_child = greatest(loads);
        let mut under_child = vec![0.0_f64; row.len()];
        for &task in &self.order[node.depth + 1..] {
            let times = self.problem.row(task);
            let (machine, best) = first_least(completions(times, loads));
            under_any_child = under_any_child.max(best);
            let mut delayed = best + row[machine];
            if delayed > under_any_child.max(under_child[machine]) {
                for (other, completion) in completions(times, loads).enumerate() {
                    if other != machine {
                        delayed = delayed.min(completion);
                    }
                }
                under_child[machine] = under_child[machine].max(delayed);
            }
        }
        Lookahead { under_any_child, under_child }
    }

    /// Takes the best open node that is at least this deep, and drops any better ones.
    fn pop_best(&mut self, least_depth: usize) -> Option<Node> {
        loop {
            let (Rank { depth: Reverse(depth), link, .. }, totals) = self.open.pop_first()?;
            if depth >= least_depth {
                return Some(Node { depth, link, totals });
            }
        }
    }

    /// A node's plan. If the budget ended above the leaves, the rest go to their least completions.
    fn complete(&self, node: Node) -> Vec<usize> {
        let Node { depth, mut link, totals: Totals { mut loads, .. } } = node;
        let mut plan = vec![0; self.order.len()];
        for &task in self.order[..depth].iter().rev() {
            plan[task] = link.machine;
            link = self.expanded[link.parent];
        }
        for &task in &self.order[depth..] {
            let (machine, completion) = first_least(completions(self.problem.row(task), &loads));
            plan[task] = machine;
            loads[machine] = completion;
        }
        plan
    }
}

/// What a unit of a task's time adds to the terms beside the makespan, if it delays this many other
/// tasks. It is never negative, so that bounds sort by their bits.
fn weight_of_time(objective: &Objective, machine: usize, delayed_tasks: u32) -> f64 {
    objective.on_load(machine).max(0.0) + objective.on_flowtime * f64::from(delayed_tasks + 1)
}
