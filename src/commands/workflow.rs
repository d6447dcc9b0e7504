//! `gridsweep workflow`

use std::path::PathBuf;

use anyhow::Result;
use gridsweep_library::Library;

use crate::console::Console;
use crate::flags::{Columns, OtherKeys, Single};

/// Schedule your own workflow, and compare the algorithms
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example:\n  \
    gridsweep workflow --times examples/data/times.csv --edges examples/data/edges.csv -a heft peft"
)]
pub struct Workflow {
    /// A workflow as WfFormat, DAX, STG or DOT
    #[arg(required_unless_present = "times", conflicts_with_all = ["times", "edges"])]
    file: Option<PathBuf>,
    /// Or a table with each task's name, and then its time on each machine or its one run time
    #[arg(long, value_name = "FILE")]
    times: Option<PathBuf>,
    /// Beside --times, a table with from, to and data
    #[arg(long, value_name = "FILE")]
    edges: Option<PathBuf>,
    #[command(flatten)]
    columns: Columns,
    /// The machines' speeds, as 1,1.5 or 4x1,2x2. A task takes its run time over the speed
    #[arg(long, value_name = "LIST")]
    speeds: Option<String>,
    /// Or how many machines there are, of speed 1
    #[arg(long, value_name = "N")]
    machines: Option<i64>,
    /// The data that a link moves in a unit of time. It is needed where sizes are bytes [default:
    /// 1]
    #[arg(long, value_name = "RATE")]
    bandwidth: Option<f64>,
    /// Or a matrix of that, with a row for each sender
    #[arg(long, value_name = "FILE")]
    bandwidth_file: Option<PathBuf>,
    /// Or the time to move a mean edge's data, over a mean task's time
    #[arg(long, value_name = "RATIO")]
    ccr: Option<f64>,
    /// The time that each transfer takes besides [default: 0]
    #[arg(long, value_name = "TIME")]
    latency: Option<f64>,
    /// Show the algorithms times with noise of this coefficient of variation [default: 0]
    #[arg(long, value_name = "CV")]
    estimate_error: Option<f64>,
    /// Replay each plan with transfers that share each machine's link
    #[arg(long)]
    contention: bool,
    #[command(flatten)]
    other_keys: OtherKeys,
    /// Write the plan with the least makespan as CSV, with a row for each task
    #[arg(long, value_name = "FILE")]
    plan_out: Option<PathBuf>,
    #[command(flatten)]
    single: Single,
}

impl Workflow {
    pub fn run(self, library: &Library, console: &Console) -> Result<()> {
        let mut keys = library.keys("workflow")?;
        for (key, path) in [
            ("file", &self.file),
            ("times", &self.times),
            ("edges", &self.edges),
            ("bandwidth_file", &self.bandwidth_file),
        ] {
            if let Some(path) = path {
                keys.set_path(key, path)?;
            }
        }
        self.columns.set(&mut keys)?;
        keys.set_if_given("speeds", self.speeds)?;
        keys.set_if_given("machines", self.machines)?;
        keys.set_if_given("bandwidth", self.bandwidth)?;
        keys.set_if_given("ccr", self.ccr)?;
        keys.set_if_given("latency", self.latency)?;
        keys.set_if_given("estimate_error", self.estimate_error)?;
        keys.set_if_given("contention", self.contention.then_some(true))?;
        self.other_keys.set(&mut keys)?;
        self.single.solve_and_show(library, keys, self.plan_out.as_deref(), console)
    }
}
