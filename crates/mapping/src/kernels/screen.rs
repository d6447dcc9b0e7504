//! Max-min and single Sufferage: screen all tasks in `f32`, and decide among the few left in `f64`.
//!
//! Each round bounds every unmapped task's priority from both sides, 16 tasks to a vector. Only a
//! task whose upper bound reaches the greatest lower bound can win, and that is nearly always one
//! task. Loads are taken relative to a recent least load, which keeps the bounds tight.

use fearless_simd::{dispatch, f32x16, prelude::*};

use super::{Aligned, Scratch, TaskBlocks, earliest};
use crate::problem::first_least;
use crate::{Problem, Step, textbook};

const VECTORS: usize = 4;
pub(super) const BLOCK: usize = 16 * VECTORS;
const ROUNDS_BETWEEN_REBASES: usize = 16;

/// A rough completion is two conversions and a sum, and a bound takes two more operations. Each
/// is off by at most 2^-24 of the completion, so 2^-20 covers them all.
const WIDER: f32 = 1.0 + 1.0 / (1 << 20) as f32;
const NARROWER: f32 = 1.0 - 1.0 / (1 << 20) as f32;

pub fn max_min(problem: &Problem, scratch: &mut Scratch) -> Vec<Step> {
    dispatch!(scratch.level, simd => run::<_, false>(simd, problem, &mut scratch.rough))
}

pub fn sufferage_single(problem: &Problem, scratch: &mut Scratch) -> Vec<Step> {
    if problem.machines() == 1 {
        return super::passes::in_task_order(problem);
    }
    dispatch!(scratch.level, simd => run::<_, true>(simd, problem, &mut scratch.rough))
}

/// A task's priority is its bid if `BIDS`, and else its best completion.
#[inline(always)]
fn run<S: Simd, const BIDS: bool>(
    simd: S,
    problem: &Problem,
    unmapped: &mut TaskBlocks<f32, BLOCK>,
) -> Vec<Step> {
    unmapped.fill(problem, |time| time as f32);
    let mut loads = problem.ready().to_vec();
    let (mut base, mut rough_loads) = (0.0, vec![0.0; problem.machines()]);
    let mut uppers = vec![Aligned([0.0; BLOCK]); problem.tasks().div_ceil(BLOCK)];
    let mut contenders = Vec::new();
    let mut steps = Vec::with_capacity(problem.tasks());
    for round in 0..problem.tasks() {
        if round % ROUNDS_BETWEEN_REBASES == 0 {
            base = first_least(loads.iter().copied()).1;
            rough_loads.iter_mut().zip(&loads).for_each(|(to, load)| *to = (load - base) as f32);
        }
        // What the relative margins miss: `f64`'s own rounding of the base, and underflow.
        let slack = base * 8.0 * f64::EPSILON + f64::from(f32::MIN_POSITIVE);
        let assured = bound_priorities::<S, BIDS>(simd, unmapped, &rough_loads, &mut uppers);
        let threshold = (f64::from(assured) - slack) as f32;
        find_contenders(simd, &uppers, unmapped.tasks.len(), threshold, &mut contenders);
        let slot = match contenders[..] {
            [only] => only,
            _ => decide::<BIDS>(problem, &loads, &unmapped.tasks, &contenders),
        };
        let task = unmapped.swap_remove(slot);
        let (machine, completion) = earliest(simd, problem.row(task), &loads);
        loads[machine] = completion;
        rough_loads[machine] = (completion - base) as f32;
        steps.push(Step { task, machine });
    }
    steps
}

/// Writes each task's upper bound, and gives the greatest lower bound.
#[inline(always)]
fn bound_priorities<S: Simd, const BIDS: bool>(
    simd: S,
    unmapped: &TaskBlocks<f32, BLOCK>,
    loads: &[f32],
    uppers: &mut [Aligned<f32, BLOCK>],
) -> f32 {
    let nothing = f32x16::splat(simd, f32::NEG_INFINITY);
    let mut assured = nothing;
    let mut slots = f32x16::from_fn(simd, |lane| lane as f32);
    let occupied = unmapped.tasks.len() as f32;
    for (block, uppers) in unmapped.blocks().zip(uppers) {
        let mut best = [f32x16::splat(simd, f32::INFINITY); VECTORS];
        let mut second = best;
        for (column, &load) in block.iter().zip(loads) {
            for vector in 0..VECTORS {
                let completion = f32x16::from_slice(simd, &column.0[vector * 16..][..16]) + load;
                if BIDS {
                    second[vector] = second[vector].min(best[vector].max(completion));
                }
                best[vector] = best[vector].min(completion);
            }
        }
        for vector in 0..VECTORS {
            // A completion that overflowed is at least the largest `f32`, less the margin.
            let (best_low, best_high) = (best[vector].min(f32::MAX) * NARROWER, best[vector] * WIDER);
            let (lower, upper) = if BIDS {
                let second = second[vector];
                (second.min(f32::MAX) * NARROWER - best_high, second * WIDER - best_low)
            } else {
                (best_low, best_high)
            };
            upper.store_slice(&mut uppers.0[vector * 16..][..16]);
            assured = assured.max(slots.simd_lt(occupied).select(lower, nothing));
            slots += 16.0;
        }
    }
    assured.reduce_max()
}

#[inline(always)]
fn find_contenders<S: Simd>(
    simd: S,
    uppers: &[Aligned<f32, BLOCK>],
    occupied: usize,
    threshold: f32,
    contenders: &mut Vec<usize>,
) {
    contenders.clear();
    for (block, uppers) in uppers[..occupied.div_ceil(BLOCK)].iter().enumerate() {
        let mut reaching = 0;
        for (vector, uppers) in uppers.0.as_chunks().0.iter().enumerate() {
            let mask = f32x16::load_array_ref(simd, uppers).simd_ge(threshold);
            reaching |= mask.to_bitmask() << (vector * 16);
        }
        while reaching != 0 {
            let slot = block * BLOCK + reaching.trailing_zeros() as usize;
            if slot < occupied {
                contenders.push(slot);
            }
            reaching &= reaching - 1;
        }
    }
}

/// The slot of the contender with the highest exact priority, the lowest task on a tie.
fn decide<const BIDS: bool>(
    problem: &Problem,
    loads: &[f64],
    tasks: &[usize],
    contenders: &[usize],
) -> usize {
    let priority = if BIDS { textbook::bid } else { textbook::best_completion };
    let rank = |&slot: &usize| (-priority(problem.row(tasks[slot]), loads), tasks[slot], slot);
    let ranks = contenders.iter().map(rank);
    ranks.reduce(|best, next| if next < best { next } else { best }).expect("a contender").2
}
