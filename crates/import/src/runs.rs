//! The table's rows as runs: one for each row of a long table, and several for each of a wide one.

use std::collections::HashMap;

use gridsweep_core::{Failure, MAX_ALGORITHMS, Monitor, Result, require};
use gridsweep_input::{
    Numbers, Row, Separator, check_width, excerpt, is_missing, make_room, on_line, refuse_summary,
};

use crate::layout::Layout;
use crate::scenarios::Scenarios;
use crate::sheet::Sheet;

/// The status of a row that has no value, unless the table gives it another.
pub(crate) const MISSING: &str = "missing";
const LINES_BETWEEN_REPORTS: usize = 1 << 14;

/// One algorithm on one instance. Each is given by its position in [`Runs`].
pub(crate) struct Run {
    pub line: usize,
    pub scenario: usize,
    pub algorithm: usize,
    pub instance: usize,
}

/// Distinct texts, in the order that they were met.
#[derive(Default)]
pub(crate) struct Names {
    pub texts: Vec<String>,
    positions: HashMap<String, usize>,
}

/// All that the table holds, in its own order.
pub(crate) struct Runs {
    pub runs: Vec<Run>,
    pub scenarios: Scenarios,
    pub algorithms: Names,
    pub instances: Names,
    /// The runs that have no value of the primary metric, by their positions.
    pub failures: HashMap<usize, Failure>,
    /// Each run's value of each metric, with NaN for an empty cell.
    values: Vec<f64>,
    metrics: usize,
    /// The first two different statuses of runs that have a value, each with its line.
    statuses: Vec<(String, usize)>,
}

impl Names {
    /// The position of a text. One that is new must pass `check`, which is shown the earlier ones.
    fn position(
        &mut self,
        text: &str,
        check: impl FnOnce(&[String]) -> Result<()>,
    ) -> Result<usize> {
        if let Some(&position) = self.positions.get(text) {
            return Ok(position);
        }
        check(&self.texts)?;
        self.positions.insert(text.to_owned(), self.texts.len());
        self.texts.push(text.to_owned());
        Ok(self.texts.len() - 1)
    }
}

impl Runs {
    /// Reads the rows under the headings. For a wide table, it completes the `layout`.
    pub fn read(mut sheet: Sheet, layout: &mut Layout, monitor: &Monitor) -> Result<Self> {
        let separator = sheet.separator();
        if layout.algorithm.is_some() {
            let remarks = [layout.status, layout.message].into_iter().flatten();
            sheet.keep_only(&Vec::from_iter(layout.used().into_iter().chain(remarks)));
            return Self::of_rows(sheet, separator, layout, monitor);
        }
        let mut rows = sheet.collect::<Result<Vec<Row>>>()?;
        rows.retain(|row| !layout.is_repeated_by(row));
        if !rows.is_empty() {
            layout.find_algorithms(&rows)?;
        }
        Self::of_rows(rows.into_iter().map(Ok), separator, layout, monitor)
    }

    fn of_rows(
        rows: impl Iterator<Item = Result<Row>>,
        separator: Separator,
        layout: &Layout,
        monitor: &Monitor,
    ) -> Result<Self> {
        let mut runs = Self {
            runs: Vec::new(),
            scenarios: Scenarios::default(),
            algorithms: Names::default(),
            instances: Names::default(),
            failures: HashMap::new(),
            values: Vec::new(),
            metrics: layout.names.metrics.len(),
            statuses: Vec::new(),
        };
        let mut numbers = Numbers::new(separator);
        for (count, row) in rows.enumerate() {
            let row = row?;
            if count % LINES_BETWEEN_REPORTS == 0 {
                monitor.progress("rows read", count as u64, 0)?;
            }
            if !layout.is_repeated_by(&row) {
                check_width(&row, &layout.headings, separator)?;
                runs.add_row(&row, layout, &mut numbers)?;
            }
        }
        numbers.finish()?;
        let line = layout.headings.line;
        require!(!runs.runs.is_empty(), "line {line}: there is no row under the headings");
        for (position, (name, _)) in layout.names.metrics.iter().enumerate() {
            let has_values = runs.metric(position).any(|value| !value.is_nan());
            require!(has_values, "no row has a value of {}", excerpt(name));
        }
        Ok(runs)
    }

    fn add_row(&mut self, row: &Row, layout: &Layout, numbers: &mut Numbers) -> Result<()> {
        let line = row.line;
        let name_in = |column: usize| match row.cell(column) {
            "" => Err(on_line(line, format!("{} is empty", layout.name(column)))),
            name => Ok(name),
        };
        let name = without_zero_fraction(name_in(layout.instance)?);
        let instance = self.instances.position(name, |_| check_instance(name, line))?;
        let scenario = self.scenarios.position(row, layout, numbers)?;
        for columns in layout.values.chunks(self.metrics) {
            let name = layout.algorithm.map_or(Ok(layout.headings.cell(columns[0])), name_in)?;
            let check = |known: &[String]| check_algorithm(name, known, line);
            let algorithm = self.algorithms.position(name, check)?;
            make_room(&mut self.runs, 1)?;
            make_room(&mut self.values, columns.len())?;
            for &column in columns {
                self.values.push(number_in(row, column, layout, numbers)?);
            }
            self.read_status(row, layout);
            self.runs.push(Run { line, scenario, algorithm, instance });
        }
        Ok(())
    }

    /// Notes whether the run that is being added has failed, and what its row says of that.
    fn read_status(&mut self, row: &Row, layout: &Layout) {
        let position = self.runs.len();
        let text_in = |column: Option<usize>| Some(row.cell(column?)).filter(|it| !it.is_empty());
        let status = text_in(layout.status);
        if self.values_of(position)[0].is_nan() {
            let status = status.filter(|it| !it.eq_ignore_ascii_case("ok")).unwrap_or(MISSING);
            let usual = format!("line {} has no {}", row.line, layout.names.metrics[0].0);
            let message = text_in(layout.message).unwrap_or(&usual);
            self.failures.insert(position, Failure::new(status, message));
        } else if let Some(status) = status
            && self.statuses.len() < 2
            && self.statuses.iter().all(|(known, _)| known != status)
        {
            self.statuses.push((status.to_owned(), row.line));
        }
    }

    /// The metrics of the run at this position.
    pub fn values_of(&self, run: usize) -> &[f64] {
        &self.values[run * self.metrics..][..self.metrics]
    }

    /// Each run's value of the metric at this position.
    pub fn metric(&self, metric: usize) -> impl Iterator<Item = f64> {
        self.values.iter().skip(metric).step_by(self.metrics).copied()
    }

    /// Notes on empty cells of the later metrics, and on statuses that may mean a failure.
    pub fn notes(&self, layout: &Layout) -> Vec<String> {
        let mut notes = Vec::new();
        for (position, (name, _)) in layout.names.metrics.iter().enumerate().skip(1) {
            let mut values = self.metric(position).zip(self.metric(0));
            let gap = values.position(|(value, primary)| value.is_nan() && !primary.is_nan());
            notes.extend(gap.map(|run| {
                format!(
                    "{} has empty cells, the first on line {}; an algorithm that has one is \
                     `incomplete` on that metric",
                    excerpt(name),
                    self.runs[run].line
                )
            }));
        }
        if let [(first, first_line), (second, second_line)] = &self.statuses[..] {
            notes.push(format!(
                "the status is {} on line {first_line} and {} on line {second_line}, and both rows \
                 count; if a run failed, empty its {}",
                excerpt(first),
                excerpt(second),
                excerpt(&layout.names.metrics[0].0)
            ));
        }
        notes
    }
}

/// A whole number as one program writes it, where another has written `7.0`.
fn without_zero_fraction(name: &str) -> &str {
    let is_whole = |text: &&str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    name.strip_suffix(".0").filter(is_whole).unwrap_or(name)
}

fn check_instance(name: &str, line: usize) -> Result<()> {
    require!(!is_missing(name), "line {line}: {} names no instance", excerpt(name));
    refuse_summary(name, "result", line)
}

fn check_algorithm(name: &str, known: &[String], line: usize) -> Result<()> {
    require!(
        known.len() < MAX_ALGORITHMS,
        "line {line}: past the limit of {MAX_ALGORITHMS} algorithms"
    );
    if let Some(other) = known.iter().find(|other| other.eq_ignore_ascii_case(name)) {
        let cause = format!("{} and {} differ only in letter case", excerpt(other), excerpt(name));
        return Err(on_line(line, cause).advise("spell them alike if they are one algorithm"));
    }
    refuse_summary(name, "result", line)
}

/// A cell's number, or NaN if it is empty or says that there is none.
fn number_in(row: &Row, column: usize, layout: &Layout, numbers: &mut Numbers) -> Result<f64> {
    let cell = row.cell(column);
    if is_missing(cell) {
        return Ok(f64::NAN);
    }
    numbers
        .parse(cell, row.line, format_args!("`{}`", layout.headings.cell(column)))
        .map_err(|error| error.advise("if the run failed, leave the cell empty"))
}
