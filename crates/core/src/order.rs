//! The tie rule that the studies share.

/// The position and value of the least, the first on a tie.
#[inline]
pub fn first_least(values: impl IntoIterator<Item = f64>) -> (usize, f64) {
    let keep_least =
        |best: (usize, f64), next: (usize, f64)| if next.1 < best.1 { next } else { best };
    values.into_iter().enumerate().fold((0, f64::INFINITY), keep_least)
}
