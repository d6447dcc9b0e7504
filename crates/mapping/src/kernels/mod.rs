//! Tuned loops. Each gives exactly the result of its twin in [`crate::textbook`], on every SIMD
//! level: nothing is fused, and no sum depends on the width of a register.
//!
//! Functions that are generic over `Simd` are `#[inline(always)]`, because only code inlined into
//! `dispatch!` is compiled for the wider instruction set.

#![allow(clippy::explicit_counter_loop, reason = "the counters are vectors, which have no ranges")]

mod demand;
mod min_tree;
mod passes;
mod row_sort;
mod screen;
mod task_blocks;

pub use demand::Market;
use fearless_simd::{Level, f64x8, prelude::*};
use gridsweep_core::SimdLevel;
pub use min_tree::min_min;
pub use passes::sufferage;
pub use row_sort::sort_rows;
pub use screen::{max_min, sufferage_single};
use task_blocks::TaskBlocks;

use crate::Problem;
use crate::problem::greatest;

/// The kernels' working memory, kept between instances so that they allocate little.
pub struct Scratch {
    level: Level,
    tree: Vec<min_tree::Family>,
    exact: TaskBlocks<f64, 16>,
    rough: TaskBlocks<f32, { screen::BLOCK }>,
}

impl Scratch {
    pub fn new(simd: SimdLevel) -> Self {
        let (exact, rough) = (TaskBlocks::default(), TaskBlocks::default());
        Self { level: simd.0, tree: Vec::new(), exact, rough }
    }
}

/// Values that start on a cache line, so that no vector load spans two.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
struct Aligned<T, const N: usize>([T; N]);

/// The machine where a task with these times completes soonest, and that completion.
#[inline(always)]
fn earliest<S: Simd>(simd: S, row: &[f64], loads: &[f64]) -> (usize, f64) {
    let ((row_chunks, row_tail), (load_chunks, load_tail)) = (row.as_chunks(), loads.as_chunks());
    let mut best = f64x8::splat(simd, f64::INFINITY);
    let mut machines = f64x8::splat(simd, 0.0);
    let mut lanes = f64x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
    for (times, loads) in row_chunks.iter().zip(load_chunks) {
        let completion = f64x8::load_array_ref(simd, times) + f64x8::load_array_ref(simd, loads);
        machines = completion.simd_lt(best).select(lanes, machines);
        best = best.min(completion);
        lanes += 8.0;
    }
    let mut least = best.reduce_min();
    let mut machine = best.simd_eq(least).select(machines, lanes).reduce_min() as u32 as usize;
    for (offset, (time, load)) in row_tail.iter().zip(load_tail).enumerate() {
        if load + time < least {
            (machine, least) = (row_chunks.len() * 8 + offset, load + time);
        }
    }
    (machine, least)
}

/// A factor that brings every time and load of a problem under 1e18, and well inside `f32`.
#[inline(always)]
fn rough_scale(problem: &Problem) -> f64 {
    // Times are never negative, so their bits order as they do, and an integer maximum vectorizes.
    let longest = problem.times.iter().fold(0, |most, time| most.max(time.to_bits() as i64));
    scale_under(f64::from_bits(longest as u64) * problem.tasks() as f64 + greatest(problem.ready()))
}

/// A power of two, which changes no digit, that brings `horizon` just under 1e18.
fn scale_under(horizon: f64) -> f64 {
    libm::scalbn(1.0, 58 - libm::ilogb(horizon.max(1e-200)))
}
