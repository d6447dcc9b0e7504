//! Tuned loops. Each gives exactly the result of its twin in [`crate::textbook`], on every SIMD
//! level: nothing is fused, and no sum depends on the width of a register.
//!
//! Functions that are generic over `Simd` are `#[inline(always)]`, because only code inlined into
//! `dispatch!` is compiled for the wider instruction set.

#![allow(clippy::explicit_counter_loop, reason = "the counters are vectors, which have no ranges")]

mod demand;
mod fastest;
mod min_tree;
mod passes;
mod row_sort;
mod screen;
mod task_blocks;

pub use demand::Market;
pub use fastest::kpb;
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

/// The first 16 values, with infinity for any that are missing.
#[inline(always)]
fn padded_group<S: Simd>(simd: S, values: &[f64]) -> [f64x8<S>; 2] {
    let mut padded = [f64::INFINITY; 16];
    let group = values.first_chunk().unwrap_or_else(|| {
        padded[..values.len()].copy_from_slice(values);
        &padded
    });
    [f64x8::from_slice(simd, &group[..8]), f64x8::from_slice(simd, &group[8..])]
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
