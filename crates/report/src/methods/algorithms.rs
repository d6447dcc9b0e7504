//! The parameters that names leave out, the reconstructions, and the users' programs.

use std::collections::HashSet;

use gridsweep_analysis::number::{counted, joined};
use gridsweep_analysis::{times_not_comparable, unrepeatable_rows};
use gridsweep_store::AlgorithmRecord;

use super::MOST_LISTED;
use crate::subject::{Subject, grouped_by};

/// The most sentences that give parameters.
const MOST_SENTENCES: usize = 32;
const MOST_NAMED: usize = 32;

pub fn describe(subject: &Subject) -> Vec<String> {
    let records = &subject.design.algorithms;
    let having = |has: fn(&AlgorithmRecord) -> bool| {
        let members = subject.algorithms.iter().copied().filter(|&it| has(&records[it]));
        names(subject, &members.collect::<Vec<_>>())
    };
    let mut sentences = vec![roll_call(subject)];
    sentences.extend(parameters(subject));
    let randomized = having(|it| it.random && !it.unrepeatable);
    if !randomized.is_empty() {
        sentences.push(format!(
            "The random numbers of {} follow from the seed and the instance.",
            joined(&randomized, "and")
        ));
    }
    let reconstructions = having(|it| it.reconstruction);
    if !reconstructions.is_empty() {
        sentences.push(format!(
            "We reconstructed {} from what is published, and our {} may differ from the \
             original{}.",
            joined(&reconstructions, "and"),
            if reconstructions.len() > 1 { "versions" } else { "version" },
            if reconstructions.len() > 1 { "s" } else { "" },
        ));
    }
    let in_python = having(|it| it.in_python);
    if !in_python.is_empty() {
        sentences.push(format!(
            "We timed {} in Python, after a warm-up, without the cost of passing the data.",
            joined(&in_python, "and")
        ));
    }
    sentences.extend(unrepeatable_rows(subject.algorithms.iter().map(|&it| &records[it])));
    let programs = having(AlgorithmRecord::is_timed_with_a_pipe);
    if !programs.is_empty() {
        sentences.push(times_not_comparable(&joined(&programs, "and")));
    }
    sentences
}

/// Names each algorithm once, whatever its variants, with its origin.
fn roll_call(subject: &Subject) -> String {
    let records = &subject.design.algorithms;
    let mut seen = HashSet::new();
    let mut names = Vec::new();
    for &algorithm in subject.algorithms.iter().filter(|&&it| seen.insert(&records[it].name)) {
        let name = in_prose(subject.wording.base_name(algorithm));
        let citation = &records[algorithm].citation;
        names.push(if citation.is_empty() { name } else { format!("{name} ({citation})") });
    }
    if names.len() > MOST_NAMED {
        let others = counted((names.len() - MOST_NAMED) as u64, "other");
        names.splice(MOST_NAMED.., [others]);
    }
    let opening = if names.len() > 1 { "The algorithms are" } else { "The algorithm is" };
    format!("{opening} {}.", joined(&names, "and"))
}

fn parameters(subject: &Subject) -> Vec<String> {
    let wording = &subject.wording;
    // A variant with a name of its own is in a group by itself, so that it can be defined.
    let likeness = |it| (wording.hidden_parameters(it), wording.is_renamed(it).then_some(it));
    let mut sentences = Vec::new();
    for members in grouped_by(&subject.algorithms, likeness) {
        let first = members[0];
        let parameters = joined(&wording.hidden_parameters(first), "and");
        if parameters.is_empty() {
            continue;
        }
        let names = joined(&names(subject, &members), "and");
        sentences.push(if wording.is_renamed(first) {
            format!("By {names} we mean {} with {parameters}.", in_prose(wording.base_name(first)))
        } else {
            format!("We ran {names} with {parameters}.")
        });
    }
    sentences.truncate(MOST_SENTENCES);
    sentences
}

/// The algorithms' names. Many variants go by the name that they share.
fn names(subject: &Subject, algorithms: &[usize]) -> Vec<String> {
    let wording = &subject.wording;
    let name = |&algorithm: &usize| {
        if algorithms.len() > MOST_LISTED {
            wording.base_name(algorithm)
        } else {
            wording.unmarked_algorithm(algorithm)
        }
    };
    let mut seen = HashSet::new();
    algorithms.iter().map(name).filter(|name| seen.insert(name.clone())).map(in_prose).collect()
}

/// Puts a name in quotes if it would read as part of the sentence, as "no kicks" would.
pub fn in_prose(name: String) -> String {
    let before_parameters = name.split(" (").next().unwrap_or_default();
    let is_phrase = name.starts_with(char::is_lowercase) && before_parameters.contains(' ');
    if is_phrase { format!("“{name}”") } else { name }
}
