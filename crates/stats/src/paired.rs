//! An algorithm against a baseline on the same instances.

use crate::allowance::{Allowance, UNSEEN_EVENTS};
use crate::distributions::t_critical;
use crate::{
    Change, Contrast, Interval, Rounding, SignedRank, anytime_interval, anytime_p_value, pairs,
};

/// How the number of pairs came about, which decides what test and interval are valid.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SampleSize {
    /// It was set in advance. The test is Wilcoxon's, and the interval Student's.
    Fixed,
    /// It may depend on the pairs themselves. The test and the interval are by betting.
    Adaptive,
}

/// The statistics of independent pairs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Paired {
    /// Whether the changes are log ratios or differences.
    pub contrast: Contrast,
    /// How the number of pairs came about.
    pub size: SampleSize,
    /// Pairs that lack a value on either side.
    pub dropped: usize,
    /// Pairs where the algorithm's value is under the baseline's.
    pub lower: usize,
    /// Pairs whose values are equal but for rounding.
    pub ties: usize,
    /// Pairs where the algorithm's value is over the baseline's.
    pub higher: usize,
    /// The mean of the log ratios or the differences, if there is at least one pair.
    pub change: Option<Change>,
    /// The standard error of that mean, if there are at least two pairs.
    pub standard_error: Option<f64>,
    /// The 95% interval of that mean, if there are enough pairs for one.
    pub interval_of_change: Option<Interval>,
    /// An interval that holds even if a rare large change has not been seen yet.
    pub cautious_interval: Option<Interval>,
    /// How far such changes could move the mean of this many pairs.
    pub unseen_shift: f64,
    /// The test of whether the changes lean one way, if there are at least two pairs.
    pub test: Option<SignedRank>,
}

impl Paired {
    /// Compares the [`pairs`] of `values` and `baseline`, whose number was set in advance.
    pub fn compare(values: &[f64], baseline: &[f64], wanted: Contrast, rounding: Rounding) -> Self {
        Self::of_sample(values, baseline, wanted, rounding, SampleSize::Fixed)
    }

    /// Compares the [`pairs`] of `values` and `baseline`, in the order that they were drawn.
    ///
    /// There is no ratio if some pair has a zero on one side only, or a negative value. Dropping
    /// such pairs would hide the largest gains or losses, so differences stand in.
    pub fn of_sample(
        values: &[f64],
        baseline: &[f64],
        wanted: Contrast,
        rounding: Rounding,
        size: SampleSize,
    ) -> Self {
        let lacks_ratio = pairs(values, baseline).any(|(value, base)| {
            let is_whole = !value.is_nan() && !base.is_nan();
            is_whole && value.min(base) <= 0.0 && !rounding.ties(value, base)
        });
        let contrast = if lacks_ratio { Contrast::Difference } else { wanted };
        let changes: Vec<Change> = pairs(values, baseline)
            .filter_map(|(value, base)| contrast.change(value, base, rounding))
            .collect();
        let dropped = values.len().max(baseline.len()) - changes.len();
        let paired = match size {
            SampleSize::Fixed => Self::of_changes(changes, contrast),
            SampleSize::Adaptive => Self::of_sequence(changes, contrast),
        };
        Self { dropped, ..paired }
    }

    /// Summarizes independent changes, in the order that they were drawn and without their weights,
    /// with a p-value and an interval that hold whenever the drawing stopped.
    pub fn of_sequence(mut changes: Vec<Change>, contrast: Contrast) -> Self {
        for change in &mut changes {
            change.weight = 1.0;
        }
        let amounts: Vec<f64> = changes.iter().map(|change| change.amount).collect();
        let interval = anytime_interval(&changes);
        let fixed = Self::of_changes(changes, contrast);
        Self {
            size: SampleSize::Adaptive,
            interval_of_change: interval,
            cautious_interval: interval,
            test: fixed.test.map(|test| SignedRank { p_value: anytime_p_value(&amounts), ..test }),
            ..fixed
        }
    }

    /// Summarizes changes that are independent of each other, each of some weight.
    ///
    /// The weights apply to the mean and its interval. The signed-rank test ignores them.
    pub fn of_changes(mut changes: Vec<Change>, contrast: Contrast) -> Self {
        let lower = changes.iter().filter(|change| change.amount < 0.0).count();
        let higher = changes.iter().filter(|change| change.amount > 0.0).count();
        let mut paired = Self {
            contrast,
            size: SampleSize::Fixed,
            dropped: 0,
            lower,
            ties: changes.len() - lower - higher,
            higher,
            change: weighted_mean(&changes),
            standard_error: None,
            interval_of_change: None,
            cautious_interval: None,
            unseen_shift: 0.0,
            test: None,
        };
        if let Some(mean) = paired.change
            && changes.len() > 1
        {
            let error = standard_error(&changes, mean);
            let half_width = error * t_critical(degrees_of_freedom(&changes, mean.weight));
            paired.standard_error = Some(error);
            paired.unseen_shift = unseen_shift(&changes, mean.weight);
            paired.set_intervals(half_width, paired.unseen_shift);
            paired.test = Some(SignedRank::test(&mut changes));
        }
        paired
    }

    /// Sets the intervals of a sample of fixed size, from half the width of Student's interval and
    /// from how far unseen changes could move the mean.
    ///
    /// Where most pairs tie, the mean rests on rare changes, and Student's interval is far too
    /// narrow. The cautious one is then shown, but for an end that is clear of zero, so that a
    /// verdict of better or worse stays that of the usual test.
    pub fn set_intervals(&mut self, half_width: f64, unseen_shift: f64) {
        let Some(mean) = self.change else { return };
        let students = Interval::around(mean.amount, half_width);
        let cautious = Interval::around(mean.amount, half_width + unseen_shift);
        let mut shown = students;
        if self.ties > self.lower + self.higher {
            shown.low = if students.low > 0.0 { students.low } else { cautious.low };
            shown.high = if students.high < 0.0 { students.high } else { cautious.high };
        }
        self.interval_of_change = Some(shown);
        self.cautious_interval = Some(cautious);
    }

    /// The same mean as a single pair, for pairs that were not drawn independently or that all
    /// agree. It keeps what [`Self::conclusion_of_agreeing`] needs.
    pub fn as_one_pair(&self) -> Self {
        let Self { size, dropped, cautious_interval, unseen_shift, .. } = *self;
        let one = Self::of_changes(self.change.into_iter().collect(), self.contrast);
        Self { size, dropped, cautious_interval, unseen_shift, ..one }
    }

    /// How many pairs have a value on both sides.
    pub fn pairs(&self) -> usize {
        self.lower + self.ties + self.higher
    }

    /// The geometric mean ratio, or the mean difference.
    pub fn estimate(&self) -> Option<f64> {
        Some(self.contrast.shown(self.change?.amount))
    }

    /// The 95% interval of the [estimate](Self::estimate).
    pub fn interval(&self) -> Option<Interval> {
        let Interval { low, high } = self.interval_of_change?;
        Some(Interval { low: self.contrast.shown(low), high: self.contrast.shown(high) })
    }
}

fn weighted_mean(changes: &[Change]) -> Option<Change> {
    // Summing offsets from one amount keeps the mean of equal amounts exact.
    let origin = changes.first()?.amount;
    let mut weight = 0.0;
    let mut offsets = 0.0;
    let mut slacks = 0.0;
    let mut doublings = 0.0;
    for change in changes {
        weight += change.weight;
        offsets += change.weight * (change.amount - origin);
        slacks += change.weight * change.slack;
        doublings += change.weight * change.doubling;
    }
    let amount = origin + offsets / weight;
    let slack = slacks / weight;
    let amount = if amount.abs() <= slack { 0.0 } else { amount };
    Some(Change { amount, slack, doubling: doublings / weight, weight })
}

/// How far the mean would move if the event that is allowed for struck the heaviest pairs, as often
/// as a sample of this size may miss.
fn unseen_shift(changes: &[Change], total_weight: f64) -> f64 {
    let heaviest = changes.iter().map(|change| change.weight).fold(0.0, f64::max);
    (UNSEEN_EVENTS * heaviest / total_weight).min(1.0) * Allowance::of(changes).size()
}

/// Each pair's squared residual stands for its own variance, scaled up for the pull that the pair
/// has on the mean (the estimator known as HC2). With equal weights this is the usual s / √n.
fn standard_error(changes: &[Change], mean: Change) -> f64 {
    let mut variance = 0.0;
    for change in changes {
        let share = change.weight / mean.weight;
        variance += (share * (change.amount - mean.amount)).powi(2) / (1.0 - share);
    }
    variance.sqrt()
}

/// Satterthwaite's degrees of freedom for pairs that vary alike. If the weights are equal too, it
/// is one less than the number of pairs.
fn degrees_of_freedom(changes: &[Change], total_weight: f64) -> usize {
    let sum_of_powers = |power: i32| -> f64 {
        changes.iter().map(|change| (change.weight / total_weight).powi(power)).sum()
    };
    let effective_pairs = sum_of_powers(2).powi(2) / sum_of_powers(4);
    (effective_pairs.round() as usize).max(2) - 1
}
