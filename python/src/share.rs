//! What the share study gives beside its tables.

use gridsweep::share::Share;
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::engine::Engine;
use crate::instance::Instance;
use crate::values::Integers;

/// Each client's first weight. An instance's tables would also draw every change.
#[pyfunction]
pub fn weights<'py>(py: Python<'py>, engine: &Engine, of: &Instance) -> PyResult<Integers<'py>> {
    let weights = of.problem::<Share>(py, engine)?.weights;
    Ok(PyArray1::from_iter(py, weights.iter().map(|&weight| weight as i64)))
}
