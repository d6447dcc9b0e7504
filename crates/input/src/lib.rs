//! The one way in for users' files.
//!
//! A [`Source`] is a file or a table in memory, and its [`Content`] is [`Lines`] of text, the
//! [`Rows`] of a sheet, or an [`Array`]. [`Numbers`] reads cells under one decimal mark, and
//! [`read_table`] finds columns by their headings. A [`Document`] is a file of TOML.
//!
//! Errors name the line. [`Source::read`] or [`in_file`] adds the file's name.

mod array;
mod columns;
mod document;
mod folder;
mod hash;
mod lines;
mod numbers;
mod packed;
mod remarks;
mod row;
mod rows;
mod separator;
mod source;
mod table;
mod workbook;

use std::fmt::Display;
use std::path::Path;

pub use array::{Array, transposed};
pub use columns::{Column, ColumnChoices, PRICE, folded};
pub use document::{Document, Field};
pub use folder::{read_tables, table_from_csv};
use gridsweep_core::{Error, ErrorKind, Result, require};
pub use hash::{hash_file, hash_reader};
pub use lines::Lines;
pub use numbers::{Numbers, is_infinity, is_missing, looks_numeric};
pub use remarks::Remarks;
pub use row::Row;
pub use rows::Rows;
pub use separator::Separator;
pub use source::{Content, SHEET, Source};
pub use table::{
    MAX_TITLE_ROWS, Record, Table, TableFormat, check_amount, check_width, read_table,
    refuse_summary,
};

/// The most characters of a user's text that an error quotes.
const EXCERPT_LENGTH: usize = 40;

/// The most bytes in a file that is read whole.
const MAX_TEXT_BYTES: usize = 16 << 20;

/// Reads all of a file that a user has typed, such as an experiment. Its errors name the file.
pub fn read_text(path: &Path) -> Result<String> {
    in_file(path, |path| {
        let mut lines = Lines::open(path)?;
        let mut text = String::new();
        while let Some((_, line)) = lines.next_line()? {
            text.extend([line, "\n"]);
            require!(text.len() <= MAX_TEXT_BYTES, "such a file is limited to 16 MiB");
        }
        Ok(text)
    })
}

/// Runs a reader on `path`, and names the file in its error.
pub fn in_file<T>(path: &Path, read: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    read(path).map_err(|error| error.at(path.display()))
}

/// An error on a line of a file.
pub fn on_line(line: usize, cause: impl Display) -> Error {
    Error::new(cause).at(format_args!("line {line}"))
}

/// The start of a user's text, for quoting in an error.
pub fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(EXCERPT_LENGTH).filter(|c| !c.is_control()).collect();
    let is_cut = text.chars().nth(EXCERPT_LENGTH).is_some();
    if is_cut { format!("`{start}...`") } else { format!("`{start}`") }
}

/// A count with its noun, such as "1 task" or "2 tasks".
pub fn counted(count: usize, noun: &str) -> String {
    if count == 1 { format!("1 {noun}") } else { format!("{count} {noun}s") }
}

/// Makes room for `more` items of a file. Running out of memory is an error, and not an abort.
#[inline]
pub fn make_room<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    items.try_reserve(more).map_err(|_| {
        Error::new("it holds more than fits in the memory available").with_kind(ErrorKind::Memory)
    })
}

fn unreadable(cause: impl Display) -> Error {
    Error::new(format!("cannot be read: {cause}")).with_kind(ErrorKind::Io)
}
