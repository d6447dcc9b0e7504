//! Tells from a matrix's first rows which columns hold names, and what the rows stand for.

use std::collections::HashSet;
use std::ops::Range;

use gridsweep_core::{Result, require};
use gridsweep_input::{Row, Separator, excerpt, on_line, refuse_summary};

use super::heading::Heading;
use super::labels::{
    are_a_series, could_be_ids, count_up, heads_machines, heads_names, heads_tasks, in_series,
    is_name, name_machines, name_tasks, number,
};
use super::preamble::Preamble;
use super::{MatrixOptions, Missing, RowsAre, doubt};

/// Where things are in a file with a row for each task, or for each machine.
pub struct Layout {
    pub heading: Heading,
    /// The columns that hold names.
    pub names: Range<usize>,
    /// The columns in `names` that count as names only because they hold text.
    pub text_names: Vec<usize>,
    /// The columns after the names. The first of these may yet turn out to number the rows.
    pub times: Range<usize>,
    pub rows: RowsAre,
    pub separator: Separator,
    pub options: MatrixOptions,
}

impl Layout {
    /// `above` is the last row before `body`, which starts with the first row of numbers.
    pub fn find(
        above: Option<&Row>,
        body: &[Row],
        separator: Separator,
        preamble: &Preamble,
        options: MatrixOptions,
    ) -> Result<Self> {
        let heading = Heading::find(above, body, separator, options.heading)?;
        let is_first_apart = matches!(heading, Heading::Numbers(_) | Heading::Doubtful(_));
        let columns = columns(&heading, body, options.missing)?;
        let line = body[0].line;
        let body = &body[usize::from(is_first_apart)..];
        require!(!body.is_empty(), "line {line}: there are no times under the heading");

        let mut layout = Self {
            heading,
            names: columns.start..columns.start,
            text_names: Vec::new(),
            times: columns.clone(),
            rows: RowsAre::Tasks,
            separator,
            options,
        };
        match options.name_columns {
            Some(count) => layout.names.end += count,
            None => layout.find_names(body),
        }
        layout.times.start = layout.names.end;
        require!(!layout.times.is_empty(), "line {line}: there are no times beside the names");
        if let Some(row) = layout.heading.row() {
            for label in row.filled_cells() {
                refuse_summary(label, "column of times", row.line)?;
            }
        }
        if options.name_columns.is_none() && preamble.shape.is_none() {
            layout.refuse_long_form(body)?;
        }
        if options.name_columns.is_none() {
            layout.refuse_later_names()?;
        }
        layout.rows = match options.rows {
            Some(rows) => rows,
            None => layout.find_rows(body, preamble)?,
        };
        Ok(layout)
    }

    /// Adds leading columns to `names`, and stops at the first that could hold times.
    fn find_names(&mut self, body: &[Row]) {
        for column in self.times.start..self.times.end - 1 {
            let label = self.heading.label(column);
            let cells = body.iter().map(|row| row.cell(column));
            let numbers: Vec<f64> = cells.clone().map(number).collect();
            let is_announced = match &self.heading {
                Heading::Absent | Heading::Doubtful(_) => false,
                Heading::Short(row) if column == 0 => {
                    count_up(&numbers) && are_a_series(row.filled_cells())
                }
                _ if label.is_empty() => column == self.names.start && could_be_ids(&numbers),
                _ => heads_names(label) && !numbers.iter().any(|number| number.fract() > 0.0),
            };
            if !is_announced {
                // The same word on every line may be a mark for a missing time.
                let is_distinct = cells.clone().collect::<HashSet<_>>().len() == body.len();
                if !(is_distinct && cells.clone().all(is_name)) || self.is_headed_as_times(column) {
                    return;
                }
                self.text_names.push(column);
            }
            self.names.end += 1;
        }
    }

    /// Whether a column's heading is in series with the next, as `m1` is with `m2`.
    pub fn is_headed_as_times(&self, column: usize) -> bool {
        let label = self.heading.label(column);
        // A numbered heading may have been put over an index too, unless names come before it.
        let is_telling = is_name(label) || column > self.names.start;
        is_telling && in_series(label, self.heading.label(column + 1))
    }

    /// Refuses a column of ids that has times before it, or nothing after it.
    fn refuse_later_names(&self) -> Result<()> {
        let Some(row) = self.heading.row() else { return Ok(()) };
        let labels = self.times.clone().map(|column| self.heading.label(column));
        let leading = labels.clone().take(self.times.len() - 1).take_while(|it| heads_names(it));
        match labels.skip(leading.count()).find(|label| heads_names(label)) {
            Some(label) => {
                Err(on_line(row.line, format!("{} seems to head names", excerpt(label)))
                    .advise("put the names first, and columns of times after them"))
            }
            None => Ok(()),
        }
    }

    /// Refuses a file that looks like the long form, with a row for each pair of a task and a
    /// machine. That form is read only under a heading that names its columns.
    fn refuse_long_form(&self, body: &[Row]) -> Result<()> {
        let last = self.times.end - 1;
        if self.times.len() > 3 || last < self.names.start + 2 || self.is_headed_as_times(last - 1)
        {
            return Ok(());
        }
        let pairs: HashSet<_> =
            body.iter().map(|row| [row.cell(last - 2), row.cell(last - 1)]).collect();
        let [first, second] =
            [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).collect::<HashSet<_>>().len());
        let repeats = first.max(second) < body.len();
        let is_over_half_full = 2 * body.len() > first * second;
        let is_announced = self.times.len() == 1 && heads_machines(self.heading.label(last - 1));
        require!(
            !(is_announced || (pairs.len() == body.len() && repeats && is_over_half_full)),
            "line {}: each row may be a task, a machine and a time; head the columns `task`, \
             `machine` and `time` if so, or give --name-columns {} if not (`name_columns` in a \
             scenario)",
            body[0].line,
            self.names.len()
        );
        Ok(())
    }

    /// Tells what the rows stand for. They are machines if both the rows' names and the columns'
    /// labels say so. If only one edge does, a declared size that fits just one way settles it.
    fn find_rows(&self, body: &[Row], preamble: &Preamble) -> Result<RowsAre> {
        let corners = self.names.clone().map(|column| self.heading.label(column));
        let corners = corners.map(|label| label.split(['/', '\\']).next().unwrap_or(label));
        let names = |column| body.iter().map(move |row| row.cell(column));
        let labels = self.times.clone().map(|column| self.heading.label(column));

        let side_says_machines = corners.clone().any(heads_machines)
            || self.names.clone().any(|column| name_machines(names(column)));
        let top_says_machines = name_tasks(labels.clone().skip(usize::from(self.times.len() > 2)));
        let anything_says_tasks = corners.clone().any(heads_tasks)
            || self.names.clone().any(|column| name_tasks(names(column)))
            || name_machines(labels);
        if !side_says_machines && !top_says_machines {
            return Ok(RowsAre::Tasks);
        }
        if side_says_machines && top_says_machines && !anything_says_tasks {
            return Ok(RowsAre::Machines);
        }
        match preamble.shape.filter(|shape| shape.tasks != shape.machines) {
            Some(shape) if shape.machines == self.times.len() => Ok(RowsAre::Tasks),
            Some(shape) if shape.tasks == self.times.len() => Ok(RowsAre::Machines),
            _ => {
                let cause = "by the labels, each row may be a machine";
                Err(doubt(body[0].line, cause, "rows", "machines", "tasks"))
            }
        }
    }
}

/// The columns between the empty margins.
fn columns(heading: &Heading, body: &[Row], missing: Missing) -> Result<Range<usize>> {
    let words = match heading {
        Heading::Words(row) => Some(row),
        _ => None,
    };
    let filled = body.iter().chain(words).map(Row::filled);
    let start = filled.clone().map(|columns| columns.start).min().unwrap_or(0);
    let end = filled.map(|columns| columns.end).max().unwrap_or(0);
    let has_margin = start > 0 || body.iter().all(|row| row.width() > end);
    require!(
        !(has_margin && missing == Missing::Forbidden && heading.row().is_none()),
        "line {}: the empty column at the edge may be a margin, or a machine that can run \
         nothing; remove it, or give the machines a heading",
        body[0].line
    );
    Ok(start..end)
}
