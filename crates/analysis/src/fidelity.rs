//! How close a simulation is to what really happened, where its input records that.

use std::collections::BTreeSet;

use gridsweep_core::{Metric, RecordedMetrics, Result};
use gridsweep_stats::Mean;
use gridsweep_store::Measurements;

use crate::number::{counted, grouped, listed, significant};

/// A simulation is far from the record if the smaller of their means is under this share of the
/// larger, or if their rank correlation is under [`LEAST_CORRELATION`]. Two real runs of one
/// workload are well within both.
const LEAST_SHARE: f64 = 2.0 / 3.0;
const LEAST_CORRELATION: f64 = 0.5;
/// Means that are both under this are too small for their ratio or their order to matter.
const NEGLIGIBLE: f64 = 10.0;
const MOST_TOLD: usize = 12;

/// What to tell of it. It is empty if nothing is recorded.
#[derive(Debug, Clone, Default)]
pub struct Fidelity {
    /// What must be said before any result, since no algorithm comes close to the record.
    pub warning: Option<String>,
    /// The other comparisons with the record, a sentence each, and what is not modelled.
    pub sentences: Vec<String>,
}

/// One algorithm's values beside the recorded ones.
struct Likeness {
    name: String,
    pairs: Vec<Pair>,
    correlation: Option<f64>,
}

struct Pair {
    metric: Metric,
    simulated: f64,
    recorded: f64,
}

impl Fidelity {
    /// Of some algorithms on one instance. Each has a label, and a value for each of `metrics`.
    pub fn of_one_instance<'a>(
        names: &RecordedMetrics,
        metrics: &[Metric],
        answers: impl Iterator<Item = (&'a str, &'a [Option<f64>])>,
    ) -> Self {
        let likeness = |(label, values): (&str, &[Option<f64>])| {
            let value = |name: &str| values[metrics.iter().position(|it| it.name == name)?];
            Likeness::new(label.to_owned(), names, metrics, value)
        };
        Self::of(answers.filter_map(likeness).collect())
    }

    /// Of the closest algorithm in each scenario, by its means over the instances.
    pub(crate) fn of_results(
        results: &impl Measurements,
        scenarios: &[usize],
        algorithms: &[usize],
    ) -> Result<Self> {
        let design = results.design();
        let Some(names) = &design.vocabulary.recorded else { return Ok(Self::default()) };
        let wanted = names.pairs.iter().flat_map(|(one, other)| [one, other]);
        let mut columns = Vec::new();
        for name in wanted.chain([&names.correlation]) {
            // Results that were combined with older ones lack these metrics.
            let Ok(metric) = design.find_metric(name) else { return Ok(Self::default()) };
            columns.push((name, results.column(metric)));
        }
        let mut closest = Vec::new();
        for &scenario in scenarios {
            let mut likenesses = Vec::new();
            for &algorithm in algorithms {
                let mut means = Vec::new();
                for (name, column) in &mut columns {
                    let values = column.first(scenario, algorithm, u64::MAX)?;
                    means.push((*name, Mean::of(&values).map(|mean| mean.value)));
                }
                let mean = |name: &str| means.iter().find(|(known, _)| *known == name)?.1;
                let label = &design.algorithms[algorithm].label;
                let name = format!("{label} in {}", design.scenarios[scenario].label);
                likenesses.extend(Likeness::new(name, names, &design.metrics, mean));
            }
            closest.extend(likenesses.into_iter().max_by(|a, b| a.rank().total_cmp(&b.rank())));
        }
        let mut fidelity = Self::of(closest);
        let unmodelled: BTreeSet<&String> =
            design.scenarios.iter().flat_map(|scenario| &scenario.unmodelled).collect();
        if !unmodelled.is_empty() {
            fidelity.sentences.push(format!("Not modelled: {}.", listed(unmodelled)));
        }
        Ok(fidelity)
    }

    fn of(mut likenesses: Vec<Likeness>) -> Self {
        let mut warning = None;
        if likenesses.iter().all(Likeness::is_far)
            && let Some(closest) = (0..likenesses.len())
                .max_by(|&a, &b| likenesses[a].rank().total_cmp(&likenesses[b].rank()))
        {
            let closest = likenesses.remove(closest);
            warning = Some(format!(
                "The simulation is far from what the log recorded, so these results may not hold \
                 for the real system. {} has {}.",
                closest.name,
                closest.figures()
            ));
        }
        let sentence = |likeness: &Likeness| {
            let lead = if likeness.is_far() { "Far from the log" } else { "Beside the log" };
            format!("{lead}: {} has {}.", likeness.name, likeness.figures())
        };
        let mut sentences: Vec<String> = likenesses.iter().take(MOST_TOLD).map(sentence).collect();
        if let Some(rest @ 1..) = likenesses.len().checked_sub(MOST_TOLD) {
            sentences
                .push(format!("The metrics have {}.", counted(rest as u64, "more comparison")));
        }
        Self { warning, sentences }
    }

    /// Whether a sentence is one of these.
    pub fn says(&self, sentence: &str) -> bool {
        self.warning.iter().chain(&self.sentences).any(|own| own == sentence)
    }

    /// Some findings, with the warning before them and the other sentences after them.
    pub(crate) fn around(&self, findings: Vec<String>) -> Vec<String> {
        self.warning.iter().cloned().chain(findings).chain(self.sentences.clone()).collect()
    }
}

impl Likeness {
    /// It is `None` if nothing is recorded.
    fn new(
        name: String,
        names: &RecordedMetrics,
        metrics: &[Metric],
        value: impl Fn(&str) -> Option<f64>,
    ) -> Option<Self> {
        let pair = |(simulated, recorded): &(String, String)| {
            let metric = metrics.iter().find(|metric| metric.name == *simulated)?.clone();
            Some(Pair { metric, simulated: value(simulated)?, recorded: value(recorded)? })
        };
        let pairs: Vec<Pair> = names.pairs.iter().map(pair).collect::<Option<_>>()?;
        let correlation = value(&names.correlation);
        (!pairs.is_empty()).then_some(Self { name, pairs, correlation })
    }

    /// The smaller of the two means over the larger.
    fn share(&self) -> f64 {
        let Pair { simulated, recorded, .. } = self.pairs[0];
        simulated.min(recorded).max(NEGLIGIBLE) / simulated.max(recorded).max(NEGLIGIBLE)
    }

    fn is_far(&self) -> bool {
        let Pair { simulated, recorded, .. } = self.pairs[0];
        let is_unordered = self.correlation.is_some_and(|it| it < LEAST_CORRELATION);
        self.share() < LEAST_SHARE || (is_unordered && simulated.max(recorded) >= NEGLIGIBLE)
    }

    /// The closer it is, the higher. One that is not far is above all that are.
    fn rank(&self) -> f64 {
        self.share() + f64::from(!self.is_far())
    }

    fn figures(&self) -> String {
        let shown = |value: f64, metric: &Metric| {
            let number =
                if value < 100.0 { significant(value, 2) } else { grouped(value.round() as u64) };
            format!("{number} {}", metric.unit).trim_end().to_owned()
        };
        let pairs = self.pairs.iter().map(|Pair { metric, simulated, recorded }| {
            let [simulated, recorded] = [simulated, recorded].map(|&value| shown(value, metric));
            format!("a {} of {simulated} against a recorded {recorded}", metric.name)
        });
        let correlation = match self.correlation {
            Some(correlation) => format!("a rank correlation of {correlation:.2}"),
            None => "no rank correlation, since the values of one side are all equal".to_owned(),
        };
        listed(pairs.chain([correlation]))
    }
}
