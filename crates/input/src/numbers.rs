//! Numbers with a decimal point or a decimal comma.
//!
//! The comma in `1,234` could set off decimals or thousands, so the whole file decides. A cell with
//! a single point or comma is read as if that were the decimal mark, and [`Numbers::finish`]
//! refuses the file if the other cells leave this in doubt.

use std::fmt::Display;

use gridsweep_core::Result;

use crate::{Separator, excerpt, on_line};

/// Reads the numbers of one file.
pub struct Numbers {
    separator: Separator,
    point: Option<Sighting>,
    comma: Option<Sighting>,
    saw_integer: bool,
}

/// The first number in the file that uses a given decimal mark, kept for error messages.
struct Sighting {
    line: usize,
    cell: String,
    /// In every number so far, this mark could have grouped thousands.
    may_group: bool,
}

/// A cell's value, and what it shows of the file's decimal mark.
struct Reading {
    value: f64,
    decimal_mark: Option<char>,
    /// The mark could as well group thousands, as in `1,234`.
    may_group: bool,
}

/// Whether a cell spells a number, finite or not, under either decimal mark.
pub fn looks_numeric(cell: &str) -> bool {
    read(cell).is_some()
}

/// Whether a cell is empty, or holds a usual placeholder for a missing value, such as `n/a`.
pub fn is_missing(cell: &str) -> bool {
    const MARKS: [&str; 12] =
        ["", "-", "--", "\u{2013}", "\u{2014}", "?", "na", "n/a", "#n/a", "nan", "null", "none"];
    MARKS.iter().any(|mark| cell.eq_ignore_ascii_case(mark))
}

/// Whether a cell spells positive infinity.
pub fn is_infinity(cell: &str) -> bool {
    ["inf", "+inf", "infinity", "\u{221e}"].iter().any(|word| cell.eq_ignore_ascii_case(word))
}

impl Numbers {
    /// Starts on a file whose cells are parted by `separator`.
    pub fn new(separator: Separator) -> Self {
        Self { separator, point: None, comma: None, saw_integer: false }
    }

    /// The finite number in `cell`. `what` names the cell in an error.
    pub fn parse(&mut self, cell: &str, line: usize, what: impl Display) -> Result<f64> {
        let Some(reading) = read(cell).filter(|reading| reading.value.is_finite()) else {
            let cause = match cell {
                "" => "is empty".to_owned(),
                _ => format!("is {}, which is not a finite number", excerpt(cell)),
            };
            return Err(on_line(line, format!("{what} {cause}")));
        };
        if let Some(mark) = reading.decimal_mark {
            let first = if mark == '.' { &mut self.point } else { &mut self.comma };
            let sighting = || Sighting { line, cell: excerpt(cell), may_group: true };
            first.get_or_insert_with(sighting).may_group &= reading.may_group;
        } else {
            self.saw_integer = true;
        }
        // Adding zero turns -0 into 0.
        Ok(reading.value + 0.0)
    }

    /// Checks that the file left no doubt about its decimal mark.
    pub fn finish(self) -> Result<()> {
        // Semicolons come from places that write decimal commas.
        let expects_comma = self.separator == Separator::Semicolon;
        let fix = "write numbers with a decimal point and no thousands separator";
        let doubtful = match (self.point, self.comma) {
            (Some(point), Some(comma)) => {
                let Sighting { line, cell, .. } = point;
                let cause =
                    format!("{} has a comma, but {cell} on line {line} a point", comma.cell);
                return Err(on_line(comma.line, format!("{cause}; {fix}")));
            }
            (Some(point), None) if expects_comma && self.saw_integer => point,
            (None, Some(comma)) if !expects_comma => comma,
            _ => return Ok(()),
        };
        if !doubtful.may_group {
            return Ok(());
        }
        let cause = format!("the mark in {} could set off decimals or thousands", doubtful.cell);
        Err(on_line(doubtful.line, format!("{cause}; {fix}, and separate them by commas")))
    }
}

fn read(cell: &str) -> Option<Reading> {
    let Some(last) = cell.bytes().rposition(|byte| byte == b'.' || byte == b',') else {
        let value = cell.parse().ok().or_else(|| ungroup(cell)?.parse().ok())?;
        return Some(Reading { value, decimal_mark: None, may_group: false });
    };
    let whole = &cell[..last];
    let mark = char::from(cell.as_bytes()[last]);
    let fraction = &cell[last + 1..];
    if whole.contains(mark) {
        // A mark that repeats groups thousands, which shows the other to be the decimal mark.
        let other = if mark == '.' { ',' } else { '.' };
        let value = ungroup(cell)?.parse().ok()?;
        return Some(Reading { value, decimal_mark: Some(other), may_group: false });
    }
    let plain = match mark {
        '.' => cell.parse().ok(),
        _ if fraction.is_empty() => return None,
        _ => format!("{whole}.{fraction}").parse().ok(),
    };
    let value = plain.or_else(|| format!("{}.{fraction}", ungroup(whole)?).parse().ok())?;
    let may_group = plain.is_some() && fraction.len() == 3 && ungroup(cell).is_some();
    Some(Reading { value, decimal_mark: Some(mark), may_group })
}

/// `1,234,567` without its marks, if it is in groups of three. A plain space does not count,
/// since it separates cells.
fn ungroup(text: &str) -> Option<String> {
    let mark = text.chars().find(|&c| ".,'\u{a0}\u{202f}".contains(c))?;
    let mut groups = text.trim_start_matches(['-', '+']).split(mark);
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let first = groups.next()?;
    let grouped = (1..=3).contains(&first.len())
        && digits(first)
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 && digits(group));
    grouped.then(|| text.replace(mark, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(separator: Separator, cells: &[&str]) -> Result<Vec<f64>> {
        let mut numbers = Numbers::new(separator);
        let parse = |(index, cell): (usize, &&str)| numbers.parse(cell, index + 1, "it");
        let values = cells.iter().enumerate().map(parse).collect::<Result<_>>()?;
        numbers.finish().map(|()| values)
    }

    #[test]
    fn the_file_settles_the_decimal_mark() {
        assert_eq!(file(Separator::Tab, &["1,234", "0,5", "1,5E+3"]), Ok(vec![1.234, 0.5, 1500.0]));
        assert_eq!(file(Separator::Semicolon, &["1,234", "7"]), Ok(vec![1.234, 7.0]));
        assert_eq!(file(Separator::Semicolon, &["1.234,5", "1.000.000"]), Ok(vec![1234.5, 1e6]));
        assert_eq!(
            file(Separator::Comma, &["1,234.5", "1.234", "7"]),
            Ok(vec![1234.5, 1.234, 7.0])
        );
    }

    #[test]
    fn a_doubtful_mark_is_refused_with_its_line() {
        for (separator, cells) in [
            (Separator::Comma, ["7", "1,234"]),
            (Separator::Semicolon, ["7", "1.234"]),
            (Separator::Semicolon, ["1.234", "2,5"]),
            (Separator::Comma, ["1", "NaN"]),
            (Separator::Comma, ["1", "1,2,3"]),
        ] {
            assert!(file(separator, &cells).unwrap_err().to_string().starts_with("line 2: "));
        }
    }
}
