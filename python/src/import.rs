//! Another program's results.

use std::path::PathBuf;

use gridsweep::core::Direction;
use gridsweep::{ImportColumns, Source};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::engine::Engine;
use crate::work::{Listener, in_background};

/// A table and what its columns mean, as `gridsweep._import.Imported` has them.
#[derive(FromPyObject)]
pub struct Imported {
    /// The table's file. If there is a `csv`, this only names it.
    path: PathBuf,
    csv: Option<PyBackedBytes>,
    sheet: Option<String>,
    algorithm: Option<String>,
    instance: String,
    scenario: Vec<String>,
    independent: Vec<String>,
    /// Each metric's name, and whether higher is better.
    metrics: Vec<(String, bool)>,
    baseline: Option<String>,
}

#[pyfunction]
pub fn import_table(
    py: Python,
    engine: &Engine,
    imported: Imported,
    out: PathBuf,
    listener: Listener,
) -> PyResult<()> {
    let mut table = match &imported.csv {
        Some(csv) => Source::in_memory(&imported.path.to_string_lossy(), csv[..].into()),
        None => Source::from(&imported.path),
    };
    if let Some(sheet) = &imported.sheet {
        table = table.with_sheet(sheet);
    }
    let metric =
        |(name, is_higher)| (name, if is_higher { Direction::Higher } else { Direction::Lower });
    let columns = ImportColumns {
        algorithm: imported.algorithm,
        instance: imported.instance,
        scenario: imported.scenario,
        independent: imported.independent,
        metrics: imported.metrics.into_iter().map(metric).collect(),
        baseline: imported.baseline,
    };
    in_background(py, &engine.library, listener, move |it| it.import(&table, &columns, &out))
}
