//! `gridsweep group`

use std::path::PathBuf;

use anyhow::Result;
use gridsweep_library::Library;

use crate::console::Console;
use crate::flags::{Columns, Single};

/// Batch your own jobs onto your own resources, and compare the rules
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    gridsweep group --jobs examples/data/jobs.csv --resources examples/data/resources.csv \
    -a balanced gbjs --plan-out plan.csv")]
pub struct Group {
    /// A table with length_mi, and perhaps data_mbit, memory_mb, priority and name
    #[arg(long, value_name = "FILE")]
    jobs: PathBuf,
    /// A table with mips, and perhaps bandwidth_mbit_s, memory_mb, startup_s, price_per_s and name
    #[arg(long, value_name = "FILE")]
    resources: PathBuf,
    #[command(flatten)]
    columns: Columns,
    /// Seconds that the broker takes to send a group [default: 10]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    dispatch_overhead: Option<f64>,
    /// Write the plan with the least makespan as CSV, with a row for each job
    #[arg(long, value_name = "FILE")]
    plan_out: Option<PathBuf>,
    #[command(flatten)]
    single: Single,
}

impl Group {
    pub fn run(self, library: &Library, console: &Console) -> Result<()> {
        let mut keys = library.keys("grouping")?;
        keys.set_path("jobs_file", &self.jobs)?;
        keys.set_path("resources_file", &self.resources)?;
        self.columns.set(&mut keys)?;
        keys.set_if_given("dispatch_overhead", self.dispatch_overhead)?;
        self.single.solve_and_show(library, keys, self.plan_out.as_deref(), console)
    }
}
