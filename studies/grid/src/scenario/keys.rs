//! The keys of a grid scenario.

use std::path::PathBuf;

use gridsweep_core::{Declaration, Key, Kind, choices, keys};

use crate::Overruns;
use crate::world::{MAX_JOBS, MAX_PROCESSORS, MAX_SITES};

choices! {
    /// What a policy is told of run times.
    pub enum Estimates {
        Users = "users",
        Exact = "exact",
    }
}

choices! {
    /// One of two sets of instances that share no job.
    pub enum Split {
        Train = "train",
        Test = "test",
    }
}

const SHARE: Kind = Kind::Number(0.0, 1.0);
const DAILY: Kind = Kind::Number(0.0, 1e3);

pub const TRACE: Key<Option<PathBuf>> = Key::new(
    "trace",
    Kind::File,
    "A trace in SWF, GWF, from sacct or as a table, in place of generated jobs",
)
.holds_items();
pub const OVERRUNS: Key<Option<Overruns>> = Key::word(
    "overruns",
    "What becomes of its run times past the estimate: cut, unless its header allows them",
)
.treatment();
pub const WINDOW: Key<Option<usize>> = Key::new(
    "window",
    Kind::Whole(1, MAX_JOBS as i64),
    "Makes each instance a stretch of this many of its jobs, which no other shares",
);
pub const SPLIT: Key<Option<Split>> = Key::word(
    "split",
    "Keeps to the first or the second half of a trace, or to other generated jobs",
);
pub const JOB_COUNT: Key<usize> =
    Key::new("job_count", Kind::Whole(1, MAX_JOBS as i64), "How many jobs to generate").or("5000");
pub const USERS: Key<usize> =
    Key::new("users", Kind::Whole(1, 1 << 20), "How many users submit them").or("50");
pub const LOAD: Key<Option<f64>> = Key::new(
    "load",
    Kind::Number(0.001, 100.0),
    "Work offered over what the sites can do: 0.7 unless given, or a trace's own",
)
.treatment();
pub const ESTIMATES: Key<Estimates> =
    Key::word("estimates", "What the policy is told of run times").or("users").treatment();
pub const DEADLINE_SHARE: Key<f64> =
    Key::new("deadline_share", SHARE, "The share of jobs given a deadline").or("0").treatment();
pub const SOFTWARE_SHARE: Key<f64> =
    Key::new("software_share", SHARE, "The share given a software need").or("0").treatment();
// Generated jobs are as wide as their sites allow, so only a trace has the same jobs on any sites.
pub const PROCESSORS: Key<Option<u64>> = Key::new(
    "processors",
    Kind::Whole(1, MAX_PROCESSORS as i64),
    "In all sites: 256 unless given, or what a trace's header says",
)
.treatment_beside(&TRACE.declaration);
pub const SITES: Key<usize> =
    Key::new("sites", Kind::Whole(1, MAX_SITES as i64), "How many sites share them equally")
        .or("1")
        .treatment_beside(&TRACE.declaration);
pub const SPEED_RATIO: Key<f64> =
    Key::new("speed_ratio", Kind::Number(1.0, 1e3), "The last site's speed; the first's is 1")
        .or("1")
        .treatment();
pub const SITES_FILE: Key<Option<PathBuf>> = Key::new(
    "sites_file",
    Kind::File,
    "Sites as a table or Alea's .machines, in place of those three",
)
.treatment_beside(&TRACE.declaration);
pub const SLURM_CONF: Key<Option<PathBuf>> = Key::new(
    "slurm_conf",
    Kind::File,
    "A cluster with nodes, from its slurm.conf, in place of sites",
)
.treatment_beside(&TRACE.declaration);
pub const NODES_FILE: Key<Option<PathBuf>> =
    Key::new("nodes_file", Kind::File, "The same, from a table of nodes")
        .treatment_beside(&TRACE.declaration);
pub const ACCOUNTS_FILE: Key<Option<PathBuf>> =
    Key::new("accounts_file", Kind::File, "Its accounts, shares and limits, from sacctmgr dump")
        .treatment_beside(&TRACE.declaration);
pub const QOS_FILE: Key<Option<PathBuf>> =
    Key::new("qos_file", Kind::File, "Its qualities of service, from sacctmgr show qos")
        .treatment();
pub const NODE_SCALE: Key<String> = Key::new(
    "node_scale",
    Kind::Any,
    "What its numbers of nodes are multiplied by: all, as 1.25, or some kinds, as \"gpu=2\"",
)
.or("1")
.treatment();
pub const MAX_TIME: Key<Option<String>> = Key::new(
    "max_time",
    Kind::Any,
    "A limit on estimates, at which jobs are cut: seconds, or as \"12:00:00\" or \"2-0\"",
)
.treatment();
pub const COLUMN: Key<Option<String>> = Key::new(
    "column",
    Kind::Text,
    "Where a column of the sites, nodes or jobs is, as \"speed=MHz*0.001\"",
)
.treatment_beside(&TRACE.declaration);
pub const FAULT_RATE: Key<f64> =
    Key::new("fault_rate", SHARE, "The chance that an attempt stops part way").or("0").treatment();
pub const OUTAGE_RATE: Key<f64> = Key::new(
    "outage_rate",
    DAILY,
    "How often a site loses a quarter of its nodes, a day, repair time aside",
)
.or("0")
.treatment();
pub const LINK_RATE: Key<f64> =
    Key::new("link_rate", DAILY, "How often it cannot be reached, likewise").or("0").treatment();
pub const SLOWNESS_RATE: Key<f64> =
    Key::new("slowness_rate", DAILY, "How often it runs at half speed, likewise")
        .or("0")
        .treatment();
pub const REPAIR_TIME: Key<f64> =
    Key::new("repair_time", Kind::Number(1.0, 1e9), "The mean seconds that those three last")
        .or("7200")
        .treatment();
pub const OUTAGES_FILE: Key<Option<PathBuf>> =
    Key::new("outages_file", Kind::File, "Recorded outages: start, site, seconds and node numbers")
        .treatment();
pub const RETRIES: Key<u64> =
    Key::new("retries", Kind::Whole(0, 1000), "How often a killed job is submitted again")
        .or("3")
        .treatment();

pub const ALL: &[Declaration] = keys![
    TRACE,
    OVERRUNS,
    WINDOW,
    SPLIT,
    JOB_COUNT,
    USERS,
    LOAD,
    ESTIMATES,
    DEADLINE_SHARE,
    SOFTWARE_SHARE,
    PROCESSORS,
    SITES,
    SPEED_RATIO,
    SITES_FILE,
    SLURM_CONF,
    NODES_FILE,
    ACCOUNTS_FILE,
    QOS_FILE,
    NODE_SCALE,
    MAX_TIME,
    COLUMN,
    gridsweep_input::SHEET,
    FAULT_RATE,
    OUTAGE_RATE,
    LINK_RATE,
    SLOWNESS_RATE,
    REPAIR_TIME,
    OUTAGES_FILE,
    RETRIES,
    gridsweep_core::tables::TABLES,
];
