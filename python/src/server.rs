//! Calls a user's function in this process, through the code that serves it in a worker.

use std::ffi::CString;
use std::sync::Arc;

use gridsweep::core::Failure;
use gridsweep::{Launch, Server, WORKER_MODULES};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes};

use crate::work::Raised;

/// Loads the worker's modules into `sys.modules`, unless this process is a worker and has them.
#[pyfunction]
pub fn load_worker_modules(py: Python) -> PyResult<()> {
    let loaded = py.import("sys")?.getattr("modules")?;
    for (name, source) in WORKER_MODULES {
        if !loaded.contains(name)? {
            let file = CString::new(format!("<{name}>"))?;
            PyModule::from_code(py, &CString::new(source)?, &file, &CString::new(name)?)?;
        }
    }
    Ok(())
}

/// How the library calls an `Answer` of `gridsweep._worker`. An exception that is no failure of the
/// algorithm, such as a `KeyboardInterrupt`, is left in `raised`.
pub fn in_process(answer: Py<PyAny>, raised: &Raised) -> Launch {
    Launch::InProcess(Arc::new(Answer { answer, raised: raised.clone() }))
}

#[derive(Debug)]
struct Answer {
    answer: Py<PyAny>,
    raised: Raised,
}

impl Server for Answer {
    fn answer(&self, heading: &[u8], body: &[u8]) -> Result<Vec<u8>, Failure> {
        let reply = Python::attach(|py| {
            let step = (PyBytes::new(py, heading), PyByteArray::new(py, body));
            Ok(self.answer.bind(py).call1(step)?.cast_into::<PyBytes>()?.as_bytes().to_vec())
        });
        reply.map_err(|exception| {
            self.raised.keep(exception);
            Failure::fatal("it was interrupted")
        })
    }
}
