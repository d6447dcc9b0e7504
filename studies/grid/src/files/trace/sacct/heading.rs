//! sacct's heading, which shows the delimiter and where each field is.

use gridsweep_core::{Error, Result, require};

use super::values::Kind;

/// A heading has one of these names.
const LANDMARKS: [&str; 3] = ["jobidraw", "jobid", "submit"];
/// The names that tell sacct's heading from the one that some files in SWF have.
const OWN_NAMES: [&str; 8] = [
    "jobidraw",
    "elapsed",
    "elapsedraw",
    "ncpus",
    "alloccpus",
    "reqcpus",
    "timelimit",
    "timelimitraw",
];

pub struct Heading {
    pub delimiter: String,
    /// In lower case.
    pub names: Vec<String>,
    pub kinds: Vec<Kind>,
    pub columns: Columns,
    pub extra: ExtraColumns,
    /// The positions of `columns`.
    pub used: Vec<usize>,
}

/// The position of each field that is read, counted from 0.
pub struct Columns {
    pub id: Option<usize>,
    pub raw_id: Option<usize>,
    pub cluster: Option<usize>,
    pub submit: usize,
    pub eligible: Option<usize>,
    pub start: Option<usize>,
    pub end: Option<usize>,
    pub elapsed: Option<usize>,
    pub suspended: Option<usize>,
    pub limit: Option<usize>,
    pub allocated: Option<usize>,
    pub requested: Option<usize>,
    pub user: Option<usize>,
    pub partition: Option<usize>,
    pub state: Option<usize>,
}

/// The positions of the fields that a job may lack.
pub struct ExtraColumns {
    pub account: Option<usize>,
    pub qos: Option<usize>,
    pub requested_nodes: Option<usize>,
    pub allocated_nodes: Option<usize>,
    pub requested_tres: Option<usize>,
    pub allocated_tres: Option<usize>,
    pub memory: Option<usize>,
    pub gres: Option<usize>,
    pub node_list: Option<usize>,
    pub constraints: Option<usize>,
    pub submit_line: Option<usize>,
}

/// Whether a line is the heading that sacct prints.
pub fn is_heading(line: &str) -> bool {
    let Some(delimiter) = delimiter_of(line) else { return false };
    let mut words = line.split(|c: char| !c.is_ascii_alphanumeric());
    let is_own = |word: &str| OWN_NAMES.iter().any(|name| word.eq_ignore_ascii_case(name));
    !line.starts_with([';', '#']) && (delimiter == "|" || words.any(is_own))
}

/// What parts a landmark from the name beside it. No name has anything but letters and digits.
fn delimiter_of(line: &str) -> Option<&str> {
    let runs =
        line.as_bytes().chunk_by(|a, b| a.is_ascii_alphanumeric() == b.is_ascii_alphanumeric());
    let runs: Vec<&str> = runs.filter_map(|run| str::from_utf8(run).ok()).collect();
    let is_landmark = |run: &&str| LANDMARKS.iter().any(|name| run.eq_ignore_ascii_case(name));
    let landmark = runs.iter().position(is_landmark)?;
    let is_last = landmark + 2 >= runs.len();
    let run = runs.get(if is_last { landmark.checked_sub(1)? } else { landmark + 1 })?;
    Some(run.trim_matches([' ', '"']))
}

/// A field without the spaces and quotes that a spreadsheet may have put round it.
pub fn bare(field: &str) -> &str {
    field.trim_matches([' ', '\t', '"'])
}

impl Heading {
    pub fn new(line: &str) -> Result<Self> {
        let delimiter = delimiter_of(line).unwrap_or_default();
        require!(
            !delimiter.is_empty(),
            "these are sacct's aligned columns, which cut long values short; give sacct --parsable2"
        );
        let names: Vec<String> = line.split(delimiter).map(|it| bare(it).to_lowercase()).collect();
        let mut used = Vec::new();
        let mut find = |choices: &[&str]| {
            let found = choices.iter().find_map(|choice| names.iter().position(|it| it == choice));
            used.extend(found);
            found
        };
        let lacks = |field: &str| {
            Error::new(format!("sacct's heading has no {field}; add it to sacct's --format"))
        };
        let columns = Columns {
            id: find(&["jobid"]),
            raw_id: find(&["jobidraw"]),
            cluster: find(&["cluster"]),
            submit: find(&["submit"]).ok_or_else(|| lacks("Submit"))?,
            eligible: find(&["eligible"]),
            start: find(&["start"]),
            end: find(&["end"]),
            elapsed: find(&["elapsedraw", "elapsed"]),
            suspended: find(&["suspended"]),
            limit: find(&["timelimit", "timelimitraw"]),
            allocated: find(&["ncpus", "alloccpus"]),
            requested: find(&["reqcpus"]),
            user: find(&["user", "uid"]),
            partition: find(&["partition"]),
            state: find(&["state"]),
        };
        // Without an id, a job's steps would pass for jobs.
        if columns.id.or(columns.raw_id).is_none() {
            return Err(lacks("JobID or JobIDRaw"));
        }
        if columns.elapsed.is_none() && columns.start.and(columns.end).is_none() {
            return Err(lacks("Elapsed, nor Start and End"));
        }
        if columns.allocated.or(columns.requested).is_none() {
            return Err(lacks("NCPUS, AllocCPUS or ReqCPUS"));
        }
        let position = |name: &str| names.iter().position(|it| it == name);
        let extra = ExtraColumns {
            account: position("account"),
            qos: position("qos"),
            requested_nodes: position("reqnodes"),
            allocated_nodes: position("nnodes").or(position("allocnodes")),
            requested_tres: position("reqtres"),
            allocated_tres: position("alloctres"),
            memory: position("reqmem"),
            gres: position("reqgres"),
            node_list: position("nodelist"),
            constraints: position("constraints"),
            submit_line: position("submitline"),
        };
        let kinds = names.iter().map(|name| Kind::of(name, delimiter)).collect();
        Ok(Self { delimiter: delimiter.to_owned(), names, kinds, columns, extra, used })
    }
}
