//! A trace as a table with headings, from a spreadsheet or a DataFrame.

use gridsweep_core::{Error, Result};
use gridsweep_input::{
    Column, ColumnChoices, Record, Rows, TableFormat, folded, on_line, read_table,
};

use super::asked::{Asked, Size};
use super::log::{Log, LoggedJob};
use super::{Format, Trace};
use crate::world::MAX_JOBS;

const SUBMIT: Column = Column::required("submit").or(&["submit_s", "submit_time"]);
const RUN: Column = Column::required("run").or(&["run_s", "run_time"]);
const WIDTH: Column = Column::required("width");
const ESTIMATE: Column = Column::optional("estimate")
    .or_infinite()
    .or(&["estimate_s"])
    .hinted_by(&["estim", "limit", "wall"]);
const USER: Column = Column::optional("user").or(&["user_id", "uid"]);
const ID: Column = Column::optional("id").or(&["job_id"]);
const WAIT: Column = Column::optional("recorded_wait").or(&["wait", "wait_s", "wait_time"]);
const ACCOUNT: Column = Column::optional("account");
const PARTITION: Column = Column::optional("partition");
const NODES: Column = Column::optional("nodes");
const MEMORY: Column = Column::optional("memory").or(&["memory_mb", "mem_mb"]);
const GPUS: Column = Column::optional("gpus");
pub(crate) const JOBS_TABLE: TableFormat = TableFormat {
    noun: "job",
    columns: &[
        SUBMIT, RUN, WIDTH, ESTIMATE, USER, ID, WAIT, ACCOUNT, PARTITION, NODES, MEMORY, GPUS,
    ],
    limit: MAX_JOBS,
};
/// How many of the last columns only a cluster with nodes reads.
const COLUMNS_FOR_NODES: usize = 4;

fn has_label(line: &str, start: &str) -> bool {
    line.split([',', ';', '|', '\t', ' ']).any(|label| folded(label).starts_with(start))
}

/// Whether a line is certainly the heading of such a table.
pub fn is_heading(line: &str) -> bool {
    has_label(line, SUBMIT.name) && has_label(line, WIDTH.name)
}

/// Whether a line may be one, with other names for its columns. No line of SWF has these
/// separators.
pub fn may_be_heading(line: &str) -> bool {
    line.contains([',', ';', '|']) && (has_label(line, SUBMIT.name) || has_label(line, WIDTH.name))
}

pub fn read(rows: Rows, choices: &ColumnChoices, is_for_nodes: bool) -> Result<Trace> {
    let unread = if is_for_nodes { 0 } else { COLUMNS_FOR_NODES };
    let columns = &JOBS_TABLE.columns[..JOBS_TABLE.columns.len() - unread];
    let mut log = Log::default();
    let mut position = 0;
    let table = read_table(rows, TableFormat { columns, ..JOBS_TABLE }, choices, |record| {
        let line = record.line();
        let submit = record.number(SUBMIT)?.unwrap_or_default();
        let run = record.number(RUN)?.unwrap_or_default();
        let width = record.number(WIDTH)?.unwrap_or_default();
        let estimate = record.number(ESTIMATE)?.unwrap_or_default();
        let id = record.text(ID).and_then(|id| id.parse().ok()).unwrap_or(position);
        let wait = record.number(WAIT).ok().flatten().unwrap_or(-1.0);
        let asked = is_for_nodes.then(|| asked(record)).transpose()?;
        let [user, account, home] =
            [USER, ACCOUNT, PARTITION].map(|it| record.text(it).unwrap_or(""));
        position += 1;
        log.add(LoggedJob { id, submit, wait, run, estimate, width, user, account, home }, asked)
            .map_err(|error| on_line(line, error))
    })?;
    Ok(Trace { reading_notes: Vec::from_iter(table.unused), ..log.finish(Format::Table)? })
}

fn asked(record: &mut Record) -> Result<Asked> {
    let mut amount =
        |column, most| Ok::<_, Error>(record.amount(column, 0.0, most)?.unwrap_or(0.0));
    let gpus = amount(GPUS, 1e9)?.ceil() as u32;
    // A job that needs GPUs and names no nodes needs them together.
    let nodes = (amount(NODES, 1e9)?.ceil() as u32).max(gpus.min(1));
    let asked = Size { cpus: 0, nodes, gpus, memory: amount(MEMORY, 1e15)? };
    Ok(Asked { asked, ..Asked::default() })
}
