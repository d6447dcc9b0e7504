//! A workflow as a table of times and a table of edges.

use gridsweep_core::{Error, Result, require};
use gridsweep_input::{
    Column, ColumnChoices, MAX_TITLE_ROWS, Numbers, Remarks, Row, Rows, Source, TableFormat,
    check_width, folded, in_file, is_missing, on_line, read_table, refuse_summary,
};

use super::WorkflowFile;
use super::draft::Draft;
use crate::graph::MAX_EDGES;

const FROM: Column = Column::required("from").or(&["source", "parent", "src"]);
const TO: Column = Column::required("to").or(&["target", "child", "dst"]);
const DATA: Column = Column::all_or_none("data")
    .or(&["weight"])
    .hinted_by(&["size", "byte", "cost", "comm", "data", "transfer", "volume"]);
pub(crate) const EDGE_COLUMNS: &[Column] = &[FROM, TO, DATA];

/// The headings that the column of names may have.
const NAME_HEADINGS: [&str; 8] =
    ["task", "tasks", "name", "id", "taskid", "taskname", "node", "job"];

pub(crate) fn read_tables(
    times: &Source,
    edges: Option<&Source>,
    choices: &ColumnChoices,
    remarks: &mut Remarks,
) -> Result<WorkflowFile> {
    let mut draft = times.read(|content| read_times(content.into_rows()?))?;
    if let Some(edges) = edges {
        let format = TableFormat { noun: "edge", columns: EDGE_COLUMNS, limit: MAX_EDGES };
        let table = edges.read(|content| {
            read_table(content.into_rows()?, format, choices, |record| {
                let data = record.number(DATA)?.unwrap_or(0.0);
                let [from, to] = [FROM, TO].map(|end| record.text(end).unwrap_or_default());
                draft.edge(from, to, data).map_err(|error| on_line(record.line(), error))
            })
        })?;
        remarks.add_table(edges.path(), &table, "edge");
    }
    in_file(edges.unwrap_or(times).path(), |path| draft.finish(path, remarks))
}

fn read_times(mut rows: Rows) -> Result<Draft> {
    let separator = rows.separator();
    let is_heading = |row: &Row| row.filled().len() > 1 && is_name_heading(row.first());
    let mut above = rows.by_ref().take(MAX_TITLE_ROWS);
    let heading = above.find(|row| row.as_ref().map_or(true, is_heading)).ok_or_else(|| {
        Error::new(
            "no line has the heading `task` over the tasks' names, and then those of the times",
        )
    })??;
    let columns = heading.filled().start + 1..heading.filled().end;
    for name in heading.cells(columns.clone()) {
        refuse_summary(name, "machine", heading.line)?;
    }

    let mut draft = Draft::default();
    let mut numbers = Numbers::new(separator);
    let mut times = Vec::new();
    for row in rows {
        let row = row?;
        if row.filled_cells().eq(heading.filled_cells()) {
            continue;
        }
        check_width(&row, &heading, separator)?;
        let name = row.cell(columns.start - 1);
        require!(!name.is_empty(), "line {}: the task has no name", row.line);
        refuse_summary(name, "task", row.line)?;
        times.clear();
        for column in columns.clone() {
            let cell = Some(row.cell(column)).filter(|cell| !is_missing(cell));
            let what = format_args!("`{:.40}`", heading.cell(column));
            times.push(cell.map(|cell| numbers.parse(cell, row.line, what)).transpose()?);
        }
        draft.task(name, &times).map_err(|error| on_line(row.line, error))?;
    }
    numbers.finish()?;
    Ok(draft)
}

fn is_name_heading(heading: &str) -> bool {
    NAME_HEADINGS.contains(&folded(heading).as_str())
}
