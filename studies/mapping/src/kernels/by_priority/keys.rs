//! Priorities as integer keys, and the search for those near the highest.

use fearless_simd::prelude::*;

use crate::kernels::rough_time::RoughTime;
use crate::kernels::task_blocks::BLOCK;
use crate::kernels::vectors::{Aligned, set_bits};

/// Which priority wins a round. For the lowest, keys hold the priorities' bits inverted, so that
/// the highest key wins either way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Highest,
    Lowest,
}

impl Aim {
    /// Turns a priority's bits into its key, or back.
    #[inline(always)]
    pub fn turn<Bits: std::ops::Not<Output = Bits>>(self, bits: Bits) -> Bits {
        if self == Self::Lowest { !bits } else { bits }
    }

    /// The least key of any task whose priority is within `margin` of the winning one.
    #[inline(always)]
    pub fn threshold<T: RoughTime>(self, winning: T::Bits, margin: f32) -> T::Bits {
        self.turn(T::moved(winning, if self == Self::Lowest { margin } else { -margin }))
    }
}

/// The keys of one block of slots.
#[derive(Clone)]
pub struct Keys<T: RoughTime> {
    keys: Aligned<T::Bits, BLOCK>,
    /// All bits are set if the slot holds a candidate, and else none. A vacant slot's key is 0.
    occupied: Aligned<T::Bits, BLOCK>,
}

impl<T: RoughTime> Keys<T> {
    /// Makes keys for this many slots, which are all occupied.
    #[inline(always)]
    pub fn renew(all: &mut Vec<Self>, slots: usize) {
        let zero = T::default().to_bits();
        all.clear();
        let full = Self { keys: Aligned([zero; BLOCK]), occupied: Aligned([!zero; BLOCK]) };
        all.resize(slots.div_ceil(BLOCK), full);
        if let Some(partial) = all.get_mut(slots / BLOCK) {
            partial.occupied.0[slots % BLOCK..].fill(zero);
        }
    }

    /// Marks a place as vacant. It stores a whole vector, because the next round's vector load
    /// would stall on a scalar store.
    #[inline(always)]
    pub fn vacate<S: Simd>(&mut self, simd: S, place: usize) {
        let lanes = &mut self.occupied.0[place / T::LANES * T::LANES..][..T::LANES];
        let is_place =
            <T::Vector<S> as SimdBase<S>>::Mask::from_bitmask(simd, 1 << (place % T::LANES));
        let vacant = T::Vector::splat(simd, T::default().to_bits());
        is_place.select(vacant, T::Vector::from_slice(simd, lanes)).store_slice(lanes);
    }

    /// The values of the block's vector with this number, and 0 for its vacant slots.
    #[inline(always)]
    pub fn of_occupied<S: Simd>(
        &self,
        simd: S,
        vector: usize,
        values: T::Vector<S>,
    ) -> T::Vector<S> {
        values & T::Vector::from_slice(simd, &self.occupied.0[vector * T::LANES..][..T::LANES])
    }

    /// Sets the keys of one vector of slots, and gives them as they were set.
    #[inline(always)]
    pub fn enter<S: Simd>(&mut self, simd: S, vector: usize, keys: T::Vector<S>) -> T::Vector<S> {
        let keys = self.of_occupied(simd, vector, keys);
        keys.store_slice(&mut self.keys.0[vector * T::LANES..][..T::LANES]);
        keys
    }
}

/// The slots whose keys are near the highest.
#[derive(Default)]
pub struct Contenders {
    /// For each block, a bit for each of its places. A vacant place may have one too.
    places: Vec<u64>,
    pub count: usize,
    /// One of the slots.
    pub any: usize,
}

impl Contenders {
    /// Finds the slots whose keys reach `threshold`.
    #[inline(always)]
    pub fn find<S: Simd, T: RoughTime>(&mut self, simd: S, keys: &[Keys<T>], threshold: T::Bits) {
        self.places.resize(keys.len(), 0);
        let mut count = 0;
        let mut any = 0;
        for (block, (keys, places)) in keys.iter().zip(&mut self.places).enumerate() {
            *places = T::reaching(simd, &keys.keys.0, threshold);
            count += places.count_ones() as usize;
            let first = block * BLOCK + places.trailing_zeros() as usize;
            any = std::hint::select_unpredictable(*places != 0, first, any);
        }
        self.count = count;
        self.any = any;
    }

    /// Visits those that hold a candidate.
    #[inline(always)]
    pub fn for_each<T: RoughTime>(&self, keys: &[Keys<T>], mut visit: impl FnMut(usize)) {
        for (block, (keys, &places)) in keys.iter().zip(&self.places).enumerate() {
            for place in set_bits(places) {
                if keys.occupied.0[place].into() != 0 {
                    visit(block * BLOCK + place);
                }
            }
        }
    }
}
