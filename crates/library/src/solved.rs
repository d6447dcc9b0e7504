//! What some algorithms did on one instance.

use std::any::Any;
use std::io::{self, Write};

use gridsweep_analysis::{Cell, Fidelity, Table};
use gridsweep_core::{
    About, AnyStudy, Detail, Error, ErrorKind, Failure, Metric, MetricSet, OPTIMAL_GAP, Outcome,
    Result, Study, Vocabulary,
};
use serde::Serializer;
use serde::ser::SerializeMap;
use serde_json::value::RawValue;

/// What each of some algorithms did on one instance.
#[derive(Debug)]
pub struct Solved {
    /// The instance's study.
    pub study: &'static About,
    /// One answer for each algorithm, in the order that they were given. There is at least one.
    pub answers: Vec<Answer>,
    /// The position of the metric that is the gap to a lower bound.
    gap: Option<usize>,
    /// How close the answers are to what the instance's input recorded.
    pub fidelity: Fidelity,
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

    /// Its decisions, in the form that all studies share.
    pub fn plan(&self) -> Result<&dyn Detail> {
        self.outcome.detail.as_deref().ok_or_else(|| Error::new("no plan was asked for"))
    }

    /// A JSON array with an object for each job.
    pub fn records(&self) -> Result<Box<RawValue>> {
        Ok(self.plan()?.records().ok_or_else(|| Error::new("it has no records of jobs"))?.value)
    }
}

impl Solved {
    /// Pairs each label with its outcome. If any algorithm failed, the first failure is the error.
    pub(crate) fn new(
        study: &dyn AnyStudy,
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
        let Vocabulary { gap, recorded, .. } = study.vocabulary();
        let study = study.about();
        let gap = study.metrics.iter().position(|metric| gap.as_deref() == Some(&metric.name));
        let values = answers.iter().map(|it| (&*it.algorithm, &it.outcome.metrics[..]));
        let fidelity =
            recorded.map(|names| Fidelity::of_one_instance(&names, study.metrics, values));
        Ok(Self { study, fidelity: fidelity.unwrap_or_default(), answers, gap })
    }

    /// The first of the answers with the least value of the primary metric.
    pub fn best(&self) -> &Answer {
        let primary = |answer: &Answer| answer.outcome.metrics[0].unwrap_or(f64::INFINITY);
        let best = self.answers.iter().min_by(|a, b| primary(a).total_cmp(&primary(b)));
        best.expect("there is at least one answer")
    }

    /// The algorithms whose plans meet the study's lower bound.
    pub fn proved_optimal(&self) -> Vec<&str> {
        let gap = |answer: &Answer| answer.outcome.metrics[self.gap?];
        let optimal =
            self.answers.iter().filter(|it| gap(it).is_some_and(|gap| gap <= OPTIMAL_GAP));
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
            if let Some(plan) = answer.outcome.detail.as_ref().and_then(|detail| detail.json()) {
                object.serialize_entry(plan.name, &plan.value)?;
            }
            object.end()?;
        }
        writeln!(out, "\n]")
    }
}
