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

pub(crate) fn chi_squared_tail(statistic: f64, degrees: usize) -> f64 {
    ChiSquared::new(degrees as f64).expect("a degree of freedom").sf(statistic)
}

/// The half-width of a 95% interval, in standard errors.
pub(crate) fn t_critical(degrees: usize) -> f64 {
    // The library's inverse is slow, and loses accuracy with many degrees, where a series gains it.
    static FEW: LazyLock<Vec<f64>> = LazyLock::new(|| {
        let student = |degrees| StudentsT::new(0.0, 1.0, f64::from(degrees)).expect("a degree");
        (1..=200).map(|degrees| student(degrees).inverse_cdf(1.0 - ALPHA / 2.0)).collect()
    });
    if degrees <= 200 {
        return FEW[degrees - 1];
    }
    // Fisher's expansion in 1 / degrees.
    let z = normal_critical(ALPHA / 2.0);
    let odd = |terms: &[f64]| z * terms.iter().fold(0.0, |sum, term| sum * z * z + term);
    let terms = [
        odd(&[79.0, 776.0, 1482.0, -1920.0, -945.0]) / 92160.0,
        odd(&[3.0, 19.0, 17.0, -15.0]) / 384.0,
        odd(&[5.0, 16.0, 3.0]) / 96.0,
        odd(&[1.0, 1.0]) / 4.0,
    ];
    z + terms.iter().fold(0.0, |sum, term| (sum + term) / degrees as f64)
}

/// The 95th percentile of the range of `count` standard normals.
pub(crate) fn range_critical(count: usize) -> f64 {
    // The integrand is smooth and dies away, so a plain sum is exact to rounding.
    const STEP: f64 = 0.02;
    let within = |range: f64| -> f64 {
        let least_at = |z: f64| {
            let density = libm::exp(-z * z / 2.0) / (2.0 * PI).sqrt();
            density * libm::pow(normal_tail(z) - normal_tail(z + range), count as f64 - 1.0)
        };
        count as f64 * STEP * (-500..=500).map(|at| least_at(f64::from(at) * STEP)).sum::<f64>()
    };
    let (mut low, mut high) = (0.0, 16.0);
    for _ in 0..50 {
        let middle = (low + high) / 2.0;
        *(if within(middle) < 1.0 - ALPHA { &mut low } else { &mut high }) = middle;
    }
    low
}
