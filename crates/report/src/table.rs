//! Rows of results, and the forms that they are printed in.

use std::borrow::Cow;

use comfy_table::{CellAlignment, presets};
use gridsweep_core::{Metric, Records};
use gridsweep_stats::SignedRank;
use serde_json::{Map, Value};

use crate::number::{duration, significant};

#[derive(Debug, Clone, PartialEq)]
pub enum Cell {
    Null,
    Text(String),
    Whole(i64),
    Number(f64),
    Nanoseconds(f64),
    PValue(f64),
}

#[derive(Debug, Clone, Default)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Cell {
    pub fn of(metric: &Metric, value: Option<f64>) -> Self {
        match value {
            Some(value) if *metric == Metric::ELAPSED => Self::Nanoseconds(value),
            Some(value) if metric.whole && value.fract() == 0.0 => Self::Whole(value as i64),
            _ => value.into(),
        }
    }

    /// Rounded, for people.
    pub fn shown(&self) -> String {
        match self {
            Self::Null => "-".to_owned(),
            Self::Text(text) => text.clone(),
            Self::Whole(whole) => whole.to_string(),
            Self::Number(number) => significant(*number, 6),
            Self::Nanoseconds(time) => duration(*time),
            Self::PValue(p) if *p <= SignedRank::LEAST_P => format!("<{:e}", SignedRank::LEAST_P),
            Self::PValue(p) => significant(*p, 2),
        }
    }

    /// With every digit, for programs.
    fn exact(&self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Text(text) => text.as_str().into(),
            Self::Whole(whole) => (*whole).into(),
            Self::Nanoseconds(time) if time.fract() == 0.0 => (*time as u64).into(),
            Self::Number(number) | Self::Nanoseconds(number) | Self::PValue(number) => {
                (*number).into()
            }
        }
    }
}

impl Table {
    pub fn new(columns: impl IntoIterator<Item = impl ToString>) -> Self {
        Self {
            columns: columns.into_iter().map(|name| name.to_string()).collect(),
            rows: Vec::new(),
        }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        self.rows.push(row.into_iter().collect());
        debug_assert_eq!(self.rows[self.rows.len() - 1].len(), self.columns.len());
    }

    /// Drops the columns that `keep` refuses, given each one's name and whether it is all null.
    pub fn retain_columns(&mut self, keep: impl Fn(&str, bool) -> bool) {
        for at in (0..self.columns.len()).rev() {
            if !keep(&self.columns[at], self.rows.iter().all(|row| row[at] == Cell::Null)) {
                self.columns.remove(at);
                self.rows.iter_mut().for_each(|row| drop(row.remove(at)));
            }
        }
    }

    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().all(|row| !matches!(row[column], Cell::Text(_)))
    }

    /// The columns' names for people, who are shown times with their own units.
    pub fn headings(&self) -> Vec<&str> {
        self.columns.iter().map(|name| name.strip_suffix("_ns").unwrap_or(name)).collect()
    }

    pub fn to_text(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).set_header(self.headings());
        let printable = |cell: &Cell| cell.shown().replace(char::is_control, " ");
        table.add_rows(self.rows.iter().map(|row| row.iter().map(printable).collect::<Vec<_>>()));
        for (at, column) in table.column_iter_mut().enumerate() {
            column.set_padding((0, 2));
            if self.is_numeric(at) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        table.trim_fmt() + "\n"
    }

    pub fn to_csv(&self) -> Vec<u8> {
        let field = |cell: &Cell| match cell.exact() {
            Value::Null => String::new(),
            Value::String(text) => inert(&text).into_owned(),
            number => number.to_string(),
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        let header = self.columns.iter().map(|name| inert(name).into_owned()).collect();
        let rows = self.rows.iter().map(|row| row.iter().map(field).collect::<Vec<_>>());
        for record in std::iter::once(header).chain(rows) {
            writer.write_record(record).expect("rows of one width, written to memory");
        }
        writer.into_inner().expect("written to memory")
    }

    pub fn to_json(&self) -> Vec<Map<String, Value>> {
        let object = |row: &Vec<Cell>| {
            self.columns.iter().cloned().zip(row.iter().map(Cell::exact)).collect()
        };
        self.rows.iter().map(object).collect()
    }
}

/// A spreadsheet would run text that starts like a formula, unless an apostrophe comes first.
fn inert(text: &str) -> Cow<'_, str> {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula { format!("'{text}").into() } else { text.into() }
}

impl From<&Records> for Table {
    fn from(Records { columns, rows }: &Records) -> Self {
        use gridsweep_core::Value::{Number, Whole};
        let cell = |value: &Option<_>| match value {
            Some(Whole(whole)) => Cell::Whole(*whole),
            Some(Number(number)) => Cell::from(*number),
            other => other.as_ref().map(ToString::to_string).into(),
        };
        Self {
            columns: columns.clone(),
            rows: rows.iter().map(|row| row.iter().map(cell).collect()).collect(),
        }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Whole(count as i64)
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        if number.is_finite() { Self::Number(number) } else { Self::Null }
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn csv_keeps_text_as_text_and_numbers_whole() {
        let mut table = Table::new(["name", "value"]);
        table.push(["=1+1, \"a\"".into(), (-0.1 - 0.2).into()]);
        table.push(["plain".into(), f64::NAN.into()]);
        let expected = "name,value\n\"'=1+1, \"\"a\"\"\",-0.30000000000000004\nplain,\n";
        assert_eq!(String::from_utf8(table.to_csv()).unwrap(), expected);
    }

    #[test]
    fn the_least_p_value_is_shown_as_a_bound() {
        assert_eq!(Cell::PValue(SignedRank::LEAST_P).shown(), "<1e-300");
    }
}
