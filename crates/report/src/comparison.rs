//! Each algorithm against the baseline, scenario by scenario.

use gridsweep_core::{Direction, Metric, Result, require};
use gridsweep_stats::{Mean, Paired, Scale, Verdict, holm};
use gridsweep_sweep::{Design, Results};

use crate::{Cell, Table};

/// A ratio within this share of 1 does not matter in practice.
const NEGLIGIBLE_RATIO: f64 = 0.005;

/// What to compare. Whatever is left out comes from the experiment and its study.
#[derive(Debug, Clone, Default)]
pub struct Question {
    pub baseline: Option<String>,
    pub metric: Option<String>,
    pub negligible: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Judgement {
    Better,
    Equivalent,
    Worse,
    Unresolved,
    /// Of times, one of which is a user's program's.
    NotComparable,
}

impl Judgement {
    /// Those that a ranking counts.
    pub const ALL: [Self; 4] = [Self::Better, Self::Equivalent, Self::Worse, Self::Unresolved];

    pub fn word(self) -> &'static str {
        ["better", "equivalent", "worse", "unresolved", "not comparable"][self as usize]
    }
}

#[derive(Debug, Clone)]
pub struct Row {
    pub scenario: usize,
    pub algorithm: usize,
    pub paired: Paired,
    pub p_holm: Option<f64>,
    pub judgement: Judgement,
    pub instances_needed: Option<usize>,
    /// For a metric that covers only part of the work, how much more of it this covers than the baseline.
    pub extra_coverage: f64,
}

pub struct Comparison<'a> {
    pub design: &'a Design,
    pub metric: &'a Metric,
    pub baseline: usize,
    pub scale: Scale,
    pub negligible: f64,
    /// By scenario, then algorithm. The baseline has none.
    pub rows: Vec<Row>,
    /// The metric's own mean, in the order of the design's cells.
    means: Vec<Option<Mean>>,
}

impl<'a> Comparison<'a> {
    pub fn new(results: &'a Results, question: &Question) -> Result<Self> {
        let design = results.design();
        let metric =
            question.metric.as_ref().map_or(Ok(&design.metrics[0]), |it| design.find_metric(it))?;
        require!(
            metric.direction != Direction::Neither,
            "`{}` describes the instance, not the algorithm, so there is nothing to compare",
            metric.name
        );
        let baseline =
            design.find_algorithm(question.baseline.as_ref().unwrap_or(&design.baseline))?;
        let (scale, usual_margin) = match metric.scale {
            gridsweep_core::Scale::Ratio => (Scale::Ratio, NEGLIGIBLE_RATIO),
            gridsweep_core::Scale::Difference { negligible } => (Scale::Difference, negligible),
        };
        let negligible = question.negligible.unwrap_or(usual_margin);
        require!(
            negligible >= 0.0
                && negligible < if scale == Scale::Ratio { 1.0 } else { f64::INFINITY },
            "--negligible cannot be {negligible}; for a ratio it is a share, such as 0.005"
        );
        let mut comparison = Self {
            design,
            metric,
            baseline,
            scale,
            negligible,
            rows: Vec::new(),
            means: Vec::new(),
        };
        comparison.pair(results)?;
        comparison.measure_coverage(results)?;
        comparison.judge();
        Ok(comparison)
    }

    fn pair(&mut self, results: &Results) -> Result<()> {
        let mut column = results.column(self.metric);
        for scenario in 0..self.design.scenarios.len() {
            let base = column.cell(scenario, self.baseline)?;
            for algorithm in 0..self.design.algorithms.len() {
                let values = column.cell(scenario, algorithm)?;
                self.means.push(Mean::of(&values));
                if algorithm != self.baseline {
                    self.rows.push(Row {
                        scenario,
                        algorithm,
                        paired: Paired::compare(values, &base, self.scale),
                        p_holm: None,
                        judgement: Judgement::Unresolved,
                        instances_needed: None,
                        extra_coverage: 0.0,
                    });
                }
            }
        }
        Ok(())
    }

    fn measure_coverage(&mut self, results: &Results) -> Result<()> {
        let Some(name) = &self.metric.among else { return Ok(()) };
        let mut column = results.column(self.design.find_metric(name)?);
        let mut mean =
            |scenario, algorithm| column.cell(scenario, algorithm).map(|it| Mean::of(&it));
        for rows in self.rows.chunk_by_mut(|a, b| a.scenario == b.scenario) {
            let Some(base) = mean(rows[0].scenario, self.baseline)? else { continue };
            for row in rows {
                let own = mean(row.scenario, row.algorithm)?.unwrap_or(base);
                row.extra_coverage = (own.value - base.value) / base.value.max(1.0);
            }
        }
        Ok(())
    }

    /// An algorithm's widest difference in coverage, if that is too wide to compare like with like.
    pub fn uneven_coverage(&self, algorithm: usize) -> Option<f64> {
        let extras = self.rows_of(algorithm).map(|row| row.extra_coverage);
        extras.max_by(|a, b| a.abs().total_cmp(&b.abs())).filter(|it| it.abs() > NEGLIGIBLE_RATIO)
    }

    fn judge(&mut self) {
        let p_values: Vec<f64> =
            self.rows.iter().filter_map(|row| Some(row.paired.test?.p_value)).collect();
        let tested = self.rows.iter_mut().filter(|row| row.paired.test.is_some());
        for (row, p_holm) in tested.zip(holm(&p_values)) {
            // A margin for ratios means nothing where differences had to stand in.
            let negligible = if row.paired.scale == self.scale { self.negligible } else { 0.0 };
            row.p_holm = Some(p_holm);
            row.judgement = match (row.paired.verdict(p_holm, negligible), self.metric.direction) {
                (Verdict::Equivalent, _) => Judgement::Equivalent,
                (Verdict::Unresolved, _) => Judgement::Unresolved,
                (Verdict::Lower, Direction::Lower) | (Verdict::Higher, Direction::Higher) => {
                    Judgement::Better
                }
                _ => Judgement::Worse,
            };
            let is_program = |algorithm: usize| self.design.algorithms[algorithm].source.is_some();
            if self.metric.name == Metric::ELAPSED.name
                && is_program(row.algorithm) != is_program(self.baseline)
            {
                row.judgement = Judgement::NotComparable;
            }
            if row.judgement == Judgement::Unresolved {
                row.instances_needed = row.paired.pairs_needed(negligible, p_values.len());
            }
        }
    }

    /// 1 if lower is better, and -1 if higher is.
    pub fn sign(&self) -> f64 {
        if self.metric.direction == Direction::Higher { -1.0 } else { 1.0 }
    }

    pub fn mean(&self, scenario: usize, algorithm: usize) -> Option<Mean> {
        self.means[scenario * self.design.algorithms.len() + algorithm]
    }

    /// An algorithm's rows, by scenario.
    pub fn rows_of(&self, algorithm: usize) -> impl Iterator<Item = &Row> + Clone {
        let others = self.design.algorithms.len() - 1;
        let first = algorithm - usize::from(algorithm > self.baseline);
        let rows = if algorithm == self.baseline { &[] } else { &self.rows[first..] };
        rows.iter().step_by(others.max(1))
    }

    pub fn label(&self, algorithm: usize) -> &'a str {
        &self.design.algorithms[algorithm].label
    }

    /// `ratio` or `difference`.
    pub fn scale_word(&self) -> &'static str {
        if self.scale == Scale::Ratio { "ratio" } else { "difference" }
    }

    /// The columns of `compare`.
    pub fn table(&self) -> Table {
        let mut table = Table::new(
            "scenario algorithm baseline metric pairs dropped ratio ratio_low ratio_high difference \
             difference_low difference_high wins ties losses p_value p_holm effect verdict instances_needed"
                .split_whitespace(),
        );
        for Row { scenario, algorithm, paired, p_holm, judgement, instances_needed, .. } in
            &self.rows
        {
            let (low, high) = paired.interval().map(|it| (it.low, it.high)).unzip();
            let on = |scale| {
                [paired.estimate(), low, high].map(|it| it.filter(|_| paired.scale == scale).into())
            };
            let mut counts = [paired.lower, paired.ties, paired.higher];
            if self.metric.direction == Direction::Higher {
                counts.reverse();
            }
            let names = [
                &self.design.scenarios[*scenario].label,
                self.label(*algorithm),
                self.label(self.baseline),
                &self.metric.name,
            ];
            let p_values = [paired.test.map(|test| test.p_value), *p_holm];
            let effect = paired.test.and_then(|test| test.effect);
            table.push(
                (names.map(Cell::from).into_iter())
                    .chain([paired.pairs().into(), paired.dropped.into()])
                    .chain(on(Scale::Ratio))
                    .chain(on(Scale::Difference))
                    .chain(counts.map(Cell::from))
                    .chain(p_values.map(|p| p.map_or(Cell::Null, Cell::PValue)))
                    .chain([effect.into(), judgement.word().into(), (*instances_needed).into()]),
            );
        }
        let unused = if self.scale == Scale::Ratio { "difference" } else { "ratio" };
        table.retain_columns(|name, is_empty| !(is_empty && name.starts_with(unused)));
        table
    }
}
