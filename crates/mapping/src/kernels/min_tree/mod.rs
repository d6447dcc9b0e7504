//! Min-min on tournament trees.
//!
//! A machine's load shifts all of its completions alike, so its best task changes only when that
//! task is mapped. Each group of 16 machines has a tree over the tasks, whose nodes hold the least
//! time below them on each machine. Mapping a task repairs one path, with vector minimums.
//! O(t·m·log t).
//!
//! A node keeps only the top bits of each time, so that it is one vector. That rounds times down:
//! the trees propose a step, and it stands if every other pair's rounded-down completion is later
//! than its exact one. If not, the few pairs in doubt are compared exactly. Once such doubts have
//! cost as much as sorting would, sorted lists take over.

mod forest;
mod front;
mod lists;

use fearless_simd::{dispatch, prelude::*};
pub(super) use forest::Family;
use forest::{CHILDREN, Forest};
use front::{Front, machines_reaching, set_load, soonest};

use super::{Scratch, padded_group};
use crate::{Problem, Step};

const GROUP: usize = 16;
/// Up to this many tasks, a key has room to name its task, which saves the way down the tree.
const FEW_TASKS: usize = 512;

pub fn min_min(problem: &Problem, scratch: &mut Scratch) -> Vec<Step> {
    if problem.tasks() <= FEW_TASKS {
        with_places::<FEW_TASKS>(problem, scratch)
    } else {
        with_places::<CHILDREN>(problem, scratch)
    }
}

fn with_places<const PLACES: usize>(problem: &Problem, scratch: &mut Scratch) -> Vec<Step> {
    let families = &mut scratch.tree;
    dispatch!(scratch.level, simd => match problem.machines().div_ceil(GROUP) {
        // An array lets the compiler keep the only front in registers.
        1 => run::<_, PLACES>(simd, problem, &mut [Front::new(simd)], families),
        trees => run::<_, PLACES>(simd, problem, &mut vec![Front::new(simd); trees], families),
    })
}

#[inline(always)]
fn run<S: Simd, const PLACES: usize>(
    simd: S,
    problem: &Problem,
    fronts: &mut [Front<S, PLACES>],
    families: &mut Vec<Family>,
) -> Vec<Step> {
    let mut forest = Forest::<PLACES>::build(simd, problem, fronts.len(), families);
    let mut loads = problem.ready().to_vec();
    for (tree, front) in fronts.iter_mut().enumerate() {
        front.root = forest.root(simd, tree);
        front.loads = padded_group(simd, &loads[tree * GROUP..]);
    }
    let mut steps = vec![Step { task: 0, machine: 0 }; problem.tasks()];
    let mut to_fill = steps.iter_mut();
    // The inner loop calls nothing, so its vectors stay in registers.
    'steps: loop {
        let (step, proposed) = loop {
            let Some(step) = to_fill.next() else { break 'steps };
            let (machine, place) = soonest(simd, fronts);
            let task = forest.shortest_task(machine, place);
            let completion = loads[machine] + problem.time(task, machine);
            let machines_in_doubt = machines_reaching(fronts, completion) > 1;
            forest.set(simd, fronts, task, None);
            if machines_in_doubt | (machines_reaching(fronts, completion) > 0) {
                std::hint::cold_path();
                break (step, task);
            }
            *step = Step { task, machine };
            set_load(simd, fronts, &mut loads, machine, completion);
        };
        *step = forest.decide(problem, &loads, proposed);
        if step.task != proposed {
            forest.set(simd, fronts, proposed, Some(problem.row(proposed)));
            forest.set(simd, fronts, step.task, None);
        }
        let completion = loads[step.machine] + problem.time(step.task, step.machine);
        set_load(simd, fronts, &mut loads, step.machine, completion);
        if forest.families_searched.get() > problem.shape.cells() {
            let done = problem.tasks() - to_fill.len();
            lists::finish(problem, &mut loads, &mut steps, done);
            break;
        }
    }
    steps
}
