//! Demand under a limit on the makespan, where machines also charge a fee for each task.

use fearless_simd::{dispatch, f32x16, prelude::*, u32x16};

use super::DemandTable;
use crate::kernels::task_blocks::{BLOCK, VECTORS};

/// What each machine charges, and which tasks it accepts.
#[derive(Debug, Clone, Copy)]
pub struct Tariff<'a> {
    /// Each machine's charge for a unit of time.
    pub prices: &'a [f64],
    /// Each machine's charge for a task.
    pub fees: &'a [f64],
    /// The longest task that each machine accepts.
    pub rooms: &'a [f64],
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
    /// What is asked of each machine when every task goes where it is accepted and pays least. A
    /// task that is accepted nowhere takes no time on the first machine.
    pub fn limited_demand(&self, tariff: Tariff, usages: &mut [Usage]) {
        usages.fill(Usage::default());
        dispatch!(self.level, simd => self.add_limited_demand(simd, tariff, usages));
    }

    #[inline(always)]
    fn add_limited_demand<S: Simd>(&self, simd: S, tariff: Tariff, usages: &mut [Usage]) {
        let unit = 1.0 / self.scale;
        for (block, first_task) in self.blocks.blocks().zip((0..).step_by(BLOCK)) {
            let mut best = [f32x16::splat(simd, f32::INFINITY); VECTORS];
            let mut choices = [u32x16::splat(simd, 0); VECTORS];
            let mut chosen_times = [f32x16::splat(simd, 0.0); VECTORS];
            for (machine, column) in block.iter().enumerate() {
                let price = tariff.prices[machine] as f32;
                let fee = (tariff.fees[machine] * self.scale) as f32;
                let room = (tariff.rooms[machine] * self.scale) as f32;
                let machine = u32x16::splat(simd, machine as u32);
                for (vector, times) in column.0.as_chunks().0.iter().enumerate() {
                    let times = f32x16::load_array_ref(simd, times);
                    let cost = times * price + fee;
                    let is_better = times.simd_le(room) & cost.simd_lt(best[vector]);
                    best[vector] = is_better.select(cost, best[vector]);
                    choices[vector] = is_better.select(machine, choices[vector]);
                    chosen_times[vector] = is_better.select(times, chosen_times[vector]);
                }
            }
            let choices = choices.map(|vector| vector.to_array());
            let chosen_times = chosen_times.map(|vector| vector.to_array());
            let chosen = choices.as_flattened().iter().zip(chosen_times.as_flattened());
            for (&machine, &time) in chosen.take(self.tasks - first_task) {
                let usage = &mut usages[machine as usize];
                usage.time += f64::from(time) * unit;
                usage.tasks += 1.0;
            }
        }
    }
}
