//! `gridsweep tune`

use std::path::PathBuf;

use anyhow::Result;
use gridsweep_library::{Library, TuneOptions, Tuned};

use crate::console::{Console, Format, wrapped};
use crate::flags::{Output, Threads};

/// The columns of `compare` that people need beside the findings.
const SHOWN: [&str; 7] = ["baseline", "pairs", "ratio", "difference", "p_value", "verdict", "note"];

/// Find an algorithm's best parameters, and judge them on unseen instances
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    gridsweep tune braun -a 'kpb(percent=5..100)' --runs 3000\n  \
    gridsweep tune granularity -a 'gbjs(granularity=log(5..320))' --runs 2000")]
pub struct Tune {
    /// An experiment file, or the name of a built-in one, for its scenarios and its baseline
    experiment: PathBuf,
    /// The algorithm, with LOW..HIGH, log(LOW..HIGH) or [A, B, C] for each parameter to tune
    #[arg(short, long, value_name = "ALG")]
    algorithm: String,
    /// The most runs of an algorithm on an instance, for training and judging together
    #[arg(long, value_name = "N", default_value_t = 2000)]
    runs: u64,
    /// [default: the study's primary metric]
    #[arg(long, value_name = "M")]
    metric: Option<String>,
    /// The results folder [default: results/NAME-tuned-ALGORITHM]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The most instances of each scenario to judge on, in place of the experiment's own count
    #[arg(long, value_name = "N")]
    instances: Option<u64>,
    /// Compute every run again, even if it is stored
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    output: Output,
}

impl Tune {
    pub fn run(self, library: &Library, console: &Console) -> Result<()> {
        let library = self.threads.apply_globally(library);
        let mut specification = library.file_or_builtin(&self.experiment)?;
        specification.instances = self.instances;
        let Self { algorithm, runs, metric, out, fresh, .. } = self;
        let options = TuneOptions { algorithm, runs, metric, out, fresh };
        let tuned = library.tune(&library.experiment(&specification)?, &options)?;
        console.note(format_args!(
            "The trials, a figure of each parameter's effect and the judging are in {}",
            tuned.run.folder.display()
        ));
        let printed = print(&tuned, self.output.format, console);
        tuned.run.require_no_failures()?;
        printed
    }
}

fn print(tuned: &Tuned, format: Format, console: &Console) -> Result<()> {
    if format == Format::Json {
        return console.line(format_args!("{:#}", tuned.to_json()));
    }
    console.remark(format_args!("\nBest: {}\n", tuned.best), format)?;
    let mut table = tuned.verdicts.view();
    if format == Format::Table {
        table.retain_columns(|name| SHOWN.iter().any(|shown| name.starts_with(shown)));
        table.drop_empty_columns();
    }
    if format == Format::Csv || !table.is_empty() {
        console.table(&table, format)?;
    }
    for finding in &tuned.findings {
        console.remark(format_args!("\n{}", wrapped(finding, "", "")), format)?;
    }
    Ok(())
}
