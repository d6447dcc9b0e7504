//! A table that makes each row when it is wanted, and the forms that it is written in.

use std::io::{self, Write};

use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use super::{Cell, Record, Table, column_names, heading};

/// The spaces between two columns of text.
const GUTTER: usize = 2;

/// A table that holds none of its rows, so that writing a long one takes no memory.
pub struct TableView<'a> {
    columns: Vec<String>,
    /// Which of the cells that `make_row` gives are shown.
    is_kept: Vec<bool>,
    len: usize,
    make_row: Box<dyn Fn(usize) -> Vec<Cell> + 'a>,
}

/// The layout of one column of text.
#[derive(Clone, Copy)]
struct TextColumn {
    width: usize,
    is_numeric: bool,
}

impl<'a> TableView<'a> {
    /// A table of `len` rows, each made from its position.
    pub fn new(
        columns: Vec<String>,
        len: usize,
        make_row: impl Fn(usize) -> Vec<Cell> + 'a,
    ) -> Self {
        Self { is_kept: vec![true; columns.len()], columns, len, make_row: Box::new(make_row) }
    }

    /// A table of `len` records, each made from its position.
    pub fn of_records<R: Record>(len: usize, make_record: impl Fn(usize) -> R + 'a) -> Self {
        Self::new(column_names::<R>(), len, move |at| make_record(at).cells())
    }

    /// The columns' names.
    pub fn columns(&self) -> Vec<&str> {
        self.kept(self.columns.iter().map(String::as_str))
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Makes each row in turn.
    pub fn rows(&self) -> impl Iterator<Item = Vec<Cell>> {
        (0..self.len).map(|at| self.kept((self.make_row)(at)))
    }

    /// Keeps only the columns whose names `keep` accepts.
    pub fn retain_columns(&mut self, keep: impl Fn(&str) -> bool) {
        for (name, is_kept) in self.columns.iter().zip(&mut self.is_kept) {
            *is_kept &= keep(name);
        }
    }

    /// Drops the columns that are all null.
    pub fn drop_empty_columns(&mut self) {
        let mut has_value = vec![false; self.columns.len()];
        for at in 0..self.len {
            for (cell, has_value) in (self.make_row)(at).iter().zip(&mut has_value) {
                *has_value |= *cell != Cell::Null;
            }
        }
        for (is_kept, has_value) in self.is_kept.iter_mut().zip(has_value) {
            *is_kept &= has_value;
        }
    }

    /// Keeps only the first `len` rows.
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Makes all the rows and keeps them.
    pub fn to_table(&self) -> Table {
        Table { rows: self.rows().collect(), ..Table::new(self.columns()) }
    }

    /// Writes aligned columns of rounded values, for people.
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let headings: Vec<String> =
            self.columns().into_iter().map(|it| heading(it).into()).collect();
        let mut layout: Vec<TextColumn> =
            headings.iter().map(|it| TextColumn { width: it.width(), is_numeric: true }).collect();
        for row in self.rows() {
            for (cell, column) in row.iter().zip(&mut layout) {
                column.width = column.width.max(printable(cell).width());
                column.is_numeric &= !matches!(cell, Cell::Text(_));
            }
        }
        writeln!(out, "{}", aligned(headings, &layout))?;
        for row in self.rows() {
            writeln!(out, "{}", aligned(row.iter().map(printable), &layout))?;
        }
        Ok(())
    }

    /// Writes CSV with every digit, in which a spreadsheet takes no text for a formula.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        write_csv(out, &self.columns(), self.rows())
    }

    /// Writes a JSON array with every digit, and with each row's object on a line of its own.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let keys: Vec<String> =
            self.columns().into_iter().map(|name| Value::from(name).to_string()).collect();
        writeln!(out, "[")?;
        for (at, row) in self.rows().enumerate() {
            write!(out, "{}{{", if at == 0 { "" } else { ",\n" })?;
            for (column, (key, cell)) in keys.iter().zip(row).enumerate() {
                write!(out, "{}{key}:{}", if column == 0 { "" } else { "," }, cell.into_exact())?;
            }
            write!(out, "}}")?;
        }
        writeln!(out, "\n]")
    }

    fn kept<T>(&self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let marked = items.into_iter().zip(&self.is_kept);
        marked.filter(|(_, is_kept)| **is_kept).map(|(item, _)| item).collect()
    }
}

/// Writes rows as CSV with every digit, in which a spreadsheet takes no text for a formula.
pub fn write_csv(
    out: &mut dyn Write,
    columns: &[impl AsRef<str>],
    rows: impl Iterator<Item = Vec<Cell>>,
) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let header = columns.iter().map(|name| Cell::from(name.as_ref())).collect();
    for row in std::iter::once(header).chain(rows) {
        writer.write_record(row.into_iter().map(csv_field)).map_err(io_error)?;
    }
    writer.flush()
}

/// A cell's text with spaces for control characters, which could move a terminal's cursor.
fn printable(cell: &Cell) -> String {
    cell.shown().replace(char::is_control, " ")
}

fn aligned(texts: impl IntoIterator<Item = String>, layout: &[TextColumn]) -> String {
    let mut line = String::new();
    for (text, column) in texts.into_iter().zip(layout) {
        let padding = column.width - text.width();
        let before = if column.is_numeric { padding } else { 0 };
        line.extend(std::iter::repeat_n(' ', before));
        line += &text;
        line.extend(std::iter::repeat_n(' ', padding - before + GUTTER));
    }
    line.truncate(line.trim_end().len());
    line
}

fn csv_field(cell: Cell) -> String {
    match cell {
        // A spreadsheet would run text that starts like a formula, but not after an apostrophe.
        Cell::Text(text) if is_formula(&text) => format!("'{text}"),
        _ => cell.into_exact_text().unwrap_or_default(),
    }
}

fn is_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r'])
}

/// Converts a CSV error and keeps its `ErrorKind`, by which callers recognise a closed pipe. The
/// `csv` crate's own conversion would lose it.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => io::Error::other(error),
    }
}
