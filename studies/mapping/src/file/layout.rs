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

const MOST_LATER_NAMES: usize = 16;

/// Where things are in a file with a row for each task, or for each machine.
pub struct Layout {
    pub heading: Heading,
    /// The columns between the empty margins.
    pub columns: Range<usize>,
    /// The leading columns that hold names.
    pub names: Range<usize>,
    /// The columns of names that come after a column of numbers.
    pub later_names: Vec<usize>,
    /// The columns that count as names only because they hold text.
    pub text_names: Vec<usize>,
    /// The columns that are not taken for names, but may be meant as such.
    pub mostly_text: Vec<usize>,
    /// The other columns. Some of these may yet turn out to number the rows.
    pub times: Vec<usize>,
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
        // A heading may lack a label for the names, but no more.
        require!(
            !is_first_apart || body[0].filled().end + 1 >= columns.end,
            "line {line}: it has fewer cells than the lines under it, so it is neither their \
             heading nor a row of the matrix"
        );
        let body = &body[usize::from(is_first_apart)..];
        require!(!body.is_empty(), "line {line}: there are no times under the heading");

        let mut layout = Self {
            heading,
            names: columns.start..columns.start,
            later_names: Vec::new(),
            text_names: Vec::new(),
            mostly_text: Vec::new(),
            times: columns.clone().collect(),
            columns,
            rows: RowsAre::Tasks,
            separator,
            options,
        };
        match options.name_columns {
            Some(count) => layout.names.end += count,
            None => layout.find_names(body),
        }
        layout.times.retain(|&column| column >= layout.names.end);
        layout.require_times(line)?;
        if let Some(row) = layout.heading.row() {
            for label in row.filled_cells() {
                refuse_summary(label, "column of times", row.line)?;
            }
        }
        if options.name_columns.is_none() && preamble.shape.is_none() {
            layout.refuse_long_form(body)?;
        }
        layout.find_later_names(body)?;
        layout.require_times(line)?;
        layout.find_mostly_text(body);
        layout.rows = match options.rows {
            Some(rows) => rows,
            None => layout.find_rows(body, preamble)?,
        };
        Ok(layout)
    }

    fn require_times(&self, line: usize) -> Result<()> {
        require!(!self.times.is_empty(), "line {line}: there are no times beside the names");
        Ok(())
    }

    /// Adds leading columns to `names`, and stops at the first that could hold times.
    fn find_names(&mut self, body: &[Row]) {
        for column in self.columns.start..self.columns.end - 1 {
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
                if !self.holds_text_names(body, column) {
                    return;
                }
                self.text_names.push(column);
            }
            self.names.end += 1;
        }
    }

    fn holds_text_names(&self, body: &[Row], column: usize) -> bool {
        // The same word on every line may be a mark for a missing time.
        body.iter().all(|row| is_name(row.cell(column)))
            && is_distinct(body, column)
            && !self.is_headed_as_times(column)
    }

    /// Whether a column's heading is in series with the next, as `m1` is with `m2`.
    pub fn is_headed_as_times(&self, column: usize) -> bool {
        let label = self.heading.label(column);
        // A numbered heading may have been put over an index too, unless names come before it.
        let is_telling = is_name(label) || column > self.names.start;
        let next = (column + 1..).find(|next| !self.later_names.contains(next));
        is_telling && next.is_some_and(|next| in_series(label, self.heading.label(next)))
    }

    /// Moves the columns of names that follow a column of numbers from `times` to `later_names`.
    fn find_later_names(&mut self, body: &[Row]) -> Result<()> {
        let line = self.heading.row().unwrap_or(&body[0]).line;
        let is_announced = |column: usize| heads_names(self.heading.label(column));
        let leading = self.times.iter().take_while(|&&column| is_announced(column)).count();
        if leading == self.times.len() && self.options.name_columns.is_none() {
            return Err(on_line(line, "every column is headed as names, and none as times"));
        }
        for &column in self.times.iter().skip(leading + usize::from(self.names.is_empty())) {
            let label = self.heading.label(column);
            // A lone word after numbers may be a unit or a slip, and one in series with a machine's
            // heading is no name either.
            let is_telling = (body.len() > 1 || !label.is_empty())
                && !in_series(self.heading.label(column - 1), label);
            if is_announced(column) {
                require!(
                    is_distinct(body, column),
                    "line {line}: {} seems to head names, but some repeat; put it first if it does",
                    excerpt(label)
                );
            } else if is_telling && self.holds_text_names(body, column) {
                self.text_names.push(column);
            } else {
                continue;
            }
            require!(
                self.later_names.len() < MOST_LATER_NAMES,
                "line {line}: too many columns hold names"
            );
            self.later_names.push(column);
        }
        self.times.retain(|column| !self.later_names.contains(column));
        Ok(())
    }

    /// Finds the first column of times if it is mostly text, and the second if ids come before it.
    fn find_mostly_text(&mut self, body: &[Row]) {
        for &column in self.times[..self.times.len() - 1].iter().take(2) {
            let cells = body.iter().map(|row| row.cell(column));
            if self.is_headed_as_times(column) {
                return;
            }
            if 2 * cells.clone().filter(|cell| is_name(cell)).count() >= body.len() {
                self.mostly_text.push(column);
            } else if !could_be_ids(&cells.map(number).collect::<Vec<_>>()) {
                return;
            }
        }
    }

    /// Refuses a file that looks like the long form, with a row for each pair of a task and a
    /// machine. That form is read only under a heading that names its columns.
    fn refuse_long_form(&self, body: &[Row]) -> Result<()> {
        let last = self.columns.end - 1;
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
        let name_columns = self.names.clone().chain(self.later_names.iter().copied());
        let corners = name_columns.clone().map(|column| self.heading.label(column));
        let corners = corners.map(|label| label.split(['/', '\\']).next().unwrap_or(label));
        let names = |column| body.iter().map(move |row| row.cell(column));
        let labels = self.times.iter().map(|&column| self.heading.label(column));

        let side_says_machines = corners.clone().any(heads_machines)
            || name_columns.clone().any(|column| name_machines(names(column)));
        let top_says_machines = name_tasks(labels.clone().skip(usize::from(self.times.len() > 2)));
        let anything_says_tasks = corners.clone().any(heads_tasks)
            || name_columns.clone().any(|column| name_tasks(names(column)))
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

fn is_distinct(body: &[Row], column: usize) -> bool {
    body.iter().map(|row| row.cell(column)).collect::<HashSet<_>>().len() == body.len()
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
