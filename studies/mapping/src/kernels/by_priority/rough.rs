//! Rounds that work out every candidate's rough priority, with a lane of a vector for each task.
//!
//! A round changes one load. So the machines are split into about √m groups, each task keeps its
//! best completions within each group, and a round refreshes only one group.
//!
//! It is exact because rough times are only a filter. The error of a rough priority has a known
//! limit, and a task further than that below the highest cannot win. Usually one task is left. If
//! more are, their exact priorities decide. The winner's machine and the loads are always worked out
//! in `f64`.
//!
//! The rounds begin in 16 bits. If those cannot hold the completions, or leave too many tasks in
//! doubt, `f32` takes over.

use fearless_simd::prelude::*;
use gridsweep_core::{Size, checkpoint};

use super::groups::Groups;
use super::keys::{Aim, Contenders, Keys};
use crate::Problem;
use crate::kernels::group::GROUP;
use crate::kernels::loads::{BestTwo, Loads, times_from};
use crate::kernels::progress::{Progress, horizon};
use crate::kernels::rank::Rank;
use crate::kernels::rough_time::RoughTime;
use crate::kernels::scratch::Scratch;
use crate::kernels::task_blocks::{BLOCK, RoughBlocks};
use crate::kernels::vectors::scale_for_f32;

/// How many tasks are sampled to choose the scale for 16 bits.
const SAMPLED_TASKS: usize = 32;
/// 16 bits are to hold this many times the longest of the sampled tasks' second-best times.
const RANGE: f64 = 7.0;
/// If the longest is over this many times their mean, most tasks would keep too few digits.
const MOST_SKEW: f64 = 8.0;
/// If completions leave the range within this many rounds of a new base, the range is too small.
const FEW_ROUNDS: usize = 2;
/// Doubts may at first cost as much as 16 bits save in this many rounds.
const FIRST_PATIENCE: usize = 256;
/// What an exact priority costs, and what it costs more for each machine. The unit is what 16 bits
/// save in reading one time.
const EXACT_COST: usize = 512;
const EXACT_COST_A_MACHINE: usize = 16;

/// The most bytes that the rounds take.
pub fn memory(size: Size) -> u64 {
    let width = Groups::<true>::new(size.resources as usize).block_width() as u64;
    let blocks = RoughBlocks::<f32>::memory(size.items, width)
        + RoughBlocks::<u16>::memory(size.items, width);
    let key_and_slot = (size_of::<Keys<f32>>() / BLOCK + size_of::<usize>() + 1) as u64;
    blocks + key_and_slot * size.items
}

/// Maps all tasks that are left. `aim_of` says which priority wins each step, given its number.
#[inline(always)]
pub fn map_all<S: Simd, const BIDS: bool>(
    simd: S,
    progress: &mut Progress,
    groups: Groups<BIDS>,
    scratch: &mut Scratch,
    aim_of: impl Fn(usize) -> Aim + Copy,
) {
    let problem = progress.problem;
    if let Some(scale) = scale_for_16_bits(simd, problem) {
        let patience = FIRST_PATIENCE * problem.tasks() * groups.columns_read();
        map_while_cheap(simd, progress, groups, &mut scratch.coarse, scale, patience, aim_of);
    }
    if !progress.is_complete() {
        let scale = scale_for_f32(horizon(problem));
        map_while_cheap(simd, progress, groups, &mut scratch.rough, scale, usize::MAX, aim_of);
    }
}

/// What to multiply times by, unless 16 bits are not worth a try. A poor choice costs only time.
#[inline(always)]
fn scale_for_16_bits<S: Simd>(simd: S, problem: &Problem) -> Option<f64> {
    let idle = Loads::idle(problem);
    let sample = (0..problem.tasks()).step_by(problem.tasks().div_ceil(SAMPLED_TASKS));
    let mut longest: f64 = 0.0;
    let mut total = 0.0;
    for task in sample.clone() {
        let BestTwo { best, second } = idle.best_two(simd, times_from(problem, task));
        let time = if second.is_finite() { second } else { best };
        longest = longest.max(time);
        total += time;
    }
    let scale = f64::from(u16::MAX) / (RANGE * longest);
    (scale.is_finite() && longest <= MOST_SKEW * total / sample.len() as f64).then_some(scale)
}

/// Maps tasks until none is left, their completions leave the range of `T`, or exact priorities
/// have cost `patience` more than was saved. The candidates are laid out in the memory of
/// `candidates`.
#[inline(always)]
fn map_while_cheap<S: Simd, T: RoughTime, const BIDS: bool>(
    simd: S,
    progress: &mut Progress,
    groups: Groups<BIDS>,
    candidates: &mut RoughBlocks<T>,
    scale: f64,
    mut patience: usize,
    aim_of: impl Fn(usize) -> Aim,
) {
    let problem = progress.problem;
    candidates.fill(simd, problem, groups.block_width(), f64::INFINITY, scale);
    let mut emptied_slots: Vec<usize> =
        (0..problem.tasks()).filter(|&task| !progress.backlog.is_candidate(task)).collect();
    // The last group is filled up with machines that are never chosen.
    let mut rough_loads = vec![T::of(f32::INFINITY); groups.padded_machines()];
    let mut keys = Vec::new();
    let mut contenders = Contenders::default();
    let mut shortest_times = None;
    let exact_cost = EXACT_COST + EXACT_COST_A_MACHINE * problem.machines();
    while !progress.is_complete() {
        checkpoint(problem.times.len());
        // Emptied slots are only marked as vacant during the inner loop, and are removed here all
        // at once. That keeps the copying of tasks out of the rounds.
        candidates.remove(&mut emptied_slots, problem.machines());
        Keys::renew(&mut keys, candidates.tasks.len());
        // Loads are measured from a recent least load, so that their growth costs no precision.
        let base = progress.loads.least(simd);
        for (machine, rough) in rough_loads[..problem.machines()].iter_mut().enumerate() {
            *rough = T::of(((progress.loads[machine] - base) * scale) as f32);
        }
        // This covers `f64`'s own rounding of the base.
        let error_of_base = (base * scale * 8.0 * f64::EPSILON) as f32;
        let largest_at_first = groups.refresh_all(simd, candidates, &rough_loads, &keys);
        let mut changed_group = 0;
        let mut most_growth = 0.0;
        let slots_in_last_block = (candidates.tasks.len() - 1) % BLOCK + 1;
        for round in 0..BLOCK {
            let aim = aim_of(progress.steps.len());
            let top =
                groups.prioritize(simd, candidates, changed_group, &rough_loads, &mut keys, aim);
            // Since `refresh_all`, no completion has grown by more than the highest new load.
            let largest = if BIDS { largest_at_first + most_growth } else { T::value_of(top) };
            let error = match T::error(largest) {
                Some(error) => error + error_of_base,
                None if round < FEW_ROUNDS => return,
                None => break,
            };
            contenders.find(simd, &keys, aim.threshold::<T>(top, error));
            let mut slot = contenders.any;
            if contenders.count > 1 {
                let Some(left) = patience.checked_sub(contenders.count * exact_cost) else {
                    return;
                };
                patience = left;
                let floor = (aim == Aim::Lowest).then(|| {
                    let shortest = shortest_times.get_or_insert_with(|| shortest_on_each(problem));
                    progress.loads.soonest(simd, shortest).cost
                });
                slot = decide::<S, T, BIDS>(
                    simd,
                    progress,
                    &candidates.tasks,
                    &keys,
                    &contenders,
                    floor,
                );
            }
            patience = patience.saturating_add(keys.len() * BLOCK * groups.columns_read());
            let (choice, successor) = progress.map_to_soonest(simd, candidates.tasks[slot]);
            let rough_load = ((choice.cost - base) * scale) as f32;
            rough_loads[choice.machine] = T::of(rough_load);
            most_growth = if rough_load > most_growth { rough_load } else { most_growth };
            changed_group = choice.machine / groups.size;
            if let Some(task) = successor {
                candidates.tasks[slot] = task;
                continue;
            }
            keys[slot / BLOCK].vacate(simd, slot % BLOCK);
            emptied_slots.push(slot);
            if emptied_slots.len() == slots_in_last_block {
                break;
            }
        }
    }
}

/// The contender whose exact priority wins, and the lowest task on a tie. If the lowest priority
/// wins, `floor` is one that no task can be under.
#[inline(always)]
fn decide<S: Simd, T: RoughTime, const BIDS: bool>(
    simd: S,
    progress: &Progress,
    tasks: &[usize],
    keys: &[Keys<T>],
    contenders: &Contenders,
    floor: Option<f64>,
) -> usize {
    let mut highest = Rank::NONE;
    contenders.for_each(
        keys,
        #[inline(always)]
        |slot| {
            // Once a task has reached the floor, only a lower task can displace it.
            if tasks[slot] > highest.task() && floor == Some(highest.inverted().priority()) {
                return;
            }
            let times = times_from(progress.problem, tasks[slot]);
            let BestTwo { best, second } = progress.loads.best_two(simd, times);
            let priority = if BIDS { second - best } else { best };
            let rank = Rank::new(priority, tasks[slot], slot);
            highest = highest.or_higher(if floor.is_some() { rank.inverted() } else { rank });
        },
    );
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
