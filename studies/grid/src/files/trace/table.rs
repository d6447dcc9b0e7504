//! A trace as a table with headings, from a spreadsheet or a DataFrame.

use gridsweep_core::Result;
use gridsweep_input::{Column, ColumnChoices, Rows, TableFormat, folded, on_line, read_table};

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
pub(crate) const JOBS_TABLE: TableFormat = TableFormat {
    noun: "job",
    columns: &[SUBMIT, RUN, WIDTH, ESTIMATE, USER, ID],
    limit: MAX_JOBS,
};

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

pub fn read(rows: Rows, choices: &ColumnChoices) -> Result<Trace> {
    let mut log = Log::default();
    let mut position = 0;
    let table = read_table(rows, JOBS_TABLE, choices, |record| {
        let line = record.line();
        let submit = record.number(SUBMIT)?.unwrap_or_default();
        let run = record.number(RUN)?.unwrap_or_default();
        let width = record.number(WIDTH)?.unwrap_or_default();
        let estimate = record.number(ESTIMATE)?.unwrap_or_default();
        let id = record.text(ID).and_then(|id| id.parse().ok()).unwrap_or(position);
        let user = record.text(USER).unwrap_or_default();
        position += 1;
        log.add(LoggedJob { id, submit, run, estimate, width, user, home: "" })
            .map_err(|error| on_line(line, error))
    })?;
    Ok(Trace { reading_notes: Vec::from_iter(table.unused), ..log.finish(Format::Table)? })
}
