//! One sample's mean, spread and quantiles.

use crate::distributions::t_critical;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mean {
    pub count: usize,
    pub value: f64,
    /// The sample standard deviation, which takes two values.
    pub deviation: Option<f64>,
}

impl Mean {
    /// Leaves out NaN, which marks a missing value.
    pub fn of(values: &[f64]) -> Option<Self> {
        let present = || values.iter().filter(|x| !x.is_nan());
        // Summing offsets from one value keeps a constant sample's mean exact.
        let (&origin, count) = (present().next()?, present().count());
        let value = origin + present().map(|x| x - origin).sum::<f64>() / count as f64;
        let squares: f64 = present().map(|x| (x - value) * (x - value)).sum();
        let deviation = (count > 1).then(|| (squares / (count - 1) as f64).sqrt());
        Some(Self { count, value, deviation })
    }

    /// Student's 95% interval.
    pub fn interval(&self) -> Option<Interval> {
        let half = self.deviation? * t_critical(self.count - 1) / (self.count as f64).sqrt();
        Some(Interval { low: self.value - half, high: self.value + half })
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Description {
    pub mean: Mean,
    /// At [`Self::LEVELS`], interpolated linearly between order statistics.
    pub quantiles: [f64; 7],
}

impl Description {
    pub const LEVELS: [f64; 7] = [0.0, 0.05, 0.25, 0.5, 0.75, 0.95, 1.0];

    /// Leaves `values` in another order.
    pub fn of(values: &mut [f64]) -> Option<Self> {
        let mean = Mean::of(values)?;
        values.sort_unstable_by(f64::total_cmp);
        let quantile = |level: f64| {
            let position = level * (values.len() - 1) as f64;
            let (below, above) = (values[position as usize], values[position.ceil() as usize]);
            below + (above - below) * position.fract()
        };
        Some(Self { mean, quantiles: Self::LEVELS.map(quantile) })
    }
}
