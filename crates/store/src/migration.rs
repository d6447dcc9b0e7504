//! Converts the provenance that earlier releases wrote to the current form: format 1 from 0.1.0,
//! and format 2 as 0.2.0 had it.
//!
//! The tables need no change. What a release knew and did not record is filled in here, so these
//! facts are about that release and never change.

use std::borrow::Cow;
use std::path::Path;

use gridsweep_core::{Error, Result, Vocabulary};
use serde::Deserialize;

use crate::provenance::damaged;
use crate::{Design, Machine, Provenance};

/// Stored results must keep opening. To change the format, raise this, migrate the last one here,
/// and add a folder of each study to `tests/fixtures`.
pub(crate) const FORMAT_VERSION: u32 = 2;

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

/// The keys whose files the built-in studies of 0.2.0 read.
const FILE_KEYS: [&str; 8] = [
    "file",
    "lengths",
    "machines_file",
    "jobs_file",
    "resources_file",
    "trace",
    "sites_file",
    "outages_file",
];

/// Reads a provenance of any format up to the current one. `path` is for errors to name.
pub(crate) fn read(bytes: &[u8], path: &Path) -> Result<Provenance> {
    #[derive(Deserialize)]
    struct Version {
        format_version: u32,
    }
    let unreadable = |error| damaged(format!("{} is damaged: {error}", path.display()));
    let Version { format_version } = serde_json::from_slice(bytes).map_err(unreadable)?;
    match format_version {
        1 => read_format_1(bytes).map_err(unreadable),
        FORMAT_VERSION => read_format_2(bytes).map_err(unreadable),
        _ => Err(Error::new(format!(
            "{} has format {format_version}, from a later gridsweep than this one",
            path.display()
        ))),
    }
}

fn read_format_1(bytes: &[u8]) -> serde_json::Result<Provenance> {
    let mut provenance: Provenance = serde_json::from_slice(bytes)?;
    // The one machine on record, at the top level, is the one that assembled the tables.
    provenance.machines = vec![serde_json::from_slice::<Machine>(bytes)?];
    complete(&mut provenance.experiment);
    Ok(provenance)
}

fn read_format_2(bytes: &[u8]) -> serde_json::Result<Provenance> {
    let mut provenance: Provenance = serde_json::from_slice(bytes)?;
    add_vocabulary(&mut provenance.experiment);
    raise_revisions(&mut provenance.experiment);
    Ok(provenance)
}

/// All readers of 0.2.0 were at revision 2, but it stored a lower number for a file that earlier
/// revisions would have read alike.
fn raise_revisions(design: &mut Design) {
    if !["mapping", "grouping", "grid"].contains(&design.study.as_str()) {
        return;
    }
    for scenario in &mut design.scenarios {
        if FILE_KEYS.iter().any(|&key| scenario.inputs.contains_key(key)) {
            scenario.revision = scenario.revision.max(2);
        }
    }
}

/// Up to 0.2.0 no vocabulary was stored. These are the ones that fit those releases' studies.
fn add_vocabulary(design: &mut Design) {
    let empty = Vocabulary::default();
    if design.vocabulary != empty {
        return;
    }
    design.vocabulary = match design.study.as_str() {
        "mapping" => empty.sizes(&["machines"]).bound("lower_bound", "gap"),
        "share" => empty.phrases(&[("max_abs_error", "maximum service error")]),
        "grouping" => empty.sizes(&["resources"]).bound("lower_bound", "gap"),
        "grid" => empty
            .phrases(&[
                ("job_count", "jobs"),
                ("done", "jobs done"),
                ("failed", "jobs failed"),
                ("rejected", "jobs rejected"),
            ])
            .sizes(&["processors"])
            .turned_away(&["rejected", "dropped"])
            .load("load", &["processors", "speed_ratio", "sites_file"]),
        _ => empty,
    };
}

impl Provenance {
    /// Whether its hashes of users' source files can be compared with today's. Format 1 made them
    /// in another way, so there only the rows can show a change.
    pub fn has_comparable_sources(&self) -> bool {
        self.format_version > 1
    }

    /// Whether its machines made the rows. Format 1 recorded only the one that assembled them.
    pub fn names_working_machines(&self) -> bool {
        self.format_version > 1 || self.parts.is_empty()
    }
}

fn complete(design: &mut Design) {
    add_vocabulary(design);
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
