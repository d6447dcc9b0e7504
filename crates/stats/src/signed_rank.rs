//! Wilcoxon's two-sided signed-rank test, with zeros left out and tied ranks averaged.

use crate::distributions::normal_tail;

/// Up to this many differences, every way to flip their signs is counted.
const EXACT_LIMIT: usize = 50;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SignedRank {
    /// At least [`Self::LEAST_P`], which stands for anything smaller.
    pub p_value: f64,
    /// The rank-biserial correlation: 1 if all differences are positive. `None` if all are zero.
    pub effect: Option<f64>,
}

impl SignedRank {
    pub const LEAST_P: f64 = 1e-300;

    /// Leaves `differences` in another order.
    pub fn test(differences: &mut [f64]) -> Self {
        differences.sort_unstable_by_key(|difference| difference.abs().to_bits());
        let nonzero = &differences[differences.partition_point(|&difference| difference == 0.0)..];
        let exact = nonzero.len() <= EXACT_LIMIT;
        // Ranks are doubled, so that averages stay whole.
        let (mut ranks, mut ranked, mut positive, mut squares) = (Vec::new(), 0, 0.0, 0.0);
        for tied in nonzero.chunk_by(|a, b| a.abs() == b.abs()) {
            let rank = 2 * ranked + tied.len() + 1;
            ranked += tied.len();
            positive += rank as f64 * tied.iter().filter(|&&x| x > 0.0).count() as f64;
            squares += (rank as f64).powi(2) * tied.len() as f64;
            ranks.extend(std::iter::repeat_n(rank, if exact { tied.len() } else { 0 }));
        }
        let total = ranked as f64 * (ranked + 1) as f64;
        let tail = if exact {
            chance_of_at_most(positive.min(total - positive) as usize, &ranks)
        } else {
            normal_tail((2.0 * positive - total).abs() / squares.sqrt())
        };
        Self {
            p_value: (2.0 * tail).clamp(Self::LEAST_P, 1.0),
            effect: (ranked > 0).then(|| (2.0 * positive - total) / total),
        }
    }
}

/// The chance that the ranks sum to at most `limit`, when each is kept on the toss of a coin.
fn chance_of_at_most(limit: usize, ranks: &[usize]) -> f64 {
    let mut ways = vec![0_u64; limit + 1];
    ways[0] = 1;
    for &rank in ranks {
        (rank..=limit).rev().for_each(|sum| ways[sum] += ways[sum - rank]);
    }
    ways.iter().sum::<u64>() as f64 / (1_u64 << ranks.len()) as f64
}
