//! The trees: building them, taking a task out, and the exact search when keys leave a doubt.

use std::cell::Cell;

use fearless_simd::{prelude::*, u32x16, u64x8};
use gridsweep_core::first_least;

use super::GROUP;
use super::front::Front;
use crate::kernels::{Aligned, padded_group};
use crate::problem::completions;
use crate::{Problem, Step};

pub const CHILDREN: usize = 8;
/// With more trees than this, most are untouched by a removal, and it pays to notice.
const FEW_TREES: usize = 2;

/// 16 keys: machine i in the low half of word i, and machine 8 + i in its high half. A key is the
/// top bits of a time over a place: which child holds it or, with more places than children, which
/// task. Times are never negative, so keys order as they do.
type Node = Aligned<u64, 8>;
const BOTH_HALVES: u64 = 1 << 32 | 1;
const EMPTY: Node = Aligned([(f64::INFINITY.to_bits() >> 32) * BOTH_HALVES; 8]);

/// The bits of a time that a key keeps.
pub const fn time_bits(places: usize) -> u64 {
    !0 << (32 + places.ilog2())
}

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
    pub families_searched: Cell<usize>,
}

impl<'a, const PLACES: usize> Forest<'a, PLACES> {
    #[inline(always)]
    pub fn build<S: Simd>(
        simd: S,
        problem: &Problem,
        trees: usize,
        families: &'a mut Vec<Family>,
    ) -> Self {
        let mut width = problem.tasks().div_ceil(CHILDREN);
        // Only the last families keep any of their padding, so the rest need no clearing.
        families.resize(width * trees, NO_FAMILY);
        families[(width - 1) * trees..].fill(NO_FAMILY);
        for (task, row) in problem.rows().enumerate() {
            for (tree, family) in
                families[task / CHILDREN * trees..][..trees].iter_mut().enumerate()
            {
                family.children[task % CHILDREN].0 = words(Self::leaf(simd, task, row, tree));
            }
        }
        let mut levels = vec![0];
        loop {
            let (level, above) = (levels[levels.len() - 1], families.len());
            for family in &mut families[level..] {
                let (front, back) = family.children.split_at(4);
                family.least.0 = words(least_of_four(simd, front).min(least_of_four(simd, back)));
            }
            if width == 1 {
                return Self { families, trees, levels, families_searched: Cell::new(0) };
            }
            families.resize(above + width.div_ceil(CHILDREN) * trees, NO_FAMILY);
            for node in 0..width {
                for tree in 0..trees {
                    let least = keys(simd, &families[level + node * trees + tree].least);
                    let parent = &mut families[above + node / CHILDREN * trees + tree];
                    parent.children[node % CHILDREN].0 = words(Self::as_child(least, node));
                }
            }
            levels.push(above);
            width = width.div_ceil(CHILDREN);
        }
    }

    #[inline(always)]
    pub fn root<S: Simd>(&self, simd: S, tree: usize) -> u32x16<S> {
        keys(simd, &self.families[self.families.len() - self.trees + tree].least)
    }

    #[inline(always)]
    fn leaf<S: Simd>(simd: S, task: usize, row: &[f64], tree: usize) -> u32x16<S> {
        let [low, high] = padded_group(simd, &row[tree * GROUP..]);
        let times = low.to_bits() >> 32 | high.to_bits() & time_bits(PLACES);
        Self::placed(times.bitcast(), task)
    }

    /// A node's keys as its parent holds them.
    #[inline(always)]
    fn as_child<S: Simd>(keys: u32x16<S>, node: usize) -> u32x16<S> {
        if PLACES == CHILDREN { Self::placed(keys, node) } else { keys }
    }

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

    /// Puts a task with these times back in the trees, or takes it out.
    #[inline(always)]
    pub fn set<S: Simd>(
        &mut self,
        simd: S,
        fronts: &mut [Front<S, PLACES>],
        task: usize,
        row: Option<&[f64]>,
    ) {
        'trees: for (tree, front) in fronts.iter_mut().enumerate() {
            let mut least = match row {
                Some(row) => Self::leaf(simd, task, row, tree),
                None => keys(simd, &EMPTY),
            };
            let mut node = task;
            for &level in &self.levels {
                let family = &mut self.families[level + node / CHILDREN * self.trees + tree];
                // Reading only the siblings keeps each level from waiting on the store below it.
                let siblings = family.least_but(simd, node % CHILDREN);
                let child = Self::as_child(least, node);
                family.children[node % CHILDREN].0 = words(child);
                least = child.min(siblings);
                if self.trees > FEW_TREES && least.simd_eq(keys(simd, &family.least)).all_true() {
                    continue 'trees;
                }
                family.least.0 = words(least);
                node /= CHILDREN;
            }
            front.root = least;
        }
    }

    /// The exact winner among `proposed`, which is out of the trees, and the tasks in them.
    pub fn decide(&self, problem: &Problem, loads: &[f64], proposed: usize) -> Step {
        let (machine, completion) = first_least(completions(problem.row(proposed), loads));
        let mut best = (completion, proposed, machine);
        for (machine, &load) in loads.iter().enumerate() {
            self.search(problem, (machine, load), self.levels.len() - 1, 0, &mut best);
        }
        Step { task: best.1, machine: best.2 }
    }

    /// Improves `best`, a (completion, task, machine), from the tasks under one node.
    fn search(
        &self,
        problem: &Problem,
        (machine, load): (usize, f64),
        height: usize,
        node: usize,
        best: &mut (f64, usize, usize),
    ) {
        let family = self.family(self.levels[height], node, machine);
        let bound =
            |keys| load + f64::from_bits(u64::from(key(keys, machine)) << 32 & time_bits(PLACES));
        if bound(&family.least) > best.0 {
            return;
        }
        self.families_searched.update(|count| count + 1);
        for (child, keys) in (node * CHILDREN..).zip(&family.children) {
            let first_task = child * CHILDREN.pow(height as u32);
            if (bound(keys), first_task, machine) >= *best {
                continue;
            }
            if height > 0 {
                self.search(problem, (machine, load), height - 1, child, best);
            } else if (load + problem.time(child, machine), child, machine) < *best {
                *best = (load + problem.time(child, machine), child, machine);
            }
        }
    }
}

impl Family {
    #[inline(always)]
    fn least_but<S: Simd>(&self, simd: S, place: usize) -> u32x16<S> {
        let (pair, half) = (&self.children[(place & 6) ^ 2..], &self.children[(place & 4) ^ 4..]);
        let near = keys(simd, &pair[0]).min(keys(simd, &pair[1]));
        near.min(keys(simd, &self.children[place ^ 1])).min(least_of_four(simd, half))
    }
}

#[inline(always)]
fn key(node: &Node, machine: usize) -> u32 {
    (node.0[machine % 8] >> (machine % GROUP / 8 * 32)) as u32
}

#[inline(always)]
fn keys<S: Simd>(simd: S, node: &Node) -> u32x16<S> {
    u64x8::load_array_ref(simd, &node.0).bitcast()
}

#[inline(always)]
fn words<S: Simd>(keys: u32x16<S>) -> [u64; 8] {
    keys.bitcast::<u64x8<S>>().to_array()
}

#[inline(always)]
fn least_of_four<S: Simd>(simd: S, nodes: &[Node]) -> u32x16<S> {
    let front = keys(simd, &nodes[0]).min(keys(simd, &nodes[1]));
    front.min(keys(simd, &nodes[2]).min(keys(simd, &nodes[3])))
}
