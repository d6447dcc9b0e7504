//! Seeds and random draws that are the same on every platform.
//!
//! The distributions are written here on `libm`, because those of `rand_distr` switch to the
//! platform's `exp` and `ln` as soon as any crate in the build enables `num-traits/std`.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng as _, SeedableRng};
use xxhash_rust::xxh3::xxh3_64;

/// A point in the tree of random streams: root, scenario, instance, algorithm.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Seed(pub u64);

impl Seed {
    /// The stream under this one that has this name.
    pub fn named(self, name: &str) -> Self {
        self.numbered(xxh3_64(name.as_bytes()))
    }

    /// The stream under this one that has this number.
    pub fn numbered(self, index: u64) -> Self {
        // The parent seed is hashed as data, along with the index. It is not used as XXH3's own
        // seed, which for a short input is only XORed in, so that different pairs would collide.
        let both = u128::from(self.0) << 64 | u128::from(index);
        Self(xxh3_64(&both.to_le_bytes()))
    }

    /// A generator at the start of this stream.
    pub fn rng(self) -> Rng {
        Rng(Xoshiro256PlusPlus::seed_from_u64(self.0))
    }
}

/// A source of random draws.
#[derive(Debug, Clone)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform on [0, 1).
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as i64 as f64 / (1_u64 << 53) as f64
    }

    /// Uniform on [low, high).
    #[inline]
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    /// Uniform on 0..count, with a bias under count / 2^64.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    /// True with this probability.
    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// Fills some items in order, each by `draw`.
    #[inline]
    pub fn fill_with<T>(&mut self, items: &mut [T], draw: impl Fn(&mut Self) -> T) {
        // A copy of the generator can stay in registers.
        let mut rng = self.clone();
        for item in items {
            *item = draw(&mut rng);
        }
        *self = rng;
    }

    /// A position, with a chance in proportion to its weight.
    pub fn weighted(&mut self, weights: &[f64]) -> usize {
        let mut left = self.unit() * weights.iter().sum::<f64>();
        for (position, weight) in weights.iter().enumerate() {
            left -= weight;
            if left < 0.0 {
                return position;
            }
        }
        weights.len() - 1
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// Standard normal, by Marsaglia's polar method.
    pub fn normal(&mut self) -> f64 {
        loop {
            let x = self.between(-1.0, 1.0);
            let y = self.between(-1.0, 1.0);
            let square = x * x + y * y;
            if square > 0.0 && square < 1.0 {
                return x * (-2.0 * libm::log(square) / square).sqrt();
            }
        }
    }

    /// Gamma with this mean and coefficient of variation.
    pub fn gamma(&mut self, mean: f64, variation: f64) -> f64 {
        let shape = 1.0 / (variation * variation);
        if shape.is_finite() { mean * (self.standard_gamma(shape) / shape) } else { mean }
    }

    /// The method of Marsaglia and Tsang (2000), with their names for its variables.
    fn standard_gamma(&mut self, shape: f64) -> f64 {
        if shape < 1.0 {
            return self.standard_gamma(shape + 1.0) * libm::pow(1.0 - self.unit(), 1.0 / shape);
        }
        let d = shape - 1.0 / 3.0;
        let c = 1.0 / (9.0 * d).sqrt();
        loop {
            let x = self.normal();
            let root = 1.0 + c * x;
            let v = root * root * root;
            let u = self.unit();
            let squeezed = u < 1.0 - 0.0331 * (x * x) * (x * x);
            if v > 0.0 && (squeezed || libm::log(u) < 0.5 * x * x + d * (1.0 - v + libm::log(v))) {
                return d * v;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn neighbouring_roots_share_no_stream() {
        let seeds: HashSet<u64> = (0..64)
            .flat_map(|root| (0..64).map(move |index| Seed(root).numbered(index).0))
            .collect();
        assert_eq!(seeds.len(), 64 * 64);
    }

    #[test]
    fn gamma_has_the_mean_and_variation_asked_for() {
        let mut rng = Seed(1).rng();
        for variation in [0.0, 0.1, 0.6, 1.5] {
            let draws: Vec<f64> = (0..100_000).map(|_| rng.gamma(50.0, variation)).collect();
            let mean = draws.iter().sum::<f64>() / 1e5;
            let deviation = (draws.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / 1e5).sqrt();
            assert!((mean / 50.0 - 1.0).abs() < 0.02, "mean {mean} at {variation}");
            assert!((deviation / mean - variation).abs() <= 0.02 * variation, "at {variation}");
        }
    }
}
