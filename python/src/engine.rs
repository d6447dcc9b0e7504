//! The library, and the calls that start from no instance and no results.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use gridsweep::{
    AddedProgram, CounterexampleOptions, Executable, Function, Launch, Library, Pickle, RunOptions,
    Specification, TuneOptions, direction_named, usual_folder,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::errors::OrRaise;
use crate::values::TableData;
use crate::work::{Listener, in_background};

/// gridsweep as one Python process sees it.
#[pyclass(frozen, module = "gridsweep._native")]
pub struct Engine {
    pub library: Library,
}

/// A callable of the user's, as `gridsweep._custom.Program` has it.
#[derive(FromPyObject)]
pub struct Program {
    name: String,
    /// `algorithm` or `study`; or, for a metric, the way that is better.
    role: String,
    identity: String,
    depends: Vec<String>,
}

/// An experiment and how to run it, as `gridsweep._experiments.Request` has them.
#[derive(FromPyObject)]
pub struct Request {
    /// An experiment's path or a built-in's name. If there is a `table`, this only names it.
    experiment: PathBuf,
    /// The experiment itself, as JSON that is shaped like the TOML.
    table: Option<String>,
    programs: Vec<Program>,
    /// The callables of the `programs`, in their order.
    pickle: PyBackedBytes,
    out: Option<PathBuf>,
    instances: Option<u64>,
    threads: Option<usize>,
    timeout: Option<f64>,
}

#[pymethods]
impl Engine {
    /// `module` is the path of this native module's shared library, and `launcher` is the start of
    /// a command that runs a copy of that library as the command line.
    #[new]
    fn new(module: PathBuf, interpreter: String, launcher: Vec<String>) -> PyResult<Self> {
        let mut library = Library::new();
        library.host.executable = Arc::new(Executable::loaded_from(module, launcher));
        library.host.programs.interpreter = interpreter;
        // An upgrade replaces the file while this code goes on running, so it is hashed at once.
        library.host.executable.hash().or_raise()?;
        Ok(Self { library })
    }

    fn command_line(&self, py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| gridsweep::command_line(self.library.clone(), arguments))
    }

    fn catalog(&self, study: Option<&str>) -> PyResult<TableData> {
        let catalog = match study {
            Some(study) => self.library.catalog(study).or_raise()?,
            None => self.library.overview(),
        };
        Ok(TableData::of(&catalog.table().view()))
    }

    /// Gives the results folder.
    fn run(
        &self,
        py: Python,
        request: Request,
        until_settled: bool,
        fresh: bool,
        listener: Listener,
    ) -> PyResult<PathBuf> {
        let Prepared { library, specification, out } = self.prepare(request)?;
        in_background(py, &library, listener, move |library| {
            let experiment = library.experiment(&specification)?;
            let options = RunOptions { out, until_settled, fresh, ..RunOptions::default() };
            Ok(library.run(&experiment, &options)?.folder)
        })
    }

    /// Gives the folder of the trials, what `tune --format json` prints, and the verdicts.
    #[expect(clippy::too_many_arguments, reason = "they are those of `gridsweep.tune`")]
    fn tune(
        &self,
        py: Python,
        request: Request,
        algorithm: String,
        runs: u64,
        metric: Option<String>,
        fresh: bool,
        listener: Listener,
    ) -> PyResult<(PathBuf, String, TableData)> {
        let Prepared { library, specification, out } = self.prepare(request)?;
        in_background(py, &library, listener, move |library| {
            let experiment = library.experiment(&specification)?;
            let options = TuneOptions { algorithm, runs, metric, out, fresh };
            let tuned = library.tune(&experiment, &options)?;
            let summary = tuned.to_json().to_string();
            Ok((tuned.run.folder, summary, TableData::of(&tuned.verdicts.view())))
        })
    }

    #[expect(clippy::too_many_arguments, reason = "they are those of `gridsweep.counterexample`")]
    fn counterexample(
        &self,
        py: Python,
        request: Request,
        algorithm: Option<String>,
        against: Option<String>,
        metric: Option<String>,
        runs: u64,
        listener: Listener,
    ) -> PyResult<TableData> {
        let Prepared { library, specification, out } = self.prepare(request)?;
        in_background(py, &library, listener, move |library| {
            let options = CounterexampleOptions { algorithm, against, metric, runs, out };
            let found = library.counterexample(&library.experiment(&specification)?, &options)?;
            Ok(TableData::of(&found.table().view()))
        })
    }

    /// Gives the folder of the timings.
    fn overhead(
        &self,
        py: Python,
        request: Request,
        budget: f64,
        listener: Listener,
    ) -> PyResult<PathBuf> {
        let budget = Duration::try_from_secs_f64(budget).ok().filter(|budget| !budget.is_zero());
        let budget = budget.ok_or_else(|| PyValueError::new_err("`budget` must be positive"))?;
        let Prepared { library, specification, out } = self.prepare(request)?;
        in_background(py, &library, listener, move |library| {
            let experiment = library.experiment(&specification)?;
            let folder = out.unwrap_or_else(|| usual_folder(&experiment));
            library.overhead(&experiment, &folder, budget)?;
            Ok(folder)
        })
    }
}

/// A request in the library's terms.
struct Prepared {
    library: Library,
    specification: Specification,
    out: Option<PathBuf>,
}

impl Engine {
    fn prepare(&self, request: Request) -> PyResult<Prepared> {
        let mut library = self.library.clone();
        if let Some(threads) = request.threads {
            library = library.with_threads(threads);
        }
        if let Some(seconds) = request.timeout {
            library.host.programs.set_timeout(seconds).or_raise()?;
        }
        let mut specification = match &request.table {
            Some(json) => {
                let table = serde_json::from_str(json).map_err(|error| {
                    PyValueError::new_err(format!("the experiment is not like TOML: {error}"))
                })?;
                Specification::from_table(&request.experiment.to_string_lossy(), &table)
            }
            None => self.library.file_or_builtin(&request.experiment),
        }
        .or_raise()?;
        specification.instances = request.instances;
        let pickle = Arc::new(Pickle::new(request.pickle.to_vec()));
        for (position, Program { name, role, identity, depends }) in
            request.programs.into_iter().enumerate()
        {
            let function = Function::Pickled {
                pickle: pickle.clone(),
                position,
                name: name.clone(),
                identity,
            };
            let interpreter = library.host.programs.interpreter.clone();
            let launch = Launch::Python { interpreter, function };
            let program = AddedProgram { name, launch, depends };
            match role.as_str() {
                "algorithm" => specification.programs.push(program),
                "study" => specification.study = Some(program),
                better => {
                    specification.metrics.push((program, direction_named(better).or_raise()?))
                }
            }
        }
        Ok(Prepared { library, specification, out: request.out })
    }
}
