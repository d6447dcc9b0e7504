//! What the page's names and words mean.

use gridsweep_core::Metric;
use serde::Serialize;

use crate::subject::{MAX_SCENARIOS, Subject};
use crate::wording::capitalized;

const MAX_ALGORITHMS: usize = 200;

const VERDICTS: [(&str, &str); 4] = [
    (
        "Better, worse",
        "It differs from the baseline on the same instances, by more than chance explains.",
    ),
    ("Equivalent", "It is shown to be too near to the baseline for the difference to matter."),
    ("Unresolved", "The results do not say. That is no evidence that the two are alike."),
    ("Incomplete", "Runs failed or left work out, so the values are not of the same work."),
];

#[derive(Serialize)]
pub struct Section {
    title: String,
    terms: Vec<Term>,
}

#[derive(Serialize)]
struct Term {
    name: String,
    /// How experiments and tables spell it, if that is otherwise.
    spelling: String,
    meaning: String,
}

impl Term {
    fn new(name: String, spelling: &str, meaning: String) -> Self {
        let is_plain = name.trim_end_matches('†').eq_ignore_ascii_case(&spelling.replace('_', " "))
            || name == spelling;
        Self { name, spelling: if is_plain { String::new() } else { spelling.to_owned() }, meaning }
    }
}

/// `metric` is the one that a run is judged by, if there is a run.
pub fn new(subject: &Subject, metric: Option<&Metric>) -> Vec<Section> {
    let Subject { wording, .. } = subject;
    let words = wording.scenarios(&subject.scenarios);
    let mut terms = Vec::new();
    if let Some(metric) = metric {
        terms.push(Term::new(
            capitalized(&wording.metric(metric)),
            &metric.name,
            format!("{}.", metric.help),
        ));
    }
    for &key in &words.keys {
        let meaning = wording.declaration(key).map(|declaration| format!("{}.", declaration.help));
        terms
            .extend(meaning.map(|meaning| Term::new(capitalized(&wording.key(key)), key, meaning)));
    }
    if metric.is_some() {
        terms.extend(
            VERDICTS.map(|(name, meaning)| Term::new(name.to_owned(), name, meaning.to_owned())),
        );
    }

    // Nothing is known of imported algorithms but their names.
    let described = if subject.design.is_imported() { 0 } else { MAX_ALGORITHMS };
    let algorithms = subject.algorithms.iter().take(described).map(|&it| algorithm(subject, it));
    let scenario = |&scenario: &usize| {
        let label = &subject.design.scenarios[scenario].label;
        Term::new(label.clone(), label, words.name(scenario))
    };
    let scenarios = subject.scenarios.iter().take(MAX_SCENARIOS).map(scenario);
    let mut sections = vec![
        section("Algorithms", algorithms.collect(), subject.algorithms.len()),
        section("Scenarios", scenarios.collect(), subject.scenarios.len()),
        Section { title: "Terms".to_owned(), terms },
    ];
    sections.retain(|section| !section.terms.is_empty());
    sections
}

fn section(title: &str, terms: Vec<Term>, count: usize) -> Section {
    let cut =
        if terms.len() < count { format!(" (the first {})", terms.len()) } else { String::new() };
    Section { title: format!("{title}{cut}"), terms }
}

fn algorithm(subject: &Subject, algorithm: usize) -> Term {
    let record = &subject.design.algorithms[algorithm];
    // The earliest results do not record what their algorithms are.
    let descriptions = subject.wording.study.map(|study| study.algorithms()).unwrap_or_default();
    let (summary, citation) = match descriptions.iter().find(|it| it.name == record.name) {
        Some(description) if record.summary.is_empty() => {
            (description.summary, description.citation)
        }
        _ => (record.summary.as_str(), record.citation.as_str()),
    };
    let mut meaning =
        if summary.is_empty() { "A user's own algorithm" } else { summary }.to_owned();
    if !citation.is_empty() {
        meaning += &format!(" ({citation})");
    }
    meaning += if record.reconstruction {
        ". A reconstruction, which may differ from the original."
    } else {
        "."
    };
    Term::new(subject.wording.algorithm(algorithm), &record.label, meaning)
}
