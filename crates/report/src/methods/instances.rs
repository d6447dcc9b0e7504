//! How many instances there were, and how they were made.

use std::collections::HashSet;

use gridsweep_analysis::number::{counted, grouped, joined, listed};
use gridsweep_core::{MethodText, Value};
use gridsweep_store::ScenarioRecord;

use super::MOST_LISTED;
use crate::subject::Subject;

/// `12 scenarios of 1,000 random instances each`.
pub fn sizes(subject: &Subject) -> String {
    let design = subject.design;
    let (fixed, drawn): (Vec<usize>, Vec<usize>) =
        subject.scenarios.iter().partition(|&&it| design.runs_on_one_instance(it).is_some());
    let mut parts = Vec::new();
    let counts = drawn.iter().map(|&scenario| design.most_rows(scenario));
    if let Some((fewest, most)) = counts.clone().min().zip(counts.max()) {
        let from = if drawn.iter().any(|&scenario| design.scenarios[scenario].stops.is_some()) {
            "up to ".to_owned()
        } else if fewest < most {
            format!("{} to ", grouped(fewest))
        } else {
            String::new()
        };
        let is_cut = drawn.iter().any(|&scenario| design.scenarios[scenario].source.is_some());
        let is_random = !is_cut && !design.is_imported();
        parts.push(format!(
            "{} of {from}{}{}",
            counted(drawn.len() as u64, "scenario"),
            counted(most, if is_random { "random instance" } else { "instance" }),
            if drawn.len() > 1 { " each" } else { "" }
        ));
    }
    if let Some(runs) = fixed.iter().filter_map(|&it| design.runs_on_one_instance(it)).max() {
        let mut part = counted(fixed.len() as u64, "fixed instance");
        if runs > 1 && subject.algorithms.iter().any(|&it| design.algorithms[it].random) {
            part += &format!(", with {} runs of each randomized algorithm", grouped(runs));
        }
        parts.push(part);
    }
    listed(parts)
}

/// The value of every key, what the study makes of those, and what was done to any files.
pub fn describe(subject: &Subject) -> Vec<String> {
    let records = || subject.scenarios.iter().map(|&it| &subject.design.scenarios[it]);
    let mut sentences = settings(subject);
    for method in &subject.design.vocabulary.methods {
        if records().any(|record| applies(method, record)) {
            sentences.push(method.text.clone());
        }
    }
    let alterations = distinct(records().flat_map(|record| &record.alterations));
    sentences.extend(alterations.iter().take(MOST_LISTED).cloned());
    if alterations.len() > MOST_LISTED {
        sentences.push("We treated the other scenarios likewise.".to_owned());
    }
    let unmodelled = distinct(records().flat_map(|record| &record.unmodelled));
    if !unmodelled.is_empty() {
        sentences.push(format!("The simulation leaves out {}.", joined(&unmodelled, "and")));
    }
    sentences
}

fn distinct<'a>(texts: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut seen = HashSet::new();
    texts.filter(|&text| seen.insert(text)).cloned().collect()
}

fn applies(method: &MethodText, scenario: &ScenarioRecord) -> bool {
    match method.condition.split_once('=') {
        Some((key, wanted)) => scenario.chosen(key).is_some_and(|it| it.to_string() == wanted),
        None => scenario.chosen(&method.condition).is_some_and(|value| !is_off(value)),
    }
}

fn is_off(value: &Value) -> bool {
    value.as_number() == Some(0.0) || *value == Value::Flag(false)
}

/// What the scenarios have in common, and how they differ.
fn settings(subject: &Subject) -> Vec<String> {
    let Subject { design, wording, scenarios, .. } = subject;
    let mut files = Vec::new();
    let mut sizes = Vec::new();
    let mut shared = Vec::new();
    let mut zeros = Vec::new();
    let mut of_some = Vec::new();
    let mut differences = Vec::new();
    for key in &design.scenario_keys {
        let value = |scenario: usize| design.scenarios[scenario].values.get(key);
        let is_in_all = scenarios.iter().all(|&it| value(it).is_some());
        let is_chosen = scenarios.iter().any(|&it| wording.chosen_value(it, key).is_some());
        let mut seen = HashSet::new();
        let values = scenarios.iter().filter_map(|&it| Some((it, value(it)?)));
        let values: Vec<(usize, &Value)> =
            values.filter(|(_, it)| seen.insert(it.to_string())).collect();
        let noun = wording.key(key);
        match values[..] {
            [] => {}
            [(scenario, only)] => {
                let text = wording.scenario_value(scenario, key, only);
                let equation = wording.equation(key, &text);
                if only.as_number() == Some(0.0) && wording.is_default(key, only) {
                    zeros.push(noun);
                } else if !is_in_all {
                    of_some.push(equation);
                } else if design.scenarios[scenario].inputs.contains_key(key) {
                    files.push(text);
                } else if is_a_size(subject, key) {
                    sizes.push(wording.phrase(scenario, &[key]));
                } else {
                    shared.push(equation);
                }
            }
            // A value that follows from the others says nothing new.
            _ if !is_chosen => {}
            [(_, first), ..] => {
                let is_count = first.as_whole().is_some() && noun.ends_with('s');
                let opening = if is_count { "the number of " } else { "" };
                let alternatives = alternatives(subject, key, &values);
                let unset = if is_in_all { "" } else { ", where it is set" };
                differences.push(format!("{opening}{noun} ({alternatives}{unset})"));
            }
        }
    }
    // A study says so wherever it has made an instance smaller than its keys ask.
    let may_be_smaller = scenarios.iter().any(|&it| !design.scenarios[it].alterations.is_empty());
    let having = if may_be_smaller { "The instances have up to" } else { "The instances have" };
    let lists = [
        ("The instances come from", joined(&files, "and")),
        (having, joined(&sizes, "and")),
        ("The scenarios differ in", joined(&differences, "and")),
        // A value may be a list, so commas would not keep these apart.
        ("We set", shared.join("; ")),
        ("Where they apply, we set", of_some.join("; ")),
        ("We used a value of 0 for", joined(&zeros, "and")),
    ];
    let filled = lists.into_iter().filter(|(_, list)| !list.is_empty());
    filled.map(|(opening, list)| format!("{opening} {list}.")).collect()
}

/// Whether a key counts something that a reader expects to be told, such as machines.
fn is_a_size(subject: &Subject, key: &str) -> bool {
    key == subject.design.size_key || subject.design.vocabulary.sizes.iter().any(|it| it == key)
}

/// The values that a key takes: `high or low`, or `100 in all, from 10 to 109`.
fn alternatives(subject: &Subject, key: &str, values: &[(usize, &Value)]) -> String {
    let mut values = values.to_vec();
    let order = |value: &Value| value.as_number().unwrap_or(f64::INFINITY);
    values.sort_by(|(_, a), (_, b)| order(a).total_cmp(&order(b)));
    let text =
        |&(scenario, value): &(usize, &Value)| subject.wording.scenario_value(scenario, key, value);
    match values[..] {
        [first, .., last] if values.len() > MOST_LISTED => {
            format!(
                "{} in all, from {} to {}",
                grouped(values.len() as u64),
                text(&first),
                text(&last)
            )
        }
        _ => joined(&values.iter().map(text).collect::<Vec<_>>(), "or"),
    }
}
