//! Parquet, a column of one row group at a time, through the crates that polars itself uses.
//!
//! The rest of polars is needed only to hand a DataFrame to a Rust caller, so the Python package is
//! built without it. Outside this module, NaN stands for a null number.

mod buffer;
mod reader;
mod writer;

pub use buffer::Entries;
pub use reader::TableReader;
pub use writer::TableWriter;

/// How many rows are in each row group that is written, but for the last.
pub(crate) const BATCH: usize = 1 << 17;
