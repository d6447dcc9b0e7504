//! The data of a table of values. Its rows are made as they are written, since they may be many.

use gridsweep_analysis::{Cell, Criterion, Record, TableView, Verdict};
use gridsweep_core::Result;

use super::tabulation::WriteCsv;
use crate::evidence::Evidence;

/// The column for the bound, whatever the study calls that.
const BOUND: &str = "lower_bound";
const BEST_KNOWN: &str = "best_known";

/// One algorithm in one scenario, or over all of them.
#[derive(Clone, Default)]
struct ValueRecord<'a> {
    scenario: &'a str,
    algorithm: &'a str,
    runs: Option<usize>,
    best: Option<f64>,
    mean: Option<f64>,
    deviation: Option<f64>,
    bound: Option<f64>,
    best_known: Option<f64>,
    /// The ratio or the difference to the baseline.
    change: Option<f64>,
    verdict: Option<Verdict>,
}

impl Record for ValueRecord<'_> {
    fn fields(self) -> Vec<(&'static str, Cell)> {
        vec![
            ("scenario", self.scenario.into()),
            ("algorithm", self.algorithm.into()),
            ("runs", self.runs.into()),
            ("best", self.best.into()),
            ("mean", self.mean.into()),
            ("deviation", self.deviation.into()),
            (BOUND, self.bound.into()),
            (BEST_KNOWN, self.best_known.into()),
            ("ratio", self.change.into()),
            ("difference", self.change.into()),
            ("verdict", self.verdict.map(Verdict::word).into()),
        ]
    }
}

/// A row for each chosen scenario and each of `algorithms`, and then their overall figures.
/// `bounds` and `best_known` each have one for each scenario, or are empty.
pub fn rows<'a>(
    evidence: &Evidence<'_, 'a>,
    algorithms: &[usize],
    bounds: Vec<Option<f64>>,
    best_known: Vec<Option<f64>>,
) -> Result<WriteCsv<'a>> {
    let comparison = evidence.comparison();
    let scenarios = evidence.subject.scenarios.clone();
    let mut column = comparison.results.column(comparison.metric);
    let mut bests = Vec::new();
    for &scenario in &scenarios {
        for &algorithm in algorithms {
            bests.push(best_of(&comparison.criterion, &column.cell(scenario, algorithm)?));
        }
    }
    let readings = evidence.readings(&evidence.measure(true), &scenarios)?;
    let mut overall = Vec::new();
    for &algorithm in algorithms {
        overall.push(ValueRecord {
            scenario: "overall",
            algorithm: comparison.label(algorithm),
            change: readings[algorithm].map(|reading| reading.value),
            verdict: readings[algorithm].and_then(|reading| reading.verdict),
            ..ValueRecord::default()
        });
    }

    let analysis = evidence.analysis.clone();
    let algorithms = algorithms.to_vec();
    Ok(Box::new(move |out| {
        let comparison = &analysis.comparison;
        let mut view = TableView::of_records(bests.len() + overall.len(), |at| {
            let Some(&best) = bests.get(at) else { return overall[at - bests.len()].clone() };
            let place = at / algorithms.len();
            let scenario = scenarios[place];
            let algorithm = algorithms[at % algorithms.len()];
            let mean = comparison.mean(scenario, algorithm);
            let row = comparison
                .row(scenario, algorithm)
                .filter(|_| comparison.results.has(scenario, algorithm));
            ValueRecord {
                scenario: &comparison.design.scenarios[scenario].label,
                algorithm: comparison.label(algorithm),
                runs: Some(mean.map_or(0, |mean| mean.count)),
                best,
                mean: mean.map(|mean| mean.value),
                deviation: mean.and_then(|mean| mean.deviation),
                bound: bounds.get(place).copied().flatten(),
                best_known: best_known.get(place).copied().flatten(),
                change: row.and_then(|row| comparison.estimate(row)),
                verdict: row.map(|row| row.verdict),
            }
        });
        view.retain_columns(|name| match name {
            "ratio" | "difference" => name == comparison.scale_word(),
            BOUND => !bounds.is_empty(),
            BEST_KNOWN => !best_known.is_empty(),
            _ => true,
        });
        view.write_csv(out)
    }))
}

/// The lowest or the highest of the values that are not NaN.
pub fn best_of(criterion: &Criterion, values: &[f64]) -> Option<f64> {
    let better = if criterion.higher_is_better { f64::max } else { f64::min };
    values.iter().copied().filter(|value| !value.is_nan()).reduce(better)
}
