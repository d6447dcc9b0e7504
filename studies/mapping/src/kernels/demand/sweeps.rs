//! The two sweeps over a block's machines: one to choose, and one to add up.

use fearless_simd::{f32x16, prelude::*, u32x16};

use crate::kernels::task_blocks::{BLOCK, VECTORS};
use crate::kernels::vectors::Aligned;

/// The times of a block's tasks on one machine.
pub type Column = Aligned<f32, BLOCK>;
/// One machine's demand, as a partial sum for each of 16 lanes.
pub type Total = Aligned<f32, 16>;

/// How many vectors of a block choose together. More would not fit AVX2's registers.
const AT_ONCE: usize = 2;

/// The cheapest machine of each of a block's tasks, the lowest on a tie. `cost` is given a machine
/// and some tasks' times there.
#[inline(always)]
pub fn choose_by<S: Simd>(
    simd: S,
    block: &[Column],
    cost: impl Fn(usize, f32x16<S>) -> f32x16<S>,
) -> [u32x16<S>; VECTORS] {
    let mut all = [u32x16::splat(simd, 0); VECTORS];
    for (part, chosen) in all.as_chunks_mut::<AT_ONCE>().0.iter_mut().enumerate() {
        // Costs are never negative, so their bits order as they do, and a NaN's are above them all.
        let mut least = [u32x16::splat(simd, f32::INFINITY.to_bits()); AT_ONCE];
        let mut choices = [u32x16::splat(simd, 0); AT_ONCE];
        let mut number = u32x16::splat(simd, 0);
        for (machine, column) in block.iter().enumerate() {
            for vector in 0..AT_ONCE {
                let times = &column.0.as_chunks().0[part * AT_ONCE + vector];
                let cost = cost(machine, f32x16::load_array_ref(simd, times));
                let new_least = least[vector].min(cost.bitcast::<u32x16<S>>());
                choices[vector] = new_least.simd_eq(least[vector]).select(choices[vector], number);
                least[vector] = new_least;
            }
            number += 1;
        }
        *chosen = choices;
    }
    all
}

/// The machine where time x price is least, for each of a block's tasks.
#[inline(always)]
pub fn choose<S: Simd>(simd: S, block: &[Column], prices: &[f32]) -> [u32x16<S>; VECTORS] {
    let prices = &prices[..block.len()];
    choose_by(
        simd,
        block,
        #[inline(always)]
        |machine, times| times * prices[machine],
    )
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
