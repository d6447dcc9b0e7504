//! `gridsweep simulate`

use std::path::PathBuf;

use anyhow::Result;
use gridsweep_library::Library;

use crate::console::Console;
use crate::flags::{Columns, OtherKeys, Single};

/// Run one workload trace through a simulated grid
#[derive(clap::Args)]
#[command(override_usage = "gridsweep simulate <TRACE> -a <ALG>... [OPTIONS]")]
#[command(after_help = "Examples:\n  \
    gridsweep simulate examples/data/trace.swf -a easy -a conservative --plot queues.pdf\n  \
    gridsweep simulate examples/data/trace.swf --processors 256 --set sites=4 -a casa")]
pub struct Simulate {
    /// In SWF or GWF, from sacct, or a table with submit, run and width; gzipped or not
    trace: PathBuf,
    /// [default: the MaxProcs or MaxNodes of the trace's header]
    #[arg(long, value_name = "N", conflicts_with = "sites", allow_negative_numbers = true)]
    processors: Option<i64>,
    /// A table with processors, and perhaps name, nodes, speed and software; or Alea's .machines
    #[arg(long, value_name = "FILE")]
    sites: Option<PathBuf>,
    #[command(flatten)]
    columns: Columns,
    /// Recorded outages: on each line a start, a site, the seconds and node numbers
    #[arg(long, value_name = "FILE")]
    outages: Option<PathBuf>,
    /// What the policies are told of run times [default: users]
    #[arg(long, value_parser = ["users", "exact"], ignore_case = true)]
    estimates: Option<String>,
    /// Whether a job may run past its estimate [default: cut, unless the trace allows overuse]
    #[arg(long, value_name = "keep|cut")]
    overruns: Option<String>,
    #[command(flatten)]
    other_keys: OtherKeys,
    /// Write each job's record under each policy, as CSV
    #[arg(long, value_name = "FILE")]
    jobs_out: Option<PathBuf>,
    #[command(flatten)]
    single: Single,
}

impl Simulate {
    pub fn run(self, library: &Library, console: &Console) -> Result<()> {
        let mut keys = library.keys("grid")?;
        keys.set_path("trace", &self.trace)?;
        keys.set_if_given("processors", self.processors)?;
        if let Some(sites) = &self.sites {
            keys.set_path("sites_file", sites)?;
        }
        if let Some(outages) = &self.outages {
            keys.set_path("outages_file", outages)?;
        }
        self.columns.set(&mut keys)?;
        keys.set_if_given("estimates", self.estimates)?;
        keys.set_if_given("overruns", self.overruns)?;
        self.other_keys.set(&mut keys)?;
        let solved = self.single.solve(library, keys, self.jobs_out.as_deref().zip(Some("csv")))?;
        if let Some(path) = &self.jobs_out {
            solved.write_all_records(path)?;
        }
        self.single.presentation.show(&solved, console)
    }
}
