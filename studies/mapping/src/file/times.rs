//! Reads one time from one cell.

use std::fmt;

use gridsweep_core::{Error, Result, require};
use gridsweep_input::{Numbers, Separator, excerpt, is_infinity, is_missing, make_room, on_line};

use super::Missing;
use crate::{Problem, Shape};

/// Reads the times of one file.
pub struct TimeReader {
    numbers: Numbers,
    missing: Missing,
}

/// Where a cell is.
#[derive(Clone, Copy)]
pub struct Place {
    /// Counted from 1.
    pub line: usize,
    /// Counted from 0.
    pub column: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: column {}", self.line, self.column + 1)
    }
}

impl TimeReader {
    pub fn new(separator: Separator, missing: Missing) -> Self {
        Self { numbers: Numbers::new(separator), missing }
    }

    /// The time in a cell, which is infinite if the task cannot run there.
    pub fn read(&mut self, cell: &str, place: Place) -> Result<f64> {
        let column = format_args!("column {}", place.column + 1);
        match self.numbers.parse(cell, place.line, column) {
            Ok(time) => {
                require!(time >= 0.0, "{place} is negative: {}", excerpt(cell));
                require!(time <= Problem::MAX_TIME, "{place} is past the limit of 1e100");
                Ok(time)
            }
            Err(_) if is_infinity(cell) => Ok(f64::INFINITY),
            Err(error) if is_missing(cell) => self.absent(|| error),
            Err(error) => Err(error),
        }
    }

    /// Reads a cell's time onto the end of `times`.
    pub fn push(&mut self, times: &mut Vec<f64>, cell: &str, place: Place) -> Result<()> {
        if times.len() == Shape::MAX_CELLS {
            return Err(on_line(place.line, "the matrix is past the limit of 2^28 cells"));
        }
        make_room(times, 1)?;
        times.push(self.read(cell, place)?);
        Ok(())
    }

    /// The value for a time that the file does not give: infinity if the user allows missing times,
    /// and otherwise `error`, with advice added.
    pub fn absent(&self, error: impl FnOnce() -> Error) -> Result<f64> {
        match self.missing {
            Missing::Forbidden => Ok(f64::INFINITY),
            Missing::Refused => Err(error().advise(
                "if the task cannot run there, give --missing forbidden (`missing` in a scenario)",
            )),
        }
    }

    /// Checks that the file left no doubt about its decimal mark.
    pub fn finish(self) -> Result<()> {
        self.numbers.finish()
    }
}
