//! Rounds that work out every candidate's rough priority in `f32`, 16 tasks to a vector.
//!
//! A round changes one load. So the machines are split into about √m groups, each task keeps its
//! best completions within each group, and a round refreshes only one group.
//!
//! It is exact because `f32` is only a filter. The error of a rough priority has a known limit, and
//! a task further than that below the highest cannot win. Usually one task is left. If more are,
//! their exact priorities decide. The winner's machine and the loads are always worked out in
//! `f64`.

use fearless_simd::prelude::*;
use gridsweep_core::{Size, checkpoint};

use super::groups::Groups;
use super::keys::{Aim, Keys, mark_slots, places_reaching, vacate};
use crate::Problem;
use crate::kernels::group::GROUP;
use crate::kernels::loads::{BestTwo, times_from};
use crate::kernels::progress::{Progress, horizon};
use crate::kernels::rank::Rank;
use crate::kernels::task_blocks::{BLOCK, RoughBlocks};
use crate::kernels::vectors::{scale_for_f32, set_bits};

/// The margin for `f32`'s error, as a share of the largest completion. A rough completion takes two
/// conversions and a sum, which together are off by up to 2^-23 of it. The margin covers the four
/// completions and two subtractions behind a comparison of bids, with room to spare.
const RELATIVE_ERROR: f32 = 1.0 / (1 << 20) as f32;

/// The most bytes that [`map_all`] takes.
pub fn memory(size: Size) -> u64 {
    let width = Groups::<true>::new(size.resources as usize).block_width() as u64;
    let key_and_slot = (size_of::<i32>() + size_of::<usize>()) as u64;
    RoughBlocks::memory(size.items, width) + key_and_slot * size.items
}

/// Maps all tasks that are left. The candidates are laid out in the memory of `candidates`.
/// `aim_of` says which priority wins each step, given that step's number.
#[inline(always)]
pub fn map_all<S: Simd, const BIDS: bool>(
    simd: S,
    progress: &mut Progress,
    groups: Groups<BIDS>,
    candidates: &mut RoughBlocks,
    aim_of: impl Fn(usize) -> Aim,
) {
    let problem = progress.problem;
    let scale = scale_for_f32(horizon(problem));
    candidates.fill(simd, problem, groups.block_width(), f64::INFINITY, scale);
    let mut emptied_slots: Vec<usize> =
        (0..problem.tasks()).filter(|&task| !progress.backlog.is_candidate(task)).collect();
    // The last group is filled up with machines that are never chosen.
    let mut rough_loads = vec![f32::INFINITY; groups.padded_machines()];
    let mut keys = Vec::new();
    let mut shortest_times = None;
    while !progress.is_complete() {
        checkpoint(problem.times.len());
        // Emptied slots are only marked as vacant during the inner loop, and are removed here all
        // at once. That keeps the copying of tasks out of the rounds.
        candidates.remove(&mut emptied_slots, problem.machines());
        mark_slots(&mut keys, candidates.tasks.len());
        // Loads are measured from a recent least load, so that their growth costs no precision.
        let base = progress.loads.least(simd);
        for (machine, rough) in rough_loads[..problem.machines()].iter_mut().enumerate() {
            *rough = ((progress.loads[machine] - base) * scale) as f32;
        }
        // This covers `f64`'s own rounding of the base, and underflow.
        let absolute_error = (base * scale * 8.0 * f64::EPSILON) as f32 + f32::MIN_POSITIVE;
        let largest_at_first = groups.refresh_all(simd, candidates, &rough_loads, &keys);
        let mut changed_group = 0;
        let mut most_growth = 0.0;
        let slots_in_last_block = (candidates.tasks.len() - 1) % BLOCK + 1;
        for _ in 0..BLOCK {
            let aim = aim_of(progress.steps.len());
            let top_keys =
                groups.prioritize(simd, candidates, changed_group, &rough_loads, &mut keys, aim);
            let (mut slot, top) = top_keys.winner();
            // Since `refresh_all`, no completion has grown by more than the highest new load.
            let largest = if BIDS { largest_at_first + most_growth } else { top };
            let threshold = aim.threshold(top, largest * RELATIVE_ERROR + absolute_error);
            if top_keys.reaching(threshold) > 1 {
                let floor = (aim == Aim::Lowest).then(|| {
                    let shortest = shortest_times.get_or_insert_with(|| shortest_on_each(problem));
                    progress.loads.soonest(simd, shortest).cost
                });
                slot =
                    decide::<S, BIDS>(simd, progress, &candidates.tasks, &keys, threshold, floor);
            }
            let (choice, successor) = progress.map_to_soonest(simd, candidates.tasks[slot]);
            let rough_load = ((choice.cost - base) * scale) as f32;
            rough_loads[choice.machine] = rough_load;
            most_growth = if rough_load > most_growth { rough_load } else { most_growth };
            changed_group = choice.machine / groups.size;
            if let Some(task) = successor {
                candidates.tasks[slot] = task;
                continue;
            }
            vacate(simd, &mut keys, slot);
            emptied_slots.push(slot);
            if emptied_slots.len() == slots_in_last_block {
                break;
            }
        }
    }
}

/// Of the slots whose keys reach `threshold`, the one whose exact priority wins, and the
/// lowest task on a tie. If the lowest priority wins, `floor` is one that no task can be under.
#[inline(always)]
fn decide<S: Simd, const BIDS: bool>(
    simd: S,
    progress: &Progress,
    tasks: &[usize],
    keys: &[Keys],
    threshold: i32,
    floor: Option<f64>,
) -> usize {
    let mut highest = Rank::NONE;
    for (block, keys) in keys.iter().enumerate() {
        for place in set_bits(places_reaching(simd, keys, threshold)) {
            let slot = block * BLOCK + place;
            // Once a task has reached the floor, only a lower task can displace it.
            if tasks[slot] > highest.task() && floor == Some(highest.inverted().priority()) {
                continue;
            }
            let times = times_from(progress.problem, tasks[slot]);
            let BestTwo { best, second } = progress.loads.best_two(simd, times);
            let priority = if BIDS { second - best } else { best };
            let rank = Rank::new(priority, tasks[slot], slot);
            highest = highest.or_higher(if floor.is_some() { rank.inverted() } else { rank });
        }
    }
    highest.slot()
}

/// Each machine's least time for any task, in whole groups.
fn shortest_on_each(problem: &Problem) -> Vec<f64> {
    let mut shortest = vec![f64::INFINITY; problem.machines().next_multiple_of(GROUP)];
    for row in problem.rows() {
        for (shortest, &time) in shortest.iter_mut().zip(row) {
            *shortest = shortest.min(time);
        }
    }
    shortest
}
