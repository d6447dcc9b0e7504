//! The matrix turned so that vectors run across tasks.

use super::Aligned;
use crate::Problem;

/// Tasks in blocks of `N`. A block has a column for each machine, which holds its tasks' times
/// there, and then any columns that a kernel keeps for itself.
#[derive(Default)]
pub struct TaskBlocks<T, const N: usize> {
    columns: Vec<Aligned<T, N>>,
    /// The task in each slot.
    pub tasks: Vec<usize>,
    width: usize,
    /// What all columns hold in the slots that have no task.
    vacant: T,
}

impl<T: Copy, const N: usize> TaskBlocks<T, N> {
    #[inline(always)]
    pub fn fill(&mut self, problem: &Problem, width: usize, vacant: T, convert: impl Fn(f64) -> T) {
        (self.width, self.vacant) = (width, vacant);
        self.tasks.clear();
        self.tasks.extend(0..problem.tasks());
        self.columns.clear();
        self.columns.resize(problem.tasks().div_ceil(N) * width, Aligned([vacant; N]));
        let machines = problem.machines();
        for (block, rows) in self.blocks_mut().zip(problem.times.chunks(N * machines)) {
            for (machine, column) in block[..machines].iter_mut().enumerate() {
                for (cell, row) in column.0.iter_mut().zip(rows.chunks_exact(machines)) {
                    *cell = convert(row[machine]);
                }
            }
        }
    }

    /// The blocks that still hold a task.
    #[inline(always)]
    pub(super) fn blocks(&self) -> impl Iterator<Item = &[Aligned<T, N>]> {
        self.columns.chunks(self.width)
    }

    #[inline(always)]
    pub(super) fn blocks_mut(&mut self) -> impl Iterator<Item = &mut [Aligned<T, N>]> {
        self.columns.chunks_mut(self.width)
    }

    /// Removes the task in `slot`, and moves the last task there.
    #[inline(always)]
    pub fn swap_remove(&mut self, slot: usize) -> usize {
        let last = self.tasks.len() - 1;
        let (to, from) = (slot / N * self.width, last / N * self.width);
        let (front, last_block) = self.columns.split_at_mut(from);
        if to == from {
            for column in last_block {
                column.0[slot % N] = column.0[last % N];
                column.0[last % N] = self.vacant;
            }
        } else {
            for (to, from) in front[to..].iter_mut().zip(last_block) {
                to.0[slot % N] = std::mem::replace(&mut from.0[last % N], self.vacant);
            }
        }
        self.columns.truncate(last.div_ceil(N) * self.width);
        self.tasks.swap_remove(slot)
    }
}
