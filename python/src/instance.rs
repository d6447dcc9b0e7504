//! One instance of any study, and what an algorithm did on it.

use std::collections::BTreeMap;

use gridsweep::core::{Metric, Study};
use gridsweep::grid::GridStudy;
use gridsweep::grouping::{Grouping, Job, Resource};
use gridsweep::mapping::Mapping;
use gridsweep::share::Share;
use gridsweep::{Library, Solved, Value, Wants};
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

/// Each column's name with the bytes of its array.
type Columns<'py> = Vec<(&'static str, Bytes<'py>)>;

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

    /// For the share study, each client's first weight.
    fn weights<'py>(&self, py: Python<'py>, engine: &Engine) -> PyResult<Bytes<'py>> {
        let weights = self.problem::<Share>(py, engine)?.weights;
        integers(py, weights.len(), weights.iter().map(|&weight| weight as i64))
    }

    /// For the grouping study, the `float64` columns of the jobs, and those of the resources.
    fn jobs_and_resources<'py>(
        &self,
        py: Python<'py>,
        engine: &Engine,
    ) -> PyResult<(Columns<'py>, Columns<'py>)> {
        let instance = self.problem::<Grouping>(py, engine)?;
        let problem = instance.problem();
        Ok((
            float_columns(py, &problem.jobs, Job::COLUMNS, Job::values)?,
            float_columns(py, &problem.resources, Resource::COLUMNS, Resource::values)?,
        ))
    }

    /// For the grid study, the `float64` columns of the jobs, and those of the sites.
    fn jobs_and_sites<'py>(
        &self,
        py: Python<'py>,
        engine: &Engine,
    ) -> PyResult<(Columns<'py>, Columns<'py>)> {
        let instance = self.problem::<GridStudy>(py, engine)?;
        let jobs = &instance.world().jobs;
        let sites = &instance.world().sites;
        let deadline = |time: i64| if time == i64::MAX { f64::INFINITY } else { time as f64 };
        let of_jobs = vec![
            ("submit", float_column(py, jobs, |job| job.submit as f64)?),
            ("run", float_column(py, jobs, |job| job.run as f64)?),
            ("width", float_column(py, jobs, |job| job.width.into())?),
            ("estimate", float_column(py, jobs, |job| job.estimate as f64)?),
            ("user", float_column(py, jobs, |job| job.user.into())?),
            ("deadline", float_column(py, jobs, |job| deadline(job.deadline))?),
            ("home", float_column(py, jobs, |job| job.home.into())?),
        ];
        let of_sites = vec![
            ("processors", float_column(py, sites, |site| site.processors.into())?),
            ("nodes", float_column(py, sites, |site| site.nodes.into())?),
            ("speed", float_column(py, sites, |site| site.speed)?),
        ];
        Ok((of_jobs, of_sites))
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

fn float_column<'py, T>(
    py: Python<'py>,
    rows: &[T],
    value: impl Fn(&T) -> f64,
) -> PyResult<Bytes<'py>> {
    floats(py, rows.len(), rows.iter().map(value))
}

/// A column for each of `names`, from the values that each row has under them.
fn float_columns<'py, T, const N: usize>(
    py: Python<'py>,
    rows: &[T],
    names: [&'static str; N],
    values: impl Fn(&T) -> [f64; N],
) -> PyResult<Columns<'py>> {
    let mut columns = Vec::new();
    for (position, name) in names.into_iter().enumerate() {
        columns.push((name, float_column(py, rows, |row| values(row)[position])?));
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
