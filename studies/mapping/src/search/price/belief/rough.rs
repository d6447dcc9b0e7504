//! An exponential and a logarithm that are good to about 1%, and that the compiler can vectorize.
//!
//! A float's exponent is the whole part of its logarithm to base 2, and a parabola through its
//! mantissa gives the rest.

use std::f32::consts::{LN_2, LOG2_E};

/// How far the logarithm bends from its chord between 1 and 2, as the parabola's coefficient.
const BEND: f32 = 0.3435;
/// Exponents are held within this, so that sums and products of two results stay normal.
const MAX_EXPONENT: f32 = 40.0;
/// Adding this to a small float leaves the nearest whole number in its last bits.
const ROUNDER: f32 = (3 << 22) as f32;
const MANTISSA_BITS: u32 = 23;

/// About e to the power `exponent`, which is held to ±40.
#[inline(always)]
pub fn exp(exponent: f32) -> f32 {
    let binary = exponent.clamp(-MAX_EXPONENT, MAX_EXPONENT) * LOG2_E;
    let rounded = (binary - 0.5) + ROUNDER;
    let fraction = binary - (rounded - ROUNDER);
    let mantissa = 1.0 + fraction - BEND * fraction * (1.0 - fraction);
    f32::from_bits(mantissa.to_bits().wrapping_add(rounded.to_bits() << MANTISSA_BITS))
}

/// About the natural logarithm. For 0 it gives about -88, and not minus infinity.
#[inline(always)]
pub fn ln(value: f32) -> f32 {
    let whole = (value.to_bits() >> MANTISSA_BITS) as i32 - 127;
    let mantissa = value.to_bits() & ((1 << MANTISSA_BITS) - 1) | 1_f32.to_bits();
    let fraction = f32::from_bits(mantissa) - 1.0;
    (whole as f32 + fraction + BEND * fraction * (1.0 - fraction)) * LN_2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_are_within_a_percent() {
        for step in -4000..=4000 {
            let exponent = step as f32 / 100.0;
            assert!((exp(exponent) / exponent.exp() - 1.0).abs() < 0.01, "{exponent}");
            assert!((ln(exponent.exp()) - exponent).abs() < 0.01, "{exponent}");
        }
        assert_eq!(exp(-1e9), exp(-MAX_EXPONENT));
    }
}
