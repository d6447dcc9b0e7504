//! The unit that all times are multiples of, if they are whole numbers or short decimals.

use super::rounding;
use crate::Problem;

/// What times are multiplied by in the hope of whole numbers.
const SCALES: [f64; 4] = [1.0, 10.0, 100.0, 1000.0];
/// How far a decimal may be from its value as written, as a share of it.
const DECIMAL_ERROR: f64 = 4.0 * f64::EPSILON;
/// A unit is of no use unless rounding moves a load by far less than this share of it.
const TOLERANCE: f64 = 1e-3;

/// The fraction `multiple` / `scale`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Unit {
    multiple: f64,
    scale: f64,
}

impl Unit {
    /// The greatest unit of the ready times and of the times up to `horizon`, by which some plan
    /// ends. A longer time is in no optimal plan.
    pub fn of(problem: &Problem, horizon: f64) -> Option<Self> {
        let longest = horizon * (1.0 + rounding(problem));
        let times = problem.ready().iter().chain(&problem.times).filter(|&&time| time <= longest);
        let mut scales = SCALES
            .into_iter()
            .filter(|scale| horizon * scale * rounding(problem) < TOLERANCE / 8.0);
        scales.find_map(|scale| {
            let multiple = common_divisor(times.clone(), scale)?;
            (multiple > 0).then_some(Self { multiple: multiple as f64, scale })
        })
    }

    pub fn size(self) -> f64 {
        self.multiple / self.scale
    }

    /// The greatest multiple that is not above `time`, or is so only by rounding.
    pub fn at_most(self, time: f64) -> f64 {
        (time / self.size() + TOLERANCE).floor() * self.size()
    }

    /// The least multiple of the unit above `limit`. A sum of decimals may be rounded down, so
    /// unless the times are whole numbers, the result is multiplied by `margin` to allow for that.
    pub fn next_makespan(self, limit: f64, margin: f64) -> f64 {
        let next = ((limit / self.size()).floor() + 1.0) * self.size();
        if self.scale == 1.0 { next } else { next * margin }
    }
}

/// The greatest common divisor of the times x `scale`, if those are all whole.
fn common_divisor<'a>(times: impl Iterator<Item = &'a f64>, scale: f64) -> Option<i64> {
    let error = if scale == 1.0 { 0.0 } else { DECIMAL_ERROR };
    let mut divisor = 0;
    for time in times {
        let scaled = time * scale;
        let mut whole = (scaled + 0.5) as i64;
        if (scaled - whole as f64).abs() > error * scaled {
            return None;
        }
        while divisor != 1 && whole != 0 {
            (divisor, whole) = (whole, divisor % whole);
        }
    }
    Some(divisor)
}
