//! The two sweeps over a block's machines: one to choose, and one to add up.

use fearless_simd::{f32x16, prelude::*, u32x16};

use crate::kernels::task_blocks::{BLOCK, VECTORS};
use crate::kernels::vectors::Aligned;

/// The times of a block's tasks on one machine.
pub type Column = Aligned<f32, BLOCK>;
/// One machine's demand, as a partial sum for each of 16 lanes.
pub type Total = Aligned<f32, 16>;

/// The cheapest machine of each of a block's tasks, the lowest on a tie.
#[inline(always)]
pub fn choose<S: Simd>(simd: S, block: &[Column], prices: &[f32]) -> [u32x16<S>; VECTORS] {
    let mut best = [f32x16::splat(simd, f32::INFINITY); VECTORS];
    let mut choices = [u32x16::splat(simd, 0); VECTORS];
    let mut machine = u32x16::splat(simd, 0);
    for (column, &price) in block.iter().zip(prices) {
        for (vector, times) in column.0.as_chunks().0.iter().enumerate() {
            let cost = f32x16::load_array_ref(simd, times) * price;
            choices[vector] = cost.simd_lt(best[vector]).select(machine, choices[vector]);
            best[vector] = best[vector].min(cost);
        }
        machine += 1;
    }
    choices
}

/// Adds the time of each of a block's tasks to the total of the machine that it chose.
#[inline(always)]
pub fn add_times<S: Simd>(
    simd: S,
    block: &[Column],
    choices: [u32x16<S>; VECTORS],
    totals: &mut [Total],
) {
    let mut machine = u32x16::splat(simd, 0);
    for (column, total) in block.iter().zip(totals) {
        let mut sum = f32x16::load_array_ref(simd, &total.0);
        for (choice, times) in choices.iter().zip(column.0.as_chunks().0) {
            sum = choice.simd_eq(machine).select(sum + f32x16::load_array_ref(simd, times), sum);
        }
        total.0 = sum.to_array();
        machine += 1;
    }
}
