//! How each algorithm's cost grows with size, from `overhead`.

use std::fmt;

use gridsweep_stats::LinearFit;
use gridsweep_store::overhead::{Overhead, Times, Timing};

use crate::number::{grouped, rounded};

/// Growth is fitted to this many of the largest sizes, since fixed costs dominate small ones.
const FITTED_SIZES: usize = 3;
/// Slower growth than this says too little about where a cost will get to.
const LEAST_EXPONENT_TO_EXTRAPOLATE: f64 = 0.7;

/// One algorithm at every size of one series.
pub struct Growth<'a> {
    /// The settings that set this series apart from the others. It is empty if there is only one.
    pub series: &'a str,
    /// The algorithm's label.
    pub algorithm: &'a str,
    /// From the smallest size, and without those that failed or were skipped.
    pub measurements: Vec<Measurement>,
}

/// What one operation takes at one size.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Measurement {
    /// The scenario's size.
    pub size: f64,
    /// Its times, in nanoseconds.
    pub times: Times,
}

/// The size at which a cost is reached.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Crossing {
    /// At or before this size, the smallest that was measured.
    Below(f64),
    /// At this size, between two that were measured.
    Interpolated(f64),
    /// At this size, if the growth goes on as it did.
    Extrapolated(f64),
    /// Not by this size, the largest that was measured.
    Above(f64),
}

impl<'a> Growth<'a> {
    /// One for each series and algorithm, in the order of the timings.
    pub fn all(overhead: &'a Overhead) -> Vec<Self> {
        let are_of_one =
            |a: &Timing, b: &Timing| a.series == b.series && a.algorithm == b.algorithm;
        overhead.timings.chunk_by(are_of_one).map(Self::new).collect()
    }

    fn new(timings: &'a [Timing]) -> Self {
        let mut measurements = Vec::new();
        for timing in timings {
            if let Ok(times) = timing.result {
                measurements.push(Measurement { size: timing.size as f64, times });
            }
        }
        Self { series: &timings[0].series, algorithm: &timings[0].algorithm, measurements }
    }

    /// The k of cost = c × size^k, or `None` if fewer than two sizes were measured.
    pub fn exponent(&self) -> Option<f64> {
        let first = self.measurements.len().saturating_sub(FITTED_SIZES);
        Some(fit_logarithms(&self.measurements[first..])?.slope)
    }

    /// The size at which one operation first takes this long.
    pub fn crossing(&self, nanoseconds: f64) -> Option<Crossing> {
        let last = self.measurements.last()?;
        let reached = self.measurements.iter().position(|it| it.times.mean.value >= nanoseconds);
        Some(match (reached, self.exponent()) {
            (Some(0), _) => Crossing::Below(self.measurements[0].size),
            (Some(at), _) => {
                let line = fit_logarithms(&self.measurements[at - 1..=at])?;
                Crossing::Interpolated(((nanoseconds.ln() - line.intercept) / line.slope).exp())
            }
            (None, Some(exponent)) if exponent >= LEAST_EXPONENT_TO_EXTRAPOLATE => {
                let factor = (nanoseconds / last.times.mean.value).powf(exponent.recip());
                Crossing::Extrapolated(last.size * factor)
            }
            (None, _) => Crossing::Above(last.size),
        })
    }
}

/// The line through the logarithms of the sizes and of the mean times.
fn fit_logarithms(measurements: &[Measurement]) -> Option<LinearFit> {
    let points: Vec<(f64, f64)> =
        measurements.iter().map(|it| (it.size.ln(), it.times.mean.value.ln())).collect();
    LinearFit::of(&points)
}

impl fmt::Display for Crossing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let two_digits = |size: f64| grouped(rounded(size, 2).round() as u64);
        match *self {
            Self::Below(size) => write!(formatter, "by {}", grouped(size as u64)),
            Self::Interpolated(size) => write!(formatter, "{}", two_digits(size)),
            Self::Extrapolated(size) => write!(formatter, "{} (extrapolated)", two_digits(size)),
            Self::Above(size) => write!(formatter, "over {}", grouped(size as u64)),
        }
    }
}

#[cfg(test)]
mod tests {
    use gridsweep_stats::Mean;

    use super::*;

    fn growth(cost: fn(f64) -> f64) -> Growth<'static> {
        let measure = |size: f64| {
            let mean = Mean { count: 1, value: cost(size), deviation: None };
            let times = Times {
                mean,
                operations: 1,
                samples: 1,
                p50: None,
                p99: None,
                p999: None,
                max: 0.0,
            };
            Measurement { size, times }
        };
        let measurements = [10.0, 100.0, 1000.0, 10_000.0].map(measure).into();
        Growth { series: "", algorithm: "", measurements }
    }

    #[test]
    fn a_crossing_says_how_far_it_rests_on_measurement() {
        let linear = growth(|size| 2.0 * size);
        assert!((linear.exponent().unwrap() - 1.0).abs() < 1e-12);
        let shown = [5.0, 640.0, 1e6].map(|cost| linear.crossing(cost).unwrap().to_string());
        assert_eq!(shown, ["by 10", "320", "500,000 (extrapolated)"]);
        assert_eq!(growth(f64::ln).crossing(1e6), Some(Crossing::Above(10_000.0)));
    }
}
