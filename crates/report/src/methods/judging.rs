//! How failures were counted, and how the results were tested.

use gridsweep_analysis::number::{counted, joined, short};
use gridsweep_analysis::{Comparison, Omission, Sampling, Verdict};
use gridsweep_core::Metric;
use gridsweep_store::Pairing;

use super::algorithms::in_prose;
use crate::evidence::Evidence;
use crate::subject::Subject;

pub fn failures(evidence: &Evidence) -> String {
    let Subject { scenarios, algorithms, .. } = evidence.subject;
    let comparison = evidence.comparison();
    let mut failed_runs = 0;
    let mut is_work_left_out = false;
    for &scenario in scenarios {
        for &algorithm in algorithms.iter().filter(|&&it| comparison.results.has(scenario, it)) {
            match comparison.omission(scenario, algorithm) {
                Some(Omission::Failures { runs }) => failed_runs += runs as u64,
                Some(_) => is_work_left_out = true,
                None => {}
            }
        }
    }
    let mut conditions = evidence.across.iter().flat_map(|across| &across.rows);
    let has_incomplete_conditions = conditions.any(|row| row.verdict == Verdict::Incomplete);
    let some = |noun: &str| match failed_runs {
        0 => format!("no {noun}"),
        count => counted(count, noun),
    };
    let mut text = match &evidence.subject.design.pairing {
        Some(pairing) => format!(
            "We took results with the same {} to be of the same instance, and different instances \
             to be independent. We found {} missing{}.",
            name_of_instances(evidence.subject, pairing),
            some("result"),
            if failed_runs > 0 { ", which we counted as failed" } else { "" },
        ),
        None => format!(
            "Within a scenario the algorithms met the same instances, and {} failed.",
            some("run")
        ),
    };
    if failed_runs > 0 || is_work_left_out {
        text += " Where an algorithm failed, or did less of the work than another, we report it as \
                 incomplete and give it no rank.";
    }
    if has_incomplete_conditions {
        text += " Where a condition left more of the work undone than its baseline, we report it \
                 as incomplete.";
    }
    text
}

pub fn statistics(evidence: &Evidence) -> Vec<String> {
    let subject = evidence.subject;
    let comparison = &evidence.analysis.comparison;
    let measure = evidence.measure(true);
    let noun = measure.noun();
    let negligible = comparison.criterion.negligible;
    let (changes, margin) = if measure.is_ratio() {
        ("log ratios", format!("{}%", short(100.0 * negligible, 4)))
    } else {
        ("differences", measure.with_unit(negligible, 2))
    };
    let estimate = |reference: String| {
        if measure.is_ratio() {
            format!("the geometric mean of the ratio of an algorithm's {noun} to {reference}")
        } else {
            format!("the mean difference between an algorithm's {noun} and {reference}")
        }
    };
    let has_algorithms = evidence.across.is_none() || comparison.algorithms().len() > 1;
    let mut sentences = Vec::from_iter(definition(subject, measure.metric));
    let mut families = Vec::new();
    if has_algorithms {
        let baseline = in_prose(subject.wording.unmarked_algorithm(comparison.baseline));
        let estimate = estimate(format!("that of {baseline}"));
        sentences.push(format!("For each scenario we report {estimate}."));
        families.extend(tests_in(comparison).map(|tests| format!("the experiment's {tests}")));
    }
    if let Some(across) = &evidence.across {
        let reference = evidence.reference().name(subject);
        let estimate = estimate(format!("its own with {reference}, on the same instances"));
        sentences.push(format!("To compare conditions we report {estimate}."));
        sentences.extend(across.across.as_ref().and_then(|it| it.scaled_arrivals()));
        families.extend(tests_in(across).map(|tests| format!("the {tests} of conditions")));
    }
    let has_stops = subject.design.has_stops();
    if !families.is_empty() {
        if subject.scenarios.iter().any(|&it| subject.design.scenarios[it].stops.is_none()) {
            sentences.push(format!(
                "{} the {changes} with the two-sided Wilcoxon signed-rank test, and give Student's \
                 95% intervals of their mean. A sample of n pairs can miss a rare large change, so \
                 we widen an interval by 3/n of such a change before it can show equivalence. We \
                 take that change to be a factor of two, or the largest deviation that we saw if \
                 that is more. Where most pairs tie, we also report the widened interval.",
                if has_stops { "In scenarios that were run whole, we test" } else { "We test" },
            ));
        }
        sentences.push(format!(
            "We used Holm's method to adjust the p-values of {}. An algorithm is \
             equivalent to the baseline if there are at least 100 pairs and the interval lies \
             within {margin} of no change. If not, it is better or worse if the adjusted p-value \
             is under 0.05 and the interval does not contain {}, and otherwise the comparison is \
             unresolved.",
            families.join(", and separately of "),
            comparison.criterion.no_change(),
        ));
    }
    if subject.scenarios.iter().any(|&it| comparison.sampling(it) == Sampling::OneInstance) {
        sentences.push(format!(
            "Two deterministic algorithms on a fixed instance need no test, and are equivalent if \
             they are within {margin} of each other."
        ));
    }
    if has_algorithms && subject.scenarios.len() > 1 {
        sentences.push(format!(
            "Overall figures give each scenario the same weight. Their {changes} are tested {}, \
             with Holm's adjustment over the algorithms, and instances that share {} count as one \
             pair.",
            if comparison.is_overall_by_betting() {
                "by betting"
            } else {
                "by the signed-rank test"
            },
            what_is_shared(subject),
        ));
    }
    sentences
}

/// What a metric of a built-in study means, in the study's own words.
fn definition(subject: &Subject, metric: &Metric) -> Option<String> {
    let built_in = subject.wording.study()?.about().metrics;
    let help = built_in.iter().find(|it| it.name == metric.name)?.help.replace('`', "");
    let mut letters = help.trim_end_matches('.').chars();
    let first = letters.next()?.to_lowercase();
    Some(format!(
        "The metric is the {}: {first}{}.",
        subject.wording.metric(metric),
        letters.as_str()
    ))
}

/// What instances of different scenarios have in common if they are not independent.
fn what_is_shared(subject: &Subject) -> String {
    let Some(pairing) = &subject.design.pairing else { return "a workload or a file".to_owned() };
    let mut columns = vec![name_of_instances(subject, pairing)];
    columns.extend(pairing.independent.iter().map(|key| subject.wording.key(key)));
    format!("their {}", joined(&columns, "and"))
}

/// What an imported table tells instances apart by, such as `seed`.
fn name_of_instances(subject: &Subject, pairing: &Pairing) -> String {
    let is_telling = !["", "instance"].contains(&pairing.instance.to_lowercase().as_str());
    if is_telling { subject.wording.key(&pairing.instance) } else { "identifier".to_owned() }
}

/// `12 tests`, if there are any.
fn tests_in(comparison: &Comparison) -> Option<String> {
    let tests = comparison.rows.iter().filter(|row| row.p_holm.is_some()).count() as u64;
    (tests > 0).then(|| counted(tests, "test"))
}
