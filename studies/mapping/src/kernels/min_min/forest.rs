//! The trees: building them, taking a task out, and the exact search when keys leave a doubt.

use std::cell::Cell;

use fearless_simd::{prelude::*, u32x16};

use super::keys::{EMPTY, Node, key, least_place, load, store, time_bits};
use super::roots::Root;
use crate::Problem;
use crate::kernels::group::GROUP;
use crate::kernels::loads::{Loads, times_from};
use crate::kernels::repeats::Backlog;
use crate::kernels::vectors::padded_group;

/// How many children a node has.
pub const CHILDREN: usize = 8;
/// With more trees than this, a removal leaves most of them unchanged higher up, so it pays to
/// check at each level whether the repair can stop.
pub const FEW_TREES: usize = 2;

/// A node's children, beside the least of their keys.
#[derive(Clone, Copy)]
pub struct Family {
    children: [Node; CHILDREN],
    least: Node,
}

const NO_FAMILY: Family = Family { children: [EMPTY; CHILDREN], least: EMPTY };

/// The trees, interleaved: the families at one place in all trees are neighbours.
pub struct Forest<'a, const PLACES: usize> {
    families: &'a mut [Family],
    trees: usize,
    /// Where each level starts, from the leaves up.
    levels: Vec<usize>,
    /// What the exact searches have cost so far.
    pub families_searched: Cell<usize>,
}

/// How many families each level of a tree has, from the leaves up.
pub fn level_widths(tasks: usize) -> impl Iterator<Item = usize> {
    let above = |&width: &usize| (width > 1).then(|| width.div_ceil(CHILDREN));
    std::iter::successors(Some(tasks.div_ceil(CHILDREN)), above)
}

/// A task on a machine. Fields compare in order, so the least pair wins.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Pair {
    pub completion: f64,
    pub task: usize,
    pub machine: usize,
}

impl Pair {
    #[inline(always)]
    pub fn new(problem: &Problem, loads: &Loads, task: usize, machine: usize) -> Self {
        Self { completion: loads[machine] + problem.time(task, machine), task, machine }
    }
}

impl<'a, const PLACES: usize> Forest<'a, PLACES> {
    /// Builds the trees over the candidates, in the memory of `families`.
    #[inline(always)]
    pub fn build<S: Simd>(
        simd: S,
        problem: &Problem,
        backlog: &Backlog,
        trees: usize,
        families: &'a mut Vec<Family>,
    ) -> Self {
        let mut width = problem.tasks().div_ceil(CHILDREN);
        // Growing by doubling could take twice the memory that was estimated.
        let in_all = level_widths(problem.tasks()).sum::<usize>() * trees;
        families.reserve_exact(in_all.saturating_sub(families.len()));
        // Only the last families keep any of their padding, so the rest need no clearing.
        families.resize(width * trees, NO_FAMILY);
        families[(width - 1) * trees..].fill(NO_FAMILY);
        for task in 0..problem.tasks() {
            let leaf_families = &mut families[task / CHILDREN * trees..][..trees];
            for (tree, family) in leaf_families.iter_mut().enumerate() {
                let keys = Self::leaf(simd, problem, backlog.is_candidate(task), task, tree);
                store(keys, &mut family.children[task % CHILDREN]);
            }
        }
        let mut levels = vec![0];
        loop {
            let level = levels[levels.len() - 1];
            let above = families.len();
            for family in &mut families[level..] {
                let (front, back) = family.children.split_at(4);
                let least = least_of_four(simd, front).min(least_of_four(simd, back));
                store(least, &mut family.least);
            }
            if width == 1 {
                return Self { families, trees, levels, families_searched: Cell::new(0) };
            }
            families.resize(above + width.div_ceil(CHILDREN) * trees, NO_FAMILY);
            for node in 0..width {
                for tree in 0..trees {
                    let least = load(simd, &families[level + node * trees + tree].least);
                    let parent = &mut families[above + node / CHILDREN * trees + tree];
                    store(Self::as_child(least, node), &mut parent.children[node % CHILDREN]);
                }
            }
            levels.push(above);
            width = width.div_ceil(CHILDREN);
        }
    }

    /// The least keys of a whole tree.
    #[inline(always)]
    pub fn root<S: Simd>(&self, simd: S, tree: usize) -> u32x16<S> {
        load(simd, &self.families[self.families.len() - self.trees + tree].least)
    }

    /// A task's keys on the machines of one tree, or the keys of an empty leaf if `is_in` is false.
    #[inline(always)]
    fn leaf<S: Simd>(
        simd: S,
        problem: &Problem,
        is_in: bool,
        task: usize,
        tree: usize,
    ) -> u32x16<S> {
        if !is_in {
            return load(simd, &EMPTY);
        }
        let [low, high] = padded_group(simd, &times_from(problem, task)[tree * GROUP..]);
        let times = low.to_bits() >> 32 | high.to_bits() & time_bits(PLACES);
        Self::placed(times.bitcast(), task)
    }

    /// A node's keys as its parent holds them.
    #[inline(always)]
    fn as_child<S: Simd>(keys: u32x16<S>, node: usize) -> u32x16<S> {
        if PLACES == CHILDREN { Self::placed(keys, node) } else { keys }
    }

    /// The same times, with the place of `node`.
    #[inline(always)]
    fn placed<S: Simd>(keys: u32x16<S>, node: usize) -> u32x16<S> {
        keys & !(PLACES as u32 - 1) | (node % PLACES) as u32
    }

    #[inline(always)]
    fn family(&self, level: usize, node: usize, machine: usize) -> &Family {
        &self.families[level + node * self.trees + machine / GROUP]
    }

    /// Follows a machine's keys down from the place in its root.
    #[inline(always)]
    pub fn shortest_task(&self, machine: usize, place: usize) -> usize {
        if PLACES > CHILDREN {
            return place;
        }
        let mut node = place;
        for &level in self.levels.iter().rev().skip(1) {
            let child = key(&self.family(level, node, machine).least, machine) as usize % CHILDREN;
            node = node * CHILDREN + child;
        }
        node
    }

    /// Puts a task in the trees, or takes it out.
    #[inline(always)]
    pub fn set<S: Simd>(
        &mut self,
        simd: S,
        problem: &Problem,
        roots: &mut [Root<S, PLACES>],
        task: usize,
        is_in: bool,
    ) {
        'trees: for (tree, root) in roots.iter_mut().enumerate() {
            let mut least = Self::leaf(simd, problem, is_in, task, tree);
            let mut node = task;
            for &level in &self.levels {
                let family = &mut self.families[level + node / CHILDREN * self.trees + tree];
                // Reading only the siblings keeps each level from waiting on the store below it.
                let siblings = family.least_but(simd, node % CHILDREN);
                let child = Self::as_child(least, node);
                store(child, &mut family.children[node % CHILDREN]);
                least = child.min(siblings);
                if self.trees > FEW_TREES && least.simd_eq(load(simd, &family.least)).all_true() {
                    continue 'trees;
                }
                store(least, &mut family.least);
                node /= CHILDREN;
            }
            root.keys = least;
        }
    }

    /// Takes the shortest task of each machine that might complete one by `deadline`, and gives the
    /// lowest-numbered of those tasks.
    #[inline(always)]
    pub fn lowest_reaching<S: Simd>(
        &self,
        simd: S,
        roots: &[Root<S, PLACES>],
        deadline: f64,
    ) -> usize {
        let mut lowest = usize::MAX;
        for (tree, root) in roots.iter().enumerate() {
            let mut machines = root.reaching(deadline);
            if machines.bits() == 0 {
                continue;
            }
            let mut node = least_place::<S, PLACES>(simd, root.keys, &mut machines);
            if PLACES == CHILDREN {
                for &level in self.levels.iter().rev().skip(1) {
                    let keys = load(simd, &self.families[level + node * self.trees + tree].least);
                    node = node * CHILDREN + least_place::<S, PLACES>(simd, keys, &mut machines);
                }
            }
            lowest = lowest.min(node);
        }
        lowest
    }

    /// The pair that wins by exact times. It compares `proposed`, whose task has been taken out of
    /// the trees, with the tasks still in the trees on each of the machines in `rivals`.
    pub fn decide(
        &self,
        problem: &Problem,
        loads: &Loads,
        rivals: &[usize],
        proposed: Pair,
    ) -> Pair {
        let mut best = proposed;
        for &machine in rivals {
            self.search(problem, machine, loads[machine], self.levels.len() - 1, 0, &mut best);
        }
        best
    }

    /// Improves `best` from the tasks under one node, on one machine.
    fn search(
        &self,
        problem: &Problem,
        machine: usize,
        load: f64,
        height: usize,
        node: usize,
        best: &mut Pair,
    ) {
        let family = self.family(self.levels[height], node, machine);
        if load + Self::rounded_time(&family.least, machine) > best.completion {
            return;
        }
        self.families_searched.update(|count| count + 1);
        for (child, keys) in (node * CHILDREN..).zip(&family.children) {
            // No task under this child can do better than this.
            let ideal = Pair {
                completion: load + Self::rounded_time(keys, machine),
                task: child * CHILDREN.pow(height as u32),
                machine,
            };
            if ideal >= *best {
                continue;
            }
            if height > 0 {
                self.search(problem, machine, load, height - 1, child, best);
                continue;
            }
            let exact = Pair { completion: load + problem.time(child, machine), ..ideal };
            if exact < *best {
                *best = exact;
            }
        }
    }

    /// The least time on a machine under a node, rounded down.
    #[inline(always)]
    fn rounded_time(node: &Node, machine: usize) -> f64 {
        f64::from_bits(u64::from(key(node, machine)) << 32 & time_bits(PLACES))
    }
}

impl Family {
    /// The least keys of all children but one: its neighbour, the other pair in its half, and the
    /// other half.
    #[inline(always)]
    fn least_but<S: Simd>(&self, simd: S, place: usize) -> u32x16<S> {
        let other_pair = &self.children[(place & 6) ^ 2..];
        let other_half = &self.children[(place & 4) ^ 4..];
        let near = load(simd, &other_pair[0]).min(load(simd, &other_pair[1]));
        near.min(load(simd, &self.children[place ^ 1])).min(least_of_four(simd, other_half))
    }
}

#[inline(always)]
fn least_of_four<S: Simd>(simd: S, nodes: &[Node]) -> u32x16<S> {
    let front = load(simd, &nodes[0]).min(load(simd, &nodes[1]));
    front.min(load(simd, &nodes[2]).min(load(simd, &nodes[3])))
}
