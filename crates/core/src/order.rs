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
