//! Reads one column of one batch at a time. A *batch* is a row group.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use gridsweep_core::{Error, Failure, Result, Value};
use polars_arrow::array::{Array, BooleanArray, Float64Array, Int64Array, Utf8ViewArray};
use polars_arrow::datatypes::{ArrowDataType, ArrowSchema};
use polars_compute::cast::cast_default;
use polars_error::{PolarsError, PolarsResult};
use polars_parquet::read::schema::parquet_to_arrow_schema;
use polars_parquet::read::{
    BasicDecompressor, FileMetadata, PageReader, column_iter_to_arrays, read_metadata,
};

use super::BATCH;
use crate::files::cannot;

/// A Parquet file.
pub struct TableReader {
    path: PathBuf,
    metadata: FileMetadata,
    schema: ArrowSchema,
}

impl TableReader {
    /// Reads the file's schema, and none of its rows.
    pub fn open(path: &Path) -> Result<Self> {
        let mut file = File::open(path).map_err(cannot("read", path))?;
        let read = || -> PolarsResult<_> {
            let metadata = read_metadata(&mut file)?;
            // The writer's own schema is passed over, so a column of categories is plain text.
            let schema = parquet_to_arrow_schema(metadata.schema().fields());
            Ok((metadata, schema))
        };
        // polars panics at some damage, and gives an error for the rest.
        let damaged = |_| cannot("read", path)(io::Error::other("its Parquet footer is damaged"));
        let (metadata, schema) =
            Failure::catch(read).map_err(damaged)?.map_err(unreadable(path))?;
        Ok(Self { path: path.to_owned(), metadata, schema })
    }

    /// How many rows it has.
    pub fn rows(&self) -> usize {
        self.metadata.row_groups.iter().map(|group| group.num_rows()).sum()
    }

    /// How many batches those make.
    pub fn batches(&self) -> usize {
        self.metadata.row_groups.len()
    }

    /// Whether each batch but the last is full, so that a row's batch follows from its number.
    pub(crate) fn has_full_batches(&self) -> bool {
        self.metadata.row_groups.iter().rev().skip(1).all(|group| group.num_rows() == BATCH)
    }

    /// The names of its columns.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.schema.iter_names().map(|name| name.as_str())
    }

    /// One batch of a numeric column, with NaN for null.
    pub fn numbers(&self, name: &str, batch: usize) -> Result<Vec<f64>> {
        let mut numbers = Vec::new();
        for array in self.arrays(name, batch).map_err(unreadable(&self.path))? {
            if let Some(wholes) = array.as_any().downcast_ref::<Int64Array>() {
                numbers.extend(wholes.iter().map(|it| it.map_or(f64::NAN, |&whole| whole as f64)));
            } else if let Some(floats) = array.as_any().downcast_ref::<Float64Array>() {
                numbers.extend(floats.iter().map(|it| it.copied().unwrap_or(f64::NAN)));
            } else {
                let cause = io::Error::other(format!("`{name}` is not a column of numbers"));
                return Err(cannot("read", &self.path)(cause));
            }
        }
        Ok(numbers)
    }

    /// One batch of a column as text, with every digit, and with empty text for null.
    pub fn texts(&self, name: &str, batch: usize) -> Result<Vec<String>> {
        let read = || -> PolarsResult<Vec<String>> {
            let mut texts = Vec::new();
            for array in self.arrays(name, batch)? {
                // Floats of 16 bits come as pairs of bytes, which might pass for text.
                if matches!(array.dtype(), ArrowDataType::FixedSizeBinary(_)) {
                    return Err(io::Error::other("it holds bytes").into());
                }
                let array = cast_default(&*array, &ArrowDataType::Utf8View)?;
                let array: &Utf8ViewArray = array.as_any().downcast_ref().expect("it was cast");
                texts.extend(array.iter().map(|text| text.unwrap_or_default().to_owned()));
            }
            Ok(texts)
        };
        // polars panics at some types that it cannot cast, and gives an error for others.
        Failure::catch(read).ok().and_then(Result::ok).ok_or_else(|| {
            Error::new(format!(
                "cannot read the column `{name}`, which is damaged or of a rare type"
            ))
            .advise("store it as text or as numbers, or save the table as CSV")
        })
    }

    /// One batch of a column of any type that a [`TableWriter`](super::TableWriter) writes.
    pub fn values(&self, name: &str, batch: usize) -> Result<Vec<Option<Value>>> {
        let mut values = Vec::new();
        for array in self.arrays(name, batch).map_err(unreadable(&self.path))? {
            let array = array.as_any();
            if let Some(flags) = array.downcast_ref::<BooleanArray>() {
                values.extend(flags.iter().map(|flag| flag.map(Value::Flag)));
            } else if let Some(wholes) = array.downcast_ref::<Int64Array>() {
                values.extend(wholes.iter().map(|whole| whole.copied().map(Value::Whole)));
            } else if let Some(numbers) = array.downcast_ref::<Float64Array>() {
                values.extend(numbers.iter().map(|number| number.copied().map(Value::Number)));
            } else if let Some(texts) = array.downcast_ref::<Utf8ViewArray>() {
                values.extend(texts.iter().map(|text| text.map(Value::from)));
            }
        }
        Ok(values)
    }

    /// One batch of a column, in pieces. A column of a nested type is stored in several chunks.
    fn arrays(&self, name: &str, batch: usize) -> PolarsResult<Vec<Box<dyn Array>>> {
        let field = self.schema.try_get(name)?.clone();
        let mut file = File::open(&self.path)?;
        let mut pages = Vec::new();
        let mut types = Vec::new();
        for chunk in
            self.metadata.row_groups[batch].columns_under_root_iter(name).into_iter().flatten()
        {
            let place = chunk.byte_range();
            file.seek(SeekFrom::Start(place.start))?;
            let mut bytes = Vec::new();
            (&file).take(place.end - place.start).read_to_end(&mut bytes)?;
            let reader = PageReader::new(Cursor::new(bytes.into()), chunk, Vec::new(), usize::MAX);
            pages.push(BasicDecompressor::new(reader, Vec::new()));
            types.push(&chunk.descriptor().descriptor.primitive_type);
        }
        Ok(column_iter_to_arrays(pages, types, field, None)?.0)
    }
}

fn unreadable(path: &Path) -> impl Fn(PolarsError) -> Error {
    |error| cannot("read", path)(io::Error::other(error))
}
