//! A plan's flowtime, with each machine's tasks sorted by counting.
//!
//! A task's place in its machine's queue is the number of shorter times there. Counting them takes
//! n² comparisons, but they come 16 at once and with no branch, so it beats a sort on queues of
//! the usual length. What is compared is a *key*: a time's top bits, and under them the task's
//! position, so that no two tasks get one place.
//!
//! It is exact because the true times are then added in the twin's order. Times that are too close
//! for their keys may come out in the wrong order, which the sum notices, and a sort then mends.

use fearless_simd::{dispatch, i32x16, prelude::*};
use gridsweep_core::SimdLevel;

use super::group::GROUP;
use super::vectors::padded_group;
use crate::Problem;
use crate::queues::Queues;

/// Longer queues are sorted in the usual way. A key's low bits hold a position below this.
const LONGEST_COUNTED: usize = 256;

/// The value of [`textbook::flowtime`](crate::textbook::flowtime).
pub fn flowtime(problem: &Problem, assignment: &[usize], level: SimdLevel) -> f64 {
    let times = problem.rows().zip(assignment).map(|(row, &machine)| row[machine]);
    if problem.tasks() < GROUP {
        return of_few_tasks(assignment, times, problem.ready());
    }
    let mut queues = Queues::new(problem.machines(), assignment.iter().copied(), times);
    dispatch!(level.0, simd => sum_of_finishes(simd, &mut queues, problem.ready()))
}

/// So few tasks are sorted all together, in less time than their queues would take to allocate.
fn of_few_tasks(assignment: &[usize], times: impl Iterator<Item = f64>, ready: &[f64]) -> f64 {
    let mut tasks = [(0, 0); GROUP];
    for ((task, &machine), time) in tasks.iter_mut().zip(assignment).zip(times) {
        *task = (machine, time.to_bits());
    }
    let tasks = &mut tasks[..assignment.len()];
    tasks.sort_unstable();
    let mut total = 0.0;
    for queue in tasks.chunk_by(|one, other| one.0 == other.0) {
        let mut finish = ready[queue[0].0];
        for &(_, time) in queue {
            finish += f64::from_bits(time);
            total += finish;
        }
    }
    total
}

#[inline(always)]
fn sum_of_finishes<S: Simd>(simd: S, queues: &mut Queues<f64>, ready: &[f64]) -> f64 {
    let mut keys = [[0; GROUP]; LONGEST_COUNTED / GROUP];
    let mut places = keys;
    let mut placed = [0.0; LONGEST_COUNTED];
    let mut total = 0.0;
    for (machine, &ready) in ready.iter().enumerate() {
        let length = queues[machine].len();
        if length <= LONGEST_COUNTED {
            let keys = make_keys(simd, queues.onward(machine), length, &mut keys);
            count_lower_keys(simd, keys, &mut places);
            place(&queues[machine], places.as_flattened(), &mut placed);
            if let Some(new_total) = add_finishes(total, ready, &placed[..length]) {
                total = new_total;
                continue;
            }
        }
        total = sort_and_add(total, ready, &mut queues[machine]);
    }
    total
}

fn sort_and_add(total: f64, ready: f64, times: &mut [f64]) -> f64 {
    // Times are never negative, so their bits sort as they do, and faster.
    times.sort_unstable_by_key(|time| time.to_bits());
    add_finishes(total, ready, times).expect("the times are sorted")
}

/// Makes a key for each of the first `length` times. The last group is filled up with high keys.
#[inline(always)]
fn make_keys<'k, S: Simd>(
    simd: S,
    times: &[f64],
    length: usize,
    memory: &'k mut [[i32; GROUP]],
) -> &'k [[i32; GROUP]] {
    let keys = &mut memory[..length.div_ceil(GROUP)];
    let mut positions = i32x16::from_fn(simd, |lane| lane as i32);
    for (group, keys) in keys.iter_mut().enumerate() {
        let [low, high] = padded_group(simd, &times[group * GROUP..]);
        let rough: i32x16<S> = simd.narrow_f64x8(low, high).bitcast();
        let own = rough & !(LONGEST_COUNTED as i32 - 1) | positions;
        let is_in_queue = positions.simd_lt(length as i32);
        is_in_queue.select(own, i32x16::splat(simd, i32::MAX)).store_array(keys);
        positions += GROUP as i32;
    }
    keys
}

/// Gives each key the number of keys below it.
#[inline(always)]
fn count_lower_keys<S: Simd>(simd: S, keys: &[[i32; GROUP]], counts: &mut [[i32; GROUP]]) {
    for (own, counts) in keys.iter().zip(counts) {
        let own = i32x16::load_array_ref(simd, own);
        let mut lower = i32x16::splat(simd, 0);
        for others in keys {
            for &other in others {
                lower = own.simd_gt(other).select(lower + 1, lower);
            }
        }
        lower.store_array(counts);
    }
}

// Inlined beside AVX-512, the moves would become scatters, which are slower.
#[inline(never)]
fn place(times: &[f64], places: &[i32], placed: &mut [f64; LONGEST_COUNTED]) {
    for (&time, &place) in times.iter().zip(places) {
        placed[place as usize % LONGEST_COUNTED] = time;
    }
}

/// Adds the finishing time of each task in a queue to `total`. Gives `None` if `times` are not in
/// rising order.
#[inline(always)]
fn add_finishes(mut total: f64, ready: f64, times: &[f64]) -> Option<f64> {
    let mut finish = ready;
    let mut previous = 0.0;
    for &time in times {
        if time < previous {
            return None;
        }
        previous = time;
        finish += time;
        total += finish;
    }
    Some(total)
}
