//! From the statistics of a table's rows to their verdicts.

use std::fmt;

use gridsweep_stats::{ALPHA, Conclusion, Paired, holm, least_pairs};

use crate::Criterion;

/// What the results show of an algorithm, against the baseline.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Verdict {
    /// Its values are the better ones, by more than chance explains.
    Better,
    /// The two are too near to each other to matter.
    Equivalent,
    /// The baseline's values are the better ones, by more than chance explains.
    Worse,
    /// The results do not say.
    #[default]
    Unresolved,
    /// One of the two left work out, so their values are not of the same work.
    Incomplete,
    /// The values are times, and only one side's include the calls to another process.
    NotComparable,
}

impl Verdict {
    /// Every verdict, in the order that they are told in.
    pub const ALL: [Self; 6] = [
        Self::Better,
        Self::Equivalent,
        Self::Worse,
        Self::Unresolved,
        Self::Incomplete,
        Self::NotComparable,
    ];

    /// As tables print it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Better => "better",
            Self::Equivalent => "equivalent",
            Self::Worse => "worse",
            Self::Unresolved => "unresolved",
            Self::Incomplete => "incomplete",
            Self::NotComparable => "not comparable",
        }
    }

    fn of(conclusion: Conclusion, higher_is_better: bool) -> Self {
        match conclusion {
            Conclusion::Equivalent => Self::Equivalent,
            Conclusion::Unresolved => Self::Unresolved,
            Conclusion::Higher if higher_is_better => Self::Better,
            Conclusion::Lower if !higher_is_better => Self::Better,
            Conclusion::Higher | Conclusion::Lower => Self::Worse,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.word())
    }
}

/// In how many scenarios an algorithm has each verdict.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct VerdictCounts([usize; Verdict::ALL.len()]);

impl VerdictCounts {
    pub(crate) fn of<'a>(rows: impl Iterator<Item = &'a Row>) -> Self {
        let mut counts = Self::default();
        for row in rows {
            counts.0[row.verdict as usize] += 1;
        }
        counts
    }

    /// The scenarios with this verdict.
    pub fn get(&self, verdict: Verdict) -> usize {
        self.0[verdict as usize]
    }
}

/// What a verdict rests on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// Independent pairs, which are tested. A single one resolves nothing.
    Sample,
    /// One instance and nothing random, so there is no sampling error and no test.
    Exact,
    /// Runs that might have differed, but all gave one value. They count as one, and get a verdict
    /// with no test once there are too many for their agreement to be luck.
    Agreeing {
        /// How many runs agree.
        runs: usize,
    },
}

/// One algorithm against the baseline.
#[derive(Debug, Clone)]
pub struct Row {
    /// Its position in the design, or `None` if the row is of all scenarios.
    pub scenario: Option<usize>,
    /// Its position in the design.
    pub algorithm: usize,
    /// The estimate, its interval, the counts and the test.
    pub paired: Paired,
    /// What the verdict rests on.
    pub basis: Basis,
    /// The test's p-value after Holm's adjustment over all rows of the table.
    pub p_holm: Option<f64>,
    /// The conclusion, such as that the algorithm is better than the baseline.
    pub verdict: Verdict,
    /// If it is unresolved, about how many pairs would settle it.
    pub instances_needed: Option<usize>,
}

impl Row {
    /// A row whose verdict `judge` has yet to give. If the two sides cannot be compared fairly,
    /// `unfair` is the verdict that says why, and `judge` leaves it unchanged.
    pub(crate) fn new(
        scenario: Option<usize>,
        algorithm: usize,
        paired: Paired,
        basis: Basis,
        unfair: Option<Verdict>,
    ) -> Self {
        let verdict = unfair.unwrap_or(Verdict::Unresolved);
        Self { scenario, algorithm, paired, basis, p_holm: None, verdict, instances_needed: None }
    }

    /// Whether it has a verdict that needed no test.
    pub fn is_plain(&self) -> bool {
        self.basis != Basis::Sample && self.verdict != Verdict::Unresolved
    }

    /// Whether its estimate is too near to no change to matter, however uncertain that may be.
    pub(crate) fn is_negligible(&self, criterion: &Criterion) -> bool {
        self.paired.plain_conclusion(criterion.margin_for(&self.paired)) == Conclusion::Equivalent
    }

    /// The chance of a result this one-sided if the two algorithms do not differ, or `None` if luck
    /// could not name a winner in this row. For runs that all agree, it is the chance that the same
    /// number of coin tosses all fall alike.
    fn p_value(&self) -> Option<f64> {
        match self.basis {
            Basis::Sample => self.paired.test.map(|test| test.p_value),
            Basis::Agreeing { runs } if self.paired.ties == 0 => {
                Some(2.0 * 0.5_f64.powf(runs as f64))
            }
            Basis::Agreeing { .. } | Basis::Exact => None,
        }
    }

    /// `tests` is the number of rows that `p_holm` was adjusted over.
    fn conclude(&mut self, criterion: &Criterion, p_holm: Option<f64>, tests: usize) {
        let negligible = criterion.margin_for(&self.paired);
        let conclusion = match (self.basis, p_holm) {
            (Basis::Sample, None) => Conclusion::Unresolved,
            // The test's ranks and the mean weigh scenarios of unequal size differently, so they
            // can point opposite ways. A p-value of 1 then keeps a winner from being named.
            (Basis::Sample, Some(_))
                if self.scenario.is_none() && self.paired.ranks_oppose_mean() =>
            {
                self.paired.conclusion(1.0, negligible)
            }
            (Basis::Sample, Some(p_holm)) => self.paired.conclusion(p_holm, negligible),
            (Basis::Agreeing { .. }, Some(p_holm)) if p_holm >= ALPHA => Conclusion::Unresolved,
            (Basis::Agreeing { runs }, None) if runs < least_pairs(1) => Conclusion::Unresolved,
            (Basis::Agreeing { runs }, _) => self.paired.conclusion_of_agreeing(runs, negligible),
            (Basis::Exact, _) => self.paired.plain_conclusion(negligible),
        };
        self.verdict = Verdict::of(conclusion, criterion.higher_is_better);
        if self.verdict == Verdict::Unresolved {
            self.instances_needed = match self.basis {
                Basis::Sample => self.paired.pairs_needed(negligible, tests),
                Basis::Agreeing { runs } if self.is_negligible(criterion) => {
                    self.paired.agreeing_runs_needed(runs, negligible)
                }
                Basis::Agreeing { runs } => Some(least_pairs(tests).max(runs + 1)),
                Basis::Exact => None,
            };
        }
    }
}

/// Gives each fair row its verdict, so that the whole table names a false winner with a chance of
/// at most [`ALPHA`].
pub(crate) fn judge(rows: &mut [Row], criterion: &Criterion) {
    let p_values: Vec<f64> = rows.iter().filter_map(Row::p_value).collect();
    let mut adjusted = holm(&p_values).into_iter();
    for row in rows {
        let p_holm = row.p_value().and_then(|_| adjusted.next());
        if row.basis == Basis::Sample {
            row.p_holm = p_holm;
        }
        if row.verdict == Verdict::Unresolved {
            row.conclude(criterion, p_holm, p_values.len());
        }
    }
}
