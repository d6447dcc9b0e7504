//! When two numbers differ only by rounding.
//!
//! Adding the same numbers in another order changes the last digits of the sum. Two plans that are
//! equally good can therefore score differently, and in the same direction every time, which a test
//! would take for strong evidence.

/// The share of a value that rounding may account for. A sum of 90,000 positive terms is within
/// this of the truth at worst, and one of many millions usually is.
pub(crate) const TOLERANCE: f64 = 1e-11;

/// How far rounding may have moved the values of one metric.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rounding {
    /// Smaller values are taken to be as uncertain as one of this size.
    least_size: f64,
}

impl Rounding {
    /// For sums, products and quotients, whose error is in proportion to their size.
    pub const RELATIVE: Self = Self { least_size: 0.0 };

    /// For what is left after a subtraction, such as a ratio less 1. It keeps the error of the
    /// numbers that it came from, however near to zero it is.
    pub const AFTER_SUBTRACTION: Self = Self { least_size: 1.0 };

    /// The widest gap between `a` and `b` that rounding explains.
    pub fn slack(self, a: f64, b: f64) -> f64 {
        TOLERANCE * a.abs().max(b.abs()).max(self.least_size)
    }

    /// Whether `a` and `b` are equal but for rounding. A missing value ties with nothing.
    pub fn ties(self, a: f64, b: f64) -> bool {
        let gap = (a - b).abs();
        a == b || (gap.is_finite() && gap <= self.slack(a, b))
    }

    /// Whether the values are all present, and all tie.
    pub fn is_one_value(self, values: &[f64]) -> bool {
        values.iter().all(|&value| self.ties(value, values[0]))
    }
}

/// Makes values that tie exactly equal, so that they can be sorted and ranked as they are.
///
/// Each run of values in which every one `ties` with the next is set to the least of the run.
pub fn level(values: &mut [f64], ties: impl Fn(f64, f64) -> bool) {
    let mut sorted: Vec<(usize, f64)> = values.iter().copied().enumerate().collect();
    sorted.sort_unstable_by(|(_, a), (_, b)| a.total_cmp(b));
    for run in sorted.chunk_by(|&(_, lower), &(_, higher)| ties(lower, higher)) {
        let (_, least) = run[0];
        for &(position, _) in run {
            values[position] = least;
        }
    }
}
