//! What some algorithms did on one instance.

use std::any::Any;
use std::io::{self, Write};

use gridsweep_analysis::{Cell, Table};
use gridsweep_core::{About, Error, ErrorKind, Failure, Metric, MetricSet, Outcome, Result, Study};
use gridsweep_mapping::Mapping;
use serde::Serializer;
use serde::ser::SerializeMap;

/// What each of some algorithms did on one instance.
#[derive(Debug)]
pub struct Solved {
    /// The instance's study.
    pub study: &'static About,
    /// One answer for each algorithm, in the order that they were given. There is at least one.
    pub answers: Vec<Answer>,
}

/// What one algorithm did.
#[derive(Debug)]
pub struct Answer {
    /// The algorithm's label.
    pub algorithm: String,
    /// Its metrics and decisions, in the form that all studies share.
    pub outcome: Outcome,
}

impl Answer {
    /// Its metrics as named fields. `S` must be the instance's study.
    pub fn metrics<S: Study>(&self) -> S::Metrics {
        S::Metrics::from_values(&self.outcome.metrics)
    }

    /// Its decisions, if they were wanted and `S` is the instance's study.
    pub fn detail<S: Study>(&self) -> Option<&S::Detail> {
        let detail: &dyn Any = self.outcome.detail.as_deref()?;
        detail.downcast_ref()
    }
}

impl Solved {
    /// Pairs each label with its outcome. If any algorithm failed, the first failure is the error.
    pub(crate) fn new(
        study: &'static About,
        labels: impl IntoIterator<Item = String>,
        outcomes: Vec<Result<Outcome, Failure>>,
    ) -> Result<Self> {
        let mut answers = Vec::new();
        for (algorithm, outcome) in labels.into_iter().zip(outcomes) {
            let outcome = outcome.map_err(|failure| {
                Error::new(format!("`{algorithm}` failed: {failure}"))
                    .with_kind(ErrorKind::Algorithm)
            })?;
            answers.push(Answer { algorithm, outcome });
        }
        Ok(Self { study, answers })
    }

    /// The first of the answers with the least value of the primary metric.
    pub fn best(&self) -> &Answer {
        let primary = |answer: &Answer| answer.outcome.metrics[0].unwrap_or(f64::INFINITY);
        let best = self.answers.iter().min_by(|a, b| primary(a).total_cmp(&primary(b)));
        best.expect("there is at least one answer")
    }

    /// The algorithms whose mappings are proved optimal. There are none in any other study.
    pub fn proved_optimal(&self) -> Vec<&str> {
        let is_mapping = self.study.name == Mapping::about().name;
        let optimal =
            self.answers.iter().filter(|it| is_mapping && it.metrics::<Mapping>().meets_bound());
        optimal.map(|answer| answer.algorithm.as_str()).collect()
    }

    /// A row for each algorithm, with its metrics and its time.
    pub fn table(&self) -> Table {
        let metrics = [self.study.metrics, &[Metric::ELAPSED][..]].concat();
        let names = metrics.iter().map(|metric| &*metric.name);
        let mut table = Table::new(["algorithm"].into_iter().chain(names));
        for Answer { algorithm, outcome } in &self.answers {
            let elapsed = Some(outcome.elapsed.as_nanos() as f64);
            let values = outcome.metrics.iter().copied().chain([elapsed]);
            let cells = metrics.iter().zip(values).map(|(metric, value)| Cell::of(metric, value));
            table.push([Cell::from(algorithm.as_str())].into_iter().chain(cells));
        }
        table
    }

    /// Writes the table as a JSON array, with each algorithm's plan if plans were wanted.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut separator = "[";
        for (fields, answer) in self.table().to_json().iter().zip(&self.answers) {
            writeln!(out, "{separator}")?;
            separator = ",";
            let mut serializer = serde_json::Serializer::new(&mut *out);
            let mut object = serializer.serialize_map(None)?;
            for (name, value) in fields {
                object.serialize_entry(name, value)?;
            }
            if let Some(plan) = answer.outcome.detail.as_ref().and_then(|detail| detail.plan()) {
                object.serialize_entry(plan.name, &plan.value)?;
            }
            object.end()?;
        }
        writeln!(out, "\n]")
    }
}
