//! A virtual time as a fixed-point number that never drifts.
//!
//! A pass is a whole number of ticks of 2^-64, and the remainder of each division by the weight is
//! carried to the next. Two unequal passes s / w and s' / w' differ by at least 1 / (w·w'), which
//! is at least one tick, so comparing their whole ticks is exact.

use std::hint::select_unpredictable;

/// The ticks in one period, which is the virtual time in which each client is owed its weight.
pub const PERIOD: i128 = 1 << 64;
/// No client's pass strays farther than this from the global pass, whatever it is charged.
pub const MAX_LEAD: i128 = PERIOD << 36;

/// The virtual time `ticks + remainder / weight`. It is aligned so that it lies in one cache line.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(32))]
pub struct Pass {
    pub(super) ticks: i128,
    remainder: u64,
    pub(super) weight: u64,
}

impl Pass {
    pub(super) fn new(ticks: i128, weight: u64) -> Self {
        Self { ticks, remainder: 0, weight }
    }

    /// One quantum, as whole ticks and a remainder of at most the weight. A period is one tick more
    /// than the greatest `u64`, so this needs no 128-bit division.
    #[inline]
    fn stride(&self) -> (u64, u64) {
        (u64::MAX / self.weight, u64::MAX % self.weight + 1)
    }

    /// Adds `quanta / weight` periods, but no more than [`MAX_LEAD`].
    #[inline]
    pub(super) fn advance(&mut self, quanta: u64) {
        if quanta == 1 {
            let (stride, stride_remainder) = self.stride();
            let remainder = self.remainder + stride_remainder;
            let carries = remainder >= self.weight;
            self.remainder = remainder - select_unpredictable(carries, self.weight, 0);
            self.ticks += i128::from(stride) + i128::from(carries);
            return;
        }
        let weight = u128::from(self.weight);
        let dividend = u128::from(quanta) << 64 | u128::from(self.remainder);
        let step = dividend / weight;
        self.ticks += step.min(MAX_LEAD as u128) as i128;
        self.remainder = (dividend - step * weight) as u64;
    }

    /// Gives the time that is `quanta / weight` periods earlier.
    #[inline]
    pub(super) fn before(self, quanta: u64) -> Self {
        if quanta == 1 {
            let (stride, stride_remainder) = self.stride();
            let borrows = self.remainder < stride_remainder;
            let remainder = self.remainder + select_unpredictable(borrows, self.weight, 0);
            let ticks = self.ticks - i128::from(stride) - i128::from(borrows);
            return Self { ticks, remainder: remainder - stride_remainder, ..self };
        }
        let weight = u128::from(self.weight);
        let dividend = u128::from(quanta) << 64;
        let step = dividend.saturating_sub(self.remainder.into()).div_ceil(weight);
        let remainder = (step * weight + u128::from(self.remainder) - dividend) as u64;
        Self { ticks: self.ticks - step as i128, remainder, ..self }
    }

    /// Gives the length of time that is worth as many quanta at another weight.
    pub(super) fn rescaled(self, weight: u64) -> Self {
        let dividend =
            self.ticks.saturating_mul(self.weight.into()).saturating_add(self.remainder.into());
        Self {
            ticks: dividend.div_euclid(weight.into()).clamp(-MAX_LEAD, MAX_LEAD),
            remainder: dividend.rem_euclid(weight.into()) as u64,
            weight,
        }
    }

    /// Whether this time is later than `other`, but by less than a whole tick.
    pub(super) fn is_just_after(self, other: Self) -> bool {
        self.ticks == other.ticks
            && u128::from(self.remainder) * u128::from(other.weight)
                > u128::from(other.remainder) * u128::from(self.weight)
    }
}
