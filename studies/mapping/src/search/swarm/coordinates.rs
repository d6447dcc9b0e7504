//! What the loops over a point's coordinates share.
//!
//! Those loops treat each coordinate by itself, so the compiler turns them into vector code inside
//! `dispatch!`, and their results are the same on every SIMD level. A loop that writes and also
//! indexes may stay scalar, which is why most of them zip their lists.

use gridsweep_core::Rng;

/// Random fractions in bulk. Each has 16 bits, which is plenty for a random factor, so that one
/// step of the generator gives four.
#[derive(Clone, Default)]
pub struct Draws(Vec<[Draw; 4]>);

/// One random fraction.
#[derive(Clone, Copy)]
pub struct Draw(u16);

impl Draws {
    /// `N` fresh lists, each with a draw for each of `count` coordinates.
    pub fn fresh<const N: usize>(&mut self, count: usize, rng: &mut Rng) -> [&[Draw]; N] {
        self.0.clear();
        self.0.resize_with((N * count).div_ceil(4), || {
            let bits = rng.bits();
            [0, 16, 32, 48].map(|shift| Draw((bits >> shift) as u16))
        });
        std::array::from_fn(|list| &self.0.as_flattened()[list * count..][..count])
    }
}

impl Draw {
    /// Uniform between 0 and 1.
    #[inline(always)]
    pub fn unit(self) -> f64 {
        (f64::from(self.0) + 0.5) / 65536.0
    }
}

/// Brings a coordinate back between 0 and 1 as if it had bounced off the ends. Holding it at an end
/// would pile tasks on the first and last machines.
#[inline(always)]
pub fn reflect(coordinate: f64) -> f64 {
    let off_zero = coordinate.abs();
    let off_one = if off_zero > 1.0 { (2.0 - off_zero).abs() } else { off_zero };
    off_one.clamp(0.0, 1.0)
}
