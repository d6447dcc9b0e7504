//! The one way in for users' files: [`Lines`] of text, [`Rows`] of cells, [`Numbers`], and
//! [`read_table`] for columns under headings.
//!
//! Errors name the line. The caller adds the file's name, once, with [`in_file`].

mod hash;
mod lines;
mod numbers;
mod rows;
mod table;

use std::path::Path;

use gridsweep_core::{Error, Result};
pub use hash::{hash_file, hash_reader};
pub use lines::Lines;
pub use numbers::{Numbers, looks_numeric};
pub use rows::{Row, Rows, Separator};
pub use table::{Column, Record, is_total, read_table};

/// Runs a reader on `path`, and names the file in its error.
pub fn in_file<T>(path: &Path, read: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    read(path).map_err(|error| error.at(path.display()))
}

/// An error on a line of a file.
pub fn on_line(line: usize, cause: impl std::fmt::Display) -> Error {
    Error::new(cause).at(format_args!("line {line}"))
}

/// The start of a user's text, for quoting in an error.
pub fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(40).filter(|c| !c.is_control()).collect();
    if text.chars().count() > 40 { format!("`{start}...`") } else { format!("`{start}`") }
}
