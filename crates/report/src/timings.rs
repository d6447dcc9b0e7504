//! The numbers behind a figure or a table of what `overhead` measured.

use std::collections::HashMap;

use gridsweep_store::overhead::{EMPTY, Overhead, Timing};

use crate::document::{Fault, Outcome};
use crate::subject::{Group, MAX_SCENARIOS, Subject, number_of, series};

/// A subject's timings, in series of scenarios that differ only in size.
pub struct Timings<'s, 'a> {
    pub subject: &'s Subject<'a>,
    /// The series, each with its scenarios in order of rising size.
    pub series: Vec<Group>,
    source: &'a Overhead,
    /// By the labels of the scenario and the algorithm.
    index: HashMap<(&'a str, &'a str), &'a Timing>,
}

impl<'s, 'a> Timings<'s, 'a> {
    pub fn new(subject: &'s Subject<'a>, source: &'a Overhead) -> Outcome<Self> {
        let size_key = &subject.design.size_key;
        let mut series = series(subject.design, &subject.scenarios, size_key);
        for scenarios in &mut series {
            let size =
                |scenario: usize| number_of(subject.design, scenario, size_key).unwrap_or_default();
            scenarios.sort_by(|&a, &b| size(a).total_cmp(&size(b)));
        }
        if let Some(panels) = subject.requested_panels(&subject.scenarios)?
            && panels.len() != series.len()
        {
            let cause = format!(
                "a panel of timings has the scenarios that differ only in `{size_key}`; leave \
                 `panels` out, or choose with `where`"
            );
            return Err(Fault::new("panels", cause));
        }
        let series =
            subject.titled_series(subject.first(series, MAX_SCENARIOS, "series"), size_key);
        let index = source.timings.iter().map(|it| ((&*it.scenario, &*it.algorithm), it)).collect();
        Ok(Self { subject, series, source, index })
    }

    /// The timings of the algorithm with this label in one series.
    pub fn of(&self, series: &Group, label: &str) -> Vec<&'a Timing> {
        let scenarios =
            series.scenarios.iter().map(|&it| &*self.subject.design.scenarios[it].label);
        scenarios.filter_map(|scenario| self.index.get(&(scenario, label)).copied()).collect()
    }

    /// A copy of the results with only the chosen timings, and those of the empty algorithm, which
    /// measures the timer alone.
    pub fn chosen(&self) -> Overhead {
        let labels =
            self.subject.algorithms.iter().map(|&it| self.subject.label(it)).chain([EMPTY]);
        let mut timings = Vec::new();
        for series in &self.series {
            for timing in labels.clone().flat_map(|label| self.of(series, label)) {
                timings.push(Timing { series: series.title.clone(), ..timing.clone() });
            }
        }
        Overhead { provenance: self.source.provenance.clone(), timings }
    }

    /// The name of the algorithm that a timing has this label for.
    pub fn name(&self, label: &str) -> String {
        let algorithm = self.subject.algorithms.iter().find(|&&it| self.subject.label(it) == label);
        algorithm.map_or_else(|| "timer alone".to_owned(), |&it| self.subject.name(it))
    }

    pub fn is_emphasized(&self, label: &str) -> bool {
        let Subject { algorithms, .. } = self.subject;
        algorithms
            .iter()
            .any(|&it| self.subject.is_emphasized(it) && self.subject.label(it) == label)
    }
}
