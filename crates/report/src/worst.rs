//! The instance on which an algorithm did worst.

use gridsweep_core::Result;
use gridsweep_sweep::Results;

use crate::Comparison;

#[derive(Debug, Clone, Copy, Default)]
pub struct Worst {
    pub scenario: usize,
    pub instance: u64,
    /// What it was measured against.
    pub rival: Option<usize>,
}

/// Against the baseline; the baseline itself is held against all the rest. A failure is worst of all.
pub fn worst_instance(
    results: &Results,
    comparison: &Comparison,
    algorithm: usize,
    within: Option<usize>,
) -> Result<Worst> {
    let (design, mut column) = (comparison.design, results.column(comparison.metric));
    let is_rival =
        |&other: &usize| other != algorithm && [other, algorithm].contains(&comparison.baseline);
    let mut rivals: Vec<Option<usize>> =
        (0..design.algorithms.len()).filter(is_rival).map(Some).collect();
    rivals.resize(rivals.len().max(1), None);
    let mut worst =
        (f64::NEG_INFINITY, Worst { scenario: within.unwrap_or(0), ..Worst::default() });
    for scenario in within.map_or(0..design.scenarios.len(), |only| only..only + 1) {
        let values = column.cell(scenario, algorithm)?;
        for &rival in &rivals {
            // Alone in its experiment, it is simply judged by its own values.
            let others = rival.map_or(Ok(vec![1.0]), |rival| column.cell(scenario, rival))?;
            for instance in 0..values.len().max(others.len()) {
                let (value, other) =
                    (values[instance % values.len()], others[instance % others.len()]);
                let loss = if value.is_nan() {
                    f64::INFINITY
                } else {
                    comparison.sign() * comparison.scale.change(value, other)
                };
                if loss > worst.0 {
                    worst = (loss, Worst { scenario, instance: instance as u64, rival });
                }
            }
        }
    }
    Ok(worst.1)
}
