//! `gridsweep map`

use std::path::PathBuf;

use anyhow::Result;
use gridsweep_library::Library;

use crate::console::Console;
use crate::flags::{Columns, Single};

/// Map the tasks of one ETC matrix to its machines
#[derive(clap::Args)]
#[command(override_usage = "gridsweep map <FILE> -a <ALG>... [OPTIONS]\n       \
    gridsweep map --lengths <FILE> <--machines <FILE>|--speeds <LIST>> -a <ALG>... [OPTIONS]")]
#[command(after_help = "Examples:\n  \
    gridsweep map examples/data/times.csv -a min-min -a 'kpb(percent=50)'\n  \
    gridsweep map --lengths examples/data/jobs.csv --speeds 500,1000,2000 -a max-min")]
pub struct Map {
    /// The matrix, as text, .xlsx or .npy: a row for each task, or for each task and machine, or
    /// one value on each line
    #[arg(required_unless_present = "lengths", conflicts_with_all = ["lengths", "speeds"])]
    file: Option<PathBuf>,
    /// Tasks' lengths in MI, in place of a matrix: one on each line, or a table with length_mi
    #[arg(long, value_name = "FILE")]
    lengths: Option<PathBuf>,
    /// A table with mips, and perhaps name, count, busy_watts, idle_watts and price_per_s
    #[arg(long, value_name = "FILE", conflicts_with = "speeds")]
    machines: Option<PathBuf>,
    /// The machines' MIPS, as 500,1000,2000 or 4x500,2x1000
    #[arg(long, value_name = "LIST")]
    speeds: Option<String>,
    #[command(flatten)]
    columns: Columns,
    /// The size of a file that does not show it
    #[arg(long, value_name = "TASKSxMACHINES")]
    shape: Option<String>,
    /// Whether the first row is a heading, where it could also be a task
    #[arg(long, value_name = "yes|no")]
    heading: Option<String>,
    /// How many of the first columns are names or numbers of rows, and not times
    #[arg(long, value_name = "N")]
    name_columns: Option<usize>,
    /// What each row stands for
    #[arg(long, value_name = "tasks|machines")]
    rows: Option<String>,
    /// What empty and NA cells mean: a mistake, or that the task cannot run on that machine
    #[arg(long, value_name = "refused|forbidden")]
    missing: Option<String>,
    /// Show algorithms the times with log-normal noise of this coefficient of variation
    #[arg(long, value_name = "CV", allow_negative_numbers = true)]
    estimate_error: Option<f64>,
    /// Write the best plan with the machine prices that prove its lower bound, as JSON
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    #[command(flatten)]
    single: Single,
}

impl Map {
    pub fn run(self, library: &Library, console: &Console) -> Result<()> {
        let mut keys = library.keys("mapping")?;
        let files =
            [("file", self.file), ("lengths", self.lengths), ("machines_file", self.machines)];
        for (key, path) in files {
            if let Some(path) = path {
                keys.set_path(key, &path)?;
            }
        }
        keys.set_if_given("speeds", self.speeds)?;
        self.columns.set(&mut keys)?;
        keys.set_if_given("missing", self.missing)?;
        keys.set_if_given("estimate_error", self.estimate_error)?;
        keys.set_if_given("shape", self.shape)?;
        keys.set_if_given("heading", self.heading)?;
        keys.set_if_given("name_columns", self.name_columns)?;
        keys.set_if_given("rows", self.rows)?;
        let export = self.certificate.as_deref().zip(Some("json"));
        let solved = self.single.solve(library, keys, export)?;
        if let Some(path) = &self.certificate {
            solved.write_certificate(path)?;
        }
        self.single.presentation.show(&solved, console)
    }
}
