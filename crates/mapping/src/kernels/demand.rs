//! The inner loop of the lower bound: where tasks go at given machine prices.

use fearless_simd::{Level, dispatch, f64x8, prelude::*, u64x8};

use super::{Scratch, TaskBlocks};
use crate::Problem;

/// A problem laid out to be asked many times.
pub struct Market<'a> {
    level: Level,
    tasks: &'a TaskBlocks<f64, 16>,
}

impl<'a> Market<'a> {
    pub fn new(problem: &Problem, scratch: &'a mut Scratch) -> Self {
        scratch.exact.fill(problem, |time| time);
        Self { level: scratch.level, tasks: &scratch.exact }
    }

    /// Each machine's total time when every task goes where its time x price is least.
    pub fn demand(&self, prices: &[f64], demand: &mut [f64]) {
        dispatch!(self.level, simd => run(simd, self.tasks, prices, demand));
    }
}

#[inline(always)]
fn run<S: Simd>(simd: S, tasks: &TaskBlocks<f64, 16>, prices: &[f64], demand: &mut [f64]) {
    demand.fill(0.0);
    for (first_task, block) in (0..).step_by(16).zip(tasks.blocks()) {
        let mut best = [f64x8::splat(simd, f64::INFINITY); 2];
        let mut choice = [u64x8::splat(simd, 0); 2];
        let mut machine = u64x8::splat(simd, 0);
        for (column, &price) in block.iter().zip(prices) {
            for half in 0..2 {
                let cost = f64x8::from_slice(simd, &column.0[half * 8..][..8]) * price;
                choice[half] = cost.simd_lt(best[half]).select(machine, choice[half]);
                best[half] = best[half].min(cost);
            }
            machine += 1;
        }
        let choices = [choice[0].to_array(), choice[1].to_array()];
        let present = (tasks.tasks.len() - first_task).min(16);
        for (lane, &machine) in choices.as_flattened()[..present].iter().enumerate() {
            demand[machine as usize] += block[machine as usize].0[lane];
        }
    }
}
