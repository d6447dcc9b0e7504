//! All that gridsweep does, as one typed API. The command line and the Python package only parse,
//! call a [`Library`], and print.
//!
//! It prints nothing, and keeps no state outside the values that it gives. Progress, notes and
//! cancellation go through a [`Monitor`], and each [`Error`] has a [kind](ErrorKind).
//!
//! ```
//! use gridsweep_library::{ExperimentBuilder, Library, Question, RunOptions, Scenarios};
//!
//! let library = Library::new();
//! let specification = ExperimentBuilder::new("small", "mapping")
//!     .instances(20)
//!     .algorithms(["min-min", "olb"])
//!     .scenarios(Scenarios::new().with("tasks", [40]).with("machines", [4]))
//!     .build();
//! let folder = tempfile::tempdir()?;
//! let run = library.run(&library.experiment(&specification)?, &RunOptions::out(folder.path()))?;
//!
//! let results = library.load(&run.folder)?;
//! assert_eq!(results.runs()?.height(), 40);
//! let analysis = library.compare(&results, &Question::default())?;
//! let olb = analysis.comparison.records().next().unwrap();
//! assert_eq!((olb.algorithm, olb.verdict.to_string()), ("olb", "worse".to_owned()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod breakdown;
pub mod builtin;
mod catalog;
mod counterexample;
mod evaluate;
mod exports;
mod import;
mod init;
mod instance;
mod library;
mod plan;
mod publishing;
mod reading;
mod replay;
mod run;
mod settle;
mod slurm;
mod solved;
mod tune;

pub use breakdown::Breakdowns;
pub use catalog::{Catalog, Item, ItemKind};
pub use counterexample::{Counterexample, CounterexampleOptions, Counterexamples, Finding};
pub use exports::{require_format, spare_inputs, write_tables};
pub use gridsweep_analysis::{self as analysis, Analysis, Question, Table, TableView};
pub use gridsweep_core::{Error, ErrorKind, Monitor, Progress, Result, Value, Wants};
pub use gridsweep_import::ImportColumns;
pub use gridsweep_input::{Source, table_from_csv};
pub use gridsweep_report::{ImageFormat, Made, PaperOptions, ReportOptions};
#[cfg(feature = "dataframe")]
pub use gridsweep_store::DataFrame;
pub use gridsweep_store::{self as store, Freed, Results};
pub use gridsweep_sweep::overhead::Measured;
pub use gridsweep_sweep::{
    AddedProgram, Executable, Experiment, ExperimentBuilder, Function, Host, Launch, MAX_INSTANCES,
    Mismatch, Pickle, ReplayOptions, Scenarios, Server, Shard, Specification, Status, Verification,
    WORKER_MODULES, direction_named,
};
pub use init::Started;
pub use instance::{Instance, InstanceKeys};
pub use library::Library;
pub use reading::RankingTable;
pub use replay::Choice;
pub use run::{Run, RunOptions, usual_folder};
pub use slurm::{JobArray, USUAL_MAX_ARRAY_SIZE};
pub use solved::{Answer, Solved};
pub use tune::{TuneOptions, Tuned};
