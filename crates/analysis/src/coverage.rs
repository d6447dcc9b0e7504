//! How much of the work an algorithm did. Leaving work out must not make it look better.

use gridsweep_core::{Metric, Result};
use gridsweep_stats::{Mean, Rounding};
use gridsweep_store::{Design, Measurements, MetricColumn};

use crate::number::{counted, short};
use crate::question::NEGLIGIBLE_RATIO;

/// Work that an algorithm left out. Larger omissions sort after smaller ones of the same kind, and
/// failures sort after any amount of work left undone.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Omission {
    /// It did less than another algorithm of what the metric covers, such as jobs.
    Work {
        /// The share of the other's work that it did not do.
        share: f64,
    },
    /// Some of its runs failed.
    Failures {
        /// How many.
        runs: usize,
    },
}

impl Omission {
    /// Combines the omissions of two scenarios. Failed runs add up, and otherwise the greater
    /// omission is kept.
    pub(crate) fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Failures { runs }, Self::Failures { runs: more }) => {
                Self::Failures { runs: runs + more }
            }
            _ if other > self => other,
            _ => self,
        }
    }

    /// `3 runs failed` or `up to 9.9% fewer done on average`.
    pub fn describe(self, metric: &Metric) -> String {
        match self {
            Self::Failures { runs } => format!("{} failed", counted(runs as u64, "run")),
            Self::Work { share } => {
                let count = metric.among.as_deref().unwrap_or_default();
                format!("up to {}% fewer {count} on average", short(100.0 * share, 2))
            }
        }
    }
}

/// What one algorithm got done in one scenario.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Coverage {
    failed_runs: usize,
    /// The mean count of what the metric covers, or 0 if it always covers everything.
    covered: f64,
    /// The mean count of what was turned away, or 0 if that is not counted for this metric.
    rejected: f64,
}

impl Coverage {
    /// The best of each count, among the algorithms that never failed.
    pub fn fullest(all: impl Iterator<Item = Self>) -> Self {
        let mut fullest = Self { failed_runs: 0, covered: 0.0, rejected: f64::INFINITY };
        for coverage in all.filter(|coverage| coverage.failed_runs == 0) {
            fullest.covered = fullest.covered.max(coverage.covered);
            fullest.rejected = fullest.rejected.min(coverage.rejected);
        }
        fullest
    }

    /// What this leaves out that `other` does not.
    ///
    /// Rejecting is the algorithm's own choice, and a single large job can decide a metric, so any
    /// extra rejection is an omission. Work is also lost by chance, as when machines fail, so a
    /// negligible loss of that kind is ignored.
    pub fn omission(&self, other: &Self) -> Option<Omission> {
        if self.failed_runs > 0 {
            return Some(Omission::Failures { runs: self.failed_runs });
        }
        if other.failed_runs > 0 {
            // The counts of `other` lack its failed runs, so they cannot be compared with these.
            return None;
        }
        let lost = (other.covered - self.covered) / other.covered.max(1.0);
        let turned_away = (self.rejected - other.rejected) / other.covered.max(1.0);
        let rejects_more =
            turned_away > 0.0 && !Rounding::RELATIVE.ties(self.rejected, other.rejected);
        (rejects_more || lost > NEGLIGIBLE_RATIO)
            .then_some(Omission::Work { share: lost.max(turned_away) })
    }
}

/// Reads the counts that a [`Coverage`] needs.
pub(crate) struct CoverageReader<'a> {
    covered: Option<CountReader<'a>>,
    rejected: Vec<CountReader<'a>>,
}

/// Reads one count.
struct CountReader<'a> {
    design: &'a Design,
    column: MetricColumn<'a>,
    baseline: usize,
}

impl<'a> CoverageReader<'a> {
    pub fn new(rows: &'a impl Measurements, metric: &Metric, baseline: usize) -> Result<Self> {
        let Some(count) = &metric.among else {
            return Ok(Self { covered: None, rejected: Vec::new() });
        };
        let design = rows.design();
        let reader = |metric| CountReader { design, column: rows.column(metric), baseline };
        let turned_away = &design.vocabulary.turned_away;
        let rejected =
            design.metrics.iter().filter(|it| turned_away.iter().any(|name| *name == it.name));
        Ok(Self {
            covered: Some(reader(design.find_metric(count)?)),
            rejected: rejected.map(reader).collect(),
        })
    }

    /// Reads one algorithm's coverage in one scenario. `runs` has a value for each of its runs,
    /// which is NaN only if the run failed.
    pub fn read(&mut self, scenario: usize, algorithm: usize, runs: &[f64]) -> Result<Coverage> {
        let mean = |reader: &mut CountReader| reader.mean(scenario, algorithm);
        Ok(Coverage {
            failed_runs: runs.iter().filter(|value| value.is_nan()).count(),
            covered: self.covered.as_mut().map_or(Ok(0.0), mean)?,
            rejected: self.rejected.iter_mut().map(mean).sum::<Result<f64>>()?,
        })
    }
}

impl CountReader<'_> {
    /// An algorithm's mean count, adjusted so that it can be compared with those of the other
    /// algorithms in the scenario, even if they ran on different numbers of instances.
    fn mean(&mut self, scenario: usize, algorithm: usize) -> Result<f64> {
        let shared = self.design.shared_rows(scenario);
        let paired = self.design.paired_rows(scenario, algorithm, self.baseline);
        let own = self.mean_of_first(scenario, algorithm, paired)?;
        if paired == shared {
            return Ok(own);
        }
        // This algorithm ran on instances that others did not. So measure its lead over the
        // baseline on those, and add that to the baseline's mean on the instances that all share.
        let lead = own - self.mean_of_first(scenario, self.baseline, paired)?;
        Ok(self.mean_of_first(scenario, self.baseline, shared)? + lead)
    }

    fn mean_of_first(&mut self, scenario: usize, algorithm: usize, count: u64) -> Result<f64> {
        let counts = self.column.first(scenario, algorithm, count)?;
        Ok(Mean::of(&counts).map_or(0.0, |mean| mean.value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ran(covered: f64, rejected: f64) -> Coverage {
        Coverage { failed_runs: 0, covered, rejected }
    }

    #[test]
    fn any_rejection_counts_but_only_a_real_loss_by_chance() {
        let all = ran(1000.0, 0.0);
        assert_eq!(ran(999.0, 1.0).omission(&all), Some(Omission::Work { share: 0.001 }));
        assert_eq!(ran(999.0, 0.0).omission(&all), None);
        assert_eq!(ran(900.0, 0.0).omission(&all), Some(Omission::Work { share: 0.1 }));
        assert_eq!(all.omission(&ran(900.0, 100.0)), None);
    }

    #[test]
    fn an_algorithm_that_failed_sets_no_standard() {
        let failing = Coverage { failed_runs: 2, ..ran(1000.0, 0.0) };
        let sound = ran(900.0, 100.0);
        assert_eq!(sound.omission(&failing), None);
        assert_eq!(sound.omission(&Coverage::fullest([failing, sound].into_iter())), None);
        assert_eq!(failing.omission(&sound), Some(Omission::Failures { runs: 2 }));
    }
}
