//! The algorithms in order over all scenarios, with how many each verdict holds in.

use gridsweep_core::{Metric, Result};
use gridsweep_stats::Mean;
use gridsweep_sweep::Results;

use crate::number::short;
use crate::{Cell, Comparison, Judgement, Table};

#[derive(Debug, Clone)]
pub struct Standing {
    pub algorithm: usize,
    /// The geometric mean of its ratios to the baseline, or the mean of its differences, with each
    /// scenario counting alike. `None` unless every scenario has one, so that failing hides nothing.
    pub overall: Option<f64>,
    /// Scenarios, by [`Judgement`].
    pub verdicts: [usize; 4],
    pub mean_nanoseconds: Option<f64>,
}

impl Standing {
    pub fn count(&self, judgement: Judgement) -> usize {
        self.verdicts[judgement as usize]
    }
}

/// Best first.
pub fn standings(results: &Results, comparison: &Comparison) -> Result<Vec<Standing>> {
    let design = comparison.design;
    let mut times = vec![Vec::new(); design.algorithms.len()];
    let mut column = results.column(&Metric::ELAPSED);
    for (scenario, algorithm) in design.cells() {
        times[algorithm]
            .extend(Mean::of(&column.cell(scenario, algorithm)?).map(|mean| mean.value));
    }
    // Where the baseline itself has no value, no algorithm can be judged.
    let is_judged = |scenario: usize| comparison.mean(scenario, comparison.baseline).is_some();
    let standing = |(algorithm, times): (usize, &Vec<f64>)| {
        let rows = comparison.rows_of(algorithm);
        let changes: Option<Vec<f64>> = (rows.clone().filter(|row| is_judged(row.scenario)))
            .map(|row| {
                Some(row.paired.change.filter(|_| row.paired.scale == comparison.scale)?.value)
            })
            .collect();
        let change = match algorithm == comparison.baseline {
            true => Some(0.0),
            false => changes.and_then(|changes| Mean::of(&changes)).map(|mean| mean.value),
        };
        Standing {
            algorithm,
            overall: change.map(|change| comparison.scale.shown(change)),
            verdicts: Judgement::ALL
                .map(|it| rows.clone().filter(|row| row.judgement == it).count()),
            mean_nanoseconds: Mean::of(times).map(|mean| mean.value),
        }
    };
    let mut standings: Vec<Standing> = times.iter().enumerate().map(standing).collect();
    let badness =
        |it: &Standing| it.overall.map_or(f64::INFINITY, |overall| overall * comparison.sign());
    standings.sort_by(|a, b| badness(a).total_cmp(&badness(b)));
    Ok(standings)
}

/// `up to 9.9% fewer done`.
pub(crate) fn coverage_note(comparison: &Comparison, algorithm: usize) -> Option<String> {
    let (extra, count) =
        (comparison.uneven_coverage(algorithm)?, comparison.metric.among.as_ref()?);
    let side = if extra < 0.0 { "fewer" } else { "more" };
    Some(format!("up to {}% {side} {count}", short(100.0 * extra.abs(), 2)))
}

pub fn ranking_table(comparison: &Comparison, standings: &[Standing]) -> Table {
    let names = ["rank", "algorithm", comparison.scale_word()].into_iter();
    let mut table =
        Table::new(names.chain(Judgement::ALL.map(Judgement::word)).chain(["elapsed_ns", "note"]));
    for standing in standings {
        let rank = standing
            .overall
            .and_then(|_| standings.iter().position(|it| it.overall == standing.overall));
        let source = comparison.design.algorithms[standing.algorithm].source.as_ref();
        let note = coverage_note(comparison, standing.algorithm)
            .or(source.map(|_| "time not comparable".to_owned()));
        let is_judged = standing.algorithm != comparison.baseline;
        table.push(
            [
                rank.map(|rank| rank + 1).into(),
                comparison.label(standing.algorithm).into(),
                standing.overall.into(),
            ]
            .into_iter()
            .chain(standing.verdicts.map(|count| is_judged.then_some(count).into()))
            .chain([Cell::of(&Metric::ELAPSED, standing.mean_nanoseconds), note.into()]),
        );
    }
    table.retain_columns(|name, is_empty| name != "note" || !is_empty);
    table
}
