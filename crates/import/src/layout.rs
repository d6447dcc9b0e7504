//! Where the columns that the user named are in the table.

use gridsweep_core::{Error, Result, find_named, require};
use gridsweep_input::{
    MAX_TITLE_ROWS, Row, excerpt, folded, is_missing, looks_numeric, on_line, refuse_summary,
};

use crate::ImportColumns;
use crate::sheet::Sheet;

/// The most headings that a note lists.
const MOST_LISTED: usize = 40;

/// The position of each column that has a meaning.
pub(crate) struct Layout<'a> {
    pub names: &'a ImportColumns,
    pub headings: Row,
    pub instance: usize,
    pub scenario: Vec<usize>,
    /// The column of algorithms' names. A wide table has none.
    pub algorithm: Option<usize>,
    /// The column of each metric or, in a wide table, of each algorithm.
    pub values: Vec<usize>,
    /// A column headed `status`, as many programs write. Its words decide nothing.
    pub status: Option<usize>,
    /// A column headed `message`.
    pub message: Option<usize>,
}

/// Checks what can be checked without the table.
pub(crate) fn check(names: &ImportColumns) -> Result<()> {
    require!(
        !names.metrics.is_empty(),
        "no metric is named; give --minimize or --maximize, with a metric's name"
    );
    require!(
        names.algorithm.is_some() || names.metrics.len() == 1,
        "without --algorithm, each column is an algorithm, so there can be only one metric; give \
         --algorithm if a column holds the algorithms' names"
    );
    let metrics = names.metrics.iter().map(|(name, _)| name);
    let mut seen = Vec::new();
    for name in metrics.chain(&names.scenario) {
        require!(!name.is_empty(), "a metric's name or a scenario's column is empty");
        require!(!seen.contains(&name), "{} is named twice", excerpt(name));
        seen.push(name);
    }
    for name in &names.independent {
        require!(
            names.scenario.iter().any(|known| folded(known) == folded(name)),
            "--independent takes columns of --scenario, and {} is not one",
            excerpt(name)
        );
    }
    Ok(())
}

impl<'a> Layout<'a> {
    /// Takes rows up to the first that has every named column.
    pub fn find(sheet: &mut Sheet, names: &'a ImportColumns) -> Result<Self> {
        let mut wanted = vec![&names.instance];
        wanted.extend(&names.scenario);
        if let Some(algorithm) = &names.algorithm {
            wanted.push(algorithm);
            wanted.extend(names.metrics.iter().map(|(name, _)| name));
        }
        let headings = find_headings(sheet, &wanted)?;
        let mut positions = Vec::new();
        for name in wanted {
            let position = position_of(name, &headings)?;
            require!(
                !positions.contains(&position),
                "the column {} is named twice",
                excerpt(headings.cell(position))
            );
            positions.push(position);
        }
        let other = |name| headed(&headings, name).into_iter().find(|it| !positions.contains(it));
        let (scenario, of_long_table) = positions[1..].split_at(names.scenario.len());
        Ok(Self {
            names,
            instance: positions[0],
            scenario: scenario.to_vec(),
            algorithm: of_long_table.first().copied(),
            values: of_long_table.iter().skip(1).copied().collect(),
            status: of_long_table.first().and(other("status")),
            message: of_long_table.first().and(other("message")),
            headings,
        })
    }

    /// Takes each other column of a wide table for an algorithm, if it has a heading and any of
    /// these `rows` has a number in it.
    pub fn find_algorithms(&mut self, rows: &[Row]) -> Result<()> {
        let line = self.headings.line;
        let is_number = |cell: &str| looks_numeric(cell) && !is_missing(cell);
        for column in self.unused() {
            let heading = self.headings.cell(column);
            if is_unnamed(heading) || !rows.iter().any(|row| is_number(row.cell(column))) {
                continue;
            }
            refuse_summary(heading, "result", line)?;
            require!(
                self.values.iter().all(|&other| self.headings.cell(other) != heading),
                "line {line}: two columns are headed {}; rename one",
                excerpt(heading)
            );
            self.values.push(column);
        }
        require!(
            !self.values.is_empty(),
            "line {line}: no other column holds numbers, so there is no algorithm"
        );
        Ok(())
    }

    /// The columns that are read.
    pub fn used(&self) -> Vec<usize> {
        [&[self.instance], &self.scenario[..], self.algorithm.as_slice(), &self.values].concat()
    }

    /// Whether a row has the headings again, as where files were put together.
    pub fn is_repeated_by(&self, row: &Row) -> bool {
        row.cell(self.instance) == self.headings.cell(self.instance)
            && row.filled_cells().eq(self.headings.filled_cells())
    }

    /// A column as a message names it.
    pub fn name(&self, column: usize) -> String {
        match self.headings.cell(column) {
            "" => format!("column {}", column + 1),
            heading => excerpt(heading),
        }
    }

    /// Whether the scenario column at this place among them gives instances of their own.
    pub fn is_independent(&self, place: usize) -> bool {
        let name = folded(&self.names.scenario[place]);
        self.names.independent.iter().any(|independent| folded(independent) == name)
    }

    /// A note that names the columns which are not used, if there are any.
    pub fn note_on_unused(&self) -> Option<String> {
        let mut names: Vec<String> = self.unused().into_iter().map(|it| self.name(it)).collect();
        if names.len() > MOST_LISTED {
            let rest = names.drain(MOST_LISTED..).count();
            names.push(format!("and {rest} more"));
        }
        (!names.is_empty()).then(|| format!("columns not used: {}", names.join(", ")))
    }

    fn unused(&self) -> Vec<usize> {
        let used = self.used();
        (0..self.headings.filled().end).filter(|column| !used.contains(column)).collect()
    }
}

/// Whether a heading is empty, or is what pandas writes in place of an empty one.
fn is_unnamed(heading: &str) -> bool {
    heading.is_empty() || heading.starts_with("Unnamed: ") || heading.starts_with("__index_level_")
}

/// The first row that has all of `wanted`, or else the one that has the most of them.
fn find_headings(sheet: &mut Sheet, wanted: &[&String]) -> Result<Row> {
    let found = |row: &Row| wanted.iter().filter(|name| !headed(row, name).is_empty()).count();
    let mut likeliest: Option<Row> = None;
    // A Parquet file has no titles.
    let reach = if matches!(sheet, Sheet::Parquet(_)) { 1 } else { MAX_TITLE_ROWS };
    for row in sheet.take(reach) {
        let row = row?;
        // A title may be a single word, which headings never are.
        if found(&row) == wanted.len() && row.filled().end > 1 {
            return Ok(row);
        }
        let likeness = |row: &Row| (found(row), row.filled().len() > 1);
        if likeliest.as_ref().is_none_or(|best| likeness(&row) > likeness(best)) {
            likeliest = Some(row);
        }
    }
    likeliest.ok_or_else(|| Error::new("it is empty"))
}

fn position_of(name: &str, headings: &Row) -> Result<usize> {
    match headed(headings, name)[..] {
        [only] => Ok(only),
        [] => {
            let known = headings.cells(0..headings.filled().end);
            find_named("column", name, known).map_err(|error| on_line(headings.line, error))
        }
        [first, second, ..] => {
            let cause =
                format!("columns {} and {} could both be {}", first + 1, second + 1, excerpt(name));
            Err(on_line(headings.line, cause).advise("rename one"))
        }
    }
}

/// The columns that are headed exactly `name` or, if there are none, by its letters and digits.
fn headed(headings: &Row, name: &str) -> Vec<usize> {
    let columns = 0..headings.filled().end;
    let exact: Vec<usize> = columns.clone().filter(|&it| headings.cell(it) == name).collect();
    let letters = folded(name);
    if !exact.is_empty() || letters.is_empty() {
        return exact;
    }
    columns.filter(|&it| folded(headings.cell(it)) == letters).collect()
}
