//! Makes a finding easy to read: fewer rows, and then rounder numbers.

use gridsweep_core::family::{Family, List, Sheet, Span};
use gridsweep_core::{Failure, Result, Seed};

use super::judge::{Judge, Judgement};
use super::{Candidate, Contest};

/// A simpler instance must keep this share of the ratio, or of a large difference.
const SHARE_OF_THE_RATIO: f64 = 0.99;
/// It must also keep this share of the badness, or a ratio of 1.005 would be simplified to a tie.
const SHARE_OF_THE_BADNESS: f64 = 0.9;
/// A simplification may try a tenth as many instances as the search did, but at least this many.
const LEAST_TRIES: u64 = 5000;
/// All values of one kind are tried as multiples of a unit, of which the greatest has up to this
/// many.
const MOST_UNITS: u32 = 60;
/// Only this many rows are tried in pairs.
const MOST_ROWS_TO_MERGE: usize = 20;
const MOST_DIGITS: i32 = 6;

/// Whether a failure has cost a worker, which takes far longer to replace than a run takes.
pub fn is_dear(failure: &Failure) -> bool {
    ["crash", "timeout", "protocol"].contains(&failure.status.as_str())
}

impl Contest<'_> {
    pub(super) fn simplest_as_bad(
        &self,
        worst: &Candidate,
        judge: &mut Judge,
    ) -> Result<Candidate> {
        let Judgement::Badness(mut greatest) = judge.judge(worst)? else {
            return Ok(worst.clone());
        };
        let mut simplest = worst.clone();
        // Changes that cost nothing come first, so that the allowance goes to those that do.
        for allowance in [0.0, 0.1, 1.0] {
            simplest = self.simplified(simplest, &mut |candidate| {
                let Judgement::Badness(badness) = judge.judge(candidate)? else { return Ok(false) };
                let most_lost = -libm::log(SHARE_OF_THE_RATIO);
                let most_lost = most_lost.min((1.0 - SHARE_OF_THE_BADNESS) * greatest.abs());
                let is_kept = badness >= greatest - allowance * most_lost - 1e-12;
                greatest = greatest.max(badness);
                Ok(is_kept)
            })?;
        }
        Ok(simplest)
    }

    pub(super) fn simplest_to_fail(
        &self,
        candidate: &Candidate,
        side: usize,
        seed: Seed,
        failure: &Failure,
        judge: &mut Judge,
    ) -> Result<(Candidate, Failure)> {
        let mut last = failure.clone();
        if is_dear(failure) {
            return Ok((candidate.clone(), last));
        }
        let simplest = self.simplified(candidate.clone(), &mut |candidate| {
            let alike =
                judge.failure(candidate, side, seed)?.filter(|it| it.status == failure.status);
            Ok(alike.map(|failure| last = failure).is_some())
        })?;
        Ok((simplest, last))
    }

    fn simplified(&self, candidate: Candidate, holds: &mut Test) -> Result<Candidate> {
        let Family::Lists(lists) = &self.family else { return Ok(candidate) };
        let tries_left = (self.runs / 10).max(LEAST_TRIES);
        let mut simplifier = Simplifier { simplest: candidate, holds, tries_left };
        loop {
            let before = simplifier.simplest.values();
            for (position, list) in lists.iter().enumerate() {
                simplifier.shrink(position, list)?;
            }
            for (position, list) in lists.iter().enumerate() {
                simplifier.round(position, list)?;
            }
            if simplifier.simplest.values() == before {
                return Ok(simplifier.simplest);
            }
        }
    }
}

/// Whether an instance is still the finding that it was.
type Test<'a> = dyn FnMut(&Candidate) -> Result<bool> + 'a;

struct Simplifier<'t, 'a> {
    simplest: Candidate,
    holds: &'t mut Test<'a>,
    tries_left: u64,
}

impl Simplifier<'_, '_> {
    /// Makes a change to the sheet at this position, if the finding holds after it.
    fn attempt(&mut self, position: usize, change: impl FnOnce(&mut Sheet)) -> Result<bool> {
        if self.tries_left == 0 {
            return Ok(false);
        }
        let mut changed = self.simplest.clone();
        change(&mut changed.sketch[position]);
        if changed.sketch[position] == self.simplest.sketch[position] {
            return Ok(true);
        }
        self.tries_left -= 1;
        let holds = (self.holds)(&changed)?;
        if holds {
            self.simplest = changed;
        }
        Ok(holds)
    }

    /// Removes stretches of rows, from half of them down to one, and then single columns.
    fn shrink(&mut self, position: usize, list: &List) -> Result<()> {
        let rows = |simplifier: &Self| simplifier.simplest.sketch[position][0].len();
        let mut length = rows(self).div_ceil(2);
        while length > 0 {
            let mut start = 0;
            while start + length <= rows(self) && rows(self) - length >= *list.rows.start() {
                let remove = |sheet: &mut Sheet| {
                    for values in sheet {
                        values.drain(start..start + length);
                    }
                };
                if !self.attempt(position, remove)? {
                    start += length;
                }
            }
            length /= 2;
        }
        self.merge(position, list)?;
        for column in (list.spans.len() - 1..self.simplest.sketch[position].len()).rev() {
            if self.simplest.sketch[position].len() > *list.columns.start() {
                self.attempt(position, |sheet| drop(sheet.remove(column)))?;
            }
        }
        Ok(())
    }

    /// Joins pairs of rows, since small tasks often do no more than one that is as long as they
    /// all.
    fn merge(&mut self, position: usize, list: &List) -> Result<()> {
        let rows = |simplifier: &Self| simplifier.simplest.sketch[position][0].len();
        for gone in (0..rows(self).min(MOST_ROWS_TO_MERGE)).rev() {
            for kept in (0..rows(self).min(MOST_ROWS_TO_MERGE)).filter(|&kept| kept != gone) {
                let join = |sheet: &mut Sheet| {
                    for (column, values) in sheet.iter_mut().enumerate() {
                        values[kept] = list.span(column).nearest(values[kept] + values[gone]);
                        values.remove(gone);
                    }
                };
                if rows(self) == *list.rows.start() || self.attempt(position, join)? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Rounds all values of each kind together, which keeps their ties, and then each by itself.
    fn round(&mut self, position: usize, list: &List) -> Result<()> {
        let width = self.simplest.sketch[position].len();
        for (first, &span) in list.spans.iter().enumerate() {
            let columns = first..if first + 1 == list.spans.len() { width } else { first + 1 };
            let values = self.simplest.sketch[position][columns.clone()].concat();
            if span.low == span.high {
                continue;
            }
            for rounding in roundings(span, values.iter().copied().fold(0.0, f64::max)) {
                let round_all = |sheet: &mut Sheet| {
                    for value in sheet[columns.clone()].iter_mut().flatten() {
                        *value = rounding(*value);
                    }
                };
                if self.attempt(position, round_all)? {
                    break;
                }
            }
            for column in columns {
                for row in 0..self.simplest.sketch[position][column].len() {
                    for rounder in rounder_values(self.simplest.sketch[position][column][row], span)
                    {
                        if self.attempt(position, |sheet| sheet[column][row] = rounder)? {
                            break;
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

/// Ways to round all values of a span, from the simplest. `greatest` is the greatest of them.
fn roundings(span: Span, greatest: f64) -> impl Iterator<Item = Box<dyn Fn(f64) -> f64>> {
    // Ratios seldom depend on the scale, so the values become small multiples of a power of ten.
    let unit = if span.low > 0.0 { libm::exp10(libm::log10(span.low).ceil()) } else { 1.0 };
    let counts = (1..=MOST_UNITS)
        .map(f64::from)
        .filter(move |count| count * unit <= span.high && greatest > 0.0);
    let rescalings = counts.map(move |count| -> Box<dyn Fn(f64) -> f64> {
        let least = if span.low > 0.0 { 1.0 } else { 0.0 };
        Box::new(move |value| span.nearest((value / greatest * count).round().max(least) * unit))
    });
    let to_digits = (1..=MOST_DIGITS).map(move |digits| -> Box<dyn Fn(f64) -> f64> {
        Box::new(move |value| rounded_within(value, digits, span).next().unwrap_or(value))
    });
    rescalings.chain(to_digits)
}

/// Values with fewer digits that might stand for this one, from the simplest.
fn rounder_values(value: f64, span: Span) -> impl Iterator<Item = f64> {
    let with_digits = move |digits| rounded_within(value, digits, span);
    (1..=MOST_DIGITS).flat_map(with_digits)
}

/// The two numbers of this many digits around a value, the nearer first, if they are in the span.
fn rounded_within(value: f64, digits: i32, span: Span) -> impl Iterator<Item = f64> {
    let exponent = if value > 0.0 { libm::log10(value).floor() as i32 + 1 - digits } else { 0 };
    let scaled = value / libm::exp10(exponent.into());
    let nearer = scaled.round();
    let further = if nearer > scaled { nearer - 1.0 } else { nearer + 1.0 };
    // Reading a decimal gives the float that prints as it, which a product may not.
    let numbers =
        [nearer, further].map(|whole| format!("{whole}e{exponent}").parse().unwrap_or(value));
    numbers.into_iter().filter(move |&number| span.nearest(number) == number)
}
