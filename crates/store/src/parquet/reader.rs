//! Reads a table whole, or one column of one row group at a time.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use gridsweep_core::{Error, Failure, Result, Value};
use polars::io::parquet::metadata::FileMetadataRef;
use polars::prelude::{
    AnyValue, Column, DataFrame, DataType, ParallelStrategy, ParquetReader, PolarsError,
    PolarsResult, SerReader,
};

use super::BATCH;
use crate::files::cannot;

/// A Parquet file.
pub struct TableReader {
    path: PathBuf,
    metadata: FileMetadataRef,
    columns: Vec<String>,
}

impl TableReader {
    /// Reads the file's schema, and none of its rows.
    pub fn open(path: &Path) -> Result<Self> {
        let mut reader = ParquetReader::new(File::open(path).map_err(cannot("read", path))?);
        let schema = reader.schema().map_err(unreadable(path))?;
        Ok(Self {
            path: path.to_owned(),
            metadata: reader.get_metadata().map_err(unreadable(path))?.clone(),
            columns: schema.iter_names().map(ToString::to_string).collect(),
        })
    }

    /// How many rows it has.
    pub fn rows(&self) -> usize {
        self.metadata.num_rows
    }

    /// How many batches those make.
    pub fn batches(&self) -> usize {
        self.rows().div_ceil(BATCH)
    }

    /// The names of its columns.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(String::as_str)
    }

    /// The whole table.
    pub fn frame(&self) -> Result<DataFrame> {
        self.reader()?.finish().map_err(unreadable(&self.path))
    }

    /// One batch of a numeric column, with NaN for null.
    pub fn numbers(&self, name: &str, batch: usize) -> Result<Vec<f64>> {
        numbers_of(&self.column(name, batch)?).map_err(unreadable(&self.path))
    }

    /// One batch of a column of text, with empty text for null.
    pub(crate) fn texts(&self, name: &str, batch: usize) -> Result<Vec<String>> {
        let column = self.column(name, batch)?;
        let texts = column.str().map_err(unreadable(&self.path))?;
        Ok(texts.iter().map(|text| text.unwrap_or_default().to_owned()).collect())
    }

    /// One batch of a column of a user's file as text, with every digit, and with empty text for
    /// null. This build of polars leaves out some types, such as dates.
    pub fn as_texts(&self, name: &str, batch: usize) -> Result<Vec<String>> {
        let reader = self.reader()?;
        let read = || -> PolarsResult<Vec<String>> {
            let column = Self::column_of(reader, name, batch)?.cast(&DataType::String)?;
            let texts = column.str()?.downcast_iter().flatten();
            Ok(texts.map(|text| text.unwrap_or_default().to_owned()).collect())
        };
        // polars panics at some of those types, and gives an error for others.
        Failure::catch(read).ok().and_then(Result::ok).ok_or_else(|| {
            Error::new(format!(
                "cannot read the column `{name}`, which is damaged or of a rare type"
            ))
            .advise("store it as text or as numbers of 32 or 64 bits, or save the table as CSV")
        })
    }

    /// One batch of any column.
    pub fn values(&self, name: &str, batch: usize) -> Result<Vec<Option<Value>>> {
        let column = self.column(name, batch)?.rechunk();
        let values = column.as_materialized_series().iter().map(|value| match value {
            AnyValue::Boolean(flag) => Some(Value::Flag(flag)),
            AnyValue::Int64(whole) => Some(Value::Whole(whole)),
            AnyValue::Float64(number) => Some(Value::Number(number)),
            other => other.get_str().map(Value::from),
        });
        Ok(values.collect())
    }

    fn column(&self, name: &str, batch: usize) -> Result<Column> {
        Self::column_of(self.reader()?, name, batch).map_err(unreadable(&self.path))
    }

    fn column_of(reader: ParquetReader<File>, name: &str, batch: usize) -> PolarsResult<Column> {
        let reader = reader.with_columns(Some(vec![name.to_owned()]));
        reader.with_slice(Some((batch * BATCH, BATCH))).finish()?.column(name).cloned()
    }

    fn reader(&self) -> Result<ParquetReader<File>> {
        let file = File::open(&self.path).map_err(cannot("read", &self.path))?;
        let mut reader = ParquetReader::new(file).read_parallel(ParallelStrategy::None);
        reader.set_metadata(self.metadata.clone());
        Ok(reader)
    }
}

fn numbers_of(column: &Column) -> PolarsResult<Vec<f64>> {
    let mut numbers = Vec::with_capacity(column.len());
    if column.dtype() == &DataType::Int64 {
        for array in column.i64()?.downcast_iter() {
            numbers.extend(array.iter().map(|whole| whole.map_or(f64::NAN, |&whole| whole as f64)));
        }
    } else {
        for array in column.f64()?.downcast_iter() {
            numbers.extend(array.iter().map(|number| number.copied().unwrap_or(f64::NAN)));
        }
    }
    Ok(numbers)
}

fn unreadable(path: &Path) -> impl Fn(PolarsError) -> Error {
    |error| cannot("read", path)(io::Error::other(error))
}
