//! A straight line by least squares.

use crate::Mean;

/// The line y = slope · x + intercept.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LinearFit {
    /// The rise in y for each unit of x.
    pub slope: f64,
    /// The y at x = 0.
    pub intercept: f64,
}

impl LinearFit {
    /// The line nearest to the points, each an x and a y. It is `None` unless two x values differ.
    pub fn of(points: &[(f64, f64)]) -> Option<Self> {
        let (xs, ys): (Vec<f64>, Vec<f64>) = points.iter().copied().unzip();
        let mean_x = Mean::of(&xs)?.value;
        let mean_y = Mean::of(&ys)?.value;
        let squares: f64 = xs.iter().map(|x| (x - mean_x).powi(2)).sum();
        let products: f64 = points.iter().map(|(x, y)| (x - mean_x) * (y - mean_y)).sum();
        let slope = (squares > 0.0).then(|| products / squares)?;
        Some(Self { slope, intercept: mean_y - slope * mean_x })
    }
}
