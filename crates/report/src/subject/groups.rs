//! Scenarios in groups: the panels of a figure, and the series that differ in one key alone.

use std::collections::HashMap;
use std::hash::Hash;

use gridsweep_core::{Result, Value, find_named};
use gridsweep_store::Design;

use super::{MAX_SCENARIOS, Subject};
use crate::document::{Blame, Fault, Outcome};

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

impl Subject<'_> {
    /// The panels that `panels` asks for among these scenarios, if it is given.
    pub fn requested_panels(&self, scenarios: &[usize]) -> Outcome<Option<Vec<Group>>> {
        let Some(names) = &self.request.panels else { return Ok(None) };
        let mut keys = Vec::new();
        for name in names.items() {
            match Dimension::named(self.design, name).blame("panels")? {
                Dimension::Scenario => return Ok(Some(self.panel_for_each(scenarios))),
                Dimension::Key(key) => keys.push(key),
                Dimension::Algorithm | Dimension::Parameter(_) => {
                    let cause =
                        format!("panels go by scenario keys or by `scenario`, not by `{name}`");
                    return Err(Fault::new("panels", cause));
                }
            }
        }
        let groups = self.first(by_values(self.design, scenarios, &keys), MAX_SCENARIOS, "panels");
        Ok(Some(self.titled(groups, &keys)))
    }

    /// The panels that `panels` asks for, or one of all scenarios.
    pub fn panels(&self) -> Outcome<Vec<Group>> {
        let whole = || vec![Group { title: String::new(), scenarios: self.scenarios.clone() }];
        Ok(self.requested_panels(&self.scenarios)?.unwrap_or_else(whole))
    }

    /// The panels that `panels` asks for, or one for each scenario.
    pub fn panels_by_scenario(&self) -> Outcome<Vec<Group>> {
        let requested = self.requested_panels(&self.scenarios)?;
        Ok(requested.unwrap_or_else(|| self.panel_for_each(&self.scenarios)))
    }

    /// Gives each of the [`series`] a title.
    pub fn titled_series(&self, series: Vec<Vec<usize>>, key: &str) -> Vec<Group> {
        let firsts: Vec<usize> = series.iter().map(|members| members[0]).collect();
        let mut keys = self.wording.scenarios(&firsts).keys;
        keys.retain(|&other| other != key && series.len() > 1);
        self.titled(series, &keys)
    }

    fn titled(&self, groups: Vec<Vec<usize>>, keys: &[&str]) -> Vec<Group> {
        let titled = |scenarios: Vec<usize>| Group {
            title: self.wording.phrase(scenarios[0], keys),
            scenarios,
        };
        groups.into_iter().map(titled).collect()
    }

    /// A panel for each of these scenarios, as far as there is room.
    pub fn panel_for_each(&self, scenarios: &[usize]) -> Vec<Group> {
        let shown = self.first_scenarios(scenarios);
        let titles = self.wording.scenarios(scenarios).names(&shown);
        let panels = shown.into_iter().zip(titles);
        panels.map(|(scenario, title)| Group { title, scenarios: vec![scenario] }).collect()
    }
}
