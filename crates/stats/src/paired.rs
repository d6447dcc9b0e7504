//! An algorithm against a baseline on the same instances.

use crate::{Interval, Mean, SignedRank};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    Ratio,
    Difference,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Paired {
    /// A ratio is asked for in vain if some pair has a zero on one side only, or a negative value.
    /// Dropping such pairs would hide the largest gains or losses, so differences stand in.
    pub scale: Scale,
    /// Pairs that lack a value on either side.
    pub dropped: usize,
    /// Pairs where the algorithm's value is under, at or over the baseline's.
    pub lower: usize,
    pub ties: usize,
    pub higher: usize,
    /// Of the log ratios or the differences.
    pub change: Option<Mean>,
    pub test: Option<SignedRank>,
}

impl Paired {
    /// NaN marks a missing value. A side with a single value is paired with each of the other's.
    pub fn compare(mut values: Vec<f64>, baseline: &[f64], scale: Scale) -> Self {
        if let [only] = values[..] {
            values.resize(baseline.len(), only);
        }
        let has_no_ratio = |(&value, &base): (&f64, &f64)| {
            value != base && value.min(base) <= 0.0 && !value.is_nan() && !base.is_nan()
        };
        let undefined = values.iter().zip(baseline.iter().cycle()).any(has_no_ratio);
        let scale = if undefined { Scale::Difference } else { scale };
        for (value, &base) in values.iter_mut().zip(baseline.iter().cycle()) {
            *value = scale.change(*value, base);
        }
        let instances = values.len();
        values.retain(|change| !change.is_nan());
        let lower = values.iter().filter(|&&change| change < 0.0).count();
        let higher = values.iter().filter(|&&change| change > 0.0).count();
        Self {
            scale,
            dropped: instances - values.len(),
            lower,
            ties: values.len() - lower - higher,
            higher,
            change: Mean::of(&values),
            test: (!values.is_empty()).then(|| SignedRank::test(&mut values)),
        }
    }

    pub fn pairs(&self) -> usize {
        self.lower + self.ties + self.higher
    }

    /// The geometric mean ratio, or the mean difference.
    pub fn estimate(&self) -> Option<f64> {
        Some(self.scale.shown(self.change?.value))
    }

    pub fn interval(&self) -> Option<Interval> {
        let Interval { low, high } = self.change?.interval()?;
        Some(Interval { low: self.scale.shown(low), high: self.scale.shown(high) })
    }
}

impl Scale {
    /// The log ratio or the difference.
    pub fn change(self, value: f64, base: f64) -> f64 {
        match self {
            _ if value == base => 0.0,
            // Always the log of the larger over the smaller, so that 3/2 and 2/3 tie exactly.
            Self::Ratio if value < base => -libm::log(base / value),
            Self::Ratio => libm::log(value / base),
            Self::Difference => value - base,
        }
    }

    /// The ratio or the difference that a change stands for.
    pub fn shown(self, change: f64) -> f64 {
        if self == Self::Ratio { libm::exp(change) } else { change }
    }
}
