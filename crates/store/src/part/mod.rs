//! A part: finished rows of many scenarios and algorithms, in one file that carries its own hash.
//!
//! Parts are a cache for one executable, so their form may change freely. A part is the length of
//! its index, that index as JSON, each chunk's values as little-endian `f64`, and a hash of it all.

mod read;
mod write;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use gridsweep_core::{Dependency, Failure};
pub(crate) use read::{Contents, ValueReader, list, read};
use serde::{Deserialize, Serialize};
pub use write::{PartWriter, PendingRows};

use crate::{CellId, Chance, Machine, Values};

const EXTENSION: &str = "part";
const LENGTH_BYTES: u64 = 8;
const HASH_BYTES: u64 = 16;
pub(crate) const VALUE_BYTES: u64 = 8;
/// A point of a curve is stored as its instance, its effort or NaN, its value and its time.
pub(crate) const VALUES_IN_A_POINT: usize = 4;

/// All that a part's rows depend on, and where they are.
#[derive(Serialize, Deserialize)]
pub(crate) struct Index {
    pub program: String,
    pub machine: Machine,
    pub study: String,
    pub referees: Option<String>,
    pub seed: u64,
    pub options: Values,
    /// The scenarios, by the positions that the chunks refer to. `algorithms` is keyed likewise.
    pub scenarios: BTreeMap<usize, ScenarioKey>,
    pub algorithms: BTreeMap<usize, AlgorithmKey>,
    pub chunks: Vec<Chunk>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ScenarioKey {
    pub identity: String,
    pub inputs: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct AlgorithmKey {
    pub identity: String,
    pub source: Option<String>,
    pub dependencies: BTreeSet<Dependency>,
    pub chance: Chance,
}

/// Consecutive instances of one cell, which all succeeded or all failed alike. Its values are a
/// column for each metric, with NaN for null, and then the points of its curves.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Chunk {
    pub cell: CellId,
    pub rows: Range<u64>,
    pub points: u64,
    pub failure: Option<Box<Failure>>,
}

impl Chunk {
    pub fn row_count(&self) -> u64 {
        self.rows.end - self.rows.start
    }

    /// How many bytes its values take, in a design with this many metrics.
    pub fn bytes(&self, metrics: usize) -> u64 {
        let columns = if self.failure.is_some() { 0 } else { metrics as u64 };
        VALUE_BYTES * (self.row_count() * columns + self.points * VALUES_IN_A_POINT as u64)
    }

    fn is_continued_by(&self, next: &Self) -> bool {
        self.cell == next.cell && self.rows.end == next.rows.start && self.failure == next.failure
    }
}
