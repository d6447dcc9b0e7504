//! One row of cells.

use std::ops::Range;

use memchr::memchr_iter;

/// A row's cells, trimmed and unquoted. Empty ones keep their places.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Row {
    /// The line of the file where it starts, counted from 1.
    pub line: usize,
    /// The cells' texts, one after another.
    text: String,
    cells: Vec<Range<usize>>,
}

impl Row {
    /// A row of these cells.
    pub fn new<'a>(line: usize, cells: impl IntoIterator<Item = &'a str>) -> Self {
        let mut row = Self { line, ..Self::default() };
        for cell in cells {
            row.push(cell);
        }
        row
    }

    /// A row with no cells yet, and with room for those that `separator` parts `text` into.
    pub(crate) fn with_room_for(line: usize, text: &str, separator: u8) -> Self {
        let cells = Vec::with_capacity(memchr_iter(separator, text.as_bytes()).count() + 1);
        Self { line, text: String::with_capacity(text.len()), cells }
    }

    /// The row that `separator` parts `text` into.
    pub(crate) fn split(line: usize, text: &str, separator: u8) -> Self {
        let mut row = Self::with_room_for(line, text, separator);
        let mut start = 0;
        for cell in text.as_bytes().split(|&byte| byte == separator) {
            row.push(&text[start..start + cell.len()]);
            start += cell.len() + 1;
        }
        row
    }

    pub(crate) fn push(&mut self, cell: &str) {
        let start = self.text.len();
        self.text.push_str(cell.trim());
        self.cells.push(start..self.text.len());
    }

    /// How many cells it has, empty or not.
    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// The columns from its first cell that holds anything to its last.
    pub fn filled(&self) -> Range<usize> {
        let start = self.cells.iter().position(|cell| !cell.is_empty());
        let last = self.cells.iter().rposition(|cell| !cell.is_empty());
        start.unwrap_or(0)..last.map_or(0, |last| last + 1)
    }

    /// The cell in a column, counted from 0. It is empty past the row's end.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &self.text[cell.clone()])
    }

    /// The cells in some columns.
    pub fn cells(&self, columns: Range<usize>) -> impl Iterator<Item = &str> + Clone {
        columns.map(|column| self.cell(column))
    }

    /// The cells in the [`filled`](Self::filled) columns.
    pub fn filled_cells(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells(self.filled())
    }

    /// The first cell that holds anything.
    pub fn first(&self) -> &str {
        self.cell(self.filled().start)
    }
}
