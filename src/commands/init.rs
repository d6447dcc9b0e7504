//! `gridsweep init`

use std::path::PathBuf;

use anyhow::Result;
use gridsweep_library::Library;
use gridsweep_library::store::quoted;

use crate::console::Console;

/// Write a commented experiment to edit. It never overwrites a file
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    gridsweep init mine.toml --from bpisg\n  \
    gridsweep init idea.toml --python\n  \
    gridsweep init bins.toml --study")]
pub struct Init {
    /// The file to write
    file: PathBuf,
    /// The built-in experiment to start from
    #[arg(long, value_name = "NAME", default_value = "braun")]
    from: String,
    /// Add an algorithm of your own, and write its Python file beside the experiment
    #[arg(long)]
    python: bool,
    /// Write a problem of your own in Python, and an experiment that runs it
    #[arg(long, conflicts_with_all = ["from", "python"])]
    study: bool,
}

impl Init {
    pub fn run(self, library: &Library, console: &Console) -> Result<()> {
        let started = if self.study {
            library.init_study(&self.file)?
        } else {
            library.init(&self.file, &self.from, self.python)?
        };
        if let Some(script) = started.script {
            console.note(format_args!("Wrote {}, where your code goes.", script.display()));
        }
        let path = started.experiment;
        console.note(format_args!(
            "Wrote {}. Next: gridsweep run {}",
            path.display(),
            quoted(&path)
        ));
        Ok(())
    }
}
