//! What a paired comparison allows one to say.

use crate::distributions::normal_critical;
use crate::{ALPHA, Interval, Mean, Paired, Scale};

/// A rare large loss can hide in fewer pairs than this.
const PAIRS_FOR_EQUIVALENCE: usize = 100;
/// The chance of settling a comparison that [`Paired::pairs_needed`] plans for.
const POWER: f64 = 0.8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Lower,
    Higher,
    Equivalent,
    Unresolved,
}

impl Paired {
    /// `negligible` is a share for ratios, such as 0.005, and an amount for differences.
    pub fn verdict(&self, adjusted_p: f64, negligible: f64) -> Verdict {
        let Some(Interval { low, high }) = self.change.and_then(|change| change.interval()) else {
            return Verdict::Unresolved;
        };
        let margin = self.margin(negligible);
        if self.pairs() >= PAIRS_FOR_EQUIVALENCE && margin.low <= low && high <= margin.high {
            Verdict::Equivalent
        } else if adjusted_p < ALPHA && high < 0.0 {
            Verdict::Lower
        } else if adjusted_p < ALPHA && low > 0.0 {
            Verdict::Higher
        } else {
            Verdict::Unresolved
        }
    }

    /// About how many pairs would settle it, among this many `tests`, if the mean and the spread
    /// seen so far hold.
    pub fn pairs_needed(&self, negligible: f64, tests: usize) -> Option<usize> {
        let Mean { count, value, deviation } = self.change?;
        let deviation = deviation?;
        let to_clear = |distance: f64, tail: f64| {
            let errors = normal_critical(tail) + normal_critical(1.0 - POWER);
            if deviation == 0.0 { 0.0 } else { (errors * deviation / distance).powi(2) }
        };
        let tail = ALPHA / 2.0 / tests as f64;
        // Even if all go one way, the exact test needs this many pairs that are not ties.
        let for_signs = -libm::log2(tail) * count as f64 / (count - self.ties) as f64;
        let to_differ = (value != 0.0).then(|| to_clear(value, tail).max(for_signs));
        let margin = self.margin(negligible);
        let room = (value - margin.low).min(margin.high - value);
        let to_match =
            (room >= 0.0).then(|| to_clear(room, ALPHA / 2.0).max(PAIRS_FOR_EQUIVALENCE as f64));
        let needed = to_differ.into_iter().chain(to_match).reduce(f64::min)?;
        (needed < 1e15).then(|| (needed.ceil() as usize).max(count + 1))
    }

    fn margin(&self, negligible: f64) -> Interval {
        match self.scale {
            Scale::Ratio => {
                Interval { low: libm::log1p(-negligible), high: libm::log1p(negligible) }
            }
            Scale::Difference => Interval { low: -negligible, high: negligible },
        }
    }
}

/// Holm's adjusted p-values, in the order given.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut adjusted, mut floor) = (vec![0.0; p_values.len()], 0.0_f64);
    for (smaller, &index) in order.iter().enumerate() {
        floor = floor.max(p_values[index] * (p_values.len() - smaller) as f64).min(1.0);
        adjusted[index] = floor;
    }
    adjusted
}
