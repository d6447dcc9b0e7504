//! Rows of results, and the forms that they are printed in.

mod cell;
#[cfg(feature = "dataframe")]
mod frame;
mod view;

pub use cell::Cell;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
pub use view::{TableView, write_csv};

/// A struct that is one row of a table.
pub trait Record: Default {
    /// Each column's name with this row's value. The names are the same for every row.
    fn fields(self) -> Vec<(&'static str, Cell)>;

    /// The values alone.
    fn cells(self) -> Vec<Cell> {
        self.fields().into_iter().map(|(_, cell)| cell).collect()
    }
}

fn column_names<R: Record>() -> Vec<String> {
    R::default().fields().into_iter().map(|(name, _)| name.to_owned()).collect()
}

/// A column's heading for people. It drops `_ns`, since each time is shown with its own unit.
fn heading(name: &str) -> &str {
    name.strip_suffix("_ns").unwrap_or(name)
}

/// A table that holds its rows. One that may be long is better made as a [`TableView`].
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Table {
    /// The columns' names.
    pub columns: Vec<String>,
    /// Each has a cell for every column.
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A table with these columns and no rows.
    pub fn new(columns: impl IntoIterator<Item = impl ToString>) -> Self {
        Self {
            columns: columns.into_iter().map(|name| name.to_string()).collect(),
            rows: Vec::new(),
        }
    }

    /// A table with a row for each record.
    pub fn of_records<R: Record>(records: impl IntoIterator<Item = R>) -> Self {
        Self { columns: column_names::<R>(), rows: records.into_iter().map(R::cells).collect() }
    }

    /// Adds a row, which must have a cell for every column.
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        let row: Vec<Cell> = row.into_iter().collect();
        debug_assert_eq!(row.len(), self.columns.len());
        self.rows.push(row);
    }

    /// Drops the columns that `keep` refuses, given each one's name and whether it is all null.
    pub fn retain_columns(&mut self, keep: impl Fn(&str, bool) -> bool) {
        for at in (0..self.columns.len()).rev() {
            let is_empty = self.rows.iter().all(|row| row[at] == Cell::Null);
            if !keep(&self.columns[at], is_empty) {
                self.columns.remove(at);
                for row in &mut self.rows {
                    row.remove(at);
                }
            }
        }
    }

    /// Whether the column at this position holds no text.
    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().all(|row| !matches!(row[column], Cell::Text(_)))
    }

    /// The columns' names for people.
    pub fn headings(&self) -> Vec<&str> {
        self.columns.iter().map(|name| heading(name)).collect()
    }

    /// The same rows, to be written out.
    pub fn view(&self) -> TableView<'_> {
        TableView::new(self.columns.clone(), self.rows.len(), |at| self.rows[at].clone())
    }

    /// As [`TableView::write_text`] writes it.
    pub fn to_text(&self) -> String {
        let mut bytes = Vec::new();
        self.view().write_text(&mut bytes).expect("writing to memory");
        String::from_utf8(bytes).expect("text that was written from strings")
    }

    /// As [`TableView::write_csv`] writes it.
    pub fn to_csv(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.view().write_csv(&mut bytes).expect("writing rows of one width to memory");
        bytes
    }

    /// An object for each row, with every digit.
    pub fn to_json(&self) -> Vec<Map<String, Value>> {
        let mut objects = Vec::new();
        for row in &self.rows {
            let values = row.iter().cloned().map(Cell::into_exact);
            objects.push(self.columns.iter().cloned().zip(values).collect());
        }
        objects
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn awkward() -> Table {
        let mut table = Table::new(["name", "value"]);
        table.push(["=1+1, \"a\"".into(), (-0.1 - 0.2).into()]);
        table.push(["表\n".into(), f64::NAN.into()]);
        table
    }

    #[test]
    fn csv_keeps_text_as_text_and_numbers_whole() {
        let expected = "name,value\n\"'=1+1, \"\"a\"\"\",-0.30000000000000004\n\"表\n\",\n";
        assert_eq!(String::from_utf8(awkward().to_csv()).unwrap(), expected);
    }

    #[test]
    fn text_lines_up_on_a_terminal() {
        let expected = "name           value\n=1+1, \"a\"  -0.300000\n表                 -\n";
        assert_eq!(awkward().to_text(), expected);
    }

    #[test]
    fn streamed_json_is_the_same_objects() {
        for table in [awkward(), Table::new(["none"])] {
            let mut bytes = Vec::new();
            table.view().write_json(&mut bytes).unwrap();
            let read: Vec<Map<String, Value>> = serde_json::from_slice(&bytes).unwrap();
            assert_eq!(read, table.to_json());
        }
    }
}
