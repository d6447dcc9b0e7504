//! Brings times that are too small to compute with into the ordinary range.
//!
//! Sums and comparisons are right at any size. Squares and reciprocals are not: those of a time
//! near 1e-305 underflow and overflow. Whatever needs them first multiplies the times by a power
//! of two, which changes none of their digits, and so no comparison between sums of them.

use std::borrow::Cow;

use crate::Problem;
use crate::problem::{greatest, least};

/// From here up to [`Problem::MAX_TIME`], squares and reciprocals have room to spare.
const LEAST_ORDINARY_TIME: f64 = 1e-100;
/// The greatest exponent of a factor, which must itself be finite. A factor of 2^1000 lifts the
/// least subnormal number to 2^-74.
const MAX_EXPONENT: i32 = 1000;

/// The power of two that makes `time` ordinary. It is 1 for zero and for an ordinary time.
#[inline]
pub(crate) fn magnification(time: f64) -> f64 {
    if time >= LEAST_ORDINARY_TIME || time == 0.0 {
        return 1.0;
    }
    libm::scalbn(1.0, (-libm::ilogb(time)).min(MAX_EXPONENT))
}

/// A problem in units in which its best makespan is an ordinary time.
pub(crate) struct Magnified<'a> {
    /// The original problem, or a magnified copy if its times are tiny. A time that would pass
    /// `Problem::MAX_TIME` is capped there, which still leaves it far too long for any good plan.
    pub problem: Cow<'a, Problem>,
    /// What the times were multiplied by.
    pub factor: f64,
}

impl<'a> Magnified<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let factor = factor_for(problem);
        if factor == 1.0 {
            return Self { problem: Cow::Borrowed(problem), factor };
        }
        let mut magnified = problem.map_times(|time| time * factor);
        for time in &mut magnified.ready {
            *time *= factor;
        }
        Self { problem: Cow::Owned(magnified), factor }
    }
}

/// The factor that magnifies a problem's times. It is chosen for the longest time that no plan can
/// avoid. Usually the first row already shows that time to be ordinary, and the factor is 1.
pub(crate) fn factor_for(problem: &Problem) -> f64 {
    let mut unavoidable = greatest(problem.ready());
    for row in problem.rows() {
        unavoidable = unavoidable.max(least(row));
        if unavoidable >= LEAST_ORDINARY_TIME {
            return 1.0;
        }
    }
    if unavoidable > 0.0 {
        return magnification(unavoidable);
    }
    let allowed_times = problem.times.iter().copied().filter(|time| time.is_finite());
    magnification(allowed_times.fold(0.0, f64::max))
}
