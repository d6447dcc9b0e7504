//! Each task's best completions, kept by group of machines.

use fearless_simd::{f32x16, i32x16, prelude::*};

use super::keys::{Keys, Standings};
use super::{BLOCK, VECTORS};
use crate::kernels::{Aligned, TaskBlocks};

type Column = Aligned<f32, BLOCK>;

/// How machines are grouped. After the machines' columns, a block has each group's best
/// completions and, if `BIDS`, each group's second best.
#[derive(Clone, Copy)]
pub struct Groups<const BIDS: bool> {
    pub size: usize,
    count: usize,
}

/// The two least completions of each task in a block.
#[derive(Clone, Copy)]
struct Leaders<S: Simd> {
    best: [f32x16<S>; VECTORS],
    second: [f32x16<S>; VECTORS],
}

impl<const BIDS: bool> Groups<BIDS> {
    #[inline(always)]
    pub fn new(machines: usize) -> Self {
        let size = (1 << machines.ilog2().div_ceil(2)).max(2);
        Self { size, count: machines.div_ceil(size) }
    }

    #[inline(always)]
    pub fn padded_machines(self) -> usize {
        self.size * self.count
    }

    #[inline(always)]
    pub fn block_width(self) -> usize {
        self.padded_machines() + self.count * if BIDS { 2 } else { 1 }
    }

    /// Works out a block's leaders within one group, and stores them.
    #[inline(always)]
    fn redo<S: Simd>(
        self,
        simd: S,
        block: &mut [Column],
        group: usize,
        loads: &[f32],
    ) -> Leaders<S> {
        let (times, kept) = block.split_at_mut(self.padded_machines());
        let times = &times[group * self.size..][..self.size];
        let loads = &loads[group * self.size..][..self.size];
        let mut leaders = Leaders { best: load(simd, &times[0]), second: load(simd, &times[1]) };
        for vector in 0..VECTORS {
            let (a, b) = (leaders.best[vector] + loads[0], leaders.second[vector] + loads[1]);
            (leaders.best[vector], leaders.second[vector]) = (lesser(a, b), greater(a, b));
        }
        for (column, &machine_load) in times[2..].iter().zip(&loads[2..]) {
            for (vector, times) in load(simd, column).into_iter().enumerate() {
                leaders.admit::<BIDS>(vector, times + machine_load);
            }
        }
        store(leaders.best, &mut kept[group]);
        if BIDS {
            store(leaders.second, &mut kept[self.count + group]);
        }
        leaders
    }

    /// Redoes one group, and gives a block's leaders among all machines.
    #[inline(always)]
    fn leaders<S: Simd>(
        self,
        simd: S,
        block: &mut [Column],
        changed_group: usize,
        loads: &[f32],
    ) -> Leaders<S> {
        let mut leaders = self.redo(simd, block, changed_group, loads);
        let kept = &block[self.padded_machines()..self.block_width()];
        for other in 1..self.count {
            let group = other - usize::from(other <= changed_group);
            for (vector, best) in load(simd, &kept[group]).into_iter().enumerate() {
                leaders.admit::<BIDS>(vector, best);
            }
            if BIDS {
                for (vector, second) in
                    load(simd, &kept[self.count + group]).into_iter().enumerate()
                {
                    leaders.second[vector] = lesser(leaders.second[vector], second);
                }
            }
        }
        leaders
    }

    /// Redoes every group. If `BIDS`, gives the largest completion behind any bid.
    #[inline(always)]
    pub fn redo_all<S: Simd>(
        self,
        simd: S,
        unmapped: &mut TaskBlocks<f32, BLOCK>,
        loads: &[f32],
    ) -> f32 {
        let mut largest = f32x16::splat(simd, 0.0);
        for block in unmapped.blocks_mut() {
            for group in 1..self.count {
                self.redo(simd, block, group, loads);
            }
            for second in self.leaders(simd, block, 0, loads).second {
                largest = greater(largest, second);
            }
        }
        largest.reduce_max()
    }

    /// Puts every task's priority in its key.
    #[inline(always)]
    pub fn prioritize<S: Simd>(
        self,
        simd: S,
        unmapped: &mut TaskBlocks<f32, BLOCK>,
        changed_group: usize,
        loads: &[f32],
        keys: &mut [Keys],
    ) -> Standings<S> {
        let mut standings = Standings::new(simd);
        for (block, keys) in unmapped.blocks_mut().zip(keys) {
            let Leaders { best: mut priorities, second } =
                self.leaders(simd, block, changed_group, loads);
            if BIDS {
                for vector in 0..VECTORS {
                    priorities[vector] = second[vector] - priorities[vector];
                }
            }
            standings.enter(simd, priorities, keys);
        }
        standings
    }
}

impl<S: Simd> Leaders<S> {
    #[inline(always)]
    fn admit<const BIDS: bool>(&mut self, vector: usize, completion: f32x16<S>) {
        if BIDS {
            self.second[vector] =
                lesser(self.second[vector], greater(self.best[vector], completion));
        }
        self.best[vector] = lesser(self.best[vector], completion);
    }
}

/// Completions are never negative, so their bits order as they do, and more of a CPU's units compare
/// integers.
#[inline(always)]
fn lesser<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    a.bitcast::<i32x16<S>>().min(b.bitcast::<i32x16<S>>()).bitcast()
}

#[inline(always)]
fn greater<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    a.bitcast::<i32x16<S>>().max(b.bitcast::<i32x16<S>>()).bitcast()
}

#[inline(always)]
fn load<S: Simd>(simd: S, column: &Column) -> [f32x16<S>; VECTORS] {
    let mut vectors = [f32x16::splat(simd, 0.0); VECTORS];
    for (vector, lanes) in vectors.iter_mut().zip(column.0.as_chunks().0) {
        *vector = f32x16::load_array_ref(simd, lanes);
    }
    vectors
}

#[inline(always)]
fn store<S: Simd>(vectors: [f32x16<S>; VECTORS], column: &mut Column) {
    for (vector, lanes) in vectors.into_iter().zip(column.0.as_chunks_mut().0) {
        vector.store_array(lanes);
    }
}
