//! The matrix transposed in blocks, so that one vector holds the times of many tasks on a machine.

use fearless_simd::{f32x16, prelude::*};

use super::columns::{Columns, ROWS};
use super::rough_time::RoughTime;
use super::vectors::{Aligned, padded_group, transposed};
use crate::Problem;

/// How many vectors of 16 tasks a rough block has. Several at once keep the CPU's units busy.
pub const VECTORS: usize = 4;
/// How many tasks a rough block has.
pub const BLOCK: usize = 16 * VECTORS;

/// The times as they are.
pub type ExactBlocks = TaskBlocks<f64, ROWS>;
/// The times scaled and rounded, which puts more of them in a vector.
pub type RoughBlocks<T = f32> = TaskBlocks<T, BLOCK>;

/// Tasks in blocks of `N`. A block has a column for each machine, which holds its tasks' times
/// there, and then any columns that a kernel keeps for itself.
#[derive(Default)]
pub struct TaskBlocks<T, const N: usize> {
    columns: Vec<Aligned<T, N>>,
    /// The task in each slot.
    pub tasks: Vec<usize>,
    /// How many columns a block has.
    width: usize,
}

impl<T: Copy + Default, const N: usize> TaskBlocks<T, N> {
    /// The bytes that this many tasks take, in blocks of `width` columns.
    pub fn memory(tasks: u64, width: u64) -> u64 {
        tasks.div_ceil(N as u64) * width * size_of::<Aligned<T, N>>() as u64 + 8 * tasks
    }

    /// The bytes that these blocks hold.
    pub fn bytes(&self) -> usize {
        self.columns.capacity() * size_of::<Aligned<T, N>>() + 8 * self.tasks.capacity()
    }

    #[inline(always)]
    fn reset(&mut self, tasks: usize, width: usize) {
        self.width = width;
        self.tasks.clear();
        self.tasks.extend(0..tasks);
        self.columns.clear();
        let columns = tasks.div_ceil(N) * width;
        // Growing by doubling could take twice the memory that was estimated.
        self.columns.reserve_exact(columns);
        self.columns.resize(columns, Aligned([T::default(); N]));
    }

    /// The blocks that still hold a task.
    #[inline(always)]
    pub fn blocks(&self) -> std::slice::ChunksExact<'_, Aligned<T, N>> {
        self.columns.chunks_exact(self.width)
    }

    #[inline(always)]
    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut [Aligned<T, N>]> {
        self.columns.chunks_exact_mut(self.width)
    }

    /// Removes the tasks in `slots`, and fills the gaps with the last tasks. Only the first
    /// `machines` columns move with them. Leaves `slots` empty.
    // Inlined beside AVX-512, the moves would become scatters, which are slower.
    #[inline(never)]
    pub fn remove(&mut self, slots: &mut Vec<usize>, machines: usize) {
        const GONE: usize = usize::MAX;
        let count = self.tasks.len() - slots.len();
        for &slot in &*slots {
            self.tasks[slot] = GONE;
        }
        let mut from = self.tasks.len();
        for to in slots.drain(..).filter(|&slot| slot < count) {
            from = self.tasks[..from].iter().rposition(|&task| task != GONE).expect("a survivor");
            self.tasks[to] = self.tasks[from];
            let (earlier_blocks, source_block) = self.columns.split_at_mut(from / N * self.width);
            let sources = &mut source_block[..machines];
            if to / N == from / N {
                for column in sources {
                    column.0[to % N] = column.0[from % N];
                }
            } else {
                let targets = &mut earlier_blocks[to / N * self.width..];
                for (target, source) in targets.iter_mut().zip(sources) {
                    target.0[to % N] = source.0[from % N];
                }
            }
        }
        self.tasks.truncate(count);
        self.columns.truncate(count.div_ceil(N) * self.width);
    }
}

impl ExactBlocks {
    /// Takes in these tasks, with a column for each of these machines.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        problem: &Problem,
        tasks: Vec<usize>,
        machines: &[usize],
    ) {
        self.reset(tasks.len(), machines.len());
        let mut columns = Columns::new(problem.machines());
        for (block, tasks) in self.blocks_mut().zip(tasks.chunks(ROWS)) {
            let starts =
                std::array::from_fn(|row| tasks[row.min(tasks.len() - 1)] * problem.machines());
            columns.read(simd, &problem.times, starts);
            for (column, &machine) in block.iter_mut().zip(machines) {
                *column = columns.0[machine];
            }
        }
        self.tasks = tasks;
    }
}

impl<T: RoughTime, const N: usize> TaskBlocks<T, N> {
    /// Takes in all tasks, in blocks of `width` columns. Each entry is min(time, `cap`) x `scale`,
    /// and the spare slots and columns hold 0.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        problem: &Problem,
        width: usize,
        cap: f64,
        scale: f64,
    ) {
        let machines = problem.machines();
        self.reset(problem.tasks(), width);
        for (block, rows) in self.blocks_mut().zip(problem.times.chunks(N * machines)) {
            for (vector, rows) in rows.chunks(16 * machines).enumerate() {
                for (group, columns) in block[..machines].chunks_mut(16).enumerate() {
                    let mut tile = [f32x16::splat(simd, 0.0); 16];
                    for (rough, row) in tile.iter_mut().zip(rows.chunks_exact(machines)) {
                        let [low, high] = padded_group(simd, &row[group * 16..]);
                        *rough = simd.narrow_f64x8(low.min(cap) * scale, high.min(cap) * scale);
                    }
                    for (column, &times) in columns.iter_mut().zip(&transposed(tile)) {
                        T::of_each(simd, times, &mut column.0.as_chunks_mut().0[vector]);
                    }
                }
            }
        }
    }
}
