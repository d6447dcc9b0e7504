//! The tails and quantiles that the tests need.

use std::f64::consts::{PI, SQRT_2};
use std::sync::LazyLock;

use statrs::distribution::{ChiSquared, ContinuousCDF, Normal, StudentsT};

use crate::ALPHA;

/// The chance that a standard normal exceeds `z`.
pub(crate) fn normal_tail(z: f64) -> f64 {
    0.5 * libm::erfc(z / SQRT_2)
}

/// The value that a standard normal exceeds with this chance.
pub(crate) fn normal_critical(tail: f64) -> f64 {
    -Normal::standard().inverse_cdf(tail)
}

/// The chance that chi-squared with these degrees of freedom exceeds `statistic`.
pub(crate) fn chi_squared_tail(statistic: f64, degrees: usize) -> f64 {
    ChiSquared::new(degrees as f64).expect("a degree of freedom").sf(statistic)
}

/// The half-width of a 95% interval, in standard errors.
pub(crate) fn t_critical(degrees: usize) -> f64 {
    // The inverse in statrs is slow, so its values are cached. It also loses accuracy with many
    // degrees of freedom, which is where the series is at its most accurate.
    static FEW_DEGREES: LazyLock<Vec<f64>> = LazyLock::new(|| (1..=200).map(t_inverse).collect());
    match FEW_DEGREES.get(degrees - 1) {
        Some(&critical) => critical,
        None => t_series(degrees as f64),
    }
}

fn t_inverse(degrees: u32) -> f64 {
    let student = StudentsT::new(0.0, 1.0, f64::from(degrees)).expect("a degree of freedom");
    student.inverse_cdf(1.0 - ALPHA / 2.0)
}

/// Fisher's expansion in 1 / degrees. Each coefficient is an odd polynomial in the normal quantile.
fn t_series(degrees: f64) -> f64 {
    let z = normal_critical(ALPHA / 2.0);
    let odd = |terms: &[f64]| z * terms.iter().fold(0.0, |sum, term| sum * z * z + term);
    let from_the_last = [
        odd(&[79.0, 776.0, 1482.0, -1920.0, -945.0]) / 92160.0,
        odd(&[3.0, 19.0, 17.0, -15.0]) / 384.0,
        odd(&[5.0, 16.0, 3.0]) / 96.0,
        odd(&[1.0, 1.0]) / 4.0,
    ];
    z + from_the_last.iter().fold(0.0, |sum, coefficient| (sum + coefficient) / degrees)
}

/// The 95th percentile of the range of `count` standard normals, by bisection.
pub(crate) fn range_critical(count: usize) -> f64 {
    let mut low = 0.0;
    let mut high = 16.0;
    for _ in 0..50 {
        let middle = (low + high) / 2.0;
        if chance_of_range_within(middle, count) < 1.0 - ALPHA {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}

/// The integral, over where the least of the normals lies, of the chance that the rest are within
/// `range` above it. The integrand is smooth and dies away, so a plain sum is exact to rounding.
fn chance_of_range_within(range: f64, count: usize) -> f64 {
    const STEP: f64 = 0.02;
    let mut sum = 0.0;
    for step in -500..=500 {
        let least = f64::from(step) * STEP;
        let density = libm::exp(-least * least / 2.0) / (2.0 * PI).sqrt();
        let one_within = normal_tail(least) - normal_tail(least + range);
        sum += density * libm::pow(one_within, count as f64 - 1.0);
    }
    count as f64 * STEP * sum
}
