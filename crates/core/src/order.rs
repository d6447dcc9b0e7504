//! The tie rule that the studies share.

/// The position and value of the least of `values`. On a tie, the first one wins.
#[inline]
pub fn first_least(values: impl IntoIterator<Item = f64>) -> (usize, f64) {
    let mut least = (0, f64::INFINITY);
    for (position, value) in values.into_iter().enumerate() {
        if value < least.1 {
            least = (position, value);
        }
    }
    least
}

/// The positions of some scores from the lowest, with ties in order. None may be NaN.
pub fn positions_by_score(scores: impl Iterator<Item = f64>) -> Vec<usize> {
    let key = |(position, score): (usize, f64)| {
        // Adding zero turns -0 into 0. The bits are then changed to sort as the floats do.
        let bits = (score + 0.0).to_bits();
        let ascending = if bits >> 63 == 0 { bits | 1 << 63 } else { !bits };
        u128::from(ascending) << 64 | position as u128
    };
    let mut keys: Vec<u128> = scores.enumerate().map(key).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| key as u64 as usize).collect()
}
