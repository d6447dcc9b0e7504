//! Priorities as integer keys, and the search for the highest.

use fearless_simd::{f32x16, i32x16, prelude::*};

use crate::kernels::task_blocks::BLOCK;
use crate::kernels::vectors::Aligned;

/// A key is a priority's bits, with the last ones replaced by the task's place in its block, so
/// that one maximum finds both. Priorities are never negative, so keys order as they do.
pub type Keys = Aligned<i32, BLOCK>;
/// The bits of a key that hold the place.
const PLACE: i32 = BLOCK as i32 - 1;
/// The sign bit, which is set in the key of a slot without a task to put it below all others.
const VACANT: i32 = i32::MIN;

/// Which priority wins a round. For the lowest, keys hold the priorities' bits inverted, so that
/// the highest key wins either way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Highest,
    Lowest,
}

impl Aim {
    /// The bits of a priority that are inverted in its key.
    #[inline(always)]
    fn inversion(self) -> i32 {
        if self == Self::Lowest { i32::MAX } else { 0 }
    }

    /// The least key of any task whose priority is within `margin` of the winning one.
    #[inline(always)]
    pub fn threshold(self, winning: f32, margin: f32) -> i32 {
        let worst = if self == Self::Lowest { winning + margin } else { winning - margin };
        ((worst.to_bits() as i32).max(0) ^ self.inversion()) & !PLACE
    }
}

/// Gives each slot a key that holds only its place, or says that it is vacant.
#[inline(always)]
pub fn mark_slots(keys: &mut Vec<Keys>, tasks: usize) {
    keys.clear();
    keys.resize(tasks.div_ceil(BLOCK), Aligned(std::array::from_fn(|place| place as i32)));
    if let Some(partial) = keys.get_mut(tasks / BLOCK) {
        partial.0[tasks % BLOCK..].fill(VACANT);
    }
}

/// Marks a slot as vacant. It stores a whole vector, because the next round's vector load would
/// stall on a scalar store.
#[inline(always)]
pub fn vacate<S: Simd>(simd: S, keys: &mut [Keys], slot: usize) {
    let lanes = &mut keys[slot / BLOCK].0.as_chunks_mut().0[slot % BLOCK / 16];
    let is_slot = i32x16::from_fn(simd, |lane| lane as i32).simd_eq((slot % 16) as i32);
    is_slot
        .select(i32x16::splat(simd, VACANT), i32x16::load_array_ref(simd, lanes))
        .store_array(lanes);
}

/// A bit for each place whose key reaches `threshold`.
#[inline(always)]
pub fn places_reaching<S: Simd>(simd: S, keys: &Keys, threshold: i32) -> u64 {
    let mut places = 0;
    for (vector, lanes) in keys.0.as_chunks().0.iter().enumerate() {
        let reaching = i32x16::load_array_ref(simd, lanes).simd_ge(threshold);
        places |= reaching.to_bitmask() << (16 * vector);
    }
    places
}

/// For each lane, the two highest keys so far, and the first slot of the block that holds the
/// highest.
pub struct TopKeys<S: Simd> {
    aim: Aim,
    top: i32x16<S>,
    runner_up: i32x16<S>,
    block_start: i32x16<S>,
    /// The highest keys before the present block, and that block's first slot.
    top_before: i32x16<S>,
    present_start: i32x16<S>,
}

impl<S: Simd> TopKeys<S> {
    #[inline(always)]
    pub fn new(simd: S, aim: Aim) -> Self {
        let none = i32x16::splat(simd, VACANT);
        let zero = i32x16::splat(simd, 0);
        Self {
            aim,
            top: none,
            runner_up: none,
            block_start: zero,
            top_before: none,
            present_start: zero,
        }
    }

    /// Puts a vector of the present block's priorities in their keys, and ranks them.
    #[inline(always)]
    pub fn enter(&mut self, simd: S, priorities: f32x16<S>, keys: &mut [i32; 16]) {
        let marks = i32x16::load_array_ref(simd, keys) & (VACANT | PLACE);
        let bits = priorities.bitcast::<i32x16<S>>() ^ self.aim.inversion();
        let key = bits & !(VACANT | PLACE) | marks;
        key.store_array(keys);
        self.runner_up = self.runner_up.max(self.top.min(key));
        self.top = self.top.max(key);
    }

    /// Goes on to the next block.
    #[inline(always)]
    pub fn end_block(&mut self) {
        let has_risen = self.top.simd_gt(self.top_before);
        self.block_start = has_risen.select(self.present_start, self.block_start);
        self.top_before = self.top;
        self.present_start += BLOCK as i32;
    }

    /// The slot with the highest key, and its priority, which is rounded to the losing side.
    #[inline(always)]
    pub fn winner(&self) -> (usize, f32) {
        let key = self.top.reduce_max();
        // A key's last four bits are its lane.
        let slot = self.block_start.to_array()[key as usize % 16] + (key & PLACE);
        (slot as usize, f32::from_bits(((key & !PLACE) ^ self.aim.inversion()) as u32))
    }

    /// How many keys reach `threshold`, counting two a lane at most.
    #[inline(always)]
    pub fn reaching(&self, threshold: i32) -> u32 {
        self.top.simd_ge(threshold).to_bitmask().count_ones()
            + self.runner_up.simd_ge(threshold).to_bitmask().count_ones()
    }
}
