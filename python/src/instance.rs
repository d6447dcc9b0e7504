//! One instance of any study, and what an algorithm did on it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use gridsweep::core::Study;
use gridsweep::{Library, Solved, Value, Wants, write_tables};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyDict};

use crate::engine::Engine;
use crate::errors::OrRaise;
use crate::server::in_process;
use crate::values::{CsvTables, Floats, NamedValues, named_metrics, read_tables, tables_dict};
use crate::work::{Listener, Raised, in_background, in_place};

/// What answers for each of the user's functions, by name.
type Servers = Vec<(String, Py<PyAny>)>;

/// What makes an instance, as `gridsweep._instances.Recipe` has it.
#[derive(FromPyObject)]
struct Recipe {
    study: String,
    /// A JSON object of scenario keys.
    keys: String,
    /// For each key whose file is given in memory, what to call it and its CSV.
    tables: BTreeMap<String, (String, PyBackedBytes)>,
    seed: u64,
    /// The instance's index in a sweep. It is `None` for an instance that is read from files or
    /// arrays.
    instance: Option<u64>,
    /// The whole instance, if it is given as tables.
    whole: Option<CsvTables>,
}

impl Recipe {
    fn make(self, library: &Library) -> gridsweep::Result<gridsweep::Instance> {
        let values: BTreeMap<String, serde_json::Value> =
            serde_json::from_str(&self.keys).map_err(gridsweep::Error::new)?;
        let mut keys = library.keys(&self.study)?;
        for (key, value) in values {
            keys.set(&key, single_value(&key, value)?)?;
        }
        for (key, (name, csv)) in &self.tables {
            keys.provide(key, name, &csv[..])?;
        }
        if let Some(whole) = &self.whole {
            keys.provide_tables(read_tables(whole)?)?;
        }
        match self.instance {
            Some(index) => library.generate(keys, self.seed, index),
            None => library.read(keys, self.seed),
        }
    }
}

#[pyclass(frozen, module = "gridsweep._native")]
pub struct Instance(pub gridsweep::Instance);

#[pymethods]
impl Instance {
    #[new]
    fn new(py: Python, engine: &Engine, recipe: Recipe, listener: Listener) -> PyResult<Self> {
        in_background(py, &engine.library, listener, |library| recipe.make(library)).map(Self)
    }

    #[getter]
    fn label(&self) -> &str {
        &self.0.outline().label
    }

    #[getter]
    fn seed(&self) -> u64 {
        self.0.seed()
    }

    #[getter]
    fn siblings(&self) -> Option<u64> {
        self.0.siblings()
    }

    fn sibling(&self, index: u64) -> PyResult<Self> {
        self.0.sibling(index).map(Self).or_raise()
    }

    /// The values of its scenario keys, as a JSON object.
    fn keys(&self) -> String {
        let values = self.0.outline().values.iter();
        let in_force: BTreeMap<_, _> =
            values.filter_map(|(key, value)| Some((key.name, value?))).collect();
        serde_json::json!(in_force).to_string()
    }

    fn solve(
        &self,
        py: Python,
        engine: &Engine,
        algorithm: String,
        servers: Servers,
    ) -> PyResult<Solution> {
        let raised = Raised::default();
        let instance = self.with_servers(engine, servers, &raised)?;
        // A single algorithm runs on the calling thread, and so the user's function does too.
        let solved = in_place(py, raised, |monitor| {
            gridsweep::core::Call::parse(&algorithm)?;
            let library = engine.library.clone().with_monitor(monitor.clone());
            library.solve(&instance, &[algorithm], Wants { plan: true, chart: false })
        })?;
        Ok(Solution(solved))
    }

    fn tables<'py>(&self, py: Python<'py>, engine: &Engine) -> PyResult<Bound<'py, PyDict>> {
        tables_dict(py, in_place(py, Raised::default(), |_| engine.library.tables(&self.0))?)
    }

    fn score(&self, py: Python, engine: &Engine, plan: CsvTables) -> PyResult<NamedValues> {
        let score = |_: &_| engine.library.score(&self.0, &read_tables(&plan)?);
        Ok(named_metrics(self.0.about().metrics, &in_place(py, Raised::default(), score)?))
    }

    fn write_tables(&self, py: Python, engine: &Engine, folder: PathBuf) -> PyResult<()> {
        in_place(py, Raised::default(), |_| write_tables(&engine.library.tables(&self.0)?, &folder))
    }
}

impl Instance {
    /// The instance, in a study that also has the user's functions in this process.
    fn with_servers(
        &self,
        engine: &Engine,
        servers: Servers,
        raised: &Raised,
    ) -> PyResult<gridsweep::Instance> {
        let mut instance = self.0.clone();
        for (name, answer) in servers {
            let launch = in_process(answer, raised);
            instance = engine.library.with_program(&instance, &name, launch).or_raise()?;
        }
        Ok(instance)
    }

    pub fn problem<S: Study<Instance: Send>>(
        &self,
        py: Python,
        engine: &Engine,
    ) -> PyResult<S::Instance> {
        in_place(py, Raised::default(), |_| engine.library.problem::<S>(&self.0))
    }
}

/// Each algorithm's metric on each instance, a row after another.
#[pyfunction]
pub fn evaluate<'py>(
    engine: &Bound<'py, Engine>,
    instances: Vec<PyRef<Instance>>,
    algorithms: Vec<String>,
    metric: Option<String>,
    threads: Option<usize>,
    servers: Servers,
) -> PyResult<Floats<'py>> {
    let py = engine.py();
    let engine = engine.get();
    let raised = Raised::default();
    let has_servers = !servers.is_empty();
    let mut all: Vec<gridsweep::Instance> = instances.iter().map(|it| it.0.clone()).collect();
    if let Some(first) = instances.first() {
        all[0] = first.with_servers(engine, servers, &raised)?;
    }
    let evaluate = move |library: &Library| library.evaluate(&all, &algorithms, metric.as_deref());
    let library = engine.library.clone();
    let rows = if has_servers {
        // The user's functions run in this process, and so on this thread.
        in_place(py, raised, |monitor| {
            evaluate(&library.with_threads(1).with_monitor(monitor.clone()))
        })
    } else {
        let threads = threads.unwrap_or(library.host.threads);
        in_background(py, &library.with_threads(threads), None, evaluate)
    };
    Ok(rows?.concat().into_pyarray(py))
}

fn single_value(key: &str, value: serde_json::Value) -> gridsweep::Result<Value> {
    let cause = format!("`{key}` must be a single number, word or flag, not {value}");
    serde_json::from_value(value).map_err(|_| gridsweep::Error::new(cause))
}

/// What one algorithm did.
#[pyclass(frozen, module = "gridsweep._native")]
pub struct Solution(Solved);

#[pymethods]
impl Solution {
    #[getter]
    fn algorithm(&self) -> &str {
        &self.0.best().algorithm
    }

    fn metrics(&self) -> NamedValues {
        named_metrics(self.0.study.metrics, &self.0.best().outcome.metrics)
    }

    fn plan<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        tables_dict(py, self.0.best().plan().or_raise()?.tables())
    }

    /// A JSON array with an object for each job.
    fn records<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let records = py.detach(|| self.0.best().records()).or_raise()?;
        Ok(PyBytes::new(py, records.get().as_bytes()))
    }
}
