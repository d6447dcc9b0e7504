//! Min-min on tournament trees.
//!
//! A machine's load shifts all of its completions alike, so its best task changes only when that
//! task is mapped. Each group of 16 machines has a tree over the tasks, whose nodes hold the least
//! time below them on each machine. Mapping a task repairs one path, with vector minimums. Of equal
//! tasks, only the lowest is in the trees. O(t·m·log t).
//!
//! A node keeps only the top bits of each time, so that it is one vector. The result is still
//! exact, because that only ever rounds a time down. The trees propose a step, and it stands if
//! every other task's rounded-down completion is later than its exact one, or if the times are
//! small whole numbers, which nothing rounds. If not, the few pairs in doubt are compared exactly.
//! Should such doubts be common, the slower trees of [`exact`] take over.

mod exact;
mod forest;
mod keys;
mod roots;

use fearless_simd::{dispatch, prelude::*};
pub(super) use forest::Family;
use forest::{CHILDREN, Forest, Pair, level_widths};
use gridsweep_core::{Size, checkpoint};
use keys::fit_in_keys;
use roots::{Root, list_reaching, machines_reaching, set_load, soonest};

use super::group::{GROUP, Group};
use super::loads::{Choice, Loads, times_from};
use super::repeats::Backlog;
use super::scratch::{Scratch, is_tiny};
use crate::{Problem, Step, textbook};

const STEPS_BETWEEN_CHECKPOINTS: usize = 256;

/// Up to this many tasks, a key has room to name its task, which saves the way down the tree.
const FEW_TASKS: usize = 512;
/// The searches may read this many families for each step and tree, which is about what the exact
/// trees would cost beyond the rough ones.
const FAMILIES_A_STEP: usize = 2;

/// The steps of [`textbook::min_min`].
pub fn min_min(problem: &Problem, scratch: &mut Scratch) -> Vec<Step> {
    if is_tiny(problem) {
        return textbook::min_min(problem);
    }
    let mut steps = if problem.tasks() <= FEW_TASKS {
        with_places::<FEW_TASKS>(problem, scratch)
    } else {
        with_places::<CHILDREN>(problem, scratch)
    };
    if steps.len() < problem.tasks() {
        dispatch!(scratch.level, simd => exact::finish(simd, problem, &mut steps));
    }
    steps
}

/// The most bytes that [`min_min`] takes.
pub(crate) fn min_min_memory(size: Size) -> u64 {
    let families: usize = level_widths(size.items as usize).sum();
    let trees = (families * size_of::<Family>()) as u64 * size.resources.div_ceil(GROUP as u64);
    trees + exact::memory(size) + (size_of::<Step>() as u64 + Backlog::BYTES_A_TASK) * size.items
}

/// `PLACES` is how many places a key can name.
fn with_places<const PLACES: usize>(problem: &Problem, scratch: &mut Scratch) -> Vec<Step> {
    let families = &mut scratch.families;
    dispatch!(scratch.level, simd => match problem.machines().div_ceil(GROUP) {
        // An array lets the compiler keep the only root in registers.
        1 => run::<_, PLACES>(simd, problem, &mut [Root::new(simd)], families),
        trees => run::<_, PLACES>(simd, problem, &mut vec![Root::new(simd); trees], families),
    })
}

/// Runs Min-min on the rough trees. It stops early, with only the steps so far, if it has to
/// compare exact times too often.
#[inline(always)]
fn run<S: Simd, const PLACES: usize>(
    simd: S,
    problem: &Problem,
    roots: &mut [Root<S, PLACES>],
    families: &mut Vec<Family>,
) -> Vec<Step> {
    let is_rounded = !(fit_in_keys(problem.ready(), PLACES) && fit_in_keys(&problem.times, PLACES));
    let mut backlog = Backlog::new(problem);
    let mut forest = Forest::<PLACES>::build(simd, problem, &backlog, roots.len(), families);
    let mut loads = Loads::new(problem);
    for (tree, root) in roots.iter_mut().enumerate() {
        root.keys = forest.root(simd, tree);
        root.loads = Group::load(simd, &loads.groups[tree]).0;
    }
    let mut rivals = Vec::new();
    let mut steps = vec![Step { task: 0, machine: 0 }; problem.tasks()];
    for (done, step) in steps.iter_mut().enumerate() {
        // A step is so quick that a checkpoint in each would show in its time.
        if done % STEPS_BETWEEN_CHECKPOINTS == 0 {
            checkpoint(STEPS_BETWEEN_CHECKPOINTS * problem.machines());
        }
        let (machine, place) = soonest(simd, roots);
        let mut best = Pair::new(problem, &loads, forest.shortest_task(machine, place), machine);
        // If several machines are in the running, a tie would go to the lowest of their tasks.
        if machines_reaching(roots, best.completion) > 1 {
            std::hint::cold_path();
            let task = forest.lowest_reaching(simd, roots, best.completion);
            let Choice { machine, cost } = loads.soonest(simd, times_from(problem, task));
            best = Pair { completion: cost, task, machine };
        }
        forest.set(simd, problem, roots, best.task, false);
        // With that task out of the trees, any machine that is still in the running has a rival.
        if is_rounded && machines_reaching(roots, best.completion) > 0 {
            std::hint::cold_path();
            let allowance = FAMILIES_A_STEP * roots.len() * (done + problem.tasks() / 16);
            if forest.families_searched.get() > allowance {
                steps.truncate(done);
                break;
            }
            list_reaching(roots, best.completion, &mut rivals);
            let proposed = best.task;
            best = forest.decide(problem, &loads, &rivals, best);
            if best.task != proposed {
                forest.set(simd, problem, roots, proposed, true);
                forest.set(simd, problem, roots, best.task, false);
            }
        }
        if let Some(successor) = backlog.take(best.task) {
            forest.set(simd, problem, roots, successor, true);
        }
        *step = Step { task: best.task, machine: best.machine };
        set_load(simd, roots, &mut loads, best.machine, best.completion);
    }
    steps
}
