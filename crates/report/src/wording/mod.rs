//! What algorithms, scenarios, metrics and keys are called in print.

mod english;
mod scenarios;

use std::collections::{BTreeMap, HashMap, HashSet};

pub use english::{capitalized, decimals_for, fixed, number};
use gridsweep_core::{AnyStudy, Call, Declaration, Metric, Value};
use gridsweep_store::{AlgorithmRecord, Design};

/// What follows the name of a reconstruction.
pub const RECONSTRUCTION_MARK: &str = "†";

/// The words for one design: a user's `[names]` where it has them, and plain English elsewhere.
pub struct Wording<'a> {
    pub design: &'a Design,
    /// The design's study, if it is one that this program has.
    pub study: Option<&'a dyn AnyStudy>,
    names: &'a BTreeMap<String, String>,
    /// The names that were given to one variant of an algorithm, by its position.
    variant_names: HashMap<usize, &'a str>,
    /// Numbers that several algorithms were all given alike, such as a budget. They belong in the
    /// methods, and would only lengthen every name.
    common_parameters: HashSet<String>,
    /// The keys, parameters and metrics.
    identifiers: HashSet<&'a str>,
}

impl<'a> Wording<'a> {
    pub fn new(
        design: &'a Design,
        study: Option<&'a dyn AnyStudy>,
        names: &'a BTreeMap<String, String>,
    ) -> Self {
        let mut variant_names = HashMap::new();
        for (written, name) in names.iter().filter(|(written, _)| written.contains('(')) {
            if let Ok(algorithm) = design.find_algorithm(written) {
                variant_names.insert(algorithm, name.as_str());
            }
        }
        let parameters = design.algorithms.iter().flat_map(|algorithm| algorithm.parameters.keys());
        let mut identifiers: HashSet<&str> =
            parameters.chain(&design.scenario_keys).map(String::as_str).collect();
        identifiers.extend(design.metrics.iter().map(|metric| &*metric.name));
        let common_parameters = common_parameters(design);
        Self { design, study, names, variant_names, common_parameters, identifiers }
    }

    /// Everything in a design that `[names]` can rename.
    pub fn nameable(design: &Design) -> HashSet<String> {
        let mut known: HashSet<String> = design.scenario_keys.iter().cloned().collect();
        known.extend(design.metrics.iter().map(|metric| metric.name.to_string()));
        known.extend(design.scenarios.iter().map(|scenario| scenario.label.clone()));
        for algorithm in &design.algorithms {
            known.extend([algorithm.name.clone(), algorithm.label.clone()]);
        }
        let parameters = design.algorithms.iter().flat_map(|it| &it.parameters);
        for (key, value) in design.scenarios.iter().flat_map(|it| &it.values).chain(parameters) {
            known.extend([key.clone(), format!("{key}={value}")]);
            known.extend(value.as_text().map(str::to_owned));
        }
        known
    }

    /// An algorithm's name, with the mark of a reconstruction.
    pub fn algorithm(&self, algorithm: usize) -> String {
        self.unmarked_algorithm(algorithm) + self.mark(algorithm)
    }

    /// `kpb (percent = 20)`, for prose that says in words what is a reconstruction.
    pub fn unmarked_algorithm(&self, algorithm: usize) -> String {
        match self.variant_names.get(&algorithm) {
            Some(&name) => name.to_owned(),
            None => self.spelled_out(algorithm, |key| !self.common_parameters.contains(key)),
        }
    }

    /// The name that all of an algorithm's variants share.
    pub fn base_name(&self, algorithm: usize) -> String {
        let name = &self.design.algorithms[algorithm].name;
        self.given(name).unwrap_or(name).to_owned()
    }

    /// The unmarked name of the variants that differ from this one only in `parameter`.
    pub fn family(&self, algorithm: usize, parameter: &str) -> String {
        let shows = |key: &str| key != parameter && !self.common_parameters.contains(key);
        self.spelled_out(algorithm, shows)
    }

    /// Whether this one variant has a name of its own, which shows none of its parameters.
    pub fn is_renamed(&self, algorithm: usize) -> bool {
        self.variant_names.contains_key(&algorithm)
    }

    /// The parameters that an algorithm's name does not show, whether they were given or are at
    /// their defaults. Those that all of a study's algorithms take count only if they were given.
    pub fn hidden_parameters(&self, algorithm: usize) -> Vec<String> {
        let record = &self.design.algorithms[algorithm];
        let is_hidden =
            |key: &str| self.is_renamed(algorithm) || self.common_parameters.contains(key);
        let mut equations = self.parameters(algorithm, is_hidden);
        let given = arguments(record);
        let shared = self.study.map_or(&[][..], |study| study.about().shared_parameters);
        for (key, value) in &record.parameters {
            if given.iter().all(|(name, _)| name != key) && shared.iter().all(|it| it.name != key) {
                equations.push(self.equation(key, &self.value(key, value)));
            }
        }
        for (key, text) in &record.defaults {
            equations.push(self.equation(key, &self.value(key, &Value::parse(text))));
        }
        equations
    }

    /// The study, if this program has it.
    pub fn study(&self) -> Option<&dyn AnyStudy> {
        self.study
    }

    /// A scenario key, a parameter or a metric.
    pub fn key(&self, key: &str) -> String {
        let of_study = || self.design.vocabulary.phrases.get(key).map(String::as_str);
        self.given(key).or_else(of_study).map_or_else(|| english::in_words(key), str::to_owned)
    }

    pub fn metric(&self, metric: &Metric) -> String {
        self.key(&metric.name)
    }

    /// A value of a key or of a parameter.
    pub fn value(&self, key: &str, value: &Value) -> String {
        // A word such as `high` may be both a value and the name of a parameter. An entry for it in
        // `[names]` then renames the parameter, and not the value.
        let word = value.as_text().filter(|&word| !self.identifiers.contains(word));
        let given = self.given(&format!("{key}={value}")).or_else(|| self.given(word?));
        match (given, value) {
            (Some(name), _) => name.to_owned(),
            (None, Value::Flag(flag)) => if *flag { "yes" } else { "no" }.to_owned(),
            (None, Value::Text(text)) => text.clone(),
            (None, Value::Whole(whole)) => fixed(*whole as f64, 0),
            (None, Value::Number(number)) if number.fract() == 0.0 => fixed(*number, 0),
            (None, Value::Number(_) | Value::Nothing) => value.to_string().replacen('-', "−", 1),
        }
    }

    /// What the study says of a scenario key.
    pub fn declaration(&self, key: &str) -> Option<&'static Declaration> {
        self.study?.about().scenario_keys.iter().find(|declaration| declaration.name == key)
    }

    /// Whether a scenario key has the value that it would have if nobody gave it.
    pub fn is_default(&self, key: &str, value: &Value) -> bool {
        let default = self.declaration(key).and_then(Declaration::default);
        default.is_some_and(|default| default.to_string() == value.to_string())
    }

    fn given(&self, written: &str) -> Option<&'a str> {
        self.names.get(written).map(String::as_str)
    }

    fn mark(&self, algorithm: usize) -> &'static str {
        if self.design.algorithms[algorithm].reconstruction { RECONSTRUCTION_MARK } else { "" }
    }

    fn spelled_out(&self, algorithm: usize, shows: impl Fn(&str) -> bool) -> String {
        let name = self.base_name(algorithm);
        match self.parameters(algorithm, shows).join(", ").as_str() {
            "" => name,
            parameters => format!("{name} ({parameters})"),
        }
    }

    fn parameters(&self, algorithm: usize, shows: impl Fn(&str) -> bool) -> Vec<String> {
        let mut arguments = arguments(&self.design.algorithms[algorithm]);
        arguments.retain(|(key, _)| shows(key));
        arguments.iter().map(|(key, value)| self.equation(key, &self.value(key, value))).collect()
    }

    /// The spaces do not break, so that a value stays on the line of its name.
    pub fn equation(&self, key: &str, value: &str) -> String {
        format!("{}\u{a0}=\u{a0}{value}", self.key(key))
    }
}

/// The parameters that the experiment gave an algorithm.
fn arguments(algorithm: &AlgorithmRecord) -> Vec<(String, Value)> {
    // The brackets of an imported algorithm are part of its name.
    if algorithm.label == algorithm.name {
        return Vec::new();
    }
    Call::parse(&algorithm.label).map(|call| call.arguments).unwrap_or_default()
}

/// The numeric parameters that two or more algorithms were given, and that all who take them
/// have alike.
fn common_parameters(design: &Design) -> HashSet<String> {
    let mut holders: HashMap<String, HashSet<&str>> = HashMap::new();
    for algorithm in &design.algorithms {
        for (key, value) in arguments(algorithm) {
            if value.as_number().is_some() {
                holders.entry(key).or_default().insert(&algorithm.name);
            }
        }
    }
    holders.retain(|key, names| {
        let takers = design.algorithms.iter().filter(|it| names.contains(it.name.as_str()));
        let values: HashSet<_> =
            takers.map(|it| it.parameters.get(key).map(Value::to_string)).collect();
        names.len() > 1 && values.len() == 1
    });
    holders.into_keys().collect()
}
