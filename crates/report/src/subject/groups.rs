//! Scenarios in groups: the panels of a figure, and the series that differ in one key alone.

use std::collections::HashMap;
use std::hash::Hash;

use gridsweep_core::{Result, Value, find_named};
use gridsweep_store::Design;

/// Something that results can be laid out along.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dimension<'a> {
    Scenario,
    Algorithm,
    /// A scenario key.
    Key(&'a str),
    /// A parameter of some of the algorithms.
    Parameter(&'a str),
}

impl<'a> Dimension<'a> {
    /// The prefix that asks for a parameter, where a scenario key has the same name.
    pub const PARAMETER_PREFIX: &'static str = "algorithm.";

    pub fn name(self) -> &'a str {
        match self {
            Self::Scenario => "scenario",
            Self::Algorithm => "algorithm",
            Self::Key(name) | Self::Parameter(name) => name,
        }
    }

    pub fn named(design: &'a Design, name: &str) -> Result<Self> {
        let mut known = Vec::new();
        let parameter = name.strip_prefix(Self::PARAMETER_PREFIX);
        if parameter.is_none() {
            known.extend([("scenario", Self::Scenario), ("algorithm", Self::Algorithm)]);
            known.extend(design.scenario_keys.iter().map(|key| (key.as_str(), Self::Key(key))));
        }
        for key in design.algorithms.iter().flat_map(|algorithm| algorithm.parameters.keys()) {
            if known.iter().all(|(name, _)| name != key) {
                known.push((key, Self::Parameter(key)));
            }
        }
        let names = known.iter().map(|(name, _)| *name);
        let (_, dimension) =
            known[find_named("key or parameter", parameter.unwrap_or(name), names)?];
        Ok(dimension)
    }
}

/// Some scenarios that are shown as one.
#[derive(Debug, Clone)]
pub struct Group {
    /// What sets it apart from the other groups. It is empty if there are none.
    pub title: String,
    pub scenarios: Vec<usize>,
}

/// The items that have each value of `trait_of`, in the order in which those first appear.
pub fn grouped_by<T: Hash + Eq>(items: &[usize], trait_of: impl Fn(usize) -> T) -> Vec<Vec<usize>> {
    let mut places = HashMap::new();
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for &item in items {
        let place = *places.entry(trait_of(item)).or_insert(groups.len());
        if place == groups.len() {
            groups.push(Vec::new());
        }
        groups[place].push(item);
    }
    groups
}

/// The sets of these scenarios that have the same values of `keys`.
pub fn by_values(design: &Design, scenarios: &[usize], keys: &[&str]) -> Vec<Vec<usize>> {
    grouped_by(scenarios, |scenario| {
        let values = &design.scenarios[scenario].values;
        keys.iter().map(|&key| values.get(key).map(Value::to_string)).collect::<Vec<_>>()
    })
}

/// The sets of these scenarios that differ only in `key`, and in keys whose values it determines.
pub fn series(design: &Design, scenarios: &[usize], key: &str) -> Vec<Vec<usize>> {
    let levels = by_values(design, scenarios, &[key]);
    let mut others: Vec<&str> = design.scenario_keys.iter().map(String::as_str).collect();
    others.retain(|other| {
        let value = |scenario: usize| design.scenarios[scenario].chosen(other);
        levels.iter().any(|level| level.iter().any(|&it| value(it) != value(level[0])))
    });
    by_values(design, scenarios, &others)
}

/// A scenario's value of a key, if that is a number.
pub fn number_of(design: &Design, scenario: usize, key: &str) -> Option<f64> {
    design.scenarios[scenario].values.get(key)?.as_number()
}
