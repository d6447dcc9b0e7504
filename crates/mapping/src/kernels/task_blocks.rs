//! The matrix turned so that vectors run across tasks.

use super::Aligned;
use crate::Problem;

/// Unmapped tasks in blocks of `N`. A block holds, for each machine, its tasks' times there.
#[derive(Default)]
pub struct TaskBlocks<T, const N: usize> {
    columns: Vec<Aligned<T, N>>,
    /// The task in each slot. Slots past these, in the last block, hold stale times.
    pub tasks: Vec<usize>,
    machines: usize,
}

impl<T: Copy + Default, const N: usize> TaskBlocks<T, N> {
    #[inline(always)]
    pub fn fill(&mut self, problem: &Problem, convert: impl Fn(f64) -> T) {
        self.machines = problem.machines();
        self.tasks.clear();
        self.tasks.extend(0..problem.tasks());
        self.columns.resize(problem.tasks().div_ceil(N) * self.machines, Aligned([T::default(); N]));
        let blocks = self.columns.chunks_exact_mut(self.machines);
        for (block, rows) in blocks.zip(problem.times.chunks(N * self.machines)) {
            for (lane, row) in (0..N).zip(rows.chunks_exact(self.machines)) {
                for (column, &time) in block.iter_mut().zip(row) {
                    column.0[lane] = convert(time);
                }
            }
        }
    }

    /// The blocks that still hold a task.
    #[inline(always)]
    pub(super) fn blocks(&self) -> impl Iterator<Item = &[Aligned<T, N>]> {
        (0..self.tasks.len().div_ceil(N)).map(|block| self.block(block))
    }

    #[inline(always)]
    fn block(&self, block: usize) -> &[Aligned<T, N>] {
        &self.columns[block * self.machines..][..self.machines]
    }

    /// Removes the task in `slot`, and moves the last task there.
    #[inline(always)]
    pub fn swap_remove(&mut self, slot: usize) -> usize {
        let last = self.tasks.len() - 1;
        let (to, from) = (slot / N * self.machines, last / N * self.machines);
        if to == from {
            let block = &mut self.columns[to..][..self.machines];
            block.iter_mut().for_each(|column| column.0[slot % N] = column.0[last % N]);
        } else {
            let (front, back) = self.columns.split_at_mut(from);
            for (to, from) in front[to..].iter_mut().zip(&back[..self.machines]) {
                to.0[slot % N] = from.0[last % N];
            }
        }
        self.tasks.swap_remove(slot)
    }
}
