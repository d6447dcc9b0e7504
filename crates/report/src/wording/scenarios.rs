//! Scenarios in words, by what sets them apart from each other.

use std::collections::HashSet;
use std::path::Path;

use gridsweep_core::Value;
use gridsweep_plot::RowLabels;

use super::{Wording, capitalized};

/// More keys than this make too wide a table, and too long a title.
const MAX_KEYS_SHOWN: usize = 4;
/// A value that contains this many of its key's first letters is shown without the key, as
/// `consistent` is for `consistency`.
const STEM_LENGTH: usize = 7;

/// Names for scenarios that are shown together.
pub struct ScenarioWords<'a> {
    wording: &'a Wording<'a>,
    /// The keys that tell them apart.
    pub keys: Vec<&'a str>,
}

impl<'a> Wording<'a> {
    /// The value that an experiment chose for a key, or `None` if it follows from other keys.
    pub fn chosen_value(&self, scenario: usize, key: &str) -> Option<&'a Value> {
        self.design.scenarios[scenario].chosen(key)
    }

    /// Names that tell these scenarios apart. A file is always named.
    pub fn scenarios(&'a self, among: &[usize]) -> ScenarioWords<'a> {
        let mut keys = Vec::new();
        for key in &self.design.scenario_keys {
            let mut values = among.iter().filter_map(|&it| self.chosen_value(it, key));
            let Some(first) = values.next() else { continue };
            let is_file = |&it: &usize| self.design.scenarios[it].inputs.contains_key(key);
            let is_in_all = among.iter().all(|&it| self.chosen_value(it, key).is_some());
            let names_a_file = among.iter().any(is_file) && (among.len() == 1 || !is_in_all);
            // A scenario that leaves the key out may differ too, as one with a trace's own load
            // does.
            let sets_apart = !self.is_default(key, first)
                && among.iter().any(|&it| self.design.scenarios[it].values.get(key) != Some(first));
            if names_a_file || sets_apart || values.any(|value| value != first) {
                keys.push(key.as_str());
            }
        }
        // The key that changes least often from row to row comes first, as in any table.
        keys.sort_by_cached_key(|key| {
            among.chunk_by(|&a, &b| self.chosen_value(a, key) == self.chosen_value(b, key)).count()
        });
        ScenarioWords { wording: self, keys }
    }

    /// `512 tasks, consistent, load 0.7`: a scenario's values of some keys.
    pub fn phrase(&self, scenario: usize, keys: &[&str]) -> String {
        let record = &self.design.scenarios[scenario];
        let mut phrases: Vec<String> = Vec::new();
        for &key in keys {
            let Some(value) = record.values.get(key) else { continue };
            let phrase = self.key_with_value(scenario, key, value);
            // "High task heterogeneity, low machine heterogeneity" needs its last word once.
            if let Some(previous) = phrases.last_mut()
                && let Some((start, noun)) = previous.rsplit_once(' ')
                && start.contains(' ')
                && noun.chars().all(char::is_alphabetic)
                && phrase.ends_with(&format!(" {noun}"))
            {
                *previous = format!("{start} and {phrase}");
            } else {
                phrases.push(phrase);
            }
        }
        phrases.join(", ")
    }

    /// A scenario's value of a key. A file goes by its name without its folders, unless another
    /// file has that name.
    pub fn scenario_value(&self, scenario: usize, key: &str, value: &Value) -> String {
        let text = self.value(key, value);
        let is_path =
            self.design.scenarios[scenario].inputs.contains_key(key) && text == value.to_string();
        let name = Path::new(&text).file_name();
        let is_namesake =
            |other: &Value| other != value && Path::new(&other.to_string()).file_name() == name;
        let mut others = self.design.scenarios.iter().filter_map(|it| it.values.get(key));
        match name {
            Some(name) if is_path && !others.any(is_namesake) => {
                name.to_string_lossy().into_owned()
            }
            _ => text,
        }
    }

    fn key_with_value(&self, scenario: usize, key: &str, value: &Value) -> String {
        let noun = self.key(key);
        let text = self.scenario_value(scenario, key, value);
        let is_file = self.design.scenarios[scenario].inputs.contains_key(key);
        let is_named = self.given(&format!("{key}={value}")).is_some();
        match value {
            _ if is_file || is_named => text,
            Value::Text(word) if key.get(..STEM_LENGTH).is_some_and(|it| word.contains(it)) => text,
            // A built-in study's words are adjectives, and a user's may be anything.
            Value::Text(word) if word.starts_with(char::is_alphabetic) && self.study.is_some() => {
                format!("{text} {noun}")
            }
            Value::Flag(flag) => format!("{} {noun}", if *flag { "with" } else { "without" }),
            Value::Whole(count) if noun.ends_with('s') && *count != 1 => {
                format!("{text}\u{a0}{noun}")
            }
            _ => format!("{noun}\u{a0}{text}"),
        }
    }
}

impl ScenarioWords<'_> {
    /// One scenario's name, as it stands within a sentence.
    pub fn name(&self, scenario: usize) -> String {
        let Self { wording, .. } = self;
        let record = &wording.design.scenarios[scenario];
        if let Some(name) = wording.given(&record.label) {
            return name.to_owned();
        }
        let mut keys = self.keys.clone();
        keys.retain(|key| wording.chosen_value(scenario, key).is_some());
        if keys.len() > MAX_KEYS_SHOWN {
            keys.retain(|key| !wording.is_default(key, &record.values[*key]));
        }
        // Two or more keys at 0 would only list what the scenario lacks, so they are left out,
        // unless no key would remain.
        let is_zero = |key: &&str| record.values[*key].as_number() == Some(0.0);
        if (2..keys.len()).contains(&keys.iter().copied().filter(is_zero).count()) {
            keys.retain(|key| !is_zero(key));
        }
        if keys.is_empty() {
            keys.extend(self.keys.iter().filter(|key| record.values.contains_key(**key)));
        }
        if keys.is_empty() {
            keys.push(&wording.design.size_key);
        }
        match wording.phrase(scenario, &keys) {
            phrase if phrase.is_empty() => record.label.clone(),
            phrase => phrase,
        }
    }

    /// A different name for each scenario. If two would be alike in words, all go by their labels.
    pub fn names(&self, scenarios: &[usize]) -> Vec<String> {
        let names: Vec<String> = scenarios.iter().map(|&it| self.name(it)).collect();
        if names.iter().collect::<HashSet<_>>().len() == names.len() {
            return names;
        }
        scenarios.iter().map(|&it| self.wording.design.scenarios[it].label.clone()).collect()
    }

    /// A column for each key if that is possible, and otherwise one of names.
    pub fn columns(&self, scenarios: &[usize]) -> RowLabels {
        let rows: Option<Vec<Vec<String>>> = scenarios.iter().map(|&it| self.row(it)).collect();
        if let Some(rows) = rows
            && (1..=MAX_KEYS_SHOWN).contains(&self.keys.len())
            && rows.iter().collect::<HashSet<_>>().len() == rows.len()
        {
            let headings = self.keys.iter().map(|key| capitalized(&self.wording.key(key)));
            return RowLabels { headings: headings.collect(), rows, emphasized: None };
        }
        RowLabels {
            headings: vec!["Scenario".to_owned()],
            ..RowLabels::plain(self.names(scenarios))
        }
    }

    /// Its value of each key, unless it lacks one or has a name of its own.
    fn row(&self, scenario: usize) -> Option<Vec<String>> {
        let Self { wording, keys } = self;
        if wording.given(&wording.design.scenarios[scenario].label).is_some() {
            return None;
        }
        let text = |key: &&str| {
            Some(wording.scenario_value(scenario, key, wording.chosen_value(scenario, key)?))
        };
        keys.iter().map(text).collect()
    }
}
