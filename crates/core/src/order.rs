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
    let ascending = |score: f64| {
        // Adding zero turns -0 into 0. The bits are then changed to sort as the floats do.
        let bits = (score + 0.0).to_bits();
        if bits >> 63 == 0 { bits | 1 << 63 } else { !bits }
    };
    let exact: Vec<u64> = scores.map(ascending).collect();
    // Plain words sort fastest, so each position takes the place of its score's last bits. The few
    // scores that differ only in those are put in order afterwards.
    let last_bits = exact.len().next_power_of_two() as u64 - 1;
    let mut keys: Vec<u64> = exact.iter().zip(0..).map(|(it, at)| it & !last_bits | at).collect();
    keys.sort_unstable();
    for alike in keys.chunk_by_mut(|a, b| a ^ b <= last_bits).filter(|alike| alike.len() > 1) {
        alike.sort_by_key(|key| exact[(key & last_bits) as usize]);
    }
    keys.into_iter().map(|key| (key & last_bits) as usize).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_that_differ_in_their_last_bit_are_in_order_and_zeros_tie() {
        let scores = [1.0_f64.next_up(), 0.0, 1.0, f64::NEG_INFINITY, -0.0, 1.0, -2.0];
        assert_eq!(positions_by_score(scores.into_iter()), [3, 6, 1, 4, 2, 5, 0]);
    }
}
