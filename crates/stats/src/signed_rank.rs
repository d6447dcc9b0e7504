//! Wilcoxon's two-sided signed-rank test, with zeros left out and tied ranks averaged.
//!
//! Ranks are doubled throughout, so that the average of tied ranks is a whole number.

use crate::Change;
use crate::distributions::normal_tail;

/// With up to this many nonzero changes the p-value is exact, from a count of every way to flip
/// their signs. With more, it comes from the normal approximation.
const EXACT_LIMIT: usize = 50;

/// The outcome of the test.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SignedRank {
    /// The two-sided p-value, which is at least [`Self::LEAST_P`].
    pub p_value: f64,
    /// The rank-biserial correlation: 1 if all changes are positive. `None` if all are zero.
    pub effect: Option<f64>,
}

impl SignedRank {
    /// The p-value that stands for anything smaller.
    pub const LEAST_P: f64 = 1e-300;

    /// Tests whether the changes are symmetric about zero. It leaves them in another order.
    pub fn test(changes: &mut [Change]) -> Self {
        // The bits of floats that are not negative sort as the floats do.
        changes.sort_unstable_by_key(|it| (it.amount.abs().to_bits(), it.slack.to_bits()));
        let nonzero = &changes[changes.partition_point(|change| change.amount == 0.0)..];
        let is_exact = nonzero.len() <= EXACT_LIMIT;

        let mut ranks = Vec::new();
        let mut ranked = 0;
        let mut positive_sum = 0.0;
        let mut sum_of_squares = 0.0;
        for tied in nonzero.chunk_by(are_one_size) {
            let rank = 2 * ranked + tied.len() + 1;
            ranked += tied.len();
            let positives = tied.iter().filter(|change| change.amount > 0.0).count();
            positive_sum += rank as f64 * positives as f64;
            sum_of_squares += (rank as f64).powi(2) * tied.len() as f64;
            if is_exact {
                ranks.resize(ranked, rank);
            }
        }

        let negative_sum = ranked as f64 * (ranked + 1) as f64 - positive_sum;
        let lead = positive_sum - negative_sum;
        let tail = if is_exact {
            chance_of_at_most(positive_sum.min(negative_sum) as usize, &ranks)
        } else {
            normal_tail(lead.abs() / sum_of_squares.sqrt())
        };
        Self {
            p_value: (2.0 * tail).clamp(Self::LEAST_P, 1.0),
            effect: (ranked > 0).then(|| lead / (positive_sum + negative_sum)),
        }
    }
}

/// Whether two changes are equal but for their signs and for rounding.
fn are_one_size(smaller: &Change, larger: &Change) -> bool {
    larger.amount.abs() - smaller.amount.abs() <= smaller.slack.max(larger.slack)
}

/// The chance that the ranks sum to at most `limit`, when each is kept on the toss of a coin.
fn chance_of_at_most(limit: usize, ranks: &[usize]) -> f64 {
    let mut ways = vec![0_u64; limit + 1];
    ways[0] = 1;
    for &rank in ranks {
        for sum in (rank..=limit).rev() {
            ways[sum] += ways[sum - rank];
        }
    }
    ways.iter().sum::<u64>() as f64 / (1_u64 << ranks.len()) as f64
}
