//! A table of any format as rows of text, so that one set of rules reads them all.

use std::path::Path;

use gridsweep_core::{Result, require};
use gridsweep_input::{Row, Rows, Separator, Source, in_file};
use gridsweep_store::TableReader;

/// The rows of a table, from its first.
pub(crate) enum Sheet {
    Cells(Rows),
    Parquet(Box<ParquetRows>),
}

/// A Parquet file as its CSV file would be: its columns' names are line 1.
pub(crate) struct ParquetRows {
    reader: TableReader,
    /// Whether each column is read. The cells of the others are left empty.
    is_read: Vec<bool>,
    /// The cells of the batch that was read last, by column.
    batch: Vec<Vec<String>>,
    batches_read: usize,
    position_in_batch: usize,
    lines_read: usize,
}

/// Opens a source for `read`, and names it in any error.
pub(crate) fn read<T>(source: &Source, read: impl FnOnce(Sheet) -> Result<T>) -> Result<T> {
    if source.is_parquet() {
        let rows = ParquetRows::open(source.path())?;
        return in_file(source.path(), |_| read(Sheet::Parquet(Box::new(rows))));
    }
    source.read(|content| read(Sheet::Cells(content.into_rows()?)))
}

impl Sheet {
    pub fn separator(&self) -> Separator {
        match self {
            Self::Cells(rows) => rows.separator(),
            Self::Parquet(_) => Separator::Comma,
        }
    }

    /// Says that only these columns will be looked at, which spares decoding the others.
    pub fn keep_only(&mut self, columns: &[usize]) {
        if let Self::Parquet(rows) = self {
            for (column, is_read) in rows.is_read.iter_mut().enumerate() {
                *is_read = columns.contains(&column);
            }
        }
    }
}

impl Iterator for Sheet {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Self::Cells(rows) => rows.next(),
            Self::Parquet(rows) => rows.next_row().transpose(),
        }
    }
}

impl ParquetRows {
    fn open(path: &Path) -> Result<Self> {
        let reader = TableReader::open(path)?;
        let columns = reader.columns().count();
        require!(columns > 0, "it has no columns");
        Ok(Self {
            reader,
            is_read: vec![true; columns],
            batch: Vec::new(),
            batches_read: 0,
            position_in_batch: 0,
            lines_read: 0,
        })
    }

    /// The next row that holds anything.
    fn next_row(&mut self) -> Result<Option<Row>> {
        if self.lines_read == 0 {
            self.lines_read = 1;
            return Ok(Some(Row::new(1, self.reader.columns())));
        }
        while self.lines_read <= self.reader.rows() {
            while self.batch.iter().all(|column| column.len() <= self.position_in_batch) {
                self.read_batch()?;
            }
            let cells = self.batch.iter().map(|column| column.get(self.position_in_batch));
            let cells = cells.map(|cell| cell.map_or("", String::as_str));
            let row = Row::new(self.lines_read + 1, cells);
            self.lines_read += 1;
            self.position_in_batch += 1;
            if !row.filled().is_empty() {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    fn read_batch(&mut self) -> Result<()> {
        self.batch.clear();
        for (name, &is_read) in self.reader.columns().zip(&self.is_read) {
            let cells = is_read.then(|| self.reader.texts(name, self.batches_read));
            self.batch.push(cells.transpose()?.unwrap_or_default());
        }
        self.batches_read += 1;
        self.position_in_batch = 0;
        Ok(())
    }
}
