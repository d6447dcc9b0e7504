//! `gridsweep replay`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use gridsweep_library::{Choice, Library, require_format};

use crate::console::Console;
use crate::flags::{Presentation, Stored};

/// Run one stored instance again, to see its plans
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    gridsweep replay results/braun --worst sufferage --plot worst.pdf\n  \
    gridsweep replay results/braun --scenario c-hihi-512x16 --instance 7 --export case")]
pub struct Replay {
    #[command(flatten)]
    stored: Stored,
    /// Its label in the tables. It may be left out if there is only one
    #[arg(long, value_name = "LABEL")]
    scenario: Option<String>,
    /// The instance's number, counting from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    instance: u64,
    /// Take the instance where this algorithm did worst against the baseline
    #[arg(long, value_name = "ALG", conflicts_with = "instance")]
    worst: Option<String>,
    /// [default: all; with --worst, that one and its rival]
    #[arg(short, long = "algorithm", value_name = "ALG", num_args = 1..)]
    algorithms: Vec<String>,
    /// Write the instance as CSV tables, with an experiment that runs them, into a new folder
    #[arg(long, value_name = "OUT")]
    export: Option<PathBuf>,
    /// Write a mapping instance's matrix as CSV, for `map`, into a new file
    #[arg(long, value_name = "FILE")]
    matrix: Option<PathBuf>,
    #[command(flatten)]
    presentation: Presentation,
}

impl Replay {
    pub fn run(self, library: &Library, console: &Console) -> Result<()> {
        let results = library.load(&self.stored.folder)?;
        let wants = self.presentation.wants()?;
        if let Some(path) = &self.matrix {
            require_format(path, "csv")?;
            // An existing file is never overwritten, since it may be an input of this experiment or
            // of a user's program in it.
            ensure!(
                !path.is_file(),
                "{} exists, and would be overwritten; choose another name",
                path.display()
            );
        }
        let Self { scenario, instance, worst, algorithms, export, matrix, .. } = self;
        let choice = Choice { scenario, instance, worst, algorithms, export, matrix };
        let solved = library.replay(&results, &choice, &self.stored.options(), wants)?;
        self.presentation.show(&solved, console)
    }
}
