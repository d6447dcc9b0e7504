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
    let mut queues = Queues::new(problem.machines(), assignment.iter().copied(), times);
    dispatch!(level.0, simd => sum_of_finishes(simd, &mut queues, problem.ready()))
}

#[inline(always)]
fn sum_of_finishes<S: Simd>(simd: S, queues: &mut Queues<f64>, ready: &[f64]) -> f64 {
    let mut keys = [[0; GROUP]; LONGEST_COUNTED / GROUP];
    let mut places = [0.0; LONGEST_COUNTED];
    let mut total = 0.0;
    for (machine, &ready) in ready.iter().enumerate() {
        let length = queues[machine].len();
        let queue = if length <= LONGEST_COUNTED {
            let keys = &mut keys[..length.div_ceil(GROUP)];
            make_keys(simd, queues.onward(machine), keys);
            place_by_counting(simd, &queues[machine], keys, &mut places);
            &mut places[..length]
        } else {
            &mut queues[machine]
        };
        // Unlike `is_sorted`, this does not stop at the first fault, so it runs in vectors.
        if queue.iter().zip(queue.iter().skip(1)).fold(false, |any, (a, b)| any | (a > b)) {
            sort(queue);
        }
        let mut finish = ready;
        for time in queue {
            finish += *time;
            total += finish;
        }
    }
    total
}

/// Makes a key for each of the first times, as many as `keys` has room for.
#[inline(always)]
fn make_keys<S: Simd>(simd: S, times: &[f64], keys: &mut [[i32; GROUP]]) {
    let mut positions = i32x16::from_fn(simd, |lane| lane as i32);
    for (keys, start) in keys.iter_mut().zip((0..).step_by(GROUP)) {
        let [low, high] = padded_group(simd, &times[start..]);
        // Times are never negative, so their bits order as they do.
        let rough: i32x16<S> = simd.narrow_f64x8(low, high).bitcast();
        (rough & !(LONGEST_COUNTED as i32 - 1) | positions).store_array(keys);
        positions += GROUP as i32;
    }
}

/// Puts each time at the place that is the number of keys below its own.
#[inline(always)]
fn place_by_counting<S: Simd>(
    simd: S,
    queue: &[f64],
    keys: &[[i32; GROUP]],
    places: &mut [f64; LONGEST_COUNTED],
) {
    let all_keys = &keys.as_flattened()[..queue.len()];
    for (own_keys, times) in keys.iter().zip(queue.chunks(GROUP)) {
        let own_keys = i32x16::load_array_ref(simd, own_keys);
        let mut below = i32x16::splat(simd, 0);
        for &other in all_keys {
            // A lane that is true holds -1.
            below -= own_keys.simd_gt(other).to_vector();
        }
        for (&place, &time) in below.to_array().iter().zip(times) {
            places[place as usize % LONGEST_COUNTED] = time;
        }
    }
}

#[inline(never)]
fn sort(times: &mut [f64]) {
    // Times are never negative, so their bits sort as they do, and faster.
    times.sort_unstable_by_key(|time| time.to_bits());
}
