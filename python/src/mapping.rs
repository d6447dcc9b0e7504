//! The mapping study's kernels, which users call from their own inner loops.

use std::cell::RefCell;
use std::sync::Arc;

use gridsweep::core::{MetricSet, SimdLevel};
use gridsweep::mapping::{self, Context, Mapping, Metrics, Power, Proved, Shape};
use numpy::{IntoPyArray, PyArray1, ToPyArray};
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::engine::Engine;
use crate::errors::OrRaise;
use crate::instance::Instance;
use crate::values::{Floats, Integers, NamedValues, indices, named_metrics};
use crate::work::{Raised, in_place};

thread_local! {
    /// The kernels' working memory. It is kept between calls, since making it anew would cost as
    /// much as solving a small problem.
    static CONTEXT: RefCell<Option<Context>> = const { RefCell::new(None) };
}

fn with_context<T: Send>(
    py: Python,
    work: impl FnOnce(&mut Context) -> gridsweep::Result<T> + Send,
) -> PyResult<T> {
    in_place(py, Raised::default(), |_| {
        // The context is moved out and not borrowed, since a Python signal handler may call this
        // function again while the work is going on. An interruption drops it, half updated.
        let mut context = CONTEXT.take().unwrap_or_else(|| Context::new(SimdLevel::detect()));
        let result = work(&mut context);
        CONTEXT.set(Some(context));
        result
    })
}

/// A checked copy of a matrix.
#[pyclass(frozen, module = "gridsweep._native")]
pub struct Problem(Arc<mapping::Problem>);

#[pymethods]
impl Problem {
    #[new]
    #[pyo3(signature = (times, ready=None, power=None, price_per_s=None))]
    fn new(
        py: Python,
        times: PyBuffer<f64>,
        ready: Option<Vec<f64>>,
        power: Option<(Vec<f64>, Vec<f64>)>,
        price_per_s: Option<Vec<f64>>,
    ) -> PyResult<Self> {
        let &[tasks, machines] = times.shape() else {
            return Err(PyValueError::new_err("`etc` must have two dimensions"));
        };
        let shape = Shape::new(tasks, machines).or_raise()?;
        let mut problem = mapping::Problem::new(shape, times.to_vec(py)?).or_raise()?;
        if let Some(ready) = ready {
            problem = problem.with_ready(ready).or_raise()?;
        }
        if let Some((busy_watts, idle_watts)) = power {
            problem = problem.with_power(Power { busy_watts, idle_watts }).or_raise()?;
        }
        if let Some(prices) = price_per_s {
            problem = problem.with_price_per_s(prices).or_raise()?;
        }
        Ok(Self(Arc::new(problem)))
    }

    /// An instance's true times, or the `estimates` that algorithms are shown.
    #[staticmethod]
    fn of(py: Python, engine: &Engine, instance: &Instance, estimates: bool) -> PyResult<Self> {
        let instance = instance.problem::<Mapping>(py, engine)?;
        Ok(Self(if estimates { instance.estimates() } else { instance.problem() }.clone()))
    }

    #[getter]
    fn shape(&self) -> (usize, usize) {
        (self.0.tasks(), self.0.machines())
    }

    fn times<'py>(&self, py: Python<'py>) -> Floats<'py> {
        PyArray1::from_vec(py, Vec::from_iter(self.0.rows()).concat())
    }

    fn ready(&self) -> Vec<f64> {
        self.0.ready().to_vec()
    }

    fn power(&self) -> Option<(Vec<f64>, Vec<f64>)> {
        self.0.power().map(|power| (power.busy_watts.clone(), power.idle_watts.clone()))
    }

    fn price_per_s(&self) -> Option<Vec<f64>> {
        self.0.price_per_s().map(<[f64]>::to_vec)
    }

    fn solve<'py>(
        &self,
        py: Python<'py>,
        engine: &Engine,
        algorithm: String,
        seed: u64,
        start: Option<PyBuffer<i64>>,
    ) -> PyResult<(Integers<'py>, Option<(f64, bool)>)> {
        let start = start.map(|plan| self.checked(py, &plan)).transpose()?;
        let (plan, proved) = with_context(py, |context| {
            let plan = engine.library.plan(&self.0, &algorithm, seed, start.as_deref(), context)?;
            Ok((plan, context.proved))
        })?;
        Ok((indices(py, &plan), proved.map(|it| (it.lower_bound, it.is_optimum))))
    }

    fn makespans<'py>(&self, py: Python<'py>, plans: PyBuffer<i64>) -> PyResult<Floats<'py>> {
        let plans = plans.to_vec(py)?;
        let makespans = py.detach(|| self.0.makespans(&plans)).or_raise()?;
        Ok(makespans.into_pyarray(py))
    }

    fn lower_bound(&self, py: Python) -> PyResult<f64> {
        with_context(py, |context| Ok(mapping::lower_bound(&self.0, &mut context.scratch).value))
    }

    fn metrics(
        &self,
        py: Python,
        plan: PyBuffer<i64>,
        bound: Option<f64>,
        proved: Option<(f64, bool)>,
    ) -> PyResult<NamedValues> {
        let plan = self.checked(py, &plan)?;
        let mut metrics = py.detach(|| Metrics::measure(&self.0, &plan, bound)).or_raise()?;
        if let Some((lower_bound, is_optimum)) = proved {
            metrics.take_in(Proved { lower_bound, is_optimum });
        }
        Ok(named_metrics(Metrics::ALL, &metrics.values()))
    }
}

impl Problem {
    fn checked(&self, py: Python, plan: &PyBuffer<i64>) -> PyResult<Vec<usize>> {
        let plan = plan.to_vec(py)?;
        self.0.check_plan(&plan).map_err(|error| error.at("the plan")).or_raise()?;
        Ok(plan.into_iter().map(|machine| machine as usize).collect())
    }
}

/// A plan whose loads are kept up to date.
#[pyclass(module = "gridsweep._native")]
pub struct Schedule(mapping::Schedule);

#[pymethods]
impl Schedule {
    #[new]
    fn new(py: Python, problem: &Problem, plan: PyBuffer<i64>) -> PyResult<Self> {
        let plan = problem.checked(py, &plan)?;
        mapping::Schedule::new(problem.0.clone(), plan).map(Self).or_raise()
    }

    fn assignment<'py>(&self, py: Python<'py>) -> Integers<'py> {
        indices(py, self.0.assignment())
    }

    fn loads<'py>(&self, py: Python<'py>) -> Floats<'py> {
        self.0.loads().to_pyarray(py)
    }

    fn makespan(&self) -> f64 {
        self.0.makespan()
    }

    fn tasks_on<'py>(&self, py: Python<'py>, machine: i64) -> PyResult<Integers<'py>> {
        Ok(indices(py, self.0.tasks_on(index("machine", machine)?).or_raise()?))
    }

    fn move_task(&mut self, task: i64, machine: i64) -> PyResult<()> {
        self.0.move_task(index("task", task)?, index("machine", machine)?).or_raise()
    }

    fn swap(&mut self, first: i64, second: i64) -> PyResult<()> {
        self.0.swap(index("task", first)?, index("task", second)?).or_raise()
    }

    fn makespan_after_move(&self, task: i64, machine: i64) -> PyResult<f64> {
        self.0.makespan_after_move(index("task", task)?, index("machine", machine)?).or_raise()
    }

    fn makespan_after_swap(&self, first: i64, second: i64) -> PyResult<f64> {
        self.0.makespan_after_swap(index("task", first)?, index("task", second)?).or_raise()
    }

    fn loads_after_move<'py>(
        &self,
        py: Python<'py>,
        task: i64,
        machine: i64,
    ) -> PyResult<Floats<'py>> {
        let loads = self.0.loads_after_move(index("task", task)?, index("machine", machine)?);
        Ok(PyArray1::from_iter(py, loads.or_raise()?))
    }

    fn loads_after_swap<'py>(
        &self,
        py: Python<'py>,
        first: i64,
        second: i64,
    ) -> PyResult<Floats<'py>> {
        let loads = self.0.loads_after_swap(index("task", first)?, index("task", second)?);
        Ok(PyArray1::from_iter(py, loads.or_raise()?))
    }
}

/// Python would count a negative index from the end, which would hide a mistake here.
fn index(noun: &str, value: i64) -> PyResult<usize> {
    usize::try_from(value).map_err(|_| {
        PyValueError::new_err(format!("there is no {noun} {value}; they count from 0"))
    })
}
