//! Random weights that add up to a given total.

use gridsweep_core::Seed;

use crate::MAX_WEIGHT;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spread {
    Uniform,
    /// Client 0 holds a tenth of the total, and the rest are uniform.
    Skewed,
    /// In proportion to 1, 1/2, 1/3, ...
    Zipf,
    Equal,
}

impl Spread {
    /// `total` must allow each client a weight from 1 to the limit.
    pub fn draw(self, clients: usize, total: u64, seed: Seed) -> Vec<u64> {
        let mut rng = seed.rng();
        let shares = match self {
            Self::Skewed if clients > 1 => {
                let others = clients as u64 - 1;
                let least = total.saturating_sub(others * MAX_WEIGHT).max(1);
                let first = (total / 10).clamp(least, MAX_WEIGHT.min(total - others));
                return [vec![first], Self::Uniform.draw(clients - 1, total - first, seed)]
                    .concat();
            }
            Self::Uniform | Self::Skewed => (0..clients).map(|_| 1.0 - rng.unit()).collect(),
            Self::Zipf => (1..=clients).map(|rank| 1.0 / rank as f64).collect(),
            Self::Equal => vec![1.0; clients],
        };
        scale_to(&shares, total)
    }
}

/// The greatest multiple of `shares` whose rounded weights fit, with what is left handed out singly.
fn scale_to(shares: &[f64], total: u64) -> Vec<u64> {
    let scaled = |factor: f64| {
        shares.iter().map(move |share| ((share * factor + 0.5) as u64).clamp(1, MAX_WEIGHT))
    };
    // Positive floats order as their bits do, so this halving ends on adjacent factors.
    let (mut low, mut high) = (0.25_f64.to_bits(), 1e30_f64.to_bits());
    while high - low > 1 {
        let middle = low.midpoint(high);
        match scaled(f64::from_bits(middle)).sum::<u64>().cmp(&total) {
            std::cmp::Ordering::Less => low = middle,
            std::cmp::Ordering::Equal => (low, high) = (middle, middle),
            std::cmp::Ordering::Greater => high = middle,
        }
    }
    let mut weights: Vec<u64> = scaled(f64::from_bits(low)).collect();
    let left = total - weights.iter().sum::<u64>();
    weights
        .iter_mut()
        .filter(|weight| **weight < MAX_WEIGHT)
        .take(left as usize)
        .for_each(|weight| *weight += 1);
    weights
}
