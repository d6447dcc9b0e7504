//! gridsweep compares schedulers on thousands of paired instances.
//!
//! [`Library`] is the API, and [`Gridsweep`] is the command line on top of it. Either can be given
//! algorithms of your own, which then work wherever a built-in one does:
//!
//! ```
//! use gridsweep::core::Entry;
//! use gridsweep::mapping::{Mapping, mapper};
//! use gridsweep::{Gridsweep, Wants};
//!
//! let mut program = Gridsweep::new();
//! program.mapping.add(Entry::new("first", "Everything on machine 0", |_parameters| {
//!     Ok(mapper(|problem, _| vec![0; problem.tasks()]))
//! }));
//! let library = program.library();
//! let instance = library.generate(library.keys("mapping")?, 1, 0)?;
//! let solved = library.solve(&instance, &["first", "mct"], Wants::default())?;
//! let [first, mct] = [0, 1].map(|at| solved.answers[at].metrics::<Mapping>());
//! assert!(mct.makespan < first.makespan);
//! # Ok::<(), gridsweep::Error>(())
//! ```

mod cli;
mod commands;
mod console;
mod flags;
mod progress;

use std::process::ExitCode;

pub use cli::command_line;
use gridsweep_core::Registry;
pub use gridsweep_library::*;
pub use {
    gridsweep_core as core, gridsweep_grid as grid, gridsweep_grouping as grouping,
    gridsweep_mapping as mapping, gridsweep_share as share, gridsweep_workflow as workflow,
};

/// Four studies' algorithms, to which you can add your own. [`Library::with_study`] does that for
/// any study.
pub struct Gridsweep {
    /// The algorithms that map tasks to machines.
    pub mapping: Registry<mapping::Mapping>,
    /// The fair-share schedulers.
    pub share: Registry<share::Share>,
    /// The rules that group jobs.
    pub grouping: Registry<grouping::Grouping>,
    /// The policies for a simulated grid.
    pub grid: Registry<grid::GridStudy>,
}

impl Gridsweep {
    /// The built-in algorithms.
    pub fn new() -> Self {
        Self {
            mapping: mapping::registry(),
            share: share::registry(),
            grouping: grouping::registry(),
            grid: grid::registry(),
        }
    }

    /// The API, with these algorithms.
    pub fn library(self) -> Library {
        let Self { mapping, share, grouping, grid } = self;
        Library::new().with_study(mapping).with_study(share).with_study(grouping).with_study(grid)
    }

    /// Does what the process's arguments ask, with these algorithms.
    pub fn run(self) -> ExitCode {
        command_line(self.library(), std::env::args_os()).into()
    }
}

impl Default for Gridsweep {
    fn default() -> Self {
        Self::new()
    }
}
