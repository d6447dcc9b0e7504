//! One instance of any study, and what an algorithm did on it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use gridsweep::core::tables::{Column, Table, Tables};
use gridsweep::core::{Metric, Study};
use gridsweep::grid::GridStudy;
use gridsweep::grouping::Grouping;
use gridsweep::mapping::Mapping;
use gridsweep::share::Share;
use gridsweep::{Library, Solved, Value, Wants, table_from_csv, write_tables};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::arrays::{Bytes, floats, indices, integers};
use crate::engine::Engine;
use crate::errors::OrRaise;
use crate::mapping::Problem;
use crate::server::in_process;
use crate::work::{Listener, Raised, in_background, in_place};

/// Each metric's name with its value, in the study's order.
pub type NamedValues = Vec<(String, Option<f64>)>;

/// Each column's name and NumPy type, with the bytes of its array or a list of its texts.
type Columns<'py> = Vec<(String, &'static str, Bound<'py, PyAny>)>;

pub fn named_metrics(metrics: &[Metric], values: &[Option<f64>]) -> NamedValues {
    metrics.iter().map(|metric| metric.name.to_string()).zip(values.iter().copied()).collect()
}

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
    /// Each table's name and CSV, if the whole instance is given as tables.
    whole: Option<Vec<(String, PyBackedBytes)>>,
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
            let tables = whole.iter().map(|(name, csv)| table_from_csv(name, csv[..].into()));
            keys.provide_tables(Tables(tables.collect::<gridsweep::Result<_>>()?))?;
        }
        match self.instance {
            Some(index) => library.generate(keys, self.seed, index),
            None => library.read(keys, self.seed),
        }
    }
}

#[pyclass(frozen, module = "gridsweep._native")]
pub struct Instance(gridsweep::Instance);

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
        servers: Vec<(String, Py<PyAny>)>,
    ) -> PyResult<Solution> {
        let raised = Raised::default();
        let mut instance = self.0.clone();
        for (name, answer) in servers {
            let launch = in_process(answer, &raised);
            instance = engine.library.with_program(&instance, &name, launch).or_raise()?;
        }
        // A single algorithm runs on the calling thread, and so the user's function does too.
        let solved = in_place(py, raised, |monitor| {
            gridsweep::core::Call::parse(&algorithm)?;
            let library = engine.library.clone().with_monitor(monitor.clone());
            library.solve(&instance, &[algorithm], Wants { plan: true, chart: false })
        })?;
        Ok(Solution(solved))
    }

    /// For the mapping study, the true times, or the `estimates` that algorithms are shown.
    fn matrix(&self, py: Python, engine: &Engine, estimates: bool) -> PyResult<Problem> {
        let instance = self.problem::<Mapping>(py, engine)?;
        Ok(Problem(if estimates { instance.estimates() } else { instance.problem() }.clone()))
    }

    /// For the share study, each client's first weight. Its tables would also draw every change.
    fn weights<'py>(&self, py: Python<'py>, engine: &Engine) -> PyResult<Bytes<'py>> {
        let weights = self.problem::<Share>(py, engine)?.weights;
        integers(py, weights.len(), weights.iter().map(|&weight| weight as i64))
    }

    /// Each table's name, whether it is a matrix, and its columns.
    fn tables<'py>(
        &self,
        py: Python<'py>,
        engine: &Engine,
    ) -> PyResult<Vec<(String, bool, Columns<'py>)>> {
        let tables = in_place(py, Raised::default(), |_| engine.library.tables(&self.0))?;
        let describe =
            |table: &Table| Ok((table.name.clone(), table.is_matrix, columns(py, table)?));
        tables.0.iter().map(describe).collect()
    }

    fn write_tables(&self, py: Python, engine: &Engine, folder: PathBuf) -> PyResult<()> {
        in_place(py, Raised::default(), |_| write_tables(&engine.library.tables(&self.0)?, &folder))
    }
}

impl Instance {
    fn problem<S: Study<Instance: Send>>(
        &self,
        py: Python,
        engine: &Engine,
    ) -> PyResult<S::Instance> {
        in_place(py, Raised::default(), |_| engine.library.problem::<S>(&self.0))
    }
}

fn single_value(key: &str, value: serde_json::Value) -> gridsweep::Result<Value> {
    let cause = format!("`{key}` must be a single number, word or flag, not {value}");
    serde_json::from_value(value).map_err(|_| gridsweep::Error::new(cause))
}

fn columns<'py>(py: Python<'py>, table: &Table) -> PyResult<Columns<'py>> {
    let mut columns = Vec::new();
    for (name, column) in table.columns() {
        let (dtype, values) = match column {
            Column::Wholes(it) => ("int64", integers(py, it.len(), it.iter().copied())?.into_any()),
            Column::Numbers(it) => {
                ("float64", floats(py, it.len(), it.iter().copied())?.into_any())
            }
            Column::Text(it) => ("object", it.into_pyobject(py)?),
        };
        columns.push((name.clone(), dtype, values));
    }
    Ok(columns)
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

    /// For the share study, the client of each pick.
    fn order<'py>(&self, py: Python<'py>) -> PyResult<Bytes<'py>> {
        indices(py, self.0.best().detail::<Share>().map_or(&[], |solution| &solution.order))
    }

    /// For the grouping and grid studies, a JSON array with an object for each job.
    fn jobs(&self, py: Python) -> String {
        py.detach(|| {
            let answer = self.0.best();
            let json = match (answer.detail::<Grouping>(), answer.detail::<GridStudy>()) {
                (Some(plan), _) => serde_json::to_string(&Vec::from_iter(plan.records())),
                (_, Some(schedule)) => serde_json::to_string(&Vec::from_iter(schedule.records())),
                _ => Ok("[]".to_owned()),
            };
            json.expect("records are plain data")
        })
    }
}
