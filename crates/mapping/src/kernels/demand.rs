//! The inner loop of the lower bound: where tasks go at given machine prices.
//!
//! It only steers the search for prices, so `f32` is enough. Sums run down 16 fixed lanes, and so
//! come out the same on every SIMD level.

use fearless_simd::{Level, dispatch, f32x16, prelude::*, u32x16};

use super::screen::BLOCK;
use super::{Aligned, Scratch, TaskBlocks, scale_under};
use crate::Problem;

/// A problem laid out to be asked many times.
pub struct Market<'a> {
    level: Level,
    tasks: &'a TaskBlocks<f32, BLOCK>,
    scale: f64,
    totals: Vec<Aligned<f32, 16>>,
}

impl<'a> Market<'a> {
    /// Times above `cap` count as `cap`.
    pub fn new(problem: &Problem, cap: f64, scratch: &'a mut Scratch) -> Self {
        let scale = scale_under(cap * problem.tasks() as f64);
        let rough = &mut scratch.rough;
        dispatch!(scratch.level, simd => rough.fill(simd, problem, problem.machines(), cap, scale));
        let totals = vec![Aligned([0.0; 16]); problem.machines()];
        Self { level: scratch.level, tasks: &scratch.rough, scale, totals }
    }

    /// Each machine's total time when every task goes where its time x price is least.
    pub fn demand(&mut self, prices: &[f64], demand: &mut [f64]) {
        dispatch!(self.level, simd => self.run(simd, prices, demand));
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, prices: &[f64], demand: &mut [f64]) {
        self.totals.fill(Aligned([0.0; 16]));
        let nothing = f32x16::splat(simd, 0.0);
        for block in self.tasks.blocks() {
            let mut best = [f32x16::splat(simd, f32::INFINITY); BLOCK / 16];
            let mut choice = [u32x16::splat(simd, 0); BLOCK / 16];
            let mut machine = u32x16::splat(simd, 0);
            for (column, &price) in block.iter().zip(prices) {
                for (vector, times) in column.0.as_chunks().0.iter().enumerate() {
                    let cost = f32x16::load_array_ref(simd, times) * price as f32;
                    choice[vector] = cost.simd_lt(best[vector]).select(machine, choice[vector]);
                    best[vector] = best[vector].min(cost);
                }
                machine += 1;
            }
            let mut machine = u32x16::splat(simd, 0);
            for (column, total) in block.iter().zip(&mut self.totals) {
                let mut sum = f32x16::load_array_ref(simd, &total.0);
                for (choice, times) in choice.iter().zip(column.0.as_chunks().0) {
                    sum += choice
                        .simd_eq(machine)
                        .select(f32x16::load_array_ref(simd, times), nothing);
                }
                total.0 = sum.to_array();
                machine += 1;
            }
        }
        for (demand, Aligned(lanes)) in demand.iter_mut().zip(&self.totals) {
            let quarters: [f32; 4] = std::array::from_fn(|at| {
                (lanes[at] + lanes[at + 8]) + (lanes[at + 4] + lanes[at + 12])
            });
            *demand =
                f64::from((quarters[0] + quarters[2]) + (quarters[1] + quarters[3])) / self.scale;
        }
    }
}
