//! Max-min and single Sufferage: screen all tasks in `f32`, and decide among the few left in `f64`.
//!
//! Each round works out every unmapped task's rough priority, 16 tasks to a vector. Only tasks
//! within rounding error of the highest can win, and that is nearly always one task.
//!
//! A round changes one load. So the machines are split into about √m groups, each task keeps its
//! best completions within each group, and a round redoes one group. O(t²·√m).

mod groups;
mod keys;

use fearless_simd::{dispatch, prelude::*};
use gridsweep_core::first_least;
use groups::Groups;
use keys::{Keys, least_key, mark_slots, vacate};

use super::{Scratch, TaskBlocks, padded_group, rough_scale};
use crate::{Problem, Step, textbook};

const VECTORS: usize = 4;
pub(super) const BLOCK: usize = 16 * VECTORS;
/// A rough completion is two conversions and a sum, which together are off by 2^-23 of it. This covers
/// the four completions and two subtractions behind a comparison of bids, with room to spare.
const RELATIVE_ERROR: f32 = 1.0 / (1 << 20) as f32;

pub fn max_min(problem: &Problem, scratch: &mut Scratch) -> Vec<Step> {
    run::<false>(problem, scratch)
}

pub fn sufferage_single(problem: &Problem, scratch: &mut Scratch) -> Vec<Step> {
    if problem.machines() == 1 {
        return super::passes::in_task_order(problem);
    }
    run::<true>(problem, scratch)
}

/// A task's priority is its bid if `BIDS`, and else its best completion.
fn run<const BIDS: bool>(problem: &Problem, scratch: &mut Scratch) -> Vec<Step> {
    let unmapped = &mut scratch.rough;
    dispatch!(scratch.level, simd => match problem.machines() {
        // A constant lets the compiler unroll the loops for the field's usual 16 machines.
        16 => rounds(simd, problem, Groups::<BIDS>::new(16), unmapped),
        machines => rounds(simd, problem, Groups::<BIDS>::new(machines), unmapped),
    })
}

#[inline(always)]
fn rounds<S: Simd, const BIDS: bool>(
    simd: S,
    problem: &Problem,
    groups: Groups<BIDS>,
    unmapped: &mut TaskBlocks<f32, BLOCK>,
) -> Vec<Step> {
    let scale = rough_scale(problem);
    unmapped.fill(simd, problem, groups.block_width(), Problem::MAX_TIME, scale);
    let mut loads = problem.ready().to_vec();
    // The last group is filled up with machines that are never chosen.
    let mut rough_loads = vec![f32::INFINITY; groups.padded_machines()];
    let (mut keys, mut mapped_slots) = (Vec::new(), Vec::new());
    let mut steps = Vec::with_capacity(problem.tasks());
    // Mapped tasks are only marked until a whole block can go, which keeps moves out of the rounds.
    while !unmapped.tasks.is_empty() {
        mark_slots(&mut keys, unmapped.tasks.len());
        // Loads are measured from a recent least load, so that their growth costs no precision.
        let base = first_least(loads.iter().copied()).1;
        for (rough, load) in rough_loads.iter_mut().zip(&loads) {
            *rough = ((load - base) * scale) as f32;
        }
        // This covers `f64`'s own rounding of the base, and underflow.
        let absolute_error = (base * scale * 8.0 * f64::EPSILON) as f32 + f32::MIN_POSITIVE;
        let largest_at_first = groups.redo_all(simd, unmapped, &rough_loads);
        let (mut changed_group, mut most_growth) = (0, 0.0);
        for _ in 0..=(unmapped.tasks.len() - 1) % BLOCK {
            let standings =
                groups.prioritize(simd, unmapped, changed_group, &rough_loads, &mut keys);
            let (mut slot, top) = standings.winner();
            // No completion has grown by more than the highest load set since.
            let largest = if BIDS { largest_at_first + most_growth } else { top };
            let threshold = least_key(top - (largest * RELATIVE_ERROR + absolute_error));
            if standings.reaching(threshold) > 1 {
                slot = decide::<BIDS>(problem, &loads, &unmapped.tasks, &keys, threshold);
            }
            let task = unmapped.tasks[slot];
            let (machine, completion) = earliest(simd, problem.row(task), &loads);
            loads[machine] = completion;
            let rough_load = ((completion - base) * scale) as f32;
            rough_loads[machine] = rough_load;
            most_growth = if rough_load > most_growth { rough_load } else { most_growth };
            changed_group = machine / groups.size;
            vacate(simd, &mut keys, slot);
            mapped_slots.push(slot);
            steps.push(Step { task, machine });
        }
        unmapped.remove(&mut mapped_slots, problem.machines());
    }
    steps
}

/// The machine where a task with these times completes soonest, and that completion.
#[inline(always)]
fn earliest<S: Simd>(simd: S, row: &[f64], loads: &[f64]) -> (usize, f64) {
    let mut best = (0, f64::INFINITY);
    for (group, (times, loads)) in row.chunks(16).zip(loads.chunks(16)).enumerate() {
        let (times, loads) = (padded_group(simd, times), padded_group(simd, loads));
        let (low, high) = (times[0] + loads[0], times[1] + loads[1]);
        let least = low.min(high).reduce_min();
        let at = low.simd_eq(least).to_bitmask() | high.simd_eq(least).to_bitmask() << 8;
        let found = (group * 16 + at.trailing_zeros() as usize, least);
        best = std::hint::select_unpredictable(least < best.1, found, best);
    }
    best
}

/// The slot of the contender with the highest exact priority, the lowest task on a tie.
fn decide<const BIDS: bool>(
    problem: &Problem,
    loads: &[f64],
    tasks: &[usize],
    keys: &[Keys],
    threshold: i32,
) -> usize {
    let exact = if BIDS { textbook::bid } else { textbook::best_completion };
    let contends = |&slot: &usize| keys[slot / BLOCK].0[slot % BLOCK] >= threshold;
    let rank = |slot: usize| (-exact(problem.row(tasks[slot]), loads), tasks[slot], slot);
    let ranks = (0..tasks.len()).filter(contends).map(rank);
    ranks.reduce(|best, next| if next < best { next } else { best }).expect("a contender").2
}
