//! Everything that `compare` and `report` work out from a results folder.

use gridsweep_core::Result;
use gridsweep_stats::Scale;
use gridsweep_sweep::{Design, Results};

use crate::draw::Style;
use crate::overall::Overall;
use crate::plots::Named;
use crate::{Comparison, Question, Standing, standings};

pub struct Analysis<'a> {
    pub results: &'a Results,
    pub design: &'a Design,
    pub comparison: Comparison<'a>,
    /// From the best.
    pub standings: Vec<Standing>,
    pub(crate) overall: Overall,
}

impl<'a> Analysis<'a> {
    pub fn new(results: &'a Results, question: &Question) -> Result<Self> {
        let comparison = Comparison::new(results, question)?;
        let standings = standings(results, &comparison)?;
        let overall = Overall::new(results, &comparison, &standings)?;
        Ok(Self { results, design: results.design(), comparison, standings, overall })
    }

    pub(crate) fn label(&self, algorithm: usize) -> &'a str {
        self.comparison.label(algorithm)
    }

    pub(crate) fn baseline(&self) -> &'a str {
        self.label(self.comparison.baseline)
    }

    pub(crate) fn named(&self, algorithm: usize) -> Named {
        Named { name: self.label(algorithm).to_owned(), style: Style::of(algorithm) }
    }

    pub(crate) fn is_program(&self, algorithm: usize) -> bool {
        self.design.algorithms[algorithm].source.is_some()
    }

    pub(crate) fn has_ratios(&self) -> bool {
        self.comparison.scale == Scale::Ratio
    }

    /// The metric's name and unit, for an axis.
    pub(crate) fn metric_label(&self) -> String {
        let metric = self.comparison.metric;
        if metric.unit.is_empty() {
            metric.name.to_string()
        } else {
            format!("{} ({})", metric.name, metric.unit)
        }
    }

    /// The metric as a ratio to `reference`, or as a difference from it, for an axis.
    pub(crate) fn change_label(&self, reference: &str) -> String {
        match self.has_ratios() {
            true => format!("{}, ratio to {reference}", self.comparison.metric.name),
            false => format!("{}, difference from {reference}", self.metric_label()),
        }
    }

    /// The algorithms that no other beats on both the metric and time, from the quickest. Users'
    /// programs are left out, since their times are not comparable.
    pub(crate) fn pareto_front(&self) -> Vec<&Standing> {
        let place =
            |it: &Standing| Some((it.mean_nanoseconds?, it.overall? * self.comparison.sign()));
        let mut placed: Vec<_> = self
            .standings
            .iter()
            .filter(|it| !self.is_program(it.algorithm))
            .filter_map(|it| Some((place(it)?, it)))
            .collect();
        placed.sort_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        placed.dedup_by(|(slower, _), (kept, _)| slower.1 >= kept.1);
        placed.into_iter().map(|(_, standing)| standing).collect()
    }
}
