//! Random weights that add up to a given total.

use std::cmp::Ordering;

use gridsweep_core::{Seed, choices};

use crate::MAX_WEIGHT;

choices! {
    /// How a total weight is divided among the clients.
    pub enum Spread {
        /// In proportion to uniform random draws.
        Uniform = "uniform",
        /// Client 0 holds a tenth of the total, and the rest are uniform.
        Skewed = "skewed",
        /// In proportion to 1, 1/2, 1/3, ...
        Zipf = "zipf",
        /// As evenly as whole numbers allow.
        Equal = "equal",
    }
}

impl Spread {
    /// Draws weights that add up to `total`, which must allow each to be from 1 to [`MAX_WEIGHT`].
    pub fn draw(self, clients: usize, total: u64, seed: Seed) -> Vec<u64> {
        let mut rng = seed.rng();
        let mut uniform = |count| (0..count).map(|_| 1.0 - rng.unit()).collect::<Vec<_>>();
        let shares = match self {
            Self::Skewed if clients > 1 => [vec![0.0], uniform(clients - 1)].concat(),
            Self::Uniform | Self::Skewed => uniform(clients),
            Self::Zipf => (1..=clients).map(|rank| 1.0 / rank as f64).collect(),
            Self::Equal => vec![1.0; clients],
        };
        self.fit(&shares, total)
    }

    /// Weights that add up to `total`, in proportion to `shares` but for a skewed first client.
    pub(crate) fn fit(self, shares: &[f64], total: u64) -> Vec<u64> {
        let others = shares.len() as u64 - 1;
        if self != Self::Skewed || others == 0 {
            return scale_to(shares, total);
        }
        // Client 0 gets as near to a tenth as leaves each of the others a weight within the limits.
        let least = total.saturating_sub(others * MAX_WEIGHT).max(1);
        let most = MAX_WEIGHT.min(total - others);
        let first = (total / 10).clamp(least, most);
        [vec![first], scale_to(&shares[1..], total - first)].concat()
    }
}

/// Makes whole weights that add up to `total`, as nearly in proportion to `shares` as they can be.
fn scale_to(shares: &[f64], total: u64) -> Vec<u64> {
    let mut weights: Vec<u64> = rounded(shares, greatest_factor(shares, total)).collect();
    // Equal shares round up together, which can leave some of the total to be handed out singly.
    let left_over = total - weights.iter().sum::<u64>();
    let with_room = weights.iter_mut().filter(|weight| **weight < MAX_WEIGHT);
    for weight in with_room.take(left_over as usize) {
        *weight += 1;
    }
    weights
}

/// Finds a factor whose rounded weights add up to `total`, or else the greatest that gives less.
fn greatest_factor(shares: &[f64], total: u64) -> f64 {
    // Positive floats order as their bits do, so this bisection ends on adjacent factors.
    let mut low = 0.25_f64.to_bits();
    let mut high = 1e30_f64.to_bits();
    while high - low > 1 {
        let middle = low.midpoint(high);
        let factor = f64::from_bits(middle);
        match rounded(shares, factor).sum::<u64>().cmp(&total) {
            Ordering::Less => low = middle,
            Ordering::Equal => return factor,
            Ordering::Greater => high = middle,
        }
    }
    f64::from_bits(low)
}

fn rounded(shares: &[f64], factor: f64) -> impl Iterator<Item = u64> {
    shares.iter().map(move |share| ((share * factor + 0.5) as u64).clamp(1, MAX_WEIGHT))
}
