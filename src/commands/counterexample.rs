//! `gridsweep counterexample`

use std::path::PathBuf;

use anyhow::Result;
use gridsweep_library::{CounterexampleOptions, Library};

use crate::console::Console;
use crate::flags::{Output, Threads};

/// Search for the instance on which one algorithm does worst against another
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    gridsweep counterexample bpisg -a bpisg --against min-min --runs 2000 --out worst")]
pub struct Counterexample {
    /// An experiment file, or the name of a built-in one. Its sizes are upper limits
    experiment: PathBuf,
    /// The algorithm that is to do badly [default: each of the experiment's]
    #[arg(short, long, value_name = "ALG")]
    algorithm: Option<String>,
    /// What to measure it against; `exact` is the optimum [default: with -a the baseline, and
    /// otherwise each algorithm]
    #[arg(long, value_name = "ALG")]
    against: Option<String>,
    /// [default: the study's primary metric]
    #[arg(long, value_name = "M")]
    metric: Option<String>,
    /// How many instances to try, for each scenario and pair
    #[arg(long, value_name = "N", default_value_t = CounterexampleOptions::default().runs)]
    runs: u64,
    /// A new folder for what is found [default: results/NAME-worst]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    output: Output,
}

impl Counterexample {
    pub fn run(self, library: &Library, console: &Console) -> Result<()> {
        let library = self.threads.apply(library);
        let experiment = library.experiment(&library.file_or_builtin(&self.experiment)?)?;
        let Self { algorithm, against, metric, runs, out, .. } = self;
        let options = CounterexampleOptions { algorithm, against, metric, runs, out };
        let found = library.counterexample(&experiment, &options)?;
        console.table(&found.table().view(), self.output.format)
    }
}
