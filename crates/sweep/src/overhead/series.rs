//! Gathers the scenarios that differ only in size.

use std::collections::BTreeMap;

use gridsweep_core::{Declaration, Scenario, Value};

use crate::Experiment;

/// One scenario of a series.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Step {
    pub size: u64,
    pub scenario: usize,
}

/// Each series' steps in rising order, by a name that says what sets it apart from the others.
pub(super) fn of(experiment: &Experiment) -> BTreeMap<String, Vec<Step>> {
    let size_key = experiment.study.about().size_key;
    let traits: Vec<Vec<String>> =
        experiment.scenarios.iter().map(|scenario| other_values(scenario, size_key)).collect();
    let mut shared = traits[0].clone();
    for own in &traits {
        shared.retain(|pair| own.contains(pair));
    }
    let mut series = BTreeMap::<String, Vec<Step>>::new();
    for (scenario, mut own) in traits.into_iter().enumerate() {
        own.retain(|pair| !shared.contains(pair));
        let size = experiment.design.scenarios[scenario].values.get(size_key.name);
        let size = size.and_then(Value::as_whole).unwrap_or_default() as u64;
        series.entry(own.join(", ")).or_default().push(Step { size, scenario });
    }
    for steps in series.values_mut() {
        steps.sort_unstable();
    }
    series
}

/// The scenario's values that differ from the defaults, apart from its size, each as `key=value`.
fn other_values(scenario: &Scenario, size_key: &Declaration) -> Vec<String> {
    let values = &scenario.outline.values;
    let size_is_derived = values.derived().any(|key| key.name == size_key.name);
    let mut others = Vec::new();
    for (key, value) in values.changed() {
        // A key from which the size is derived, such as a trace's window, is the size by another
        // name, so it is left out too.
        let gives_the_size = size_is_derived && Some(value) == values.value(size_key);
        if key.name != size_key.name && !gives_the_size {
            others.push(format!("{}={value}", key.name));
        }
    }
    others
}
