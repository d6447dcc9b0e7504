//! `gridsweep simulate`

use std::path::PathBuf;

use anyhow::Result;
use gridsweep_library::Library;

use crate::console::Console;
use crate::flags::{Columns, OtherKeys, Single};

/// Run one workload trace through a simulated cluster or grid
#[derive(clap::Args)]
#[command(override_usage = "gridsweep simulate <TRACE> -a <ALG>... [OPTIONS]")]
#[command(after_help = "Examples:\n  \
    gridsweep simulate examples/data/trace.swf -a easy -a conservative --plot queues.pdf\n  \
    gridsweep simulate examples/data/trace.swf --processors 256 --set sites=4 -a casa\n  \
    gridsweep simulate examples/cluster/jobs.sacct --slurm-conf examples/cluster/slurm.conf -a \
    slurm")]
pub struct Simulate {
    /// In SWF or GWF, from sacct, or a table with submit, run and width; gzipped or not
    trace: PathBuf,
    /// [default: the MaxProcs or MaxNodes of the trace's header]
    #[arg(long, value_name = "N", conflicts_with = "sites", allow_negative_numbers = true)]
    processors: Option<i64>,
    /// A table with processors, and perhaps name, nodes, speed and software; or Alea's .machines
    #[arg(long, value_name = "FILE")]
    sites: Option<PathBuf>,
    /// A cluster with nodes, from its slurm.conf
    #[arg(long, value_name = "FILE", conflicts_with_all = ["processors", "sites", "nodes"])]
    slurm_conf: Option<PathBuf>,
    /// The same, from a table with cpus, and perhaps name, count, memory, gpus, features and
    /// partitions
    #[arg(long, value_name = "FILE", conflicts_with_all = ["processors", "sites"])]
    nodes: Option<PathBuf>,
    /// Its shares and limits, from `sacctmgr dump` [default: the log's accounts, with equal shares]
    #[arg(long, value_name = "FILE")]
    accounts: Option<PathBuf>,
    /// Its qualities of service, from `sacctmgr --parsable2 show qos`
    #[arg(long, value_name = "FILE")]
    qos: Option<PathBuf>,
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
    /// Also show who gains and who loses against the first algorithm. --plot then draws that
    #[arg(long, value_parser = ["user", "account", "partition", "width"], ignore_case = true)]
    by: Option<String>,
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
        for (key, path) in [
            ("sites_file", &self.sites),
            ("slurm_conf", &self.slurm_conf),
            ("nodes_file", &self.nodes),
            ("accounts_file", &self.accounts),
            ("qos_file", &self.qos),
            ("outages_file", &self.outages),
        ] {
            if let Some(path) = path {
                keys.set_path(key, path)?;
            }
        }
        self.columns.set(&mut keys)?;
        keys.set_if_given("estimates", self.estimates)?;
        keys.set_if_given("overruns", self.overruns)?;
        self.other_keys.set(&mut keys)?;
        let export = self.jobs_out.as_deref().zip(Some("csv"));
        let (solved, groups) = match &self.by {
            Some(by) => {
                let (solved, groups) = self.single.solve_by(library, keys, export, by)?;
                (solved, Some(groups))
            }
            None => (self.single.solve(library, keys, export)?, None),
        };
        if let Some(path) = &self.jobs_out {
            solved.write_all_records(path)?;
        }
        match groups {
            Some(groups) => self.single.presentation.show_by(&solved, &groups, console),
            None => self.single.presentation.show(&solved, console),
        }
    }
}
