//! The native half of the Python package. It converts values and calls the library, and has no rule
//! of its own. `gridsweep/_native.pyi` has its types, and the rest of that folder its users' API.

mod engine;
mod episodes;
mod errors;
mod import;
mod instance;
mod mapping;
mod results;
mod server;
mod share;
mod values;
mod work;
mod workflow;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("FEATURES", gridsweep::grid::FEATURES)?;
    module.add("Error", module.py().get_type::<errors::Error>())?;
    module.add_function(wrap_pyfunction!(server::load_worker_modules, module)?)?;
    module.add_function(wrap_pyfunction!(import::import_table, module)?)?;
    module.add_function(wrap_pyfunction!(instance::evaluate, module)?)?;
    module.add_function(wrap_pyfunction!(share::weights, module)?)?;
    module.add_class::<engine::Engine>()?;
    module.add_class::<episodes::Episodes>()?;
    module.add_class::<instance::Instance>()?;
    module.add_class::<instance::Solution>()?;
    module.add_class::<mapping::Problem>()?;
    module.add_class::<mapping::Schedule>()?;
    module.add_class::<results::Results>()?;
    module.add_class::<results::Made>()?;
    module.add_class::<workflow::Workflow>()?;
    Ok(())
}
