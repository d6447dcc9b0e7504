//! The instance on which an algorithm did worst.

use gridsweep_core::Result;
use gridsweep_stats::pairs;
use gridsweep_store::Results;

use crate::Comparison;

/// Where an algorithm did worst.
#[derive(Debug, Clone, Copy, Default)]
pub struct Worst {
    /// The scenario's position in the design.
    pub scenario: usize,
    /// The instance, or the repeat on a fixed one.
    pub instance: u64,
    /// The algorithm that it was measured against, unless it is alone in its experiment.
    pub rival: Option<usize>,
}

/// Finds the greatest loss to the baseline, in one scenario or in all. The baseline itself is held
/// against all the rest. A failure is worst of all, and of losses that tie the first is taken.
pub fn worst_instance(
    results: &Results,
    comparison: &Comparison,
    algorithm: usize,
    within: Option<usize>,
) -> Result<Worst> {
    let mut rivals: Vec<Option<usize>> = if algorithm == comparison.baseline {
        comparison.rivals().map(Some).collect()
    } else {
        vec![Some(comparison.baseline)]
    };
    if rivals.is_empty() {
        rivals.push(None);
    }
    let scenarios = if within.is_some() { within.as_slice() } else { comparison.scenarios() };

    let mut column = results.column(comparison.metric);
    let mut worst = Worst { scenario: scenarios[0], ..Worst::default() };
    let mut greatest_loss = f64::NEG_INFINITY;
    for &scenario in scenarios {
        for &rival in &rivals {
            let rows =
                comparison.design.paired_rows(scenario, algorithm, rival.unwrap_or(algorithm));
            let values = column.first(scenario, algorithm, rows)?;
            let others = match rival {
                Some(rival) => column.first(scenario, rival, rows)?,
                // With no rival, comparing against a constant finds the algorithm's worst value.
                None => vec![1.0],
            };
            for (instance, (value, other)) in (0..).zip(pairs(&values, &others)) {
                if value.is_nan() {
                    return Ok(Worst { scenario, instance, rival });
                }
                let Some(change) = comparison.criterion.change(value, other) else { continue };
                let loss = comparison.criterion.sign() * change.amount;
                if loss > greatest_loss + change.slack {
                    greatest_loss = loss;
                    worst = Worst { scenario, instance, rival };
                }
            }
        }
    }
    Ok(worst)
}
