//! The inner loops of the lower bound: where tasks go at given machine prices.
//!
//! For 64 tasks at once, one sweep over the machines finds each task's cheapest, and a second adds
//! each task's time to that machine's total. As prices settle, most tasks can no longer change
//! their choice, and [`focus`] sets those aside.
//!
//! The result only steers the search for prices, and the bound is then taken from the true times,
//! so `f32` is enough. Sums run down 16 fixed lanes, which are then added in a fixed order, so they
//! come out the same on every SIMD level.

mod focus;
mod limited;
mod sweeps;

use fearless_simd::{Level, dispatch, f32x16, f64x8, prelude::*};
use focus::Focus;
use gridsweep_core::Size;
pub use limited::{Tariff, Usage};
use sweeps::{Total, add_times, choose};

use super::Scratch;
use super::task_blocks::RoughBlocks;
use super::vectors::{Aligned, padded_group, scale_for_f32};
use crate::Problem;

/// A problem laid out so that its demand can be found quickly at many prices.
pub struct DemandTable<'a> {
    pub(crate) level: Level,
    blocks: &'a mut RoughBlocks,
    tasks: usize,
    /// What the times in `blocks` were multiplied by.
    scale: f64,
    /// The latest prices and fees.
    prices: Vec<f32>,
    fees: Vec<f32>,
    totals: Vec<Total>,
    focus: Focus,
}

impl<'a> DemandTable<'a> {
    /// Times above `cap` count as `cap`.
    pub fn new(problem: &Problem, cap: f64, scratch: &'a mut Scratch) -> Self {
        let machines = problem.machines();
        let scale = scale_for_f32(cap * problem.tasks() as f64);
        let rough = &mut scratch.rough;
        dispatch!(scratch.level, simd => rough.fill(simd, problem, machines, cap, scale));
        Self {
            level: scratch.level,
            blocks: &mut scratch.rough,
            tasks: problem.tasks(),
            scale,
            prices: vec![0.0; machines],
            fees: vec![0.0; machines],
            totals: vec![Aligned([0.0; 16]); machines],
            focus: Focus::new(machines),
        }
    }

    /// The most bytes that a table takes. Its focus may copy all of the tasks.
    pub(crate) fn memory(size: Size) -> u64 {
        2 * <RoughBlocks>::memory(size.items, size.resources)
    }

    /// Each machine's total time when every task goes where its time x price is least.
    pub fn demand(&mut self, prices: &[f64], demand: &mut [f64]) {
        dispatch!(self.level, simd => self.find_demand(simd, prices, demand));
    }

    /// Makes [`demand`](Self::demand) quicker for as long as no price changes against another by
    /// more than the factor `reach`.
    pub fn focus(&mut self, prices: &[f64], reach: f64) {
        self.set_prices(prices);
        let Self { blocks, prices, focus, .. } = self;
        dispatch!(self.level, simd => focus.narrow(simd, blocks, prices, reach as f32));
    }

    /// For each machine, the sum over all tasks of the time there, up to that machine's ceiling.
    pub fn capped_totals(&self, ceilings: &[f64]) -> Vec<f64> {
        dispatch!(self.level, simd => self.find_capped_totals(simd, ceilings))
    }

    #[inline(always)]
    fn set_prices(&mut self, prices: &[f64]) {
        for (rough, &price) in self.prices.iter_mut().zip(prices) {
            *rough = price as f32;
        }
    }

    #[inline(always)]
    fn find_demand<S: Simd>(&mut self, simd: S, prices: &[f64], demand: &mut [f64]) {
        self.set_prices(prices);
        if self.focus.holds_at(&self.prices) {
            self.totals.copy_from_slice(self.focus.settled_totals());
            for block in self.focus.contested_blocks() {
                add_times(simd, block, choose(simd, block, &self.prices), &mut self.totals);
            }
        } else {
            self.totals.fill(Aligned([0.0; 16]));
            for block in self.blocks.blocks() {
                add_times(simd, block, choose(simd, block, &self.prices), &mut self.totals);
            }
        }
        self.unscale(simd, &self.totals, demand);
    }

    #[inline(always)]
    fn find_capped_totals<S: Simd>(&self, simd: S, ceilings: &[f64]) -> Vec<f64> {
        let mut totals = vec![Aligned([0.0; 16]); ceilings.len()];
        for block in self.blocks.blocks() {
            for ((column, total), ceiling) in block.iter().zip(&mut totals).zip(ceilings) {
                let mut sum = f32x16::load_array_ref(simd, &total.0);
                for times in column.0.as_chunks().0 {
                    sum += f32x16::load_array_ref(simd, times).min((ceiling * self.scale) as f32);
                }
                total.0 = sum.to_array();
            }
        }
        let mut sums = vec![0.0; ceilings.len()];
        self.unscale(simd, &totals, &mut sums);
        sums
    }

    /// Adds up the parts of each total, in the problem's own units.
    #[inline(always)]
    fn unscale<S: Simd>(&self, simd: S, totals: &[Total], sums: &mut [f64]) {
        let unit = 1.0 / self.scale;
        for (sum, total) in sums.iter_mut().zip(totals) {
            *sum = f64::from(f32x16::load_array_ref(simd, &total.0).reduce_sum()) * unit;
        }
    }
}

/// Each task's least time x price, from the true times. Prices must be above zero.
pub fn least_priced_times(problem: &Problem, prices: &[f64], scratch: &Scratch) -> Vec<f64> {
    dispatch!(scratch.level, simd => find_least_priced_times(simd, problem, prices))
}

#[inline(always)]
fn find_least_priced_times<S: Simd>(simd: S, problem: &Problem, prices: &[f64]) -> Vec<f64> {
    let mut groups = Vec::new();
    for prices in prices.chunks(16) {
        groups.push(padded_group(simd, prices));
    }
    let mut least_costs = vec![0.0; problem.tasks()];
    for (least_cost, row) in least_costs.iter_mut().zip(problem.rows()) {
        let mut least = f64x8::splat(simd, f64::INFINITY);
        for (times, [low_prices, high_prices]) in row.chunks(16).zip(&groups) {
            let [low, high] = padded_group(simd, times);
            least = least.min((low * *low_prices).min(high * *high_prices));
        }
        *least_cost = least.reduce_min();
    }
    least_costs
}
