//! One sample's mean, spread and quantiles.

use crate::distributions::t_critical;

/// The numbers from one end to the other, both included.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    /// The numbers within `half_width` of `middle`.
    pub fn around(middle: f64, half_width: f64) -> Self {
        Self { low: middle - half_width, high: middle + half_width }
    }

    /// Whether `value` is inside or at an end.
    pub fn holds(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }
}

/// A sample's mean, with what its interval needs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mean {
    /// How many values it is of.
    pub count: usize,
    /// The arithmetic mean.
    pub value: f64,
    /// The sample standard deviation, if there are at least two values.
    pub deviation: Option<f64>,
}

impl Mean {
    /// The mean of the values that are present. `None` if there is none.
    pub fn of(values: &[f64]) -> Option<Self> {
        let present = || values.iter().filter(|x| !x.is_nan());
        let count = present().count();
        // Summing offsets from one value keeps a constant sample's mean exact.
        let origin = *present().next()?;
        let value = origin + present().map(|x| x - origin).sum::<f64>() / count as f64;
        let squares: f64 = present().map(|x| (x - value) * (x - value)).sum();
        let deviation = (count > 1).then(|| (squares / (count - 1) as f64).sqrt());
        Some(Self { count, value, deviation })
    }

    /// Student's 95% interval, if there are at least two values.
    pub fn interval(&self) -> Option<Interval> {
        let deviation = self.deviation.filter(|_| self.count > 1)?;
        let half_width = deviation * t_critical(self.count - 1) / (self.count as f64).sqrt();
        Some(Interval::around(self.value, half_width))
    }
}

/// A sample's mean and quantiles.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Description {
    /// The mean, with the count and the deviation.
    pub mean: Mean,
    /// The quantiles at [`Self::LEVELS`], interpolated linearly between order statistics.
    pub quantiles: [f64; 7],
}

impl Description {
    /// The share of the sample that lies under each quantile.
    pub const LEVELS: [f64; 7] = [0.0, 0.05, 0.25, 0.5, 0.75, 0.95, 1.0];

    /// Describes values of which none is missing, and leaves them in another order.
    pub fn of(values: &mut [f64]) -> Option<Self> {
        let mean = Mean::of(values)?;
        let last = (values.len() - 1) as f64;
        let needed = Self::LEVELS.map(|level| [(level * last).floor(), (level * last).ceil()]);
        let mut ranks: Vec<usize> = needed.as_flattened().iter().map(|&it| it as usize).collect();
        ranks.sort_unstable();
        ranks.dedup();
        put_in_place(values, 0, &ranks);
        Some(Self { mean, quantiles: Self::LEVELS.map(|level| quantile(values, level)) })
    }
}

/// Puts the values of these ranks where a sort would, which is quicker than sorting all of them.
/// The first of `values` has the rank `first`.
fn put_in_place(values: &mut [f64], first: usize, ranks: &[usize]) {
    let (lower, others) = ranks.split_at(ranks.len() / 2);
    if let Some((&rank, higher)) = others.split_first() {
        let (below, _, above) = values.select_nth_unstable_by(rank - first, f64::total_cmp);
        put_in_place(below, first, lower);
        put_in_place(above, rank + 1, higher);
    }
}

/// Only the two values on either side of the level need be where a sort would put them.
fn quantile(sorted: &[f64], level: f64) -> f64 {
    let position = level * (sorted.len() - 1) as f64;
    let below = sorted[position.floor() as usize];
    let above = sorted[position.ceil() as usize];
    below + (above - below) * position.fract()
}
