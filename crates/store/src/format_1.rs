//! Reads a provenance in format 1, which release 0.1.0 wrote, and converts it to the current form.
//!
//! The tables need no change. What that release knew and did not record is filled in here, so
//! these facts are about 0.1.0 and never change.

use std::borrow::Cow;

use crate::{Design, Machine, Provenance};

const RECONSTRUCTIONS: [(&str, &[&str]); 4] = [
    (
        "mapping",
        &[
            "min-mean",
            "improved-min-mean",
            "bpisg",
            "annealing",
            "tabu",
            "genetic",
            "genetic-annealing",
            "a-star",
        ],
    ),
    ("share", &["ste-vft", "debf", "iifs", "vtrr", "gr3"]),
    (
        "grouping",
        &[
            "djgbsda",
            "bandwidth-aware",
            "bandwidth-ljf",
            "afjs",
            "afjs-greedy",
            "mips-group",
            "gbjs",
            "priority-sjf",
            "tmdgjs",
            "orc",
        ],
    ),
    ("grid", &["hybrid", "ant-colony"]),
];

/// The grid study's metrics that look better when jobs are left undone. Format 1 did not mark them.
const AMONG_JOBS_DONE: [&str; 7] =
    ["makespan", "utilization", "failure_rate", "cpu_used", "cpu_wasted", "messages", "migrations"];

/// The keys that name a file of tasks or jobs.
const SOURCE_KEYS: [&str; 3] = ["file", "jobs_file", "trace"];

pub(crate) fn read(bytes: &[u8]) -> serde_json::Result<Provenance> {
    let mut provenance: Provenance = serde_json::from_slice(bytes)?;
    // The one machine on record, at the top level, is the one that assembled the tables.
    provenance.machines = vec![serde_json::from_slice::<Machine>(bytes)?];
    complete(&mut provenance.experiment);
    Ok(provenance)
}

fn complete(design: &mut Design) {
    design.has_quantum = design.study == "share";
    design.effort = "evaluations".to_owned();
    for algorithm in &mut design.algorithms {
        algorithm.reconstruction = RECONSTRUCTIONS
            .iter()
            .any(|(study, names)| *study == design.study && names.contains(&&*algorithm.name));
    }
    for scenario in &mut design.scenarios {
        // Every key seeded the instance, and each window began anywhere in its trace.
        scenario.workload.clone_from(&scenario.identity);
        scenario.overlapping = scenario.values.contains_key("window") && !scenario.copies;
        scenario.source = SOURCE_KEYS.iter().find_map(|&key| scenario.inputs.get(key)).cloned();
    }
    for metric in &mut design.metrics {
        if design.study == "grid" && AMONG_JOBS_DONE.contains(&&*metric.name) {
            metric.among = Some(Cow::Borrowed("done"));
        }
    }
}
