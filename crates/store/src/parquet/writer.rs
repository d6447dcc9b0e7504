//! Gathers rows column by column, and writes each full batch as a row group.

use std::io::{self, Write};

use polars_arrow::array::Array;
use polars_arrow::datatypes::{ArrowDataType, Field};
use polars_error::{PolarsError, PolarsResult};
use polars_parquet::read::ParquetError;
use polars_parquet::write::{
    CompressedPage, CompressionOptions, Compressor, DynIter, DynStreamingIterator, Encoding,
    FallibleStreamingIterator, FileWriter, Nested, StatisticsOptions, Version, WriteOptions,
    array_to_pages,
};

use super::BATCH;
use super::buffer::{Buffer, Entries};

/// Writes a table whose columns are those that its first rows name.
pub struct TableWriter<'a> {
    /// The output, until the first batch gives the schema and `writer` can be made from it.
    file: Option<&'a mut dyn Write>,
    writer: Option<FileWriter<&'a mut dyn Write>>,
    columns: Vec<(String, Buffer)>,
    rows: usize,
}

impl<'a> TableWriter<'a> {
    /// A table that has no rows yet.
    pub fn new(file: &'a mut dyn Write) -> Self {
        Self { file: Some(file), writer: None, columns: Vec::new(), rows: 0 }
    }

    /// How many more rows this batch takes.
    pub fn room(&self) -> usize {
        BATCH - self.rows
    }

    /// Adds one row, given as each column's name and value.
    pub fn push_row(&mut self, row: &[(&str, Entries)]) -> io::Result<()> {
        self.push_rows(1, row)
    }

    /// Adds `count` rows, for which there must be [room](Self::room).
    pub fn push_rows(&mut self, count: usize, columns: &[(&str, Entries)]) -> io::Result<()> {
        if self.columns.is_empty() {
            for &(name, entries) in columns {
                self.columns.push((name.to_owned(), Buffer::for_entries(entries)));
            }
        }
        for ((known_name, buffer), &(name, entries)) in self.columns.iter_mut().zip(columns) {
            debug_assert_eq!(known_name, name);
            buffer.extend(entries, count);
        }
        self.rows += count;
        if self.rows == BATCH { self.flush().map_err(io::Error::other) } else { Ok(()) }
    }

    /// Writes the last rows and the footer. A table must have a row.
    pub fn finish(mut self) -> io::Result<()> {
        if self.rows > 0 {
            self.flush().map_err(io::Error::other)?;
        }
        let mut writer = self.writer.ok_or_else(|| io::Error::other("a table has no rows"))?;
        writer.end(None).map(drop).map_err(io::Error::other)
    }

    fn flush(&mut self) -> PolarsResult<()> {
        if let Some(file) = self.file.take() {
            let columns = self.columns.iter();
            let fields =
                columns.map(|(name, buffer)| Field::new(name.into(), buffer.data_type(), true));
            let options = WriteOptions {
                statistics: StatisticsOptions::default(),
                version: Version::V1,
                compression: CompressionOptions::Snappy,
                data_page_size: None,
            };
            self.writer = Some(FileWriter::try_new(file, fields.collect(), options)?);
        }
        let writer = self.writer.as_mut().expect("the first batch made the writer");
        let mut chunks = Vec::new();
        for (position, (_, buffer)) in self.columns.iter_mut().enumerate() {
            chunks.push(pages(&*buffer.take(), position, writer));
        }
        writer.write(std::mem::take(&mut self.rows) as u64, DynIter::new(chunks.into_iter()))
    }
}

/// The pages of the column at `position`. They are encoded only as the file takes them.
fn pages(
    array: &dyn Array,
    position: usize,
    writer: &FileWriter<impl Write>,
) -> PolarsResult<DynStreamingIterator<'static, CompressedPage, PolarsError>> {
    let column_type = writer.parquet_schema().columns()[position].descriptor.primitive_type.clone();
    let levels = [Nested::primitive(array.validity().cloned(), true, array.len())];
    let is_text = matches!(array.dtype(), ArrowDataType::Dictionary(..));
    let encoding = if is_text { Encoding::RleDictionary } else { Encoding::Plain };
    let options = writer.options();
    let pages = array_to_pages(array, column_type, &levels, options, encoding)?
        .map(|page| page.map_err(|error| ParquetError::InvalidParameter(error.to_string())));
    let compressed = Compressor::new(pages, options.compression, Vec::new());
    Ok(DynStreamingIterator::new(compressed.map_err(PolarsError::from)))
}
