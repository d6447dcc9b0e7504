//! Whether a scenario's rows are a sample.

use gridsweep_core::{Metric, Result};
use gridsweep_stats::Rounding;
use gridsweep_store::{Design, Measurements, MetricColumn};

use crate::question::rounding_of;

/// What sets the rows of one algorithm in one scenario apart from each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sampling {
    /// Each is of an instance that was drawn independently.
    Independent,
    /// All are of one instance, such as a file. Only a random algorithm's seed differs.
    OneInstance,
    /// The instances were drawn, but every metric shows that they came out all alike.
    Alike,
    /// They are of windows of a trace that share jobs, and so are no sample.
    Overlapping,
}

impl Sampling {
    /// The sampling that the design alone implies. It is never `Alike`, which only the rows show.
    pub(crate) fn declared(design: &Design, scenario: usize) -> Self {
        if design.runs_on_one_instance(scenario).is_some() {
            Self::OneInstance
        } else if design.scenarios[scenario].overlapping {
            Self::Overlapping
        } else {
            Self::Independent
        }
    }
}

/// Finds each scenario's [`Sampling`], from the design and from the rows themselves.
pub(crate) struct SamplingProbe<'a> {
    design: &'a Design,
    /// Every metric but the time, which differs even between copies.
    columns: Vec<(MetricColumn<'a>, Rounding)>,
}

impl<'a> SamplingProbe<'a> {
    pub fn new(results: &'a impl Measurements) -> Self {
        let design = results.design();
        let metrics = design.metrics.iter().filter(|metric| metric.name != Metric::ELAPSED.name);
        Self { design, columns: metrics.map(|it| (results.column(it), rounding_of(it))).collect() }
    }

    /// Finds one scenario's sampling. Its instances count as alike if some algorithm has the same
    /// results on all of them, and no deterministic algorithm has different ones.
    pub fn sampling(&mut self, scenario: usize) -> Result<Sampling> {
        let declared = Sampling::declared(self.design, scenario);
        if declared != Sampling::Independent || self.design.most_rows(scenario) < 2 {
            return Ok(declared);
        }
        let mut sampling = Sampling::Independent;
        for (algorithm, record) in self.design.algorithms.iter().enumerate() {
            match self.rows_of(scenario, algorithm)? {
                Rows::Alike => sampling = Sampling::Alike,
                Rows::Different if !record.random => return Ok(Sampling::Independent),
                Rows::Different | Rows::Empty => {}
            }
        }
        Ok(sampling)
    }

    fn rows_of(&mut self, scenario: usize, algorithm: usize) -> Result<Rows> {
        let mut rows = Rows::Empty;
        for (column, rounding) in &mut self.columns {
            let values = column.cell(scenario, algorithm)?;
            if values.iter().all(|value| value.is_nan()) {
                continue;
            }
            if !rounding.is_one_value(&values) {
                return Ok(Rows::Different);
            }
            rows = Rows::Alike;
        }
        Ok(rows)
    }
}

/// One algorithm's rows in one scenario, over all metrics.
enum Rows {
    Alike,
    Different,
    /// Every run failed.
    Empty,
}
