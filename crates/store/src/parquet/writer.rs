//! Gathers rows column by column, and writes each full batch as a row group.

use std::io::{self, Write};
use std::iter::repeat_n;

use polars::io::parquet::write::BatchedWriter;
use polars::prelude::{
    BooleanChunked, ChunkedArray, Column, DataFrame, Float64Type, Int64Type, IntoColumn,
    NewChunkedArray, ParquetCompression, ParquetWriter, PlSmallStr, PolarsNumericType,
    StringChunkedBuilder,
};

use super::BATCH;

/// What some consecutive rows have in one column. The variant decides the column's type.
#[derive(Clone, Copy)]
pub enum Entries<'a> {
    /// One text for all of the rows.
    Text(Option<&'a str>),
    /// One flag for all of them.
    Flag(Option<bool>),
    /// One whole number for all of them.
    Whole(Option<i64>),
    /// One number for all of them.
    Number(Option<f64>),
    /// A text for each row.
    Texts(&'a [String]),
    /// A whole number for each row, with NaN for null.
    Wholes(&'a [f64]),
    /// A number for each row, with NaN for null.
    Numbers(&'a [f64]),
}

/// One column of the rows that are not yet written.
enum Buffer {
    /// Each text with how often it repeats.
    Text(Vec<(Option<String>, usize)>),
    Flag(Vec<Option<bool>>),
    Whole(Numbers<i64>),
    Number(Numbers<f64>),
}

/// Numbers in the layout of a polars column, which can then take them without a copy.
#[derive(Default)]
struct Numbers<T> {
    values: Vec<T>,
    is_present: Vec<bool>,
}

impl<T: Copy + Default> Numbers<T> {
    fn extend(&mut self, numbers: impl Iterator<Item = Option<T>> + Clone) {
        self.values.extend(numbers.clone().map(Option::unwrap_or_default));
        self.is_present.extend(numbers.map(|number| number.is_some()));
    }

    fn take<P: PolarsNumericType<Native = T>>(&mut self, name: PlSmallStr) -> ChunkedArray<P> {
        let Self { values, is_present } = std::mem::take(self);
        let validity = is_present.contains(&false).then(|| is_present.into_iter().collect());
        ChunkedArray::from_vec_validity(name, values, validity)
    }
}

fn present(number: f64) -> Option<f64> {
    (!number.is_nan()).then_some(number)
}

impl Buffer {
    fn for_entries(entries: Entries) -> Self {
        match entries {
            Entries::Text(_) | Entries::Texts(_) => Self::Text(Vec::new()),
            Entries::Flag(_) => Self::Flag(Vec::new()),
            Entries::Whole(_) | Entries::Wholes(_) => Self::Whole(Numbers::default()),
            Entries::Number(_) | Entries::Numbers(_) => Self::Number(Numbers::default()),
        }
    }

    fn extend(&mut self, entries: Entries, count: usize) {
        match (self, entries) {
            (Self::Text(runs), Entries::Text(text)) => match runs.last_mut() {
                Some((last, repeats)) if last.as_deref() == text => *repeats += count,
                _ => runs.push((text.map(str::to_owned), count)),
            },
            (Self::Text(runs), Entries::Texts(each)) => {
                runs.extend(each.iter().map(|text| (Some(text.clone()), 1)));
            }
            (Self::Flag(flags), Entries::Flag(flag)) => flags.extend(repeat_n(flag, count)),
            (Self::Whole(wholes), Entries::Whole(whole)) => wholes.extend(repeat_n(whole, count)),
            (Self::Whole(wholes), Entries::Wholes(each)) => {
                wholes.extend(each.iter().map(|&whole| present(whole).map(|it| it as i64)));
            }
            (Self::Number(numbers), Entries::Number(number)) => {
                numbers.extend(repeat_n(number.and_then(present), count));
            }
            (Self::Number(numbers), Entries::Numbers(each)) => {
                numbers.extend(each.iter().copied().map(present))
            }
            _ => unreachable!("a column keeps the type of its first entries"),
        }
    }

    /// Empties the buffer into a column of `rows` rows.
    fn take(&mut self, name: &str, rows: usize) -> Column {
        let name = name.into();
        match self {
            Self::Text(runs) => {
                let mut builder = StringChunkedBuilder::new(name, rows);
                for (text, repeats) in runs.drain(..) {
                    for _ in 0..repeats {
                        builder.append_option(text.as_deref());
                    }
                }
                builder.finish().into_column()
            }
            Self::Flag(flags) => {
                BooleanChunked::from_iter_options(name, flags.drain(..)).into_column()
            }
            Self::Whole(wholes) => wholes.take::<Int64Type>(name).into_column(),
            Self::Number(numbers) => numbers.take::<Float64Type>(name).into_column(),
        }
    }
}

/// Writes a table whose columns are those that its first rows name.
pub struct TableWriter<'a> {
    /// The output, until the first batch gives the schema and `writer` can be made from it.
    file: Option<&'a mut dyn Write>,
    writer: Option<BatchedWriter<&'a mut dyn Write>>,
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
        if self.rows == BATCH { self.flush() } else { Ok(()) }
    }

    /// Writes the last rows and the footer. A table must have a row.
    pub fn finish(mut self) -> io::Result<()> {
        if self.rows > 0 {
            self.flush()?;
        }
        let writer = self.writer.ok_or_else(|| io::Error::other("a table has no rows"))?;
        writer.finish().map(drop).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        let rows = std::mem::take(&mut self.rows);
        let columns = self.columns.iter_mut().map(|(name, buffer)| buffer.take(name, rows));
        let frame = DataFrame::new(rows, columns.collect()).map_err(io::Error::other)?;
        if let Some(file) = self.file.take() {
            let writer = ParquetWriter::new(file)
                .with_compression(ParquetCompression::Snappy)
                .set_parallel(false)
                .batched(frame.schema());
            self.writer = Some(writer.map_err(io::Error::other)?);
        }
        let writer = self.writer.as_mut().expect("the first batch made the writer");
        writer.write_batch(&frame).map_err(io::Error::other)
    }
}
