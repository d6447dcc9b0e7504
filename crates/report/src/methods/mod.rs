//! The paragraphs that a paper needs for others to repeat its evaluation.

mod algorithms;
mod instances;
mod judging;

use gridsweep_analysis::number::{counted, listed};
use gridsweep_analysis::stopping_method;
use gridsweep_store::{Maker, Provenance};

use crate::evidence::Evidence;
use crate::subject::Subject;

/// More values or names than this are summed up, and not listed.
const MOST_LISTED: usize = 8;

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
    let opening = format!("We compared {count} on {}, {means}.", instances::sizes(subject));
    let mut setting = vec![opening];
    setting.extend(stopping_method(subject.design));
    setting.extend(instances::describe(subject));
    let mut running = algorithms::describe(subject);
    running.push(judging::failures(evidence));
    if !design.is_imported() {
        running.push(machines(provenance, "The runs were made"));
    }
    vec![setting.join(" "), running.join(" "), judging::statistics(evidence).join(" ")]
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
    sentences.extend(instances::describe(subject));
    sentences.extend(algorithms::describe(subject));
    sentences.push(
        "Means are over batches of equal length, after a warm-up. Percentiles come from operations \
         that were timed one by one, and include a reading of the clock. Growth is the \
         least-squares slope of log time against log size over the three largest sizes."
            .to_owned(),
    );
    sentences.push(machines(provenance, "The times were taken"));
    sentences.join(" ")
}

/// A sentence that names the machines, starting with `opening` if they did the work.
fn machines(provenance: &Provenance, opening: &str) -> String {
    let machines = provenance.machines.iter().map(|machine| {
        let threads = counted(machine.threads as u64, "thread");
        format!("a machine with {threads} ({}, SIMD level {})", machine.cpu, machine.simd)
    });
    let opening =
        if provenance.names_working_machines() { opening } else { "The results were assembled" };
    format!("{opening} on {}.", listed(machines))
}
