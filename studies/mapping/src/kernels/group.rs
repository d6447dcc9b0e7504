//! The times or loads of 16 machines, held in vectors.

use std::ops::Add;

use fearless_simd::{f64x8, mask64x8, prelude::*};

use super::vectors::{Aligned, padded_group};

/// How many machines a group has.
pub const GROUP: usize = 16;

/// A group as it lies in memory.
pub type StoredGroup = Aligned<f64, GROUP>;
/// A group of machines that are never chosen.
pub const NEVER: StoredGroup = Aligned([f64::INFINITY; GROUP]);

/// A number for each machine of a group. None is NaN or -0, so all SIMD levels order them alike.
#[derive(Clone, Copy)]
pub struct Group<S: Simd>(pub [f64x8<S>; 2]);

/// Some of a group's machines.
#[derive(Clone, Copy)]
pub struct Lanes<S: Simd>([mask64x8<S>; 2]);

impl<S: Simd> Group<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: f64) -> Self {
        Self([f64x8::splat(simd, value); 2])
    }

    /// The first 16 values, with infinity for any that are missing.
    #[inline(always)]
    pub fn padded(simd: S, values: &[f64]) -> Self {
        Self(padded_group(simd, values))
    }

    #[inline(always)]
    pub fn load(simd: S, stored: &StoredGroup) -> Self {
        Self::padded(simd, &stored.0)
    }

    #[inline(always)]
    pub fn store(self, stored: &mut StoredGroup) {
        self.store_in(&mut stored.0);
    }

    #[inline(always)]
    pub fn store_in(self, values: &mut [f64; GROUP]) {
        self.0[0].store_slice(&mut values[..8]);
        self.0[1].store_slice(&mut values[8..]);
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self([self.0[0].min(other.0[0]), self.0[1].min(other.0[1])])
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self([self.0[0].max(other.0[0]), self.0[1].max(other.0[1])])
    }

    /// The lesser of each lane and the one 8 further on.
    #[inline(always)]
    pub fn folded(self) -> f64x8<S> {
        self.0[0].min(self.0[1])
    }

    /// The least of the 16.
    #[inline(always)]
    pub fn least(self) -> f64 {
        self.folded().reduce_min()
    }

    #[inline(always)]
    pub fn equal_to(self, value: f64) -> Lanes<S> {
        Lanes([self.0[0].simd_eq(value), self.0[1].simd_eq(value)])
    }

    #[inline(always)]
    pub fn at_most(self, value: f64) -> Lanes<S> {
        Lanes([self.0[0].simd_le(value), self.0[1].simd_le(value)])
    }

    #[inline(always)]
    pub fn is_same_as(self, other: Self) -> bool {
        (self.0[0].simd_eq(other.0[0]) & self.0[1].simd_eq(other.0[1])).all_true()
    }
}

impl<S: Simd> Add for Group<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1]])
    }
}

impl<S: Simd> Lanes<S> {
    /// Only this lane.
    #[inline(always)]
    pub fn only(simd: S, lane: usize) -> Self {
        let bits = 1 << lane;
        Self([mask64x8::from_bitmask(simd, bits), mask64x8::from_bitmask(simd, bits >> 8)])
    }

    /// A bit for each lane, the first lane's lowest.
    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.0[0].to_bitmask() | self.0[1].to_bitmask() << 8
    }

    /// The lowest of the lanes. There must be at least one.
    #[inline(always)]
    pub fn first(self) -> usize {
        self.bits().trailing_zeros() as usize
    }

    /// `inside` in these lanes, and `outside` in the others.
    #[inline(always)]
    pub fn select(self, inside: Group<S>, outside: Group<S>) -> Group<S> {
        Group([
            self.0[0].select(inside.0[0], outside.0[0]),
            self.0[1].select(inside.0[1], outside.0[1]),
        ])
    }
}
