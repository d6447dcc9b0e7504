//! Demand under a limit on the makespan, where machines also charge a fee for each task.

use fearless_simd::{dispatch, prelude::*};

use super::DemandTable;
use super::sweeps::choose_by;
use crate::kernels::task_blocks::BLOCK;

/// What each machine charges.
#[derive(Debug, Clone, Copy)]
pub struct Tariff<'a> {
    /// Each machine's charge for a unit of time.
    pub prices: &'a [f64],
    /// Each machine's charge for a task.
    pub fees: &'a [f64],
}

/// What the tasks ask of one machine.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Usage {
    /// Their total time.
    pub time: f64,
    /// How many they are.
    pub tasks: f64,
}

impl DemandTable<'_> {
    /// Has each machine refuse, from now on, the tasks that are longer than its room.
    pub fn limit_to(&mut self, rooms: &[f64]) {
        for block in self.blocks.blocks_mut() {
            for (column, room) in block.iter_mut().zip(rooms) {
                let room = (room * self.scale) as f32;
                for time in &mut column.0 {
                    *time = if *time <= room { *time } else { f32::INFINITY };
                }
            }
        }
    }

    /// What is asked of each machine when every task goes where it is accepted and pays least. A
    /// task that is accepted nowhere takes no time on the first machine.
    pub fn limited_demand(&mut self, tariff: Tariff, usages: &mut [Usage]) {
        dispatch!(self.level, simd => self.find_limited_demand(simd, tariff, usages));
    }

    /// [`limited_demand`](Self::limited_demand), for a caller that has chosen the SIMD level.
    #[inline(always)]
    pub(crate) fn find_limited_demand<S: Simd>(
        &mut self,
        simd: S,
        tariff: Tariff,
        usages: &mut [Usage],
    ) {
        self.set_prices(tariff.prices);
        for (rough, fee) in self.fees.iter_mut().zip(tariff.fees) {
            *rough = (fee * self.scale) as f32;
        }
        usages.fill(Usage::default());
        for (block, first_task) in self.blocks.blocks().zip((0..).step_by(BLOCK)) {
            let [prices, fees] = [&self.prices[..block.len()], &self.fees[..block.len()]];
            let cheapest = choose_by(
                simd,
                block,
                #[inline(always)]
                |machine, times| times * prices[machine] + fees[machine],
            );
            let choices = cheapest.map(|machines| machines.to_array());
            let count = BLOCK.min(self.tasks - first_task);
            for (slot, &machine) in choices.as_flattened()[..count].iter().enumerate() {
                let time = block[machine as usize].0[slot];
                let usage = &mut usages[machine as usize];
                usage.time += f64::from(if time < f32::INFINITY { time } else { 0.0 });
                usage.tasks += 1.0;
            }
        }
        // The scale is a power of two, so dividing the sums by it rounds nothing.
        let unit = 1.0 / self.scale;
        for usage in usages {
            usage.time *= unit;
        }
    }
}
