//! A straight line by least squares.

use crate::Mean;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Line {
    pub slope: f64,
    pub intercept: f64,
}

impl Line {
    /// `None` unless there are two different x.
    pub fn fit(points: &[(f64, f64)]) -> Option<Self> {
        let (xs, ys): (Vec<f64>, Vec<f64>) = points.iter().copied().unzip();
        let (mean_x, mean_y) = (Mean::of(&xs)?.value, Mean::of(&ys)?.value);
        let spread: f64 = xs.iter().map(|x| (x - mean_x).powi(2)).sum();
        let joint: f64 = points.iter().map(|(x, y)| (x - mean_x) * (y - mean_y)).sum();
        let slope = (spread > 0.0).then(|| joint / spread)?;
        Some(Self { slope, intercept: mean_y - slope * mean_x })
    }
}
