//! What a study's keys and metrics mean to those who read its results.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A makespan that is within this share of the bound differs from it only by rounding.
pub const OPTIMAL_GAP: f64 = 1e-9;

/// It is stored with every run, so that verdicts and reports need to know no study.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Vocabulary {
    /// Words for the keys and metrics that do not read as their own names.
    pub phrases: BTreeMap<String, String>,
    /// The keys that count what a reader expects to be told, even at their defaults.
    pub sizes: Vec<String>,
    /// The metric that is a lower bound on the primary one.
    pub bound: Option<String>,
    /// The metric that says by what share the primary one is over that bound.
    pub gap: Option<String>,
    /// The metric that is 1 where that bound is proved to be the optimum, and 0 where a proof was
    /// tried in vain.
    pub proved: Option<String>,
    /// The metrics that count work which was turned away: by an algorithm, or by a scenario whose
    /// resources are too small for it.
    pub turned_away: Vec<String>,
    /// The key that scales arrivals to a share of the capacity.
    pub load: Option<String>,
    /// The treatments that change that capacity.
    pub capacity: Vec<String>,
    /// The metrics that compare a simulation with what really happened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded: Option<RecordedMetrics>,
    /// The treatments that ask what would happen if things were otherwise.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub what_ifs: Vec<String>,
    /// What a paper must say for others to make the same instances.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub methods: Vec<MethodText>,
}

/// Some sentences on how instances are made.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MethodText {
    /// `key=value`, or a key alone for any value but 0 and false.
    pub condition: String,
    /// What holds for the scenarios that meet the condition.
    pub text: String,
}

/// The names of the metrics that compare a simulation with what really happened.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecordedMetrics {
    /// Each simulated metric, with the one that holds its real value. The first matters most.
    pub pairs: Vec<(String, String)>,
    /// The rank correlation between the two, job by job.
    pub correlation: String,
}

impl Vocabulary {
    /// Gives keys or metrics their words.
    pub fn phrases(mut self, phrases: &[(&str, &str)]) -> Self {
        self.phrases.extend(phrases.iter().map(|&(name, words)| (name.into(), words.into())));
        self
    }

    /// Sets the keys that are always told.
    pub fn sizes(self, keys: &[&str]) -> Self {
        Self { sizes: owned(keys), ..self }
    }

    /// Names the metric that bounds the primary one, and the gap to it.
    pub fn bound(self, bound: &str, gap: &str) -> Self {
        let phrase = format!("gap to {}", bound.replace('_', " "));
        Self { bound: Some(bound.into()), gap: Some(gap.into()), ..self }.phrases(&[(gap, &phrase)])
    }

    /// Names the metric that says whether the bound is the optimum.
    pub fn proved(self, metric: &str) -> Self {
        Self { proved: Some(metric.into()), ..self }
    }

    /// Sets the metrics that count work which was turned away.
    pub fn turned_away(self, metrics: &[&str]) -> Self {
        Self { turned_away: owned(metrics), ..self }
    }

    /// Names the metrics that compare a simulation with what really happened.
    pub fn recorded<const N: usize>(self, pairs: [(&str, &str); N], correlation: &str) -> Self {
        let pairs = pairs.map(|(simulated, real)| (simulated.into(), real.into())).into();
        Self { recorded: Some(RecordedMetrics { pairs, correlation: correlation.into() }), ..self }
    }

    /// Sets the treatments that ask what would happen if things were otherwise.
    pub fn what_ifs(self, keys: &[&str]) -> Self {
        Self { what_ifs: owned(keys), ..self }
    }

    /// Sets the sentences on how instances are made, each after its [condition](MethodText).
    pub fn methods(self, texts: &[(&str, &str)]) -> Self {
        let owned = |&(condition, text): &(&str, &str)| MethodText {
            condition: condition.into(),
            text: text.into(),
        };
        Self { methods: texts.iter().map(owned).collect(), ..self }
    }

    /// Names the key that scales arrivals, and the treatments that it follows.
    pub fn load(self, load: &str, capacity: &[&str]) -> Self {
        Self { load: Some(load.into()), capacity: owned(capacity), ..self }
    }
}

fn owned(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}
