//! The change from the baseline's value to an algorithm's, on the same instance.

use std::f64::consts::LN_2;

use crate::Rounding;
use crate::rounding::TOLERANCE;

/// How a value is compared with the baseline's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Contrast {
    /// The value over the baseline's. Statistics are taken of its logarithm.
    Ratio,
    /// The value less the baseline's.
    Difference,
}

/// The log ratio or the difference of one pair.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Change {
    /// Positive if the value is over the baseline's, and exactly zero for a tie.
    pub amount: f64,
    /// How much of the amount rounding could account for.
    pub slack: f64,
    /// The amount that it would be if the metric changed by a factor of two.
    pub doubling: f64,
    /// The pair's weight in the mean. Only the proportions between pairs matter.
    pub weight: f64,
}

impl Contrast {
    /// The change from `base` to `value`, with a weight of 1. `None` if either is missing.
    pub fn change(self, value: f64, base: f64, rounding: Rounding) -> Option<Change> {
        if value.is_nan() || base.is_nan() {
            return None;
        }
        let amount = match self {
            _ if rounding.ties(value, base) => 0.0,
            // Always the log of the larger over the smaller, so that swapping the sides changes
            // nothing but the sign.
            Self::Ratio if value < base => -libm::log(base / value),
            Self::Ratio => libm::log(value / base),
            Self::Difference => value - base,
        };
        let slack = match self {
            Self::Ratio => TOLERANCE,
            Self::Difference => rounding.slack(value, base),
        };
        let doubling = match self {
            Self::Ratio => LN_2,
            Self::Difference => value.abs().max(base.abs()),
        };
        Some(Change { amount, slack, doubling, weight: 1.0 })
    }

    /// The ratio or the difference that the amount of a change stands for.
    pub fn shown(self, amount: f64) -> f64 {
        match self {
            Self::Ratio => libm::exp(amount),
            Self::Difference => amount,
        }
    }

    /// `ratio` or `difference`.
    pub fn word(self) -> &'static str {
        match self {
            Self::Ratio => "ratio",
            Self::Difference => "difference",
        }
    }
}

impl Change {
    /// Makes this the weighted mean of itself and `other`, which is how pairs that are not
    /// independent are merged into one. Start from `Change::default()`, which has no weight.
    pub fn absorb(&mut self, other: Self) {
        self.weight += other.weight;
        let share = other.weight / self.weight;
        self.amount += share * (other.amount - self.amount);
        self.slack += share * (other.slack - self.slack);
        self.doubling += share * (other.doubling - self.doubling);
        if self.amount.abs() <= self.slack {
            self.amount = 0.0;
        }
    }
}

/// Each value with the baseline's. A side with a single value is paired with each of the other's.
pub fn pairs(values: &[f64], baseline: &[f64]) -> impl Iterator<Item = (f64, f64)> {
    let count = values.len().max(baseline.len());
    values.iter().copied().cycle().zip(baseline.iter().copied().cycle()).take(count)
}
