//! Min-min on tournament trees.
//!
//! A machine's load shifts all of its completions alike, so its best task changes only when that
//! task is mapped. Each group of 8 machines has a tree over the tasks, whose nodes hold the least
//! time below them on each machine. The roots give the least completion; a descent finds its task;
//! removing that task repairs one path with vector minimums. O(t·m·log t).

use fearless_simd::{dispatch, f64x8, prelude::*};

use super::{Aligned, Scratch};
use crate::{Problem, Step};

const LANES: usize = 8;
const CHILDREN: usize = 8;
/// With more trees than this, most are untouched by a removal, and it pays to notice.
const FEW_TREES: usize = 4;

type Node = Aligned<f64, LANES>;
/// The children of one node.
pub(super) type Family = [Node; CHILDREN];

const EMPTY: Node = Aligned([f64::INFINITY; LANES]);

pub fn min_min(problem: &Problem, scratch: &mut Scratch) -> Vec<Step> {
    dispatch!(scratch.level, simd => run(simd, problem, &mut scratch.tree))
}

#[inline(always)]
fn run<S: Simd>(simd: S, problem: &Problem, families: &mut Vec<Family>) -> Vec<Step> {
    let mut forest = Forest::build(simd, problem, families);
    let mut loads = vec![EMPTY; forest.roots.len()];
    for (lanes, ready) in loads.iter_mut().zip(problem.ready().chunks(LANES)) {
        lanes.0[..ready.len()].copy_from_slice(ready);
    }
    let mut steps = Vec::with_capacity(problem.tasks());
    for _ in 0..problem.tasks() {
        let (step, completion) = forest.soonest(simd, &loads);
        // A whole-vector store, because the next round's vector load would stall on a scalar one.
        let lanes = &mut loads[step.machine / LANES];
        let mapped = <f64x8<S> as SimdBase<S>>::Mask::from_bitmask(simd, 1 << (step.machine % LANES));
        lanes.0 = mapped.select(f64x8::splat(simd, completion), load(simd, lanes)).to_array();
        forest.remove(simd, step.task);
        steps.push(step);
    }
    steps
}

/// The trees, interleaved: the families at one place in all trees are neighbours.
struct Forest<'a> {
    families: &'a mut [Family],
    /// Where each level starts, from the leaves up.
    levels: Vec<usize>,
    roots: Vec<Node>,
}

impl<'a> Forest<'a> {
    #[inline(always)]
    fn build<S: Simd>(simd: S, problem: &Problem, families: &'a mut Vec<Family>) -> Self {
        let trees = problem.machines().div_ceil(LANES);
        let mut width = problem.tasks().div_ceil(CHILDREN);
        families.clear();
        families.resize(width * trees, [EMPTY; CHILDREN]);
        for (task, row) in problem.rows().enumerate() {
            let leaves = &mut families[task / CHILDREN * trees..][..trees];
            let (whole, rest) = row.as_chunks();
            leaves.iter_mut().zip(whole).for_each(|(leaf, times)| leaf[task % CHILDREN].0 = *times);
            if !rest.is_empty() {
                leaves[trees - 1][task % CHILDREN].0[..rest.len()].copy_from_slice(rest);
            }
        }
        let mut levels = vec![0];
        while width > 1 {
            let (below, above) = (levels[levels.len() - 1], families.len());
            families.resize(above + width.div_ceil(CHILDREN) * trees, [EMPTY; CHILDREN]);
            for node in 0..width {
                for tree in 0..trees {
                    families[above + node / CHILDREN * trees + tree][node % CHILDREN].0 =
                        least(simd, &families[below + node * trees + tree]).to_array();
                }
            }
            levels.push(above);
            width = width.div_ceil(CHILDREN);
        }
        let mut roots = vec![EMPTY; trees];
        for (root, top) in roots.iter_mut().zip(&families[levels[levels.len() - 1]..]) {
            root.0 = least(simd, top).to_array();
        }
        Self { families, levels, roots }
    }

    /// The least completion, with the lowest task and then the lowest machine that reach it.
    #[inline(always)]
    fn soonest<S: Simd>(&self, simd: S, loads: &[Node]) -> (Step, f64) {
        let mut best = f64x8::splat(simd, f64::INFINITY);
        for (root, loads) in self.roots.iter().zip(loads) {
            best = best.min(load(simd, root) + load(simd, loads));
        }
        let completion = best.reduce_min();
        let mut step = Step { task: usize::MAX, machine: 0 };
        // One mask covers 64 machines, so that finding the machine takes no branch.
        for (word, (roots, word_loads)) in self.roots.chunks(8).zip(loads.chunks(8)).enumerate() {
            let mut tied = 0;
            for (tree, (root, loads)) in roots.iter().zip(word_loads).enumerate() {
                let ties = (load(simd, root) + load(simd, loads)).simd_eq(completion);
                tied |= ties.to_bitmask() << (tree * LANES);
            }
            while tied != 0 {
                let machine = word * 64 + tied.trailing_zeros() as usize;
                let machine_load = loads[machine / LANES].0[machine % LANES];
                let task = self.first_task(simd, machine, machine_load, completion);
                if task < step.task {
                    step = Step { task, machine };
                }
                tied &= tied - 1;
            }
        }
        (step, completion)
    }

    /// The lowest task that completes at `completion` on `machine`. Rounding is monotonic, so a
    /// subtree holds one exactly if its least time does.
    #[inline(always)]
    fn first_task<S: Simd>(&self, simd: S, machine: usize, load: f64, completion: f64) -> usize {
        let (tree, lane) = (machine / LANES, machine % LANES);
        let mut node = 0;
        for &level in self.levels.iter().rev() {
            let family = &self.families[level + node * self.roots.len() + tree];
            let times = f64x8::from_fn(simd, |child| family[child].0[lane]);
            let reaching = (times + load).simd_eq(completion).to_bitmask();
            node = node * CHILDREN + reaching.trailing_zeros() as usize;
        }
        node
    }

    #[inline(always)]
    fn remove<S: Simd>(&mut self, simd: S, task: usize) {
        let trees = self.roots.len();
        'trees: for (tree, root) in self.roots.iter_mut().enumerate() {
            let (mut node, mut times) = (task, load(simd, &EMPTY));
            for &level in &self.levels {
                let family = &mut self.families[level + node / CHILDREN * trees + tree];
                let child = &mut family[node % CHILDREN];
                if trees > FEW_TREES && node != task && load(simd, child).simd_eq(times).all_true() {
                    continue 'trees;
                }
                child.0 = times.to_array();
                (node, times) = (node / CHILDREN, least(simd, family));
            }
            root.0 = times.to_array();
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, node: &Node) -> f64x8<S> {
    f64x8::load_array_ref(simd, &node.0)
}

#[inline(always)]
fn least<S: Simd>(simd: S, [a, b, c, d, e, f, g, h]: &Family) -> f64x8<S> {
    let left = load(simd, a).min(load(simd, b)).min(load(simd, c).min(load(simd, d)));
    let right = load(simd, e).min(load(simd, f)).min(load(simd, g).min(load(simd, h)));
    left.min(right)
}
