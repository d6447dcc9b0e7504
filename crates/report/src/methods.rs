//! The paragraphs that a paper needs for others to repeat its evaluation.

use std::collections::HashSet;

use gridsweep_analysis::number::{counted, grouped, listed, short};
use gridsweep_analysis::{
    Comparison, Omission, Sampling, Verdict, stopping_method, times_not_comparable,
    unrepeatable_rows,
};
use gridsweep_core::Value;
use gridsweep_store::{Maker, Pairing, Provenance};

use crate::evidence::Evidence;
use crate::subject::{Subject, grouped_by};

/// A key with more numeric values than this is described by its range.
const MAX_VALUES_LISTED: usize = 8;

/// What was run, and how it was judged.
pub fn of_run(evidence: &Evidence) -> Vec<String> {
    let subject = evidence.subject;
    let provenance = &evidence.comparison().results.provenance;
    let design = subject.design;
    let version = &provenance.program_version;
    let means = if design.is_imported() {
        format!("and analysed the results with gridsweep {version}")
    } else if design.maker == Maker::Python {
        format!(
            "using our own generator and scoring in gridsweep {version} with seed {}",
            design.seed
        )
    } else {
        format!("using the {} study of gridsweep {version} with seed {}", design.study, design.seed)
    };
    let count = counted(subject.algorithms.len() as u64, "algorithm");
    let opening = format!("We compared {count} on {}, {means}.", sizes(subject));
    let mut setting = vec![opening];
    setting.extend(stopping_method(subject.design));
    setting.extend(scenarios(subject));
    setting.extend(algorithms(subject));
    setting.push(failures(evidence));
    if !design.is_imported() {
        setting.push(machines(provenance, "The runs were made"));
    }
    vec![setting.join(" "), statistics(evidence).join(" ")]
}

/// What was timed, and how.
pub fn of_timings(subject: &Subject, provenance: &Provenance) -> String {
    let design = subject.design;
    let mut sentences = vec![format!(
        "We timed one {} of each of {}, using the {} study of gridsweep {} with seed {}.",
        design.operation,
        counted(subject.algorithms.len() as u64, "algorithm"),
        design.study,
        provenance.program_version,
        design.seed,
    )];
    sentences.extend(scenarios(subject));
    sentences.extend(algorithms(subject));
    sentences.push(
        "Means are over batches of equal length, after a warm-up. Percentiles come from operations \
         that were timed one by one, and include a reading of the clock. Growth is the \
         least-squares slope of log time against log size over the three largest sizes."
            .to_owned(),
    );
    sentences.push(machines(provenance, "The times were taken"));
    sentences.join(" ")
}

/// `12 scenarios of 1,000 random instances each`.
fn sizes(subject: &Subject) -> String {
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

/// What the scenarios have in common, and how they differ.
fn scenarios(subject: &Subject) -> Vec<String> {
    let Subject { design, wording, scenarios, .. } = subject;
    let mut files = Vec::new();
    let mut common = Vec::new();
    let mut of_some = Vec::new();
    let mut differences = Vec::new();
    let mut has_defaults = false;
    for key in &design.scenario_keys {
        let mut seen = HashSet::new();
        if scenarios.iter().all(|&it| wording.chosen_value(it, key).is_none()) {
            continue;
        }
        let value = |scenario: usize| design.scenarios[scenario].values.get(key);
        let is_in_all = scenarios.iter().all(|&it| value(it).is_some());
        let values = scenarios.iter().filter_map(|&it| Some((it, value(it)?)));
        let values: Vec<(usize, &Value)> =
            values.filter(|(_, it)| seen.insert(it.to_string())).collect();
        match values[..] {
            [] => {}
            [(_, only)] if wording.is_default(key, only) && !is_a_size(subject, key) => {
                has_defaults = true
            }
            [(scenario, _)] if !is_in_all => of_some.push(wording.phrase(scenario, &[key])),
            [(scenario, _)] if design.scenarios[scenario].inputs.contains_key(key) => {
                files.push(wording.phrase(scenario, &[key]));
            }
            [(scenario, _)] => common.push(wording.phrase(scenario, &[key])),
            [(_, first), ..] => {
                let noun = wording.key(key);
                let is_count = first.as_whole().is_some() && noun.ends_with('s');
                let opening = if is_count { "the number of " } else { "" };
                let alternatives = alternatives(subject, key, &values);
                let unset = if is_in_all { "" } else { ", where it is set" };
                differences.push(format!("{opening}{noun} ({alternatives}{unset})"));
            }
        }
    }
    let mut sentences = Vec::new();
    if !files.is_empty() {
        sentences.push(format!("The instances come from {}.", joined(&files, "and")));
    }
    if !common.is_empty() {
        sentences.push(format!("The instances have {}.", joined(&common, "and")));
    }
    if !of_some.is_empty() {
        sentences.push(format!("Only some scenarios have {}.", joined(&of_some, "or")));
    }
    if !differences.is_empty() {
        sentences.push(format!("The scenarios differ in {}.", joined(&differences, "and")));
    }
    if has_defaults {
        sentences.push("All other settings are the study's defaults.".to_owned());
    }
    sentences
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
        [first, .., last] if values.len() > MAX_VALUES_LISTED => {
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

/// The parameters that names leave out, the reconstructions, and the users' programs.
fn algorithms(subject: &Subject) -> Vec<String> {
    let Subject { design, wording, .. } = subject;
    let names = |members: &[usize]| {
        let mut names: Vec<String> =
            members.iter().map(|&it| wording.unmarked_algorithm(it)).collect();
        if names.len() > MAX_VALUES_LISTED {
            // Many variants go by the name that they share.
            names = members.iter().map(|&it| wording.base_name(it)).collect();
            let mut seen = HashSet::new();
            names.retain(|name| seen.insert(name.clone()));
        }
        names
    };
    let having = |has: &dyn Fn(usize) -> bool| {
        names(&subject.algorithms.iter().copied().filter(|&it| has(it)).collect::<Vec<_>>())
    };
    let mut sentences = Vec::new();
    let groups = grouped_by(&subject.algorithms, |it| wording.hidden_parameters(it));
    for members in groups.iter().take(MAX_VALUES_LISTED * 4) {
        let parameters = wording.hidden_parameters(members[0]);
        if !parameters.is_empty() {
            sentences.push(format!(
                "We ran {} with {}.",
                joined(&names(members), "and"),
                joined(&parameters, "and")
            ));
        }
    }
    let reconstructions = having(&|it| design.algorithms[it].reconstruction);
    if !reconstructions.is_empty() {
        sentences.push(format!(
            "We reconstructed {} from what is published, and our {} may differ from the \
             original{}.",
            joined(&reconstructions, "and"),
            if reconstructions.len() > 1 { "versions" } else { "version" },
            if reconstructions.len() > 1 { "s" } else { "" },
        ));
    }
    let in_python = having(&|it| design.algorithms[it].in_python);
    if !in_python.is_empty() {
        sentences.push(format!(
            "We timed {} in Python, after a warm-up, without the cost of passing the data.",
            joined(&in_python, "and")
        ));
    }
    sentences
        .extend(unrepeatable_rows(subject.algorithms.iter().map(|&it| &design.algorithms[it])));
    let programs = having(&|it| design.algorithms[it].is_timed_with_a_pipe());
    if !programs.is_empty() {
        sentences.push(times_not_comparable(&joined(&programs, "and")));
    }
    sentences
}

fn failures(evidence: &Evidence) -> String {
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

fn statistics(evidence: &Evidence) -> Vec<String> {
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
    let mut sentences = Vec::new();
    let mut families = Vec::new();
    if has_algorithms {
        let baseline = subject.wording.unmarked_algorithm(comparison.baseline);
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
                "{} are Student's 95% intervals of the {changes}, which we tested with the \
                 two-sided Wilcoxon signed-rank test. A sample of n pairs may miss an event that \
                 comes 3 times in n, so we allowed for one that changes the {noun} by a factor of \
                 two, or by the most that was seen. An interval is widened by that allowance \
                 before it can show equivalence, and as it is reported if most pairs tie.",
                if has_stops { "In scenarios that were run whole, intervals" } else { "Intervals" },
            ));
        }
        sentences.push(format!(
            "We adjusted the p-values of {} by Holm's method. An algorithm is \
             equivalent to the baseline if there are at least 100 pairs and the interval lies \
             within {margin} of no change. Otherwise it is better or worse if the adjusted p-value \
             is under 0.05 and the interval does not contain {}.",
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

/// A sentence that names the machines, starting with `opening` if they did the work.
fn machines(provenance: &Provenance, opening: &str) -> String {
    let machines = provenance.machines.iter().map(|machine| {
        let threads = counted(machine.threads as u64, "thread");
        format!("{} ({threads}, SIMD level {})", machine.cpu, machine.simd)
    });
    let opening =
        if provenance.names_working_machines() { opening } else { "The results were assembled" };
    format!("{opening} on {}.", listed(machines))
}

/// `a, b or c`.
fn joined(items: &[String], conjunction: &str) -> String {
    match items {
        [front @ .., last] if !front.is_empty() => {
            format!("{} {conjunction} {last}", front.join(", "))
        }
        _ => items.concat(),
    }
}
