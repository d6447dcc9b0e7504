//! What an axis or a table's cells show: a metric itself, or its change from the baseline's.

use gridsweep_analysis::number::duration;
use gridsweep_analysis::{Across, Cell, Criterion, Row, Table, Verdict};
use gridsweep_core::Metric;
use gridsweep_stats::{Contrast, Interval};

use crate::subject::Subject;
use crate::wording::{capitalized, number};

/// What values are relative to.
#[derive(Clone, Copy)]
pub enum Reference<'a> {
    Algorithm(usize),
    /// The same algorithm at another value of a key. `scenario` has that value, if it is only one.
    Value {
        key: &'a str,
        scenario: Option<usize>,
    },
}

impl<'a> Reference<'a> {
    pub fn of(across: &Across<'a>) -> Self {
        Self::Value { key: across.key, scenario: across.common_baseline() }
    }

    /// `min-min`, or `100 processors`.
    pub fn name(self, subject: &Subject) -> String {
        let wording = &subject.wording;
        match self {
            Self::Algorithm(algorithm) => subject.name(algorithm),
            Self::Value { key, scenario: None } => {
                format!("the first value of {}", wording.key(key))
            }
            Self::Value { key, scenario: Some(scenario) } => match wording.phrase(scenario, &[key])
            {
                phrase if phrase.is_empty() => format!("no set {}", wording.key(key)),
                phrase => phrase,
            },
        }
    }
}

#[derive(Clone, Copy)]
pub struct Measure<'a> {
    pub subject: &'a Subject<'a>,
    pub metric: &'a Metric,
    pub criterion: Criterion,
    /// What values are relative to, if they are.
    pub baseline: Option<Reference<'a>>,
}

impl Measure<'_> {
    pub fn intervals_in_words(&self) -> &'static str {
        match self.baseline {
            Some(_) => "95% intervals, widened where most pairs tie",
            None => "95% intervals of the means",
        }
    }

    pub fn is_ratio(&self) -> bool {
        self.baseline.is_some() && self.criterion.contrast == Contrast::Ratio
    }

    /// Whether values are nanoseconds, which are shown in fitting units.
    pub fn is_time(&self) -> bool {
        self.baseline.is_none() && self.metric.name == Metric::ELAPSED.name
    }

    /// The baseline's own value, if values are relative to it.
    pub fn no_change(&self) -> Option<f64> {
        self.baseline.map(|_| self.criterion.no_change())
    }

    /// A value in the unit of [`Self::label`].
    pub fn shown(&self, value: f64) -> f64 {
        if self.is_percent() { 100.0 * value } else { value }
    }

    pub fn shown_interval(&self, interval: Interval) -> Interval {
        Interval { low: self.shown(interval.low), high: self.shown(interval.high) }
    }

    /// The metric in words.
    pub fn noun(&self) -> String {
        self.subject.wording.metric(self.metric)
    }

    /// `Makespan (s)`, or `Makespan relative to min-min`.
    pub fn label(&self) -> String {
        let reference = self.baseline.map(|baseline| baseline.name(self.subject));
        self.label_against(reference.as_deref())
    }

    /// The same, with `reference` in the baseline's place.
    pub fn label_against(&self, reference: Option<&str>) -> String {
        let noun = capitalized(&self.noun());
        let quantity = match reference {
            None => noun,
            Some(reference) if self.is_ratio() => format!("{noun} relative to {reference}"),
            Some(reference) => format!("{noun} minus that of {reference}"),
        };
        match self.unit() {
            "" => quantity,
            unit => format!("{quantity} ({unit})"),
        }
    }

    /// `1,204 s`, for a sentence.
    pub fn with_unit(&self, value: f64, digits: usize) -> String {
        if self.is_time() {
            return duration(value);
        }
        let amount = number(self.shown(value), digits);
        match self.unit() {
            unit @ ("" | "%") => format!("{amount}{unit}"),
            unit => format!("{amount} {unit}"),
        }
    }

    /// An empty table with these columns, and then those that [`Self::cells`] fills.
    pub fn table(&self, first_columns: &[&str]) -> Table {
        Table::new(first_columns.iter().map(|&name| name.to_owned()).chain(self.columns()))
    }

    /// The names of the columns that [`Self::cells`] fills.
    fn columns(&self) -> [String; 4] {
        let word = if self.baseline.is_some() { self.criterion.contrast.word() } else { "mean" };
        [word.to_owned(), format!("{word}_low"), format!("{word}_high"), "verdict".to_owned()]
    }

    /// A reading with every digit, in the metric's own unit.
    pub fn cells(reading: Option<Reading>) -> [Cell; 4] {
        let interval = reading.and_then(|reading| reading.interval);
        let verdict = reading
            .and_then(|it| if it.is_incomplete { Some(Verdict::Incomplete) } else { it.verdict });
        [
            reading.map(|reading| reading.value).into(),
            interval.map(|interval| interval.low).into(),
            interval.map(|interval| interval.high).into(),
            verdict.map(Verdict::word).into(),
        ]
    }

    pub fn is_percent(&self) -> bool {
        // The field prints the gap to a bound in percent.
        self.subject.design.vocabulary.gap.as_deref() == Some(&self.metric.name) && !self.is_ratio()
    }

    fn unit(&self) -> &str {
        match self.baseline {
            _ if self.is_ratio() || self.is_time() => "",
            Some(_) if self.is_percent() => "percentage points",
            None if self.is_percent() => "%",
            _ => &self.metric.unit,
        }
    }
}

/// One algorithm's result in some scenarios.
#[derive(Debug, Clone, Copy)]
pub struct Reading {
    /// The mean, or the mean ratio or difference to the baseline.
    pub value: f64,
    pub interval: Option<Interval>,
    /// The verdict against the baseline. The baseline itself has none.
    pub verdict: Option<Verdict>,
    /// Whether the value is of less work than the others', and so must not be set beside them.
    pub is_incomplete: bool,
}

impl Reading {
    pub fn new(measure: &Measure, value: f64, row: Option<&Row>, has_omission: bool) -> Self {
        let verdict = row.map(|row| row.verdict);
        let is_relative = measure.baseline.is_some();
        Self {
            value,
            interval: row.filter(|_| is_relative).and_then(|row| row.paired.interval()),
            verdict,
            // A ratio is also spoiled by what the baseline left out.
            is_incomplete: has_omission || (is_relative && verdict == Some(Verdict::Incomplete)),
        }
    }

    /// Whether it is shown to be better or worse than the baseline.
    pub fn differs(&self) -> bool {
        matches!(self.verdict, Some(Verdict::Better | Verdict::Worse)) && !self.is_incomplete
    }
}
