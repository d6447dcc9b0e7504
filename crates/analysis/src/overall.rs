//! Each algorithm against the baseline, over all scenarios at once.
//!
//! Each independent [unit](crate::independence) is one pair, whose change is the mean of those in
//! it. Every scenario has the same weight in the estimate, however many instances it has.

use gridsweep_core::{Monitor, Result};
use gridsweep_stats::{Change, Contrast, Paired, SampleSize, pairs};
use gridsweep_store::MetricColumn;

use crate::independence::Units;
use crate::verdict::judge;
use crate::{Basis, Comparison, Row, Sampling, Verdict};

/// Which instances make one pair.
enum Pooling<'a> {
    /// The instances of one unit make a pair. Only those whose number was set in advance count.
    ByUnit(Units<'a>),
    /// The nth instances of all scenarios make a pair, up to the length of the shortest scenario.
    /// This is used if all scenarios ran until they were settled: the pairs then form one sequence,
    /// which is tested in the same way as a single scenario's.
    ByIndex {
        /// The greatest share of the scenarios that have one workload. A rare event strikes one
        /// workload, and so no more than this share of a pair.
        share_of_one_workload: f64,
    },
}

/// One algorithm's changes, as they are gathered.
struct Tally {
    algorithm: usize,
    /// Ratios if every scenario has them. If any scenario uses differences, all do here.
    contrast: Contrast,
    pairs: Vec<Change>,
}

/// A row for each algorithm but the baseline, in the comparison's order.
pub(crate) fn rows(comparison: &Comparison, monitor: &Monitor) -> Result<Vec<Row>> {
    if comparison.scenarios().len() == 1 {
        let rows = comparison.rows.iter().map(|row| Row { scenario: None, ..row.clone() });
        return Ok(rows.collect());
    }
    let pooling = Pooling::of(comparison);
    let mut tallies: Vec<Tally> =
        comparison.rivals().map(|algorithm| Tally::new(comparison, algorithm, &pooling)).collect();
    let mut column = comparison.results.column(comparison.metric);
    let count = comparison.scenarios().len() as u64;
    for (place, &scenario) in comparison.scenarios().iter().enumerate() {
        let base = sample(comparison, &mut column, scenario, comparison.baseline)?;
        for tally in &mut tallies {
            monitor.progress("scenarios pooled", place as u64, count)?;
            let values = sample(comparison, &mut column, scenario, tally.algorithm)?;
            let instances = match pooling {
                Pooling::ByUnit(_) => comparison.design.planned_rows(scenario) as usize,
                Pooling::ByIndex { .. } => tally.pairs.len(),
            };
            let rounding = comparison.criterion.rounding;
            let changes: Vec<Option<Change>> = pairs(&values, &base)
                .take(instances)
                .map(|(value, base)| tally.contrast.change(value, base, rounding))
                .collect();
            tally.add(changes, place, &pooling);
        }
    }
    let mut rows: Vec<Row> =
        tallies.into_iter().map(|tally| tally.into_row(comparison, &pooling)).collect();
    judge(&mut rows, &comparison.criterion);
    Ok(rows)
}

/// A value for each independent instance of a scenario. Repeats count as their mean.
fn sample(
    comparison: &Comparison,
    column: &mut MetricColumn,
    scenario: usize,
    algorithm: usize,
) -> Result<Vec<f64>> {
    if comparison.sampling(scenario) == Sampling::Independent {
        return column.first(scenario, algorithm, u64::MAX);
    }
    Ok(vec![comparison.mean(scenario, algorithm).map_or(f64::NAN, |mean| mean.value)])
}

impl Comparison<'_> {
    /// Whether verdicts over all scenarios are by betting, and not by the signed-rank test.
    pub fn is_overall_by_betting(&self) -> bool {
        matches!(Pooling::of(self), Pooling::ByIndex { .. })
    }
}

impl<'a> Pooling<'a> {
    fn of(comparison: &Comparison<'a>) -> Self {
        let units = Units::new(comparison);
        let has_stops = |&scenario: &usize| comparison.design.scenarios[scenario].stops.is_some();
        if units.are_aligned() && comparison.scenarios().iter().all(has_stops) {
            Self::ByIndex { share_of_one_workload: units.share_of_largest_family() }
        } else {
            Self::ByUnit(units)
        }
    }
}

impl Tally {
    fn new(comparison: &Comparison, algorithm: usize, pooling: &Pooling) -> Self {
        let has_ratios =
            comparison.rows_of(algorithm).all(|row| row.paired.contrast == Contrast::Ratio);
        let contrast = if has_ratios { Contrast::Ratio } else { Contrast::Difference };
        let count = match pooling {
            Pooling::ByUnit(units) => units.count(),
            Pooling::ByIndex { .. } => {
                let rows = |&it| comparison.design.paired_rows(it, algorithm, comparison.baseline);
                comparison.scenarios().iter().map(rows).min().unwrap_or_default() as usize
            }
        };
        Self { algorithm, contrast, pairs: vec![Change::default(); count] }
    }

    /// Takes in the change on each instance of the scenario that has this place in the comparison.
    fn add(&mut self, changes: Vec<Option<Change>>, place: usize, pooling: &Pooling) {
        let share = 1.0 / changes.iter().flatten().count() as f64;
        for (instance, change) in changes.into_iter().enumerate() {
            let Some(change) = change else { continue };
            match pooling {
                Pooling::ByUnit(units) => {
                    self.pairs[units.unit(place, instance)]
                        .absorb(Change { weight: share, ..change });
                }
                Pooling::ByIndex { share_of_one_workload } => {
                    let doubling = change.doubling * share_of_one_workload;
                    self.pairs[instance].absorb(Change { doubling, ..change });
                }
            }
        }
    }

    fn into_row(mut self, comparison: &Comparison, pooling: &Pooling) -> Row {
        let by_scenario = || comparison.rows_of(self.algorithm);
        // A single instance under several treatments involves no chance if none of its rows does.
        let is_exact = self.pairs.len() == 1 && by_scenario().all(Row::is_plain);
        let basis = if is_exact { Basis::Exact } else { Basis::Sample };
        let unfair = [Verdict::Incomplete, Verdict::NotComparable]
            .into_iter()
            .find(|&verdict| by_scenario().any(|row| row.verdict == verdict));
        let uncertainty = match pooling {
            Pooling::ByUnit(units) if !units.are_aligned() => {
                self.uncertainty_of_mix(comparison, units)
            }
            Pooling::ByUnit(_) | Pooling::ByIndex { .. } => None,
        };
        self.pairs.retain(|change| change.weight > 0.0);
        let mut paired = match pooling {
            Pooling::ByUnit(_) => Paired::of_changes(self.pairs, self.contrast),
            Pooling::ByIndex { .. } => Paired::of_sequence(self.pairs, self.contrast),
        };
        if let Some(Uncertainty { half_width, unseen_shift }) = uncertainty {
            paired.set_intervals(half_width, unseen_shift);
        }
        paired.dropped = by_scenario().map(|row| row.paired.dropped).sum();
        Row::new(None, self.algorithm, paired, basis, unfair)
    }

    /// The uncertainty of the overall mean, where some scenarios are samples of instances and
    /// others, such as fixed files, are not.
    ///
    /// Each file weighs as much as a whole scenario, so treating a few of them as a sample of files
    /// would leave almost no degrees of freedom. Instead, each adds only the uncertainty of its own
    /// row. The result is `None` if a row that needs an interval has none.
    fn uncertainty_of_mix(&self, comparison: &Comparison, units: &Units) -> Option<Uncertainty> {
        let sampled = units.aligned().map(|unit| self.pairs[unit]).filter(|it| it.weight > 0.0);
        let of_sampled = Uncertainty::of(&Paired::of_changes(sampled.collect(), self.contrast))?;
        let share = 1.0 / comparison.scenarios().len() as f64;
        let mut overall = Uncertainty::default();
        for (place, row) in comparison.rows_of(self.algorithm).enumerate() {
            let part = match row {
                _ if units.is_aligned(place) => of_sampled,
                _ if row.is_plain() => continue,
                _ if row.paired.contrast != self.contrast => return None,
                _ => Uncertainty::of(&row.paired)?,
            };
            overall.half_width += share * part.half_width;
            overall.unseen_shift += share * part.unseen_shift;
        }
        Some(overall)
    }
}

/// The two parts of a cautious interval's reach on each side of its mean.
#[derive(Clone, Copy, Default)]
struct Uncertainty {
    half_width: f64,
    unseen_shift: f64,
}

impl Uncertainty {
    fn of(paired: &Paired) -> Option<Self> {
        let cautious = paired.interval_of_change.and(paired.cautious_interval)?;
        // The interval after a stop has the allowance within it, and all of it is shown.
        let unseen_shift = if paired.size == SampleSize::Fixed { paired.unseen_shift } else { 0.0 };
        Some(Self { half_width: (cautious.high - cautious.low) / 2.0 - unseen_shift, unseen_shift })
    }
}
