//! Each task's best completions, kept by group of machines.
//!
//! `BIDS` says whether the second-best completions are kept too, which only Sufferage needs.

use fearless_simd::{f32x16, i32x16, prelude::*};

use super::keys::{Aim, Keys, TopKeys};
use crate::kernels::task_blocks::{BLOCK, RoughBlocks, VECTORS};
use crate::kernels::vectors::Aligned;

type Column = Aligned<f32, BLOCK>;

/// How many vectors of a block are worked on together. More would not fit AVX2's registers.
const AT_ONCE: usize = 2;
/// How many parts a block has, where a *part* is `AT_ONCE` vectors of tasks.
const PARTS: usize = VECTORS / AT_ONCE;

/// How machines are grouped. After the machines' columns, a block has each group's best
/// completions and, if `BIDS`, each group's second best.
#[derive(Clone, Copy)]
pub struct Groups<const BIDS: bool> {
    /// How many machines a group has: a power of two near √m.
    pub size: usize,
    count: usize,
}

/// The two least completions of each task in one part of a block.
#[derive(Clone, Copy)]
struct BestTwo<S: Simd> {
    best: [f32x16<S>; AT_ONCE],
    second: [f32x16<S>; AT_ONCE],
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
    fn refresh_group<S: Simd>(
        self,
        simd: S,
        block: &mut [Column],
        part: usize,
        group: usize,
        loads: &[f32],
    ) -> BestTwo<S> {
        let (times, kept) = block.split_at_mut(self.padded_machines());
        let times = &times[group * self.size..][..self.size];
        let loads = &loads[group * self.size..][..self.size];
        let mut best_two =
            BestTwo { best: load(simd, &times[0], part), second: load(simd, &times[1], part) };
        for vector in 0..AT_ONCE {
            let a = best_two.best[vector] + loads[0];
            let b = best_two.second[vector] + loads[1];
            best_two.best[vector] = lesser(a, b);
            best_two.second[vector] = greater(a, b);
        }
        for (column, &machine_load) in times[2..].iter().zip(&loads[2..]) {
            for (vector, times) in load(simd, column, part).into_iter().enumerate() {
                best_two.admit::<BIDS>(vector, times + machine_load);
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
    fn best_two<S: Simd>(
        self,
        simd: S,
        block: &mut [Column],
        part: usize,
        changed_group: usize,
        loads: &[f32],
    ) -> BestTwo<S> {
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
                    best_two.second[vector] = lesser(best_two.second[vector], second);
                }
            }
        }
        best_two
    }

    /// Refreshes every group. If `BIDS`, gives the largest completion behind any candidate's bid.
    #[inline(always)]
    pub fn refresh_all<S: Simd>(
        self,
        simd: S,
        candidates: &mut RoughBlocks,
        loads: &[f32],
        keys: &[Keys],
    ) -> f32 {
        let mut largest = f32x16::splat(simd, 0.0);
        for (block, keys) in candidates.blocks_mut().zip(keys) {
            for part in 0..PARTS {
                for group in 1..self.count {
                    self.refresh_group(simd, block, part, group, loads);
                }
                let seconds = self.best_two(simd, block, part, 0, loads).second;
                for (second, keys) in
                    seconds.into_iter().zip(&keys.0.as_chunks().0[part * AT_ONCE..])
                {
                    let is_occupied = i32x16::load_array_ref(simd, keys).simd_ge(0);
                    largest = is_occupied.select(greater(largest, second), largest);
                }
            }
        }
        largest.reduce_max()
    }

    /// Puts every task's priority in its key.
    #[inline(always)]
    pub fn prioritize<S: Simd>(
        self,
        simd: S,
        candidates: &mut RoughBlocks,
        changed_group: usize,
        loads: &[f32],
        keys: &mut [Keys],
        aim: Aim,
    ) -> TopKeys<S> {
        let mut top_keys = TopKeys::new(simd, aim);
        for (block, keys) in candidates.blocks_mut().zip(keys) {
            for part in 0..PARTS {
                let BestTwo { best, second } =
                    self.best_two(simd, block, part, changed_group, loads);
                for vector in 0..AT_ONCE {
                    let priorities =
                        if BIDS { second[vector] - best[vector] } else { best[vector] };
                    let keys = &mut keys.0.as_chunks_mut().0[part * AT_ONCE + vector];
                    top_keys.enter(simd, priorities, keys);
                }
            }
            top_keys.end_block();
        }
        top_keys
    }
}

impl<S: Simd> BestTwo<S> {
    /// Takes one more completion into account for the tasks of one vector.
    #[inline(always)]
    fn admit<const BIDS: bool>(&mut self, vector: usize, completion: f32x16<S>) {
        if BIDS {
            self.second[vector] =
                lesser(self.second[vector], greater(self.best[vector], completion));
        }
        self.best[vector] = lesser(self.best[vector], completion);
    }
}

/// The lesser in each lane, compared as integers. Completions are never negative, so their bits
/// order as they do, and a CPU has more units that compare integers than floats.
#[inline(always)]
fn lesser<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    a.bitcast::<i32x16<S>>().min(b.bitcast::<i32x16<S>>()).bitcast()
}

#[inline(always)]
fn greater<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    a.bitcast::<i32x16<S>>().max(b.bitcast::<i32x16<S>>()).bitcast()
}

#[inline(always)]
fn load<S: Simd>(simd: S, column: &Column, part: usize) -> [f32x16<S>; AT_ONCE] {
    let mut vectors = [f32x16::splat(simd, 0.0); AT_ONCE];
    for (vector, lanes) in vectors.iter_mut().zip(&column.0.as_chunks().0[part * AT_ONCE..]) {
        *vector = f32x16::load_array_ref(simd, lanes);
    }
    vectors
}

#[inline(always)]
fn store<S: Simd>(vectors: [f32x16<S>; AT_ONCE], column: &mut Column, part: usize) {
    for (vector, lanes) in
        vectors.into_iter().zip(&mut column.0.as_chunks_mut().0[part * AT_ONCE..])
    {
        vector.store_array(lanes);
    }
}
