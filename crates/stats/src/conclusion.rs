//! What a paired comparison allows one to say.

use crate::distributions::normal_critical;
use crate::{ALPHA, Contrast, Interval, Paired, SampleSize};

/// The fewest pairs that can show equivalence. A metric that has always been zero gives no size for
/// a rare event, so the cautious interval alone would not do.
const PAIRS_FOR_EQUIVALENCE: usize = 100;
/// The chance of settling a comparison that [`Paired::pairs_needed`] plans for.
const POWER: f64 = 0.8;
/// An estimate of more pairs than this is of no use to anybody, and is not given.
const MOST_PAIRS_ADVISED: f64 = 1e15;

/// Where an algorithm's values lie, against the baseline's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Conclusion {
    /// Under the baseline's.
    Lower,
    /// Over the baseline's.
    Higher,
    /// Too near to the baseline's to matter.
    Equivalent,
    /// The pairs do not say.
    Unresolved,
}

impl Paired {
    /// The conclusion from a sample, given the p-value after any adjustment for other tests.
    ///
    /// `negligible` is a share for ratios, such as 0.005, and an amount for differences.
    pub fn conclusion(&self, adjusted_p: f64, negligible: f64) -> Conclusion {
        let Some(Interval { low, high }) = self.interval_of_change else {
            return Conclusion::Unresolved;
        };
        if self.is_equivalent(self.pairs(), negligible) {
            Conclusion::Equivalent
        } else if adjusted_p < ALPHA && high < 0.0 {
            Conclusion::Lower
        } else if adjusted_p < ALPHA && low > 0.0 {
            Conclusion::Higher
        } else {
            Conclusion::Unresolved
        }
    }

    /// The conclusion where nothing was left to chance, so that the estimate is the truth.
    pub fn plain_conclusion(&self, negligible: f64) -> Conclusion {
        match self.change {
            None => Conclusion::Unresolved,
            Some(change) if self.margin(negligible).holds(change.amount) => Conclusion::Equivalent,
            Some(change) if change.amount < 0.0 => Conclusion::Lower,
            Some(_) => Conclusion::Higher,
        }
    }

    /// The conclusion from this many `runs` that might have differed but all agree, and that count
    /// [as one pair](Self::as_one_pair). They must be too many for their agreement to be luck.
    pub fn conclusion_of_agreeing(&self, runs: usize, negligible: f64) -> Conclusion {
        let may_be_no_change = self.cautious_interval.is_none_or(|interval| interval.holds(0.0));
        match self.plain_conclusion(negligible) {
            _ if self.is_equivalent(runs, negligible) => Conclusion::Equivalent,
            Conclusion::Equivalent => Conclusion::Unresolved,
            _ if self.size == SampleSize::Adaptive && may_be_no_change => Conclusion::Unresolved,
            direction => direction,
        }
    }

    fn is_equivalent(&self, pairs: usize, negligible: f64) -> bool {
        let margin = self.margin(negligible);
        let is_within = |it: Interval| margin.holds(it.low) && margin.holds(it.high);
        pairs >= PAIRS_FOR_EQUIVALENCE && self.cautious_interval.is_some_and(is_within)
    }

    /// Whether the ranks lean one way and the mean the other, so that the test does not support
    /// the estimate.
    pub fn ranks_oppose_mean(&self) -> bool {
        let effect = self.test.and_then(|test| test.effect);
        effect.zip(self.change).is_some_and(|(effect, change)| effect * change.amount < 0.0)
    }

    /// About how many pairs would settle the comparison among this many `tests`, if the mean and
    /// the spread seen so far hold.
    pub fn pairs_needed(&self, negligible: f64, tests: usize) -> Option<usize> {
        let mean = self.change?.amount;
        let pairs = self.pairs() as f64;
        let deviation = self.standard_error? * pairs.sqrt();
        let mut needed = f64::INFINITY;

        if mean != 0.0 {
            let tail = ALPHA / 2.0 / tests as f64;
            // Even if all go one way, the exact test needs this many pairs, ties included.
            let for_signs = -libm::log2(tail) * pairs / (pairs - self.ties as f64);
            needed = pairs_to_clear(mean, deviation, tail).max(for_signs);
        }

        needed = needed.min(self.pairs_for_equivalence(self.pairs(), deviation, negligible));
        advised(needed, self.pairs())
    }

    /// About how many runs would show equivalence, if all went on agreeing as these `runs` do.
    pub fn agreeing_runs_needed(&self, runs: usize, negligible: f64) -> Option<usize> {
        advised(self.pairs_for_equivalence(runs, 0.0, negligible), runs)
    }

    /// How many pairs bring the cautious interval within the margin, given that of this many
    /// `pairs`. It is infinite if the mean itself is outside.
    fn pairs_for_equivalence(&self, pairs: usize, deviation: f64, negligible: f64) -> f64 {
        let margin = self.margin(negligible);
        let Some(mean) = self.change.map(|it| it.amount).filter(|&mean| margin.holds(mean)) else {
            return f64::INFINITY;
        };
        let room = (mean - margin.low).min(margin.high - mean);
        let for_spread = pairs_to_clear(room, deviation, ALPHA / 2.0);
        let for_unseen = self.unseen_shift * pairs as f64 / room;
        // With n pairs, the two take the shares √(for_spread / n) and for_unseen / n of the room.
        let root = (for_spread.sqrt() + (for_spread + 4.0 * for_unseen).sqrt()) / 2.0;
        (root * root).max(PAIRS_FOR_EQUIVALENCE as f64)
    }

    /// The range of changes that are too small to matter. It is widened by the rounding error, so
    /// that a change at the very edge counts as inside.
    fn margin(&self, negligible: f64) -> Interval {
        let slack = self.change.map_or(0.0, |change| change.slack);
        match self.contrast {
            Contrast::Ratio => Interval {
                low: libm::log1p(-negligible) - slack,
                high: libm::log1p(negligible) + slack,
            },
            Contrast::Difference => Interval::around(0.0, negligible + slack),
        }
    }
}

fn advised(needed: f64, pairs_so_far: usize) -> Option<usize> {
    (needed < MOST_PAIRS_ADVISED).then(|| (needed.ceil() as usize).max(pairs_so_far + 1))
}

/// How many pairs a test needs to tell a mean from a value `distance` away, with the chance
/// [`POWER`]. `tail` is the test's one-sided significance level.
fn pairs_to_clear(distance: f64, deviation: f64, tail: f64) -> f64 {
    if deviation == 0.0 {
        return 0.0;
    }
    let standard_errors = normal_critical(tail) + normal_critical(1.0 - POWER);
    (standard_errors * deviation / distance).powi(2)
}
