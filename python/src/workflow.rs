//! The workflow study's kernels, which users call from their own inner loops.

use gridsweep::workflow::{self, Scheduler, ranks};
use numpy::IntoPyArray;
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;

use crate::engine::Engine;
use crate::instance::Instance;
use crate::values::Floats;
use crate::work::{Raised, in_place};

/// A workflow instance, made once.
#[pyclass(frozen, module = "gridsweep._native")]
pub struct Workflow(workflow::Instance);

#[pymethods]
impl Workflow {
    #[new]
    fn new(py: Python, engine: &Engine, instance: &Instance) -> PyResult<Self> {
        instance.problem::<workflow::Workflow>(py, engine).map(Self)
    }

    #[getter]
    fn tasks(&self) -> usize {
        self.0.seen().tasks()
    }

    fn upward<'py>(&self, py: Python<'py>) -> Floats<'py> {
        ranks::upward(self.0.seen()).into_pyarray(py)
    }

    fn downward<'py>(&self, py: Python<'py>) -> Floats<'py> {
        ranks::downward(self.0.seen()).into_pyarray(py)
    }

    /// The makespan of each row. Both arrays have a column for each task, and no machine is
    /// negative.
    fn makespans<'py>(
        &self,
        py: Python<'py>,
        priorities: PyBuffer<f64>,
        machines: Option<PyBuffer<i64>>,
    ) -> PyResult<Floats<'py>> {
        let tasks = self.tasks();
        let priorities = priorities.to_vec(py)?;
        let machines = machines.map(|machines| machines.to_vec(py)).transpose()?;
        let machines = machines.map(|all| Vec::from_iter(all.into_iter().map(|it| it as usize)));
        let makespan = |(row, priorities)| {
            let machines = machines.as_ref().map(|all| &all[row * tasks..][..tasks]);
            let plan = Scheduler::follow(self.0.seen(), priorities, machines)
                .map_err(|error| error.at(format_args!("plan {row}")))?;
            Ok(self.0.replay(&plan).unwrap_or(plan).makespan())
        };
        let of_all = |_: &_| priorities.chunks_exact(tasks).enumerate().map(makespan).collect();
        let makespans: Vec<f64> = in_place(py, Raised::default(), of_all)?;
        Ok(makespans.into_pyarray(py))
    }
}
