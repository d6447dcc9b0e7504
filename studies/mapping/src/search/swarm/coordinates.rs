//! What the loops over a point's coordinates share.
//!
//! Those loops treat each coordinate by itself, so the compiler turns them into vector code inside
//! `dispatch!`, and their results are the same on every SIMD level. A loop that writes and also
//! indexes may stay scalar, which is why most of them zip their lists.

use gridsweep_core::Rng;

/// Random fractions in bulk. Each has 16 bits, which is plenty for a random factor, so that one
/// step of the generator gives four.
#[derive(Clone, Default)]
pub struct Draws(Vec<[u8; 8]>);

/// One random fraction, as two bytes.
pub type Draw = [u8; 2];

impl Draws {
    /// `N` fresh lists, each with a draw for each of `count` coordinates.
    pub fn fresh<const N: usize>(&mut self, count: usize, rng: &mut Rng) -> [&[Draw]; N] {
        self.0.resize((N * count).div_ceil(4), [0; 8]);
        rng.fill_with(&mut self.0, |rng| rng.bits().to_le_bytes());
        std::array::from_fn(|list| &self.0.as_flattened().as_chunks().0[list * count..][..count])
    }
}

/// Uniform between 0 and 1.
#[inline(always)]
pub fn unit(draw: Draw) -> f64 {
    (f64::from(u16::from_le_bytes(draw)) + 0.5) / 65536.0
}

/// Brings a coordinate back between 0 and 1 as if it had bounced off the ends. Holding it at an end
/// would pile tasks on the first and last machines.
#[inline(always)]
pub fn reflect(coordinate: f64) -> f64 {
    let off_zero = coordinate.abs();
    let off_one = if off_zero > 1.0 { (2.0 - off_zero).abs() } else { off_zero };
    off_one.clamp(0.0, 1.0)
}
