//! How values are spaced along an axis.

use gridsweep_stats::{Contrast, Interval};

/// The function of a value that an axis is linear in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Spacing {
    /// The value itself.
    Linear,
    /// Its logarithm.
    Log,
    /// Logarithmic, but with a place for 0, which is about a decade under the least other value.
    LogFromZero {
        /// Below this it is about linear.
        softness: f64,
    },
    /// Linear near no change and logarithmic beyond, so that one far outlier does not squash the
    /// rest.
    Stretched {
        /// What the values are. Ratios are stretched in their logarithms.
        contrast: Contrast,
        /// How far from no change it stays about linear.
        softness: f64,
    },
}

impl Spacing {
    /// Logarithmic if the values allow it and span enough to need it.
    pub fn natural(values: &[f64]) -> Self {
        match extent(values.iter().copied()) {
            Some(Interval { low, high }) if low > 0.0 && high > 4.0 * low => Self::Log,
            _ => Self::Linear,
        }
    }

    /// A logarithmic spacing for these values that can also show 0.
    pub fn log_from_zero(values: &[f64]) -> Self {
        let positive = extent(values.iter().copied().filter(|&value| value > 0.0));
        Self::LogFromZero { softness: positive.map_or(1.0, |it| it.low) / 5.0 }
    }

    /// The spacing for the rising values that a key was given. Those that start from 0 and then
    /// grow by factors would crowd together on a linear axis.
    pub fn of_levels(levels: &[f64]) -> Self {
        const CROWDED: f64 = 0.08;
        if levels.first() != Some(&0.0) {
            return Self::natural(levels);
        }
        let least_share = |spacing: Self| {
            let gaps =
                levels.windows(2).map(|pair| spacing.apply(pair[1]) - spacing.apply(pair[0]));
            gaps.fold(f64::INFINITY, f64::min) / spacing.apply(levels[levels.len() - 1])
        };
        let log = Self::log_from_zero(levels);
        let linear_share = least_share(Self::Linear);
        if linear_share < CROWDED && least_share(log) > 2.0 * linear_share {
            log
        } else {
            Self::Linear
        }
    }

    /// A stretched spacing in which the nearest third of these ratios or differences is linear.
    pub fn stretched(values: &[f64], contrast: Contrast) -> Self {
        let sizes = values.iter().map(|&value| amount(contrast, value).abs());
        let mut sizes: Vec<f64> = sizes.filter(|size| size.is_normal()).collect();
        sizes.sort_by(f64::total_cmp);
        let near = sizes.get(sizes.len() / 3).unwrap_or(&1.0);
        let far = sizes.last().unwrap_or(&1.0);
        Self::Stretched { contrast, softness: near.max(far / 300.0) }
    }

    /// What a reader must be told of it, if anything.
    pub fn remark(self) -> Option<&'static str> {
        match self {
            Self::Linear => None,
            Self::Log => Some("log scale"),
            Self::LogFromZero { .. } => Some("log scale with 0"),
            Self::Stretched { contrast: Contrast::Ratio, .. } => Some("stretched near 1"),
            Self::Stretched { contrast: Contrast::Difference, .. } => Some("stretched near 0"),
        }
    }

    /// Maps a value to the scale in which the axis is linear.
    pub fn apply(self, value: f64) -> f64 {
        match self {
            Self::Linear => value,
            Self::Log => value.ln(),
            Self::LogFromZero { softness } => (value.max(0.0) / softness).asinh(),
            Self::Stretched { contrast, softness } => (amount(contrast, value) / softness).asinh(),
        }
    }

    pub(super) fn undo(self, spaced: f64) -> f64 {
        match self {
            Self::Linear => spaced,
            Self::Log => spaced.exp(),
            Self::LogFromZero { softness } => spaced.sinh() * softness,
            Self::Stretched { contrast, softness } => contrast.shown(spaced.sinh() * softness),
        }
    }
}

/// The signed distance of a ratio or a difference from no change.
fn amount(contrast: Contrast, value: f64) -> f64 {
    match contrast {
        Contrast::Ratio => value.ln(),
        Contrast::Difference => value,
    }
}

/// From the least of the finite values to the greatest, if there are any.
pub(super) fn extent(values: impl Iterator<Item = f64>) -> Option<Interval> {
    let mut low = f64::INFINITY;
    let mut high = f64::NEG_INFINITY;
    for value in values.filter(|value| value.is_finite()) {
        low = low.min(value);
        high = high.max(value);
    }
    (low <= high).then_some(Interval { low, high })
}
