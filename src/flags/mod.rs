//! The flags that several commands share.

mod single;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use gridsweep_library::{
    Experiment, Library, MAX_INSTANCES, Question, ReplayOptions, usual_folder,
};
pub use single::{Columns, OtherKeys, Presentation, Single};

use crate::console::Format;

#[derive(clap::Args)]
pub struct Output {
    /// How to print the results
    #[arg(long, value_enum, default_value = "table", ignore_case = true)]
    pub format: Format,
}

#[derive(clap::Args)]
pub struct Threads {
    /// The most threads to use [default: the CPUs that this process may use]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
}

impl Threads {
    /// The library, held to this many threads.
    pub fn apply(&self, library: &Library) -> Library {
        library.clone().with_threads(self.threads.map_or(library.host.threads, usize::from))
    }

    /// As `apply`, but it also limits rayon's global pool. Commands that check stored parts or
    /// judge results need this, since that work runs on the global pool.
    pub fn apply_globally(&self, library: &Library) -> Library {
        let library = self.apply(library);
        // If a program that embeds the command line has made that pool already, its choice stands.
        let _ = rayon::ThreadPoolBuilder::new().num_threads(library.host.threads).build_global();
        library
    }
}

/// An experiment and its results folder.
#[derive(clap::Args)]
pub struct Target {
    /// An experiment file, or the name of a built-in one
    pub experiment: PathBuf,
    /// The results folder [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Instances for each scenario, in place of the experiment's own count
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_INSTANCES))]
    pub instances: Option<u64>,
}

impl Target {
    pub fn load(&self, library: &Library) -> Result<Experiment> {
        let mut specification = library.file_or_builtin(&self.experiment)?;
        specification.instances = self.instances;
        Ok(library.experiment(&specification)?)
    }

    pub fn folder(&self, experiment: &Experiment) -> PathBuf {
        self.out.clone().unwrap_or_else(|| usual_folder(experiment))
    }
}

/// A finished results folder, whose rows are to be run again.
#[derive(clap::Args)]
pub struct Stored {
    /// A results folder
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    /// Where the experiment's relative paths start, if it or the results have moved
    #[arg(long, value_name = "DIR")]
    inputs: Option<PathBuf>,
    /// Also run the Python functions and commands that the results name
    #[arg(long)]
    trust: bool,
}

impl Stored {
    pub fn options(&self) -> ReplayOptions {
        ReplayOptions { inputs: self.inputs.clone(), trust: self.trust }
    }
}

#[derive(clap::Args)]
pub struct QuestionFlags {
    /// Compare each algorithm with itself, across the values of this treatment
    #[arg(long, value_name = "KEY")]
    pub across: Option<String>,
    /// An algorithm, or with --across a value [default: the experiment's, or the first value]
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    /// [default: the study's primary metric]
    #[arg(long, value_name = "M")]
    metric: Option<String>,
    /// The margin for "equivalent" [default: 0.005 for a ratio; a difference has its metric's own]
    #[arg(long, value_name = "MARGIN")]
    negligible: Option<f64>,
}

impl From<QuestionFlags> for Question {
    fn from(QuestionFlags { baseline, metric, negligible, .. }: QuestionFlags) -> Self {
        Self { baseline, metric, negligible, ..Self::default() }
    }
}

/// Reads a time such as `10ms`. A bare number is seconds.
pub fn parse_time(text: &str) -> Result<Duration> {
    let time = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds)?,
        Err(_) => humantime::parse_duration(text)?,
    };
    let allowed = Duration::from_micros(1)..=Duration::from_secs(86_400);
    ensure!(allowed.contains(&time), "it must be from 1us to 24h");
    Ok(time)
}
