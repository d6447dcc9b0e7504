//! `gridsweep share`

use std::path::PathBuf;

use anyhow::Result;
use gridsweep_library::Library;

use crate::console::Console;
use crate::flags::Single;

/// Schedule one set of weights for one period, and measure the service errors
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  gridsweep share --weights 3,2,1 -a stride -a wf2q --format json"
)]
pub struct Share {
    /// Each client's weight, a whole number from 1 to 2^32
    #[arg(long, value_name = "W,W,...", allow_hyphen_values = true)]
    weights: String,
    /// Make this many picks, in place of one period
    #[arg(long, value_name = "N")]
    picks: Option<i64>,
    /// A table with pick, client and weight. Each change comes before that pick, and a weight of 0
    /// is a leave
    #[arg(long, value_name = "FILE")]
    changes: Option<PathBuf>,
    /// Which sheet of that file to read, if it is a workbook
    #[arg(long, value_name = "NAME", requires = "changes")]
    sheet: Option<String>,
    #[command(flatten)]
    single: Single,
}

impl Share {
    pub fn run(self, library: &Library, console: &Console) -> Result<()> {
        let mut keys = library.keys("share")?;
        keys.set("weight_list", self.weights)?;
        keys.set_if_given("picks", self.picks)?;
        if let Some(changes) = &self.changes {
            keys.set_path("changes_file", changes)?;
        }
        keys.set_if_given("sheet", self.sheet)?;
        let solved = self.single.solve(library, keys, None)?;
        self.single.presentation.show(&solved, console)
    }
}
