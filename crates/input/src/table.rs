//! A spreadsheet's table: columns found by their headings, in any order, case and company.

use std::path::Path;

use gridsweep_core::{Error, Result, require};

use crate::{Numbers, Row, Rows, excerpt, looks_numeric, on_line};

/// How far down a header may be, under titles.
const MAX_TITLE_ROWS: usize = 64;

#[derive(Debug, Clone, Copy)]
pub struct Column {
    pub name: &'static str,
    pub is_required: bool,
}

impl Column {
    pub const fn required(name: &'static str) -> Self {
        Self { name, is_required: true }
    }

    pub const fn optional(name: &'static str) -> Self {
        Self { name, is_required: false }
    }
}

/// One row under the header.
pub struct Record<'a> {
    pub line: usize,
    cells: &'a [String],
    positions: &'a [(&'static str, usize)],
    numbers: &'a mut Numbers,
}

impl Record<'_> {
    /// `None` if the cell is empty or the file lacks the column.
    pub fn text(&self, column: Column) -> Option<&str> {
        cell(self.cells, self.positions, column)
    }

    pub fn number(&mut self, column: Column) -> Result<Option<f64>> {
        match cell(self.cells, self.positions, column) {
            Some(cell) => {
                self.numbers.parse(cell, self.line, || format!("`{}`", column.name)).map(Some)
            }
            None if column.is_required => {
                Err(on_line(self.line, format!("`{}` is empty", column.name)))
            }
            None => Ok(None),
        }
    }

    /// A number from `least`, which is not negative, to `most`.
    pub fn amount(&mut self, column: Column, least: f64, most: f64) -> Result<Option<f64>> {
        let Some(amount) = self.number(column)? else { return Ok(None) };
        let fault = match amount {
            _ if amount < 0.0 => "is negative".to_owned(),
            0.0 if least > 0.0 => "is zero".to_owned(),
            _ if amount < least => format!("is under the limit of {least:e}"),
            _ if amount > most => format!("is past the limit of {most:e}"),
            _ => return Ok(Some(amount + 0.0)),
        };
        Err(on_line(
            self.line,
            format!(
                "`{}` {fault}: {}",
                column.name,
                excerpt(self.text(column).unwrap_or_default())
            ),
        ))
    }
}

fn cell<'a>(cells: &'a [String], positions: &[(&str, usize)], column: Column) -> Option<&'a str> {
    let &(_, at) = positions.iter().find(|(name, _)| *name == column.name)?;
    cells.get(at).map(String::as_str).filter(|cell| !cell.is_empty())
}

/// Reads from 1 to `limit` rows. `noun` is what one is called.
pub fn read_table<T>(
    path: &Path,
    columns: &[Column],
    noun: &str,
    limit: usize,
    mut read: impl FnMut(&mut Record) -> Result<T>,
) -> Result<Vec<T>> {
    let mut rows = Rows::open(path)?;
    let mut numbers = Numbers::new(rows.separator());
    let header = find_header(&mut rows, columns)?;
    let positions = positions(&header, columns)?;
    let mut items = Vec::new();
    for row in rows {
        let Row { line, cells } = row?;
        if items.is_empty() {
            refuse_near_misses(&header, &cells, columns, &positions)?;
        }
        require!(items.len() < limit, "line {line}: past the limit of {limit} {noun}s");
        require!(
            cells.len() <= header.cells.len(),
            "line {line}: {} values under {} headings; with decimal commas, part the columns by semicolons",
            cells.len(),
            header.cells.len()
        );
        if let Some(total) =
            cells.iter().find(|cell| !cell.is_empty()).filter(|cell| is_total(cell))
        {
            return Err(on_line(
                line,
                format!(
                    "{} looks like a summary, not a {noun}; remove the row or rename it",
                    excerpt(total)
                ),
            ));
        }
        items.push(read(&mut Record {
            line,
            cells: &cells,
            positions: &positions,
            numbers: &mut numbers,
        })?);
    }
    numbers.finish()?;
    require!(!items.is_empty(), "line {}: there is no {noun} under the header", header.line);
    Ok(items)
}

/// Whether a row of this name sums up the others.
pub fn is_total(name: &str) -> bool {
    ["total", "totals", "sum", "mean", "average"].iter().any(|word| name.eq_ignore_ascii_case(word))
}

/// `Length (MI)` and `length_mi` are the same heading.
fn folded(heading: &str) -> String {
    heading.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn find_header(rows: &mut Rows, columns: &[Column]) -> Result<Row> {
    let required = || columns.iter().filter(|column| column.is_required);
    let has = |row: &Row, column: &Column| {
        row.cells.iter().any(|cell| folded(cell) == folded(column.name))
    };
    let mut likeliest: Option<(usize, Row)> = None;
    for row in rows.take(MAX_TITLE_ROWS) {
        let row = row?;
        if required().all(|column| has(&row, column)) {
            return Ok(row);
        }
        let known = columns.iter().filter(|column| has(&row, column)).count();
        if likeliest.as_ref().is_none_or(|(most, _)| known > *most) {
            likeliest = Some((known, row));
        }
    }
    let (_, row) = likeliest.ok_or_else(|| Error::new("it is empty"))?;
    let missing = required().find(|column| !has(&row, column)).map_or("", |column| column.name);
    let found: Vec<String> = row.cells.iter().take(12).map(|cell| excerpt(cell)).collect();
    Err(on_line(
        row.line,
        format!("the column `{missing}` is missing; this line has {}", found.join(", ")),
    ))
}

fn positions(header: &Row, columns: &[Column]) -> Result<Vec<(&'static str, usize)>> {
    let mut positions = Vec::new();
    for Column { name, .. } in columns {
        let mut found =
            (0..header.cells.len()).filter(|&at| folded(&header.cells[at]) == folded(name));
        positions.extend(found.next().map(|at| (*name, at)));
        require!(found.next().is_none(), "line {}: two columns are headed `{name}`", header.line);
    }
    Ok(positions)
}

/// Passing over a column of numbers headed `bandwith` or `memory_gb` would silently change the result.
fn refuse_near_misses(
    header: &Row,
    first: &[String],
    columns: &[Column],
    positions: &[(&str, usize)],
) -> Result<()> {
    let extras = header.cells.iter().zip(first).enumerate();
    for (_, (heading, _)) in extras
        .filter(|(at, (_, cell))| looks_numeric(cell) && positions.iter().all(|it| it.1 != *at))
    {
        let first_word = |text: &str| {
            folded(text.split(|it: char| !it.is_alphanumeric()).next().unwrap_or_default())
        };
        let is_like = |a: &str, b: &str| strsim::normalized_damerau_levenshtein(a, b) >= 0.8;
        let mut absent = columns
            .iter()
            .map(|column| column.name)
            .filter(|name| positions.iter().all(|it| it.0 != *name));
        if let Some(name) = absent.find(|name| {
            is_like(&folded(heading), &folded(name))
                || is_like(&first_word(heading), &first_word(name))
        }) {
            let fix = format!("head it `{name}`, in those units, or give it a heading unlike that");
            return Err(on_line(
                header.line,
                format!("is the column {} meant as `{name}`? Then {fix}", excerpt(heading)),
            ));
        }
    }
    Ok(())
}
