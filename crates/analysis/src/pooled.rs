//! Ranks, wins and performance profiles, over the instances of all scenarios together.

use gridsweep_core::{Monitor, Result};
use gridsweep_stats::{Contrast, PerformanceProfile, Ranks, level};
use gridsweep_store::MetricColumn;

use crate::independence::Units;
use crate::{Comparison, Criterion, Omission, Ranking, Sampling};

/// The most algorithms that are ranked against each other. The work for each instance grows with
/// the square of their number, and no figure has room for more.
pub const MAX_POOLED_ALGORITHMS: usize = 30;
/// How many instances are held at once, for each algorithm.
const BLOCK: usize = 1 << 16;

/// The best algorithms against each other. Each instance counts once, repeats count as their mean,
/// and an algorithm that failed or left work out ranks last.
pub struct Pooled {
    /// The best algorithms and the baseline, best first. The other fields are indexed by an
    /// algorithm's place in this list.
    pub algorithms: Vec<usize>,
    /// Mean ranks, wins and their tests, which allow for instances that share their jobs.
    pub ranks: Ranks,
    /// Each algorithm's performance profile. Its distance from the best on an instance is the ratio
    /// minus 1, or the difference if the metric is compared by differences.
    pub profiles: Vec<PerformanceProfile>,
}

/// An algorithm's mean rank over all instances.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MeanRank {
    /// Its position in the design.
    pub algorithm: usize,
    /// 1 if it is always the best.
    pub rank: f64,
}

impl Pooled {
    /// Pools the best [`MAX_POOLED_ALGORITHMS`], which reads the metric once more.
    pub fn new(comparison: &Comparison, ranking: &Ranking, monitor: &Monitor) -> Result<Self> {
        let best = ranking.standings.iter().take(MAX_POOLED_ALGORITHMS);
        let mut algorithms: Vec<usize> = best.map(|standing| standing.algorithm).collect();
        if !algorithms.contains(&comparison.baseline) {
            algorithms[MAX_POOLED_ALGORITHMS - 1] = comparison.baseline;
        }
        let dependence = Units::new(comparison).dependence() * growth_after_looking(comparison);
        let mut pooled = Self {
            ranks: Ranks::new(algorithms.len()).with_dependence(dependence),
            profiles: vec![PerformanceProfile::default(); algorithms.len()],
            algorithms,
        };
        let mut column = comparison.results.column(comparison.metric);
        let count = comparison.scenarios().len() as u64;
        for (place, &scenario) in comparison.scenarios().iter().enumerate() {
            let is_sample = comparison.sampling(scenario) == Sampling::Independent;
            let instances = if is_sample { comparison.design.shared_rows(scenario) } else { 1 };
            for start in (0..instances as usize).step_by(BLOCK) {
                monitor.progress("scenarios ranked", place as u64, count)?;
                let block = pooled.read_block(comparison, &mut column, scenario, start)?;
                for instance in 0..block[0].len() {
                    let values = block.iter().map(|values| values[instance]);
                    pooled.add(values, &comparison.criterion);
                }
            }
        }
        Ok(pooled)
    }

    /// Each algorithm's values from the instance `start` on, with NaN for whatever must rank last.
    fn read_block(
        &self,
        comparison: &Comparison,
        column: &mut MetricColumn,
        scenario: usize,
        start: usize,
    ) -> Result<Vec<Vec<f64>>> {
        // Reading in the table's own order decodes each of its batches once.
        let mut places: Vec<usize> = (0..self.algorithms.len()).collect();
        places.sort_by_key(|&place| self.algorithms[place]);
        let end = (start + BLOCK).min(comparison.design.shared_rows(scenario) as usize);
        let mut block = vec![Vec::new(); places.len()];
        for place in places {
            let algorithm = self.algorithms[place];
            let omission = comparison.omission(scenario, algorithm);
            if comparison.sampling(scenario) == Sampling::Independent {
                block[place] = column.instances(scenario, algorithm, start..end)?;
                // Failed runs are NaN already.
                if matches!(omission, Some(Omission::Work { .. })) {
                    block[place].fill(f64::NAN);
                }
            } else {
                let mean = comparison.mean(scenario, algorithm).filter(|_| omission.is_none());
                block[place].push(mean.map_or(f64::NAN, |mean| mean.value));
            }
        }
        Ok(block)
    }

    /// Adds one instance, given each algorithm's value.
    fn add(&mut self, values: impl Iterator<Item = f64>, criterion: &Criterion) {
        // From here on, lower is better.
        let mut values: Vec<f64> = values
            .map(|value| if value.is_nan() { f64::INFINITY } else { value * criterion.sign() })
            .collect();
        level(&mut values, |a, b| criterion.rounding.ties(a, b));
        let best = values.iter().copied().fold(f64::INFINITY, f64::min);
        if best.is_infinite() {
            return;
        }
        self.ranks.add(&values);
        for (profile, &value) in self.profiles.iter_mut().zip(&values) {
            let is_relative = criterion.contrast == Contrast::Ratio && value != best;
            let unit = if is_relative { value.abs().min(best.abs()) } else { 1.0 };
            profile.add((value - best) / unit, criterion.rounding.slack(value, best) / unit);
        }
    }

    /// The mean ranks, best first. The list is empty if no instance has a value.
    pub fn mean_ranks(&self) -> Vec<MeanRank> {
        let mut ranks = Vec::new();
        for (place, &algorithm) in self.algorithms.iter().enumerate() {
            if let Some(rank) = self.ranks.mean(place) {
                ranks.push(MeanRank { algorithm, rank });
            }
        }
        ranks.sort_by(|a, b| a.rank.total_cmp(&b.rank));
        ranks
    }
}

/// The number of instances that all algorithms ran on, divided by the number that was fixed in
/// advance. The tests of ranks assume a fixed number, so instances that a run added after looking
/// at its results must not count as further evidence.
fn growth_after_looking(comparison: &Comparison) -> f64 {
    let design = comparison.design;
    let scenarios = || comparison.scenarios().iter().copied();
    let shared: u64 = scenarios().map(|scenario| design.shared_rows(scenario)).sum();
    let planned: u64 = scenarios().map(|scenario| design.planned_rows(scenario)).sum();
    shared as f64 / planned as f64
}
