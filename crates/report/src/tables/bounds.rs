//! What is known of the optimum in each scenario of a table.

use gridsweep_core::{Metric, Result};
use gridsweep_stats::Mean;

use crate::evidence::Evidence;

/// Each list has an entry for each chosen scenario, or is empty if the table has no such column.
#[derive(Default)]
pub struct Bounds {
    /// The mean lower bound.
    pub means: Vec<Option<f64>>,
    /// On how many instances that bound is proved to be the optimum, as `98/100`.
    pub proved: Vec<String>,
}

impl Bounds {
    /// The bounds go with the primary metric, and the proofs also with the gap to them.
    pub fn of(evidence: &Evidence) -> Result<Self> {
        let comparison = evidence.comparison();
        let design = comparison.design;
        let vocabulary = &design.vocabulary;
        let named = |name: &Option<String>| design.find_metric(name.as_ref()?).ok();
        let is_primary = *comparison.metric == design.metrics[0];
        let is_gap = named(&vocabulary.gap) == Some(comparison.metric);
        let mut bounds = Self::default();
        if is_primary && let Some(metric) = named(&vocabulary.bound) {
            let mean = |values: &Vec<f64>| Some(Mean::of(values)?.value);
            bounds.means = greatest(metric, evidence)?.iter().map(mean).collect();
        }
        if (is_primary || is_gap)
            && let Some(metric) = named(&vocabulary.proved)
        {
            let count = |flags: &Vec<f64>| {
                format!("{}/{}", flags.iter().filter(|&&flag| flag == 1.0).count(), flags.len())
            };
            bounds.proved = greatest(metric, evidence)?.iter().map(count).collect();
        }
        Ok(bounds)
    }
}

/// For each scenario, each instance's greatest value under any algorithm. A failed run has none,
/// and one algorithm may prove more than the others. It is empty if there is no value at all.
fn greatest(metric: &Metric, evidence: &Evidence) -> Result<Vec<Vec<f64>>> {
    let comparison = evidence.comparison();
    let mut column = comparison.results.column(metric);
    let mut of_each = Vec::new();
    for &scenario in &evidence.subject.scenarios {
        let mut greatest: Vec<f64> = Vec::new();
        for &algorithm in comparison.algorithms() {
            if !comparison.results.has(scenario, algorithm) {
                continue;
            }
            let values = column.cell(scenario, algorithm)?;
            greatest.resize(values.len().max(greatest.len()), f64::NAN);
            for (greatest, value) in greatest.iter_mut().zip(values) {
                *greatest = greatest.max(value);
            }
        }
        if comparison.design.runs_on_one_instance(scenario).is_some() {
            greatest = vec![greatest.into_iter().fold(f64::NAN, f64::max)];
        }
        of_each.push(greatest);
    }
    if of_each.iter().flatten().all(|value| value.is_nan()) {
        of_each.clear();
    }
    Ok(of_each)
}
