//! A workflow as a table of times and a table of edges.

use gridsweep_core::{Error, Result, require};
use gridsweep_input::{
    Column, ColumnChoices, MAX_TITLE_ROWS, Numbers, Remarks, Row, Rows, Source, TableFormat,
    check_width, excerpt, folded, in_file, is_missing, on_line, read_table, refuse_summary,
};

use super::WorkflowFile;
use super::draft::Draft;
use crate::graph::MAX_EDGES;

const FROM: Column = Column::required("from").or(&["source", "parent", "src"]).of_references();
const TO: Column = Column::required("to").or(&["target", "child", "dst"]);
const DATA: Column = Column::all_or_none("data")
    .or(&["weight"])
    .hinted_by(&["size", "byte", "cost", "comm", "data", "transfer", "volume", "kb", "mb", "gb"]);
pub(crate) const EDGE_COLUMNS: &[Column] = &[FROM, TO, DATA];

/// The headings that a column of names may have, from the likeliest.
const NAME_HEADINGS: [&str; 8] =
    ["task", "tasks", "taskname", "name", "node", "job", "taskid", "id"];
/// The headings of a run time, which is no machine's.
const RUN_TIME_HEADINGS: [&str; 7] =
    ["runtime", "runtimes", "time", "duration", "weight", "length", "runtimeinseconds"];

/// What the table of times holds.
struct Times {
    draft: Draft,
    headings: Vec<String>,
    /// The tasks that are named as a row of totals would be, each with the error for that.
    summaries: Vec<(usize, Error)>,
}

pub(crate) fn read_tables(
    times: &Source,
    edges: Option<&Source>,
    choices: &ColumnChoices,
    remarks: &mut Remarks,
) -> Result<WorkflowFile> {
    let Times { mut draft, headings, summaries } =
        times.read(|content| read_times(content.into_rows()?))?;
    draft.note_repairs(times.path(), remarks);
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
    let file = in_file(edges.unwrap_or(times).path(), |path| draft.finish(path, remarks))?;
    // An edge shows that `sum` or `mean` is a task.
    let is_alone =
        |task| file.graph.parents(task).is_empty() && file.graph.children(task).is_empty();
    if let Some((_, error)) = summaries.into_iter().find(|&(task, _)| is_alone(task)) {
        return Err(error.at(times.path().display()));
    }
    Ok(WorkflowFile {
        machine_names: if headings.len() > 1 { headings } else { Vec::new() },
        ..file
    })
}

fn read_times(mut rows: Rows) -> Result<Times> {
    let separator = rows.separator();
    let (heading, name_column) = find_heading(&mut rows)?;
    let is_one_of = |column, known: &[&str]| known.contains(&folded(heading.cell(column)).as_str());
    let columns = Vec::from_iter(heading.filled().filter(|&it| !is_one_of(it, &NAME_HEADINGS)));
    let line = heading.line;
    require!(!columns.is_empty(), "line {line}: there is no column of times");
    for &column in &columns {
        refuse_summary(heading.cell(column), "machine", line)?;
        require!(
            columns.len() == 1 || !is_one_of(column, &RUN_TIME_HEADINGS),
            "line {line}: {} is a run time, and the other columns would be machines; keep only it \
             and the names",
            excerpt(heading.cell(column))
        );
    }

    let mut draft = Draft::default();
    let mut numbers = Numbers::new(separator);
    let mut summaries = Vec::new();
    let mut times = Vec::new();
    let mut tasks = 0;
    for row in rows {
        let row = row?;
        if row.filled_cells().eq(heading.filled_cells()) {
            continue;
        }
        check_width(&row, &heading, separator)?;
        let name = row.cell(name_column);
        require!(!name.is_empty(), "line {}: the task has no name", row.line);
        summaries.extend(refuse_summary(name, "task", row.line).err().map(|error| (tasks, error)));
        times.clear();
        for &column in &columns {
            let cell = Some(row.cell(column)).filter(|cell| !is_missing(cell));
            let what = format_args!("`{:.40}`", heading.cell(column));
            times.push(cell.map(|cell| numbers.parse(cell, row.line, what)).transpose()?);
        }
        draft.task(name, &times).map_err(|error| on_line(row.line, error))?;
        tasks += 1;
    }
    numbers.finish()?;
    require!(tasks > 0, "line {line}: there is no task under the headings");
    let headings = columns.iter().map(|&column| heading.cell(column).to_owned()).collect();
    Ok(Times { draft, headings, summaries })
}

/// Takes rows up to the heading, and gives it with the column of names.
fn find_heading(rows: &mut Rows) -> Result<(Row, usize)> {
    for row in rows.take(MAX_TITLE_ROWS) {
        let row = row?;
        let column_of =
            |name: &&str| row.filled().find(|&column| folded(row.cell(column)) == *name);
        if let Some(column) = NAME_HEADINGS.iter().find_map(column_of)
            && row.filled().len() > 1
        {
            return Ok((row, column));
        }
    }
    Err(Error::new(
        "no line has the heading `task` over the tasks' names, beside those of the times",
    ))
}
