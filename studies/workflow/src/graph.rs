//! Which tasks wait for which.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridsweep_core::{Error, Result, require};

pub(crate) const MAX_TASKS: usize = 1 << 24;
pub(crate) const MAX_EDGES: usize = 1 << 27;
/// The most tasks of a cycle that an error names.
const MOST_NAMED: usize = 8;

/// A dependency: one task needs another's data.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Edge {
    /// The parent.
    pub from: u32,
    /// The child.
    pub to: u32,
    /// How much the parent sends.
    pub data: f64,
}

/// An edge, as one of its two tasks sees it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Link {
    /// The task at the other end.
    pub task: usize,
    /// How much is sent.
    pub data: f64,
}

/// A directed graph with no cycle. Tasks are numbered from 0.
#[derive(Debug, Clone, PartialEq)]
pub struct Graph {
    parents: Links,
    children: Links,
    order: Vec<usize>,
}

/// Every task's links, end to end in one list.
#[derive(Debug, Clone, PartialEq)]
struct Links {
    starts: Vec<u32>,
    links: Vec<Link>,
}

impl Links {
    /// `ends` gives the task that an edge is listed under, and the other one.
    fn new(tasks: usize, edges: &[Edge], ends: impl Fn(&Edge) -> [u32; 2]) -> Self {
        let mut starts = vec![0; tasks + 1];
        for edge in edges {
            starts[ends(edge)[0] as usize + 1] += 1;
        }
        for task in 0..tasks {
            starts[task + 1] += starts[task];
        }
        let mut next = starts.clone();
        let mut links = vec![Link::default(); edges.len()];
        for edge in edges {
            let [own, other] = ends(edge).map(|task| task as usize);
            links[next[own] as usize] = Link { task: other, data: edge.data };
            next[own] += 1;
        }
        Self { starts, links }
    }

    #[inline]
    fn of(&self, task: usize) -> &[Link] {
        &self.links[self.starts[task] as usize..self.starts[task + 1] as usize]
    }
}

impl Graph {
    /// Checks the edges. An error calls the tasks by their `names`, or by number if that is empty.
    pub fn new(tasks: usize, mut edges: Vec<Edge>, names: &[String]) -> Result<Self> {
        require!(tasks > 0, "there is no task");
        require!(tasks <= MAX_TASKS, "it is past the limit of 2^24 tasks");
        require!(edges.len() <= MAX_EDGES, "it is past the limit of 2^27 edges");
        for edge in &edges {
            let last = edge.from.max(edge.to);
            require!((last as usize) < tasks, "an edge names the unknown task {last}");
        }
        // Sums over edges are then rounded alike, in whatever order the edges came.
        edges.sort_by_key(|edge| (edge.from, edge.to));
        let parents = Links::new(tasks, &edges, |edge| [edge.to, edge.from]);
        let children = Links::new(tasks, &edges, |edge| [edge.from, edge.to]);
        let mut graph = Self { parents, children, order: Vec::new() };
        graph.order = graph.follow(&Vec::from_iter(0..tasks));
        if graph.order.len() < tasks {
            return Err(graph.cycle(names));
        }
        Ok(graph)
    }

    /// How many tasks there are.
    #[inline]
    pub fn tasks(&self) -> usize {
        self.parents.starts.len() - 1
    }

    /// How many edges there are.
    pub fn edge_count(&self) -> usize {
        self.parents.links.len()
    }

    /// The edges, by parent and then by child.
    pub fn edges(&self) -> impl Iterator<Item = Edge> + Clone {
        (0..self.tasks()).flat_map(|from| {
            let edge =
                move |to: &Link| Edge { from: from as u32, to: to.task as u32, data: to.data };
            self.children(from).iter().map(edge)
        })
    }

    /// The tasks that this one waits for.
    #[inline]
    pub fn parents(&self, task: usize) -> &[Link] {
        self.parents.of(task)
    }

    /// The tasks that wait for this one.
    #[inline]
    pub fn children(&self, task: usize) -> &[Link] {
        self.children.of(task)
    }

    /// How many parents each task has.
    pub(crate) fn parent_counts(&self) -> Vec<usize> {
        (0..self.tasks()).map(|task| self.parents(task).len()).collect()
    }

    /// All tasks, each after its parents.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// The order in which the ready task of highest priority always goes next. Ties go to the lower
    /// number.
    pub fn order_by(&self, priorities: &[f64]) -> Vec<usize> {
        self.follow(&gridsweep_core::positions_by_score(
            priorities.iter().map(|priority| -priority),
        ))
    }

    /// The order in which the ready task that is first in `wishes` always goes next.
    pub(crate) fn follow(&self, wishes: &[usize]) -> Vec<usize> {
        const NOT_PASSED: u32 = u32::MAX;
        let mut waits_for = self.parent_counts();
        // Most wishes can be met as they come. Only a task that was passed over, since it was not
        // ready in its turn, goes through the heap.
        let mut passed_at = vec![NOT_PASSED; self.tasks()];
        let mut overdue = BinaryHeap::new();
        let mut order = Vec::with_capacity(self.tasks());
        for (turn, &task) in wishes.iter().enumerate() {
            if waits_for[task] > 0 {
                passed_at[task] = turn as u32;
                continue;
            }
            let mut next = Some(task);
            while let Some(task) = next {
                order.push(task);
                for child in self.children(task) {
                    waits_for[child.task] -= 1;
                    if passed_at[child.task] != NOT_PASSED && waits_for[child.task] == 0 {
                        overdue.push(Reverse(passed_at[child.task]));
                    }
                }
                next = overdue.pop().map(|Reverse(turn)| wishes[turn as usize]);
            }
        }
        order
    }

    /// The error for a graph whose order has left tasks out. Each of those has a parent that was
    /// left out too, so a walk along such parents must come round.
    fn cycle(&self, names: &[String]) -> Error {
        let mut is_left_out = vec![true; self.tasks()];
        for &task in &self.order {
            is_left_out[task] = false;
        }
        let back = |&task: &usize| {
            self.parents(task).iter().map(|parent| parent.task).find(|&parent| is_left_out[parent])
        };
        let mut walk = std::iter::successors(is_left_out.iter().position(|&it| it), back);
        let mut seen = vec![false; self.tasks()];
        let first = walk.find(|&task| std::mem::replace(&mut seen[task], true));
        let mut cycle = Vec::from_iter(first);
        cycle.extend(walk.take_while(|&task| Some(task) != first).chain(first));
        let mut named: Vec<String> =
            cycle.iter().rev().take(MOST_NAMED).map(|&task| task_name(names, task)).collect();
        if cycle.len() > MOST_NAMED {
            named.push("...".to_owned());
        }
        Error::new(format!("the tasks form a cycle: {}", named.join(" -> ")))
    }
}

/// What a message calls a task.
pub(crate) fn task_name(names: &[String], task: usize) -> String {
    names.get(task).map_or_else(|| task.to_string(), |name| gridsweep_input::excerpt(name))
}
