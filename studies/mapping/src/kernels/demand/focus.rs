//! Sets aside the tasks whose choice cannot change while prices stay near those of now.
//!
//! If a task's second cheapest machine costs more than `reach` times its cheapest, it keeps its
//! choice until some price has changed against another by that factor. Such a task is *settled*,
//! and its time is added up once. The others are *contested*, and are copied into blocks of their
//! own, which are all that later sweeps read.

use fearless_simd::{f32x16, prelude::*, u32x16};

use super::sweeps::{Column, Total, add_times, choose};
use crate::kernels::task_blocks::{BLOCK, RoughBlocks, VECTORS};
use crate::kernels::vectors::Aligned;

/// The choice of a task whose time is to be added to no machine.
const NO_MACHINE: u32 = u32::MAX;

/// The tasks, parted into settled and contested.
pub struct Focus {
    /// The reciprocal of each machine's price when the tasks were last parted.
    reciprocal_prices: Vec<f32>,
    /// The factor by which prices may change against each other before a settled task might change
    /// its choice. It is zero until the tasks are first parted.
    reach: f32,
    settled_totals: Vec<Total>,
    /// Blocks of a column for each machine. Slots past the last task hold zeros.
    contested: Vec<Column>,
}

impl Focus {
    /// An empty focus, for which `holds_at` is false until `narrow` has been called.
    pub fn new(machines: usize) -> Self {
        Self {
            reciprocal_prices: vec![1.0; machines],
            reach: 0.0,
            settled_totals: vec![Aligned([0.0; 16]); machines],
            contested: Vec::new(),
        }
    }

    /// Whether every settled task keeps its choice at these prices.
    #[inline(always)]
    pub fn holds_at(&self, prices: &[f32]) -> bool {
        // Prices are never negative, so their bits order as they do, and integers vectorize.
        let mut least = u32::MAX;
        let mut most = 0;
        for (price, reciprocal) in prices.iter().zip(&self.reciprocal_prices) {
            let change = (price * reciprocal).to_bits();
            least = least.min(change);
            most = most.max(change);
        }
        f32::from_bits(most) < self.reach * f32::from_bits(least)
    }

    #[inline(always)]
    pub fn settled_totals(&self) -> &[Total] {
        &self.settled_totals
    }

    #[inline(always)]
    pub fn contested_blocks(&self) -> impl Iterator<Item = &[Column]> {
        self.contested.chunks_exact(self.settled_totals.len())
    }

    /// Parts the tasks anew, at these prices.
    #[inline(always)]
    pub fn narrow<S: Simd>(&mut self, simd: S, blocks: &RoughBlocks, prices: &[f32], reach: f32) {
        for (reciprocal, price) in self.reciprocal_prices.iter_mut().zip(prices) {
            *reciprocal = 1.0 / price;
        }
        self.reach = reach;
        self.settled_totals.fill(Aligned([0.0; 16]));
        self.contested.clear();
        self.contested.reserve_exact(blocks.blocks().count() * prices.len());
        let mut copied = 0;
        for block in blocks.blocks() {
            let mut choices = choose(simd, block, prices);
            let mut slots = 0;
            for (vector, [best, second]) in two_least(simd, block, prices).into_iter().enumerate() {
                let is_contested = second.simd_lt(best * reach);
                choices[vector] =
                    is_contested.select(u32x16::splat(simd, NO_MACHINE), choices[vector]);
                slots |= is_contested.to_bitmask() << (16 * vector);
            }
            add_times(simd, block, choices, &mut self.settled_totals);
            copied = self.copy_tasks(block, slots, copied);
        }
    }

    /// Appends the block's tasks whose bits are set in `slots` to the `copied` that are there, and
    /// gives the new number.
    // Inlined beside AVX-512, the moves would become scatters, which are slower.
    #[inline(never)]
    fn copy_tasks(&mut self, block: &[Column], mut slots: u64, mut copied: usize) -> usize {
        while slots != 0 {
            let slot = slots.trailing_zeros() as usize;
            slots &= slots - 1;
            let start = copied / BLOCK * block.len();
            self.contested.resize(start + block.len(), Aligned([0.0; BLOCK]));
            for (target, source) in self.contested[start..].iter_mut().zip(block) {
                target.0[copied % BLOCK] = source.0[slot];
            }
            copied += 1;
        }
        copied
    }
}

/// The least and the second least time x price of each of a block's tasks.
#[inline(always)]
fn two_least<S: Simd>(simd: S, block: &[Column], prices: &[f32]) -> [[f32x16<S>; 2]; VECTORS] {
    let mut least = [[f32x16::splat(simd, f32::INFINITY); 2]; VECTORS];
    for (column, &price) in block.iter().zip(prices) {
        for ([best, second], times) in least.iter_mut().zip(column.0.as_chunks().0) {
            let cost = f32x16::load_array_ref(simd, times) * price;
            *second = second.min(best.max(cost));
            *best = best.min(cost);
        }
    }
    least
}
