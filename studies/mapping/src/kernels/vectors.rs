//! What the kernels share to get numbers into vectors.

use fearless_simd::{f64x8, prelude::*};

/// Values that start on a cache line, so that no vector load spans two.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub struct Aligned<T, const N: usize>(pub [T; N]);

/// The first 16 values, with infinity for any that are missing.
#[inline(always)]
pub fn padded_group<S: Simd>(simd: S, values: &[f64]) -> [f64x8<S>; 2] {
    let padded;
    let group = match values.first_chunk() {
        Some(whole) => whole,
        None => {
            padded = with_padding(values);
            &padded
        }
    };
    [f64x8::from_slice(simd, &group[..8]), f64x8::from_slice(simd, &group[8..])]
}

#[cold]
fn with_padding(values: &[f64]) -> [f64; 16] {
    let mut padded = [f64::INFINITY; 16];
    padded[..values.len()].copy_from_slice(values);
    padded
}

/// A power of two, which changes no digit, that brings `horizon` just under 1e18. Times up to the
/// horizon are then well inside the range of `f32`.
pub fn scale_for_f32(horizon: f64) -> f64 {
    // For a smaller horizon the factor itself would overflow.
    libm::scalbn(1.0, 58 - libm::ilogb(horizon.max(1e-290)))
}

/// Exchanges the rows and columns of a square tile. Each perfect shuffle moves one bit of a cell's
/// row to its column, and one back.
#[inline(always)]
pub fn transposed<S: Simd, V: SimdBase<S>, const N: usize>(mut tile: [V; N]) -> [V; N] {
    for _ in 0..N.ilog2() {
        let before = tile;
        for row in 0..N / 2 {
            (tile[2 * row], tile[2 * row + 1]) = before[row].interleave(before[row + N / 2]);
        }
    }
    tile
}

/// The positions of the bits that are set, the lowest first.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(position)
    })
}
