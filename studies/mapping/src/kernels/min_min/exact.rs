//! Finishes a Min-min plan with trees of unrounded times. They take over when the times are too
//! close for the rounded keys of the usual, *rough* trees to tell apart.
//!
//! A node holds the least time below it on each machine, so the roots and the loads give the
//! soonest completion. The way down to the task takes, at each node, the first child that reaches
//! that completion on any machine. A round costs the same however many times are equal, which is
//! two or three times what it costs in the rough trees.
//!
//! It is exact because rounding never reverses an order: a child's least time reaches the soonest
//! completion just when some task below it does. The first such child holds the lowest such task.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use gridsweep_core::{Size, checkpoint};

use super::forest::{CHILDREN, FEW_TREES, level_widths};
use crate::kernels::group::{GROUP, Group, Lanes, NEVER, StoredGroup};
use crate::kernels::loads::{Loads, times_from};
use crate::{Problem, Step};

/// The children of one node.
type Family = [StoredGroup; CHILDREN];

/// The bytes of the trees.
pub fn memory(size: Size) -> u64 {
    let families: usize = level_widths(size.items as usize).sum();
    (families * size_of::<Family>()) as u64 * size.resources.div_ceil(GROUP as u64)
}

/// The least times of a whole tree, and the loads of its machines.
struct Root<S: Simd> {
    times: Group<S>,
    loads: Group<S>,
}

/// Adds the steps that are missing.
#[inline(always)]
pub fn finish<S: Simd>(simd: S, problem: &Problem, steps: &mut Vec<Step>) {
    let mut loads = Loads::new(problem);
    let mut is_mapped = vec![false; problem.tasks()];
    for &Step { task, machine } in &*steps {
        loads[machine] += problem.time(task, machine);
        is_mapped[task] = true;
    }
    let mut forest = Forest::build(simd, problem, &is_mapped);
    let mut roots = Vec::new();
    for (tree, loads) in loads.groups.iter().enumerate() {
        roots.push(Root {
            times: least_of(simd, forest.top(tree)),
            loads: Group::load(simd, loads),
        });
    }
    while steps.len() < problem.tasks() {
        checkpoint(problem.machines());
        let mut completions = roots[0].times + roots[0].loads;
        for root in &roots[1..] {
            completions = completions.min(root.times + root.loads);
        }
        let soonest = completions.least();

        let mut task = usize::MAX;
        let mut tree = 0;
        for (other, root) in roots.iter().enumerate() {
            if (root.times + root.loads).equal_to(soonest).bits() != 0 {
                let lowest = forest.lowest_task(simd, other, root.loads, soonest);
                tree = select_unpredictable(lowest < task, other, tree);
                task = task.min(lowest);
            }
        }

        let root = &mut roots[tree];
        let lane = (forest.leaf(simd, tree, task) + root.loads).equal_to(soonest).first();
        root.loads = Lanes::only(simd, lane).select(Group::splat(simd, soonest), root.loads);
        steps.push(Step { task, machine: tree * GROUP + lane });
        forest.remove(simd, task, &mut roots);
    }
}

/// The trees, interleaved: the families at one place in all trees are neighbours.
struct Forest {
    families: Vec<Family>,
    trees: usize,
    /// Where each level starts, from the leaves up.
    levels: Vec<usize>,
}

impl Forest {
    /// Builds the trees over the tasks that are not mapped.
    #[inline(always)]
    fn build<S: Simd>(simd: S, problem: &Problem, is_mapped: &[bool]) -> Self {
        let trees = problem.machines().div_ceil(GROUP);
        let mut levels = Vec::new();
        let mut count = 0;
        for width in level_widths(problem.tasks()) {
            levels.push(count);
            count += width * trees;
        }
        let mut families = vec![[NEVER; CHILDREN]; count];
        for task in (0..problem.tasks()).filter(|&task| !is_mapped[task]) {
            for tree in 0..trees {
                let times = Group::padded(simd, &times_from(problem, task)[tree * GROUP..]);
                times.store(&mut families[task / CHILDREN * trees + tree][task % CHILDREN]);
            }
        }
        for (&level, &above) in levels.iter().zip(&levels[1..]) {
            for node in 0..(above - level) / trees {
                for tree in 0..trees {
                    let least = least_of(simd, &families[level + node * trees + tree]);
                    least.store(
                        &mut families[above + node / CHILDREN * trees + tree][node % CHILDREN],
                    );
                }
            }
        }
        Self { families, trees, levels }
    }

    /// The children of a tree's root.
    #[inline(always)]
    fn top(&self, tree: usize) -> &Family {
        &self.families[self.families.len() - self.trees + tree]
    }

    /// A task's times on the machines of one tree.
    #[inline(always)]
    fn leaf<S: Simd>(&self, simd: S, tree: usize, task: usize) -> Group<S> {
        Group::load(simd, &self.families[task / CHILDREN * self.trees + tree][task % CHILDREN])
    }

    /// The lowest task that completes at `soonest` on some machine of one tree.
    #[inline(always)]
    fn lowest_task<S: Simd>(&self, simd: S, tree: usize, loads: Group<S>, soonest: f64) -> usize {
        let mut node = 0;
        for &level in self.levels.iter().rev() {
            let family = &self.families[level + node * self.trees + tree];
            let mut first = CHILDREN - 1;
            for place in (0..CHILDREN - 1).rev() {
                let completions = (Group::load(simd, &family[place]) + loads).folded();
                first = select_unpredictable(completions.simd_eq(soonest).any_true(), place, first);
            }
            node = node * CHILDREN + first;
        }
        node
    }

    /// Takes a task out of all trees.
    #[inline(always)]
    fn remove<S: Simd>(&mut self, simd: S, task: usize, roots: &mut [Root<S>]) {
        'trees: for (tree, root) in roots.iter_mut().enumerate() {
            let mut least = Group::load(simd, &NEVER);
            let mut node = task;
            for &level in &self.levels {
                let family = &mut self.families[level + node / CHILDREN * self.trees + tree];
                let place = node % CHILDREN;
                if self.trees > FEW_TREES && least.is_same_as(Group::load(simd, &family[place])) {
                    continue 'trees;
                }
                // Reading only the siblings keeps each level from waiting on the store below it.
                let siblings = least_but(simd, family, place);
                least.store(&mut family[place]);
                least = least.min(siblings);
                node /= CHILDREN;
            }
            root.times = least;
        }
    }
}

#[inline(always)]
fn least_of<S: Simd>(simd: S, family: &Family) -> Group<S> {
    Group::load(simd, &family[0]).min(least_but(simd, family, 0))
}

/// The least times of all children but one: its neighbour, the other pair in its half, and the
/// other half.
#[inline(always)]
fn least_but<S: Simd>(simd: S, family: &Family, place: usize) -> Group<S> {
    let neighbour = Group::load(simd, &family[place ^ 1]);
    let other_pair = least_of_pair(simd, family, (place & 6) ^ 2);
    let half = (place & 4) ^ 4;
    let other_half = least_of_pair(simd, family, half).min(least_of_pair(simd, family, half + 2));
    neighbour.min(other_pair).min(other_half)
}

#[inline(always)]
fn least_of_pair<S: Simd>(simd: S, family: &Family, first: usize) -> Group<S> {
    Group::load(simd, &family[first]).min(Group::load(simd, &family[first + 1]))
}
