//! Min-min on tournament trees.
//!
//! A machine's load shifts all of its completions alike, so its best task changes only when that
//! task is mapped. Each group of 16 machines has a tree over the tasks, whose nodes hold the least
//! time below them on each machine. Mapping a task repairs one path, with vector minimums.
//! O(t·m·log t).
//!
//! A node keeps only the top bits of each time, so that it is one vector. That rounds times down:
//! the trees propose a step, and it stands if every other pair's rounded-down completion is later
//! than its exact one. If not, the few pairs in doubt are compared exactly.

use fearless_simd::{dispatch, f64x8, prelude::*, u32x16, u64x8};

use super::{Aligned, Scratch};
use crate::problem::first_least;
use crate::{Problem, Step};

const GROUP: usize = 16;
const CHILDREN: usize = 8;
/// With more trees than this, most are untouched by a removal, and it pays to notice.
const FEW_TREES: usize = 2;

/// 16 keys: machine i in the low half of word i, and machine 8 + i in its high half. A key is the
/// top 29 bits of a time over 3 bits that say which child holds it. Times are never negative, so
/// keys order as they do.
type Node = Aligned<u64, 8>;
const HIGH_TIME: u64 = !0 << 35;
const BOTH_HALVES: u64 = 1 << 32 | 1;
const EMPTY: Node = Aligned([(f64::INFINITY.to_bits() >> 32) * BOTH_HALVES; 8]);

#[derive(Clone, Copy)]
pub(super) struct Family {
    children: [Node; CHILDREN],
    least: Node,
}

const NO_FAMILY: Family = Family { children: [EMPTY; CHILDREN], least: EMPTY };

pub fn min_min(problem: &Problem, scratch: &mut Scratch) -> Vec<Step> {
    dispatch!(scratch.level, simd => match problem.machines().div_ceil(GROUP) {
        // A constant lets the compiler drop the loops over trees.
        1 => run(simd, problem, 1, &mut scratch.tree),
        trees => run(simd, problem, trees, &mut scratch.tree),
    })
}

#[inline(always)]
fn run<S: Simd>(simd: S, problem: &Problem, trees: usize, families: &mut Vec<Family>) -> Vec<Step> {
    let mut forest = Forest::build(simd, problem, trees, families);
    let mut loads = vec![Aligned([0.0; GROUP]); trees];
    let loads = &mut loads[..trees];
    for (group, ready) in loads.iter_mut().zip(problem.ready().chunks(GROUP)) {
        group.0[..ready.len()].copy_from_slice(ready);
    }
    let completion_of = |loads: &[Aligned<f64, GROUP>], Step { task, machine }| {
        loads[machine / GROUP].0[machine % GROUP] + problem.time(task, machine)
    };
    let mut steps = Vec::with_capacity(problem.tasks());
    for _ in 0..problem.tasks() {
        let machine = forest.soonest_machine(simd, loads);
        let mut step = Step { task: forest.shortest_task(machine), machine };
        let mut completion = completion_of(loads, step);
        let machines_in_doubt = forest.machines_reaching(simd, loads, completion) > 1;
        forest.set(simd, step.task, None);
        if machines_in_doubt | (forest.machines_reaching(simd, loads, completion) > 0) {
            let proposed = step.task;
            step = forest.decide(problem, loads, proposed);
            completion = completion_of(loads, step);
            if step.task != proposed {
                forest.set(simd, proposed, Some(problem.row(proposed)));
                forest.set(simd, step.task, None);
            }
        }
        // Whole-vector stores, because the next round's vector loads would stall on a scalar one.
        for (half, lanes) in loads[step.machine / GROUP].0.as_chunks_mut().0.iter_mut().enumerate()
        {
            let lane = u64x8::from_fn(simd, |lane| (half * 8 + lane) as u64);
            let mapped = lane.simd_eq((step.machine % GROUP) as u64);
            let old = f64x8::load_array_ref(simd, lanes);
            mapped.select(f64x8::splat(simd, completion), old).store_array(lanes);
        }
        steps.push(step);
    }
    steps
}

/// The trees, interleaved: the families at one place in all trees are neighbours.
struct Forest<'a> {
    families: &'a mut [Family],
    trees: usize,
    /// Where each level starts, from the leaves up.
    levels: Vec<usize>,
}

impl<'a> Forest<'a> {
    #[inline(always)]
    fn build<S: Simd>(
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
                family.adopt(task % CHILDREN, leaf(simd, row, tree));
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
                return Self { families, trees, levels };
            }
            families.resize(above + width.div_ceil(CHILDREN) * trees, NO_FAMILY);
            for node in 0..width {
                for tree in 0..trees {
                    let least = keys(simd, &families[level + node * trees + tree].least);
                    families[above + node / CHILDREN * trees + tree].adopt(node % CHILDREN, least);
                }
            }
            levels.push(above);
            width = width.div_ceil(CHILDREN);
        }
    }

    /// A lower bound on the completions of each machine in a tree's group.
    #[inline(always)]
    fn bounds<S: Simd>(&self, simd: S, tree: usize, loads: &Aligned<f64, GROUP>) -> [f64x8<S>; 2] {
        let root = &self.families[self.families.len() - self.trees + tree].least;
        let words = u64x8::load_array_ref(simd, &root.0);
        [
            f64x8::from_bits((words << 32) & HIGH_TIME) + f64x8::from_slice(simd, &loads.0[..8]),
            f64x8::from_bits(words & HIGH_TIME) + f64x8::from_slice(simd, &loads.0[8..]),
        ]
    }

    #[inline(always)]
    fn soonest_machine<S: Simd>(&self, simd: S, loads: &[Aligned<f64, GROUP>]) -> usize {
        // The machine's number replaces the last bits, so one minimum finds it. It is only a proposal.
        let lanes = u64x8::from_fn(simd, |lane| lane as u64);
        let number_bits = (self.trees * GROUP).next_power_of_two() as u64 - 1;
        let mut best = f64x8::splat(simd, f64::INFINITY);
        for (tree, loads) in loads.iter().enumerate() {
            for (half, bound) in self.bounds(simd, tree, loads).into_iter().enumerate() {
                let numbers = lanes + (tree * GROUP + half * 8) as u64;
                let finite = bound.min(f64::MAX).to_bits();
                best = best.min(f64x8::from_bits(finite & !number_bits | numbers));
            }
        }
        (best.reduce_min().to_bits() & number_bits) as usize
    }

    /// How many machines might complete a task by `deadline`.
    #[inline(always)]
    fn machines_reaching<S: Simd>(
        &self,
        simd: S,
        loads: &[Aligned<f64, GROUP>],
        deadline: f64,
    ) -> u32 {
        let mut count = 0;
        for (tree, loads) in loads.iter().enumerate() {
            for bound in self.bounds(simd, tree, loads) {
                count += bound.simd_le(deadline).to_bitmask().count_ones();
            }
        }
        count
    }

    #[inline(always)]
    fn family(&self, level: usize, node: usize, machine: usize) -> &Family {
        &self.families[level + node * self.trees + machine / GROUP]
    }

    #[inline(always)]
    fn shortest_task(&self, machine: usize) -> usize {
        let mut node = 0;
        for &level in self.levels.iter().rev() {
            let child = key(&self.family(level, node, machine).least, machine) as usize % CHILDREN;
            node = node * CHILDREN + child;
        }
        node
    }

    /// Puts a task with these times back in the trees, or takes it out.
    #[inline(always)]
    fn set<S: Simd>(&mut self, simd: S, task: usize, row: Option<&[f64]>) {
        for tree in 0..self.trees {
            let mut least = match row {
                Some(row) => leaf(simd, row, tree),
                None => keys(simd, &EMPTY),
            };
            let mut node = task;
            for &level in &self.levels {
                let family = &mut self.families[level + node / CHILDREN * self.trees + tree];
                // Reading only the siblings keeps each level from waiting on the store below it.
                let siblings = family.least_but(simd, node % CHILDREN);
                least = family.adopt(node % CHILDREN, least).min(siblings);
                if self.trees > FEW_TREES && least.simd_eq(keys(simd, &family.least)).all_true() {
                    break;
                }
                family.least.0 = words(least);
                node /= CHILDREN;
            }
        }
    }

    /// The exact winner among `proposed`, which is out of the trees, and the tasks in them.
    fn decide(&self, problem: &Problem, loads: &[Aligned<f64, GROUP>], proposed: usize) -> Step {
        let load = |machine: usize| loads[machine / GROUP].0[machine % GROUP];
        let row = problem.row(proposed).iter().enumerate();
        let (machine, completion) = first_least(row.map(|(machine, time)| load(machine) + time));
        let mut best = (completion, proposed, machine);
        for machine in 0..problem.machines() {
            self.search(problem, (machine, load(machine)), self.levels.len() - 1, 0, &mut best);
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
        let bound = |keys| load + f64::from_bits(u64::from(key(keys, machine)) << 32 & HIGH_TIME);
        if bound(&family.least) > best.0 {
            return;
        }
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
    /// Stores a child's keys, marked with its place, and gives them.
    #[inline(always)]
    fn adopt<S: Simd>(&mut self, place: usize, keys: u32x16<S>) -> u32x16<S> {
        let marked = keys & !7 | place as u32;
        self.children[place].0 = words(marked);
        marked
    }

    #[inline(always)]
    fn least_but<S: Simd>(&self, simd: S, place: usize) -> u32x16<S> {
        let (pair, half) = (&self.children[(place & 6) ^ 2..], &self.children[(place & 4) ^ 4..]);
        let near = keys(simd, &pair[0]).min(keys(simd, &pair[1]));
        near.min(keys(simd, &self.children[place ^ 1])).min(least_of_four(simd, half))
    }
}

#[inline(always)]
fn leaf<S: Simd>(simd: S, row: &[f64], tree: usize) -> u32x16<S> {
    let (row, mut padded) = (&row[tree * GROUP..], [f64::INFINITY; GROUP]);
    let times = row.first_chunk().unwrap_or_else(|| {
        padded[..row.len()].copy_from_slice(row);
        &padded
    });
    let (low, high) = (f64x8::from_slice(simd, &times[..8]), f64x8::from_slice(simd, &times[8..]));
    (low.to_bits() >> 32 | high.to_bits() & HIGH_TIME).bitcast()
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
