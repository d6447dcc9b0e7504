//! Each task's best completions, kept by group of machines.
//!
//! `BIDS` says whether the second-best completions are kept too, which only Sufferage needs.

use fearless_simd::prelude::*;

use super::keys::{Aim, Keys};
use crate::kernels::rough_time::RoughTime;
use crate::kernels::task_blocks::{BLOCK, RoughBlocks};
use crate::kernels::vectors::Aligned;

type Column<T> = Aligned<T, BLOCK>;

/// How many vectors of a block are worked on together. More would not fit AVX2's registers.
const AT_ONCE: usize = 2;

/// A number for each task in one *part* of a block.
type Part<S, T> = [<T as RoughTime>::Vector<S>; AT_ONCE];

const fn parts_in_a_block<T: RoughTime>() -> usize {
    BLOCK / T::LANES / AT_ONCE
}

/// How machines are grouped. After the machines' columns, a block has each group's best
/// completions and, if `BIDS`, each group's second best.
#[derive(Clone, Copy)]
pub struct Groups<const BIDS: bool> {
    /// How many machines a group has: a power of two near √m.
    pub size: usize,
    count: usize,
}

/// The two least completions of each task in one part of a block.
struct BestTwo<S: Simd, T: RoughTime> {
    best: Part<S, T>,
    second: Part<S, T>,
}

impl<const BIDS: bool> Groups<BIDS> {
    #[inline(always)]
    pub fn new(machines: usize) -> Self {
        let size = (1 << machines.ilog2().div_ceil(2)).max(2);
        Self { size, count: machines.div_ceil(size) }
    }

    /// How many machines there are once the last group is filled up.
    #[inline(always)]
    pub fn padded_machines(self) -> usize {
        self.size * self.count
    }

    /// How many columns a block needs.
    #[inline(always)]
    pub fn block_width(self) -> usize {
        self.padded_machines() + self.count * if BIDS { 2 } else { 1 }
    }

    /// How many of a block's columns a round reads.
    pub fn columns_read(self) -> usize {
        self.size + self.block_width() - self.padded_machines()
    }

    /// Works out a part's best two within one group, and stores them.
    #[inline(always)]
    fn refresh_group<S: Simd, T: RoughTime>(
        self,
        simd: S,
        block: &mut [Column<T>],
        part: usize,
        group: usize,
        loads: &[T],
    ) -> BestTwo<S, T> {
        let (times, kept) = block.split_at_mut(self.padded_machines());
        let times = &times[group * self.size..][..self.size];
        let loads = &loads[group * self.size..][..self.size];
        let mut best_two: BestTwo<S, T> =
            BestTwo { best: load(simd, &times[0], part), second: load(simd, &times[1], part) };
        for vector in 0..AT_ONCE {
            let a = T::add(best_two.best[vector], loads[0]);
            let b = T::add(best_two.second[vector], loads[1]);
            best_two.best[vector] = a.min(b);
            best_two.second[vector] = a.max(b);
        }
        for (column, &machine_load) in times[2..].iter().zip(&loads[2..]) {
            for (vector, times) in load(simd, column, part).into_iter().enumerate() {
                best_two.admit::<BIDS>(vector, T::add(times, machine_load));
            }
        }
        store(best_two.best, &mut kept[group], part);
        if BIDS {
            store(best_two.second, &mut kept[self.count + group], part);
        }
        best_two
    }

    /// Refreshes one group, and gives a part's best two among all machines.
    #[inline(always)]
    fn best_two<S: Simd, T: RoughTime>(
        self,
        simd: S,
        block: &mut [Column<T>],
        part: usize,
        changed_group: usize,
        loads: &[T],
    ) -> BestTwo<S, T> {
        let mut best_two = self.refresh_group(simd, block, part, changed_group, loads);
        let kept = &block[self.padded_machines()..self.block_width()];
        for other in 1..self.count {
            // This visits every group but the changed one, without a branch.
            let group = other - usize::from(other <= changed_group);
            for (vector, best) in load(simd, &kept[group], part).into_iter().enumerate() {
                best_two.admit::<BIDS>(vector, best);
            }
            if BIDS {
                let seconds = load(simd, &kept[self.count + group], part);
                for (vector, second) in seconds.into_iter().enumerate() {
                    best_two.second[vector] = best_two.second[vector].min(second);
                }
            }
        }
        best_two
    }

    /// Refreshes every group. If `BIDS`, gives the largest completion behind any candidate's bid.
    #[inline(always)]
    pub fn refresh_all<S: Simd, T: RoughTime>(
        self,
        simd: S,
        candidates: &mut RoughBlocks<T>,
        loads: &[T],
        keys: &[Keys<T>],
    ) -> f32 {
        let mut largest = T::Vector::splat(simd, T::default().to_bits());
        for (block, keys) in candidates.blocks_mut().zip(keys) {
            for part in 0..parts_in_a_block::<T>() {
                for group in 1..self.count {
                    self.refresh_group(simd, block, part, group, loads);
                }
                let seconds = self.best_two(simd, block, part, 0, loads).second;
                for (vector, second) in (part * AT_ONCE..).zip(seconds) {
                    largest = largest.max(keys.of_occupied(simd, vector, second));
                }
            }
        }
        T::value_of(largest.reduce_max())
    }

    /// Puts every task's priority in its key, and gives the winning priority.
    #[inline(always)]
    pub fn prioritize<S: Simd, T: RoughTime>(
        self,
        simd: S,
        candidates: &mut RoughBlocks<T>,
        changed_group: usize,
        loads: &[T],
        keys: &mut [Keys<T>],
        aim: Aim,
    ) -> T::Bits {
        let mut top = T::Vector::splat(simd, T::default().to_bits());
        for (block, keys) in candidates.blocks_mut().zip(keys) {
            for part in 0..parts_in_a_block::<T>() {
                let BestTwo { best, second } =
                    self.best_two(simd, block, part, changed_group, loads);
                for vector in 0..AT_ONCE {
                    let priorities =
                        if BIDS { T::subtract(second[vector], best[vector]) } else { best[vector] };
                    top = top.max(keys.enter(simd, part * AT_ONCE + vector, aim.turn(priorities)));
                }
            }
        }
        aim.turn(top.reduce_max())
    }
}

impl<S: Simd, T: RoughTime> BestTwo<S, T> {
    /// Takes one more completion into account for the tasks of one vector.
    #[inline(always)]
    fn admit<const BIDS: bool>(&mut self, vector: usize, completion: T::Vector<S>) {
        if BIDS {
            self.second[vector] = self.second[vector].min(self.best[vector].max(completion));
        }
        self.best[vector] = self.best[vector].min(completion);
    }
}

#[inline(always)]
fn load<S: Simd, T: RoughTime>(simd: S, column: &Column<T>, part: usize) -> Part<S, T> {
    let times = &column.0[part * AT_ONCE * T::LANES..];
    [T::load(simd, &times[..T::LANES]), T::load(simd, &times[T::LANES..][..T::LANES])]
}

#[inline(always)]
fn store<S: Simd, T: RoughTime>(vectors: Part<S, T>, column: &mut Column<T>, part: usize) {
    let times = column.0[part * AT_ONCE * T::LANES..].chunks_exact_mut(T::LANES);
    for (vector, times) in vectors.into_iter().zip(times) {
        T::store(vector, times);
    }
}
