//! `gridsweep paper`

use std::path::PathBuf;

use anyhow::Result;
use gridsweep_library::{Library, PaperOptions};

use crate::console::Console;

/// Make the figures and LaTeX tables that a small file asks for
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  gridsweep paper paper.toml --out figures

`gridsweep report` writes a paper.toml to start from. A short one is:

  venue = \"ieee\"
  results = \"results/braun\"

  [[figure]]
  kind = \"heatmap\"

  [[table]]
  kind = \"values\"
  algorithms = [\"sufferage\", \"min-min\"]")]
pub struct Paper {
    /// What to make, in TOML. Its paths start at its own folder
    file: PathBuf,
    /// Write into this folder, in place of one beside FILE and named after it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// In place of the file's own: ieee, acm, lncs, elsevier or slides
    #[arg(long, value_name = "NAME")]
    venue: Option<String>,
    /// In place of the file's own: compare each algorithm with itself, across this treatment
    #[arg(long, value_name = "KEY")]
    across: Option<String>,
}

impl Paper {
    pub fn run(self, library: &Library, console: &Console) -> Result<()> {
        let Self { file, out, venue, across } = self;
        for path in library.paper(&file, &PaperOptions { out, venue, across })? {
            console.line(path.display())?;
        }
        Ok(())
    }
}
