//! The one value for data: named tables of typed columns, and matrices. An instance, a plan and
//! whatever a user's program is shown are all [`Tables`].
//!
//! Tables may come from a file that somebody has edited, so a study takes each value through an
//! accessor that checks it. Errors name the table, the row from 1, and the column.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::Serialize;

use crate::{Error, Key, Kind, Result, find_named, require};

/// The scenario key that gives a whole instance. A study that has tables lists it among its keys.
pub const TABLES: Key<Option<std::path::PathBuf>> = Key::new(
    "tables",
    Kind::File,
    "A folder with one instance as CSV tables, as `replay --export` writes it",
)
.holds_items();

/// Whole numbers up to this are exact as floats too.
pub const MAX_EXACT: i64 = 1 << 53;

/// The values of one column.
#[derive(Debug, Clone, PartialEq)]
pub enum Column {
    /// Integers.
    Wholes(Vec<i64>),
    /// Floats, which may be infinite.
    Numbers(Vec<f64>),
    /// Text.
    Text(Vec<String>),
}

/// How a table's values are arranged. All but `Columns` keep them in one column, of the table's own
/// name.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// Named columns, which Python sees as a dict of arrays.
    #[default]
    Columns,
    /// Floats, in rows of this width.
    Matrix(usize),
    /// An array of one dimension.
    List,
    /// One value.
    Single,
}

/// Named columns of one length.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    /// What its study calls it.
    pub name: String,
    /// How its values are arranged.
    pub layout: Layout,
    columns: Vec<(String, Column)>,
}

/// All the tables of an instance, a plan or a message, in order.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tables(pub Vec<Table>);

impl Column {
    /// How many values it has.
    pub fn rows(&self) -> usize {
        match self {
            Self::Wholes(values) => values.len(),
            Self::Numbers(values) => values.len(),
            Self::Text(values) => values.len(),
        }
    }

    /// The value in a row, as text.
    pub fn text(&self, row: usize) -> String {
        match self {
            Self::Wholes(values) => values[row].to_string(),
            Self::Numbers(values) => values[row].to_string(),
            Self::Text(values) => values[row].clone(),
        }
    }

    /// The value in a row, which is NaN if it is no number.
    pub fn number(&self, row: usize) -> f64 {
        match self {
            Self::Wholes(values) => values[row] as f64,
            Self::Numbers(values) => values[row],
            Self::Text(values) => values[row].parse().unwrap_or(f64::NAN),
        }
    }
}

/// Making a table.
impl Table {
    /// A table with no columns yet.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// A matrix of values that are in rows of `width`.
    pub fn matrix(name: &str, values: impl Into<Vec<f64>>, width: usize) -> Self {
        Self { layout: Layout::Matrix(width), ..Self::list(name, Column::Numbers(values.into())) }
    }

    /// An array of one dimension.
    pub fn list(name: &str, values: Column) -> Self {
        Self { layout: Layout::List, ..Self::new(name).with(name, values) }
    }

    /// A list of positions, such as the machine of each task.
    pub fn positions(name: &str, positions: &[usize]) -> Self {
        Self::list(name, Column::Wholes(positions.iter().map(|&it| it as i64).collect()))
    }

    /// One integer.
    pub fn whole(name: &str, value: i64) -> Self {
        Self { layout: Layout::Single, ..Self::new(name).with_wholes(name, [value]) }
    }

    /// One float.
    pub fn number(name: &str, value: f64) -> Self {
        Self { layout: Layout::Single, ..Self::new(name).with_numbers(name, [value]) }
    }

    /// Adds a column.
    ///
    /// # Panics
    /// If it is not as long as the others.
    pub fn with(self, name: &str, column: Column) -> Self {
        let end = self.columns.len();
        self.with_at(end, name, column)
    }

    /// As [`Self::with`], before the column at `position`.
    pub fn with_at(mut self, position: usize, name: &str, column: Column) -> Self {
        assert!(self.columns.is_empty() || column.rows() == self.rows(), "columns of one length");
        self.columns.insert(position, (name.to_owned(), column));
        self
    }

    /// Adds a column of integers.
    pub fn with_wholes(self, name: &str, values: impl IntoIterator<Item: Into<i64>>) -> Self {
        self.with(name, Column::Wholes(values.into_iter().map(Into::into).collect()))
    }

    /// Adds a column of floats.
    pub fn with_numbers(self, name: &str, values: impl IntoIterator<Item = f64>) -> Self {
        self.with(name, Column::Numbers(values.into_iter().collect()))
    }

    /// Adds a column of text.
    pub fn with_text(self, name: &str, values: impl IntoIterator<Item: Into<String>>) -> Self {
        self.with(name, Column::Text(values.into_iter().map(Into::into).collect()))
    }
}

/// Reading a table.
impl Table {
    /// Its columns, with their names.
    pub fn columns(&self) -> &[(String, Column)] {
        &self.columns
    }

    /// The same, by value.
    pub fn into_columns(self) -> Vec<(String, Column)> {
        self.columns
    }

    /// The table as a file has it, where a matrix has columns that are headed `m0`, `m1` and so on.
    pub fn spread(&self) -> Cow<'_, Self> {
        let Layout::Matrix(width) = self.layout else { return Cow::Borrowed(self) };
        let values = &self.columns[0].1;
        let mut table = Self::new(&self.name);
        for column in 0..width {
            let cells = (0..self.rows()).map(|row| values.number(row * width + column));
            table = table.with_numbers(&format!("m{column}"), cells);
        }
        Cow::Owned(table)
    }

    /// How many rows it has.
    pub fn rows(&self) -> usize {
        let values = self.columns.first().map_or(0, |(_, column)| column.rows());
        if let Layout::Matrix(width) = self.layout { values / width } else { values }
    }

    /// How many values a row has.
    pub fn width(&self) -> usize {
        if let Layout::Matrix(width) = self.layout { width } else { self.columns.len() }
    }

    /// An error in one of its rows, counted from 0.
    pub fn fault(&self, row: usize, cause: impl Display) -> Error {
        Error::new(cause).at(format_args!("{}: row {}", self.name, row + 1))
    }

    /// Checks that it has a number of rows in `rows`, and no column that would be ignored.
    pub fn checked(&self, rows: RangeInclusive<usize>, known: &[&str]) -> Result<&Self> {
        for (name, _) in &self.columns {
            find_named("column", name, known.iter().copied()).map_err(|it| it.at(&self.name))?;
        }
        let wanted = match rows.clone().into_inner() {
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("{least} to {most}"),
        };
        let found = self.rows();
        require!(rows.contains(&found), "{}: it has {found} rows, and needs {wanted}", self.name);
        Ok(self)
    }

    /// Whether it has this column.
    pub fn has(&self, name: &str) -> bool {
        self.column(name).is_ok()
    }

    /// A column's floats, which must be in `range`.
    pub fn numbers(&self, name: &str, range: RangeInclusive<f64>) -> Result<Vec<f64>> {
        self.numbers_in(name, self.column(name)?, &range)
    }

    fn numbers_in(
        &self,
        name: &str,
        column: &Column,
        range: &RangeInclusive<f64>,
    ) -> Result<Vec<f64>> {
        let checked = |row| {
            // Adding zero turns -0 into 0.
            let number = column.number(row) + 0.0;
            range.contains(&number).then_some(number).ok_or_else(|| {
                // A limit that only keeps sums finite would tell a reader nothing.
                let wanted = match range.clone().into_inner() {
                    (low, _) if low == f64::NEG_INFINITY => "a number".to_owned(),
                    (low, high) if high > 1e100 => format!("a number of at least {low:?}"),
                    (low, high) => format!("a number from {low:?} to {high:?}"),
                };
                self.fault(row, format!("`{name}` is `{:.40}`, not {wanted}", column.text(row)))
            })
        };
        (0..self.rows()).map(checked).collect()
    }

    /// A column's integers, which must be in `range`. That must be within [`MAX_EXACT`].
    pub fn wholes(&self, name: &str, range: RangeInclusive<i64>) -> Result<Vec<i64>> {
        let column = self.column(name)?;
        let checked = |row| {
            let number = column.number(row);
            let is_whole = number.fract() == 0.0 && range.contains(&(number as i64));
            is_whole.then_some(number as i64).ok_or_else(|| {
                let wanted = format!("a whole number from {} to {}", range.start(), range.end());
                self.fault(row, format!("`{name}` is `{:.40}`, not {wanted}", column.text(row)))
            })
        };
        (0..self.rows()).map(checked).collect()
    }

    /// A column's values as text.
    pub fn text(&self, name: &str) -> Result<Vec<String>> {
        let column = self.column(name)?;
        Ok((0..self.rows()).map(|row| column.text(row)).collect())
    }

    /// A matrix's values, row by row, which must be in `range`. Each heading must end in its
    /// column's number, so that no column of ids can pass for values.
    pub fn matrix_values(&self, range: RangeInclusive<f64>) -> Result<Vec<f64>> {
        let width = self.width();
        let mut values = vec![0.0; self.rows() * width];
        for (position, (name, column)) in self.spread().columns.iter().enumerate() {
            require!(
                name.trim_start_matches(|c: char| !c.is_ascii_digit()) == position.to_string(),
                "{}: a matrix's columns are headed m0, m1 and so on, and not `{name:.40}`",
                self.name
            );
            for (row, value) in self.numbers_in(name, column, &range)?.into_iter().enumerate() {
                values[row * width + position] = value;
            }
        }
        Ok(values)
    }

    fn column(&self, name: &str) -> Result<&Column> {
        let mut found = self.columns.iter().filter(|(own, _)| own.eq_ignore_ascii_case(name));
        match (found.next(), found.next()) {
            (Some((_, column)), None) => Ok(column),
            (None, _) => Err(Error::new(format!("{}: the column `{name}` is missing", self.name))),
            _ => Err(Error::new(format!("{}: two columns are named `{name}`", self.name))),
        }
    }
}

impl Tables {
    /// Checks that there is no table that would be ignored.
    pub fn check_names(&self, known: &[&str]) -> Result<()> {
        for table in &self.0 {
            find_named("table", &table.name, known.iter().copied())?;
        }
        Ok(())
    }

    /// The table of this name, if there is one.
    pub fn find(&self, name: &str) -> Option<&Table> {
        self.0.iter().find(|table| table.name.eq_ignore_ascii_case(name))
    }

    /// The table of this name.
    pub fn get(&self, name: &str) -> Result<&Table> {
        self.find(name).ok_or_else(|| Error::new(format!("the table `{name}` is missing")))
    }

    /// The positions in the only table, which is a list of `rows` of them, each under `end`.
    pub fn positions(&self, name: &str, rows: usize, end: usize) -> Result<Vec<usize>> {
        self.check_names(&[name])?;
        let table = self.get(name)?.checked(rows..=rows, &[name])?;
        Ok(table.wholes(name, 0..=end as i64 - 1)?.into_iter().map(|it| it as usize).collect())
    }

    /// One of the `known` counts that an algorithm reports of itself, in its plan's table `counts`.
    /// It is 0 if there is no such table.
    pub fn count(&self, name: &str, known: &[&str]) -> Result<u64> {
        let Some(counts) = self.find("counts") else { return Ok(0) };
        Ok(counts.checked(1..=1, known)?.wholes(name, 0..=MAX_EXACT)?[0] as u64)
    }

    /// How many values there are in all.
    pub(crate) fn cells(&self) -> u64 {
        self.0.iter().map(|table| (table.rows() * table.width()) as u64).sum()
    }
}
