//! A test and an interval for a mean that hold however often one looks, and whenever one stops.
//!
//! Both are by betting (Waudby-Smith and Ramdas 2024). To show that the mean of x is over m, a
//! gambler starts with a wealth of 1, and on each x in turn multiplies it by
//!
//! ```text
//! 1 + clip((x - m) / B, -1, 1)
//! ```
//!
//! where the bound B is chosen from the earlier values alone. If the clipped x - m has a mean of at
//! most zero, then each factor has a mean of at most 1, and none is negative. The wealth is then a
//! supermartingale, and by Ville's inequality the chance that it *ever* reaches 1/α is at most α.
//! So 1 over the greatest wealth so far is a p-value at all times at once, and the values of m that
//! no gambler has won against are an interval at all times at once.
//!
//! That is exact for any number of values, with any ties, but only for the clipped values. The test
//! and the interval choose B differently, and a verdict needs them both:
//!
//! - The test's B follows the size of the values. Clipping changes no mean if they are symmetric,
//!   as the changes between two equally good algorithms are, so the p-value is exact for those.
//! - The interval's B is never under the [allowance](crate::allowance) for a rare event. So nothing
//!   is clipped unless it lies farther from m than that, however skewed the values are.
//!
//! The best B depends on the effect, which is unknown. The wealth is therefore split among several
//! gamblers, each with twice the bound of the last. Some of it is also paid in later, so that one
//! early outlier cannot ruin them for good. A sum of supermartingales is one too.

use crate::allowance::Allowance;
use crate::{ALPHA, Change, Contrast, Interval, Rounding, SignedRank};

/// The test's least bound B, as a multiple of the root mean square of the earlier values. Wealth
/// then grows by at most about an eighth with each typical value, so a streak of small gains is no
/// evidence against large losses that come one time in nine.
const TEST_BOUND: f64 = 8.0;
/// The interval's least bound B, as a multiple of the standard deviation of the earlier values.
const INTERVAL_BOUND: f64 = 4.0;
const GAMBLERS: usize = 8;
/// No bet is placed on the first values, which serve only to set the first bound.
const VALUES_BEFORE_BETTING: usize = 4;
/// The share of the starting wealth that is paid in after the first bet.
const RESERVE: f64 = 0.2;
/// An end of an interval is found to about a millionth of its distance from the mean.
const BISECTIONS: usize = 20;

/// The two-sided p-value for a mean of zero, of values in the order that they were drawn.
pub fn anytime_p_value(values: &[f64]) -> f64 {
    let mut above = Gamblers::default();
    let mut below = Gamblers::default();
    let mut squares = 0.0;
    let mut greatest_wealth = 0.0_f64;
    for (earlier, &value) in values.iter().enumerate() {
        if earlier >= VALUES_BEFORE_BETTING {
            let bound = TEST_BOUND * (squares / earlier as f64).sqrt();
            above.bet(value, bound);
            below.bet(-value, bound);
            greatest_wealth = greatest_wealth.max(above.wealth()).max(below.wealth());
        }
        squares += value * value;
    }
    (2.0 / greatest_wealth).clamp(SignedRank::LEAST_P, 1.0)
}

/// The fewest values with which one of this many [tests](anytime_p_value) passes Holm's adjustment
/// when all its values are alike.
pub fn least_anytime_pairs(tests: usize) -> usize {
    let mut gamblers = Gamblers::default();
    while gamblers.wealth() <= 2.0 * tests.max(1) as f64 / ALPHA {
        gamblers.bet(1.0, TEST_BOUND);
    }
    VALUES_BEFORE_BETTING + gamblers.bets
}

/// The 95% interval of the mean, of changes in the order that they were drawn. It always contains
/// the sample's mean. It is `None` if the changes are too few to rule anything out.
pub fn anytime_interval(changes: &[Change]) -> Option<Interval> {
    let mut bounds = Vec::with_capacity(changes.len());
    let mut allowance = Allowance::default();
    let mut squares = 0.0;
    for (earlier, change) in changes.iter().enumerate() {
        let deviation = (squares / earlier.max(1) as f64).sqrt();
        bounds.push(allowance.size().max(INTERVAL_BOUND * deviation));
        let offset = change.amount - allowance.mean();
        allowance.take_in(change);
        squares += offset * (change.amount - allowance.mean());
    }
    let mean = allowance.mean();
    let reach = allowance.size().max(f64::MIN_POSITIVE);

    // The bounds do not depend on m, so the wealth only grows as m moves away from the mean.
    let distance_to_end = |side: f64| {
        least_accepted(reach, |distance| {
            let mut gamblers = Gamblers::default();
            for (change, &bound) in changes.iter().zip(&bounds).skip(VALUES_BEFORE_BETTING) {
                gamblers.bet(side * (mean - change.amount) + distance, bound);
            }
            gamblers.wealth() >= 2.0 / ALPHA
        })
    };
    Some(Interval { low: mean - distance_to_end(-1.0)?, high: mean + distance_to_end(1.0)? })
}

/// As [`anytime_interval`], for the mean of those of a metric's own values that are present.
pub fn anytime_interval_of_values(values: &[f64]) -> Option<Interval> {
    let from_zero = |&value: &f64| Contrast::Difference.change(value, 0.0, Rounding::RELATIVE);
    anytime_interval(&Vec::from_iter(values.iter().filter_map(from_zero)))
}

/// Finds by bisection the least distance for which `accepts` is true, or a little more. `accepts`
/// must be true of every greater distance too.
fn least_accepted(guess: f64, accepts: impl Fn(f64) -> bool) -> Option<f64> {
    if !accepts(f64::INFINITY) {
        return None;
    }
    let mut near = 0.0;
    let mut far = guess;
    while !accepts(far) {
        near = far;
        far *= 2.0;
    }
    for _ in 0..BISECTIONS {
        let middle = (near + far) / 2.0;
        if accepts(middle) {
            far = middle;
        } else {
            near = middle;
        }
    }
    Some(far)
}

/// Gamblers who all bet that a mean is over zero. The first is the boldest.
#[derive(Default)]
struct Gamblers {
    wealths: [f64; GAMBLERS],
    bets: usize,
}

impl Gamblers {
    /// Makes every gambler bet on `value`. `bound` is the boldest gambler's bound, and may be zero.
    fn bet(&mut self, value: f64, bound: f64) {
        self.bets += 1;
        // Over all bets and all gamblers, the payments add up to less than 1.
        let mut payment = match self.bets as f64 {
            1.0 => 1.0 - RESERVE,
            bets => RESERVE / (bets * (bets - 1.0)),
        };
        let mut gain = if value == 0.0 { 0.0 } else { value / bound };
        for wealth in &mut self.wealths {
            payment /= 2.0;
            let factor = 1.0 + gain.clamp(-1.0, 1.0);
            *wealth = ((*wealth + payment) * factor).min(2.0 / SignedRank::LEAST_P);
            gain /= 2.0;
        }
    }

    fn wealth(&self) -> f64 {
        self.wealths.iter().sum()
    }
}
