//! What holds over all scenarios at once: ranks, wins and performance profiles.

use gridsweep_core::Result;
use gridsweep_stats::{Mean, Profile, Ranks, Scale};
use gridsweep_sweep::Results;

use crate::{Comparison, Standing};

/// Ranks cost the square of this for each instance, and no figure can hold more.
pub const MAX_ALGORITHMS: usize = 30;
const BLOCK: usize = 1 << 14;

pub struct Overall {
    /// The best algorithms and the baseline, from the best. The rest go by position here.
    pub algorithms: Vec<usize>,
    pub ranks: Ranks,
    /// Of the ratio to the best less 1, or of the difference from it.
    pub profiles: Vec<Profile>,
}

impl Overall {
    /// Each instance counts once, and a failure ranks last. On a scenario of one instance, an
    /// algorithm's repeats count as their mean.
    pub fn new(results: &Results, comparison: &Comparison, standings: &[Standing]) -> Result<Self> {
        let mut algorithms: Vec<usize> =
            standings.iter().map(|it| it.algorithm).take(MAX_ALGORITHMS).collect();
        if !algorithms.contains(&comparison.baseline) {
            algorithms[MAX_ALGORITHMS - 1] = comparison.baseline;
        }
        let mut columns: Vec<_> =
            algorithms.iter().map(|_| results.column(comparison.metric)).collect();
        let count = algorithms.len();
        let mut overall = Self {
            algorithms,
            ranks: Ranks::new(count),
            profiles: vec![Profile::default(); count],
        };
        let mut row = Vec::new();
        for scenario in 0..comparison.design.scenarios.len() {
            if comparison.design.runs_on_one_instance(scenario).is_some() {
                let mean = |&algorithm: &usize| {
                    comparison.mean(scenario, algorithm).map_or(f64::NAN, |it: Mean| it.value)
                };
                overall
                    .add(&mut overall.algorithms.iter().map(mean).collect::<Vec<_>>(), comparison);
                continue;
            }
            for start in (0..comparison.design.instances as usize).step_by(BLOCK) {
                let readers = columns.iter_mut().zip(&overall.algorithms);
                let block: Vec<Vec<f64>> = readers
                    .map(|(column, &it)| column.instances(scenario, it, start..start + BLOCK))
                    .collect::<Result<_>>()?;
                for instance in 0..block[0].len() {
                    row.clear();
                    row.extend(block.iter().map(|values| values[instance]));
                    overall.add(&mut row, comparison);
                }
            }
        }
        Ok(overall)
    }

    fn add(&mut self, values: &mut [f64], comparison: &Comparison) {
        // From here on, lower is better.
        values
            .iter_mut()
            .for_each(|it| *it = if it.is_nan() { f64::INFINITY } else { *it * comparison.sign() });
        let best = values.iter().copied().fold(f64::INFINITY, f64::min);
        if best.is_infinite() {
            return;
        }
        self.ranks.add(values);
        for (profile, &value) in self.profiles.iter_mut().zip(&*values) {
            profile.add(match comparison.scale {
                Scale::Ratio if value != best => (value - best) / value.abs().min(best.abs()),
                _ => value - best,
            });
        }
    }

    /// Each algorithm with its mean rank, from the best.
    pub fn mean_ranks(&self) -> Vec<(usize, f64)> {
        let ranked = self
            .algorithms
            .iter()
            .enumerate()
            .filter_map(|(at, &it)| Some((it, self.ranks.mean(at)?)));
        let mut ranks: Vec<(usize, f64)> = ranked.collect();
        ranks.sort_by(|a, b| a.1.total_cmp(&b.1));
        ranks
    }
}
