//! Clusters with nodes: their files, cases worked by hand, and random ones.

mod by_hand;
mod files;
mod random;

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;

use gridsweep_core::{Draw, Inputs, Outline, Result, Seed, Settings, SimdLevel, Study, Value};
use gridsweep_grid::{GridStudy, Policy, Schedule, Time, World, check, registry, simulate};
use tempfile::TempDir;

type Instance = <GridStudy as Study>::Instance;

/// The columns of the logs here. Times are seconds from [`EPOCH`].
const HEADING: &str = "JobID|JobIDRaw|User|Account|Partition|QOS|Submit|Eligible|Start|End|\
    Timelimit|ReqCPUS|NCPUS|ReqNodes|NNodes|ReqTRES|AllocTRES|NodeList|State|Constraints|Flags|\
    SubmitLine";
const EPOCH: Time = 1_800_000_000;
/// With these, a job starts in the second in which it can.
const PROMPT: &str = "SchedulerParameters=batch_sched_delay=0,bf_interval=1,bf_resolution=1\n\
    AccountingStorageEnforce=limits\n";

/// A scenario's files and keys.
struct Case {
    folder: TempDir,
    keys: Vec<(&'static str, Value)>,
}

impl Case {
    /// A cluster, and a log of jobs. See [`record`] for their form.
    fn new(conf: &str, jobs: &[&str]) -> Self {
        let records: Vec<String> = jobs.iter().zip(1..).map(|(job, id)| record(id, job)).collect();
        Self { folder: TempDir::new().unwrap(), keys: Vec::new() }
            .file("slurm_conf", &format!("{PROMPT}{conf}"))
            .file("trace", &format!("{HEADING}\n{}\n", records.join("\n")))
    }

    /// Gives a key a file, which is named after it.
    fn file(self, key: &'static str, text: &str) -> Self {
        self.write(key, text);
        self.key(key, key)
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn key(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        self.keys.retain(|(other, _)| *other != key);
        self.keys.push((key, value.into()));
        self
    }

    fn without(mut self, key: &str) -> Self {
        self.keys.retain(|(other, _)| *other != key);
        self
    }

    fn read(&self, index: u64) -> Result<(Instance, Outline)> {
        let about = GridStudy::about();
        let mut settings = Settings::new(about.scenario_keys).relative_to(self.folder.path());
        for (key, value) in &self.keys {
            settings.set(settings.key("key", key)?, value)?;
        }
        let options = Settings::new(about.options);
        let (scenario, outline) = GridStudy::scenario(settings, &options, &mut Inputs::default())?;
        let draw = Draw { seed: Seed(index), index, scenario_seed: Seed(1) };
        Ok((GridStudy::instance(&scenario, draw, &mut SimdLevel::detect()), outline))
    }

    #[track_caller]
    fn instance(&self) -> Instance {
        self.read(0).unwrap().0
    }

    #[track_caller]
    fn notes(&self) -> String {
        self.read(0).unwrap().1.notes.join("\n")
    }

    #[track_caller]
    fn error(&self) -> String {
        self.read(0).unwrap_err().to_string()
    }

    /// Each job's start, or -1 if it has none.
    #[track_caller]
    fn starts(&self, policy: &str) -> Vec<Time> {
        let instance = self.instance();
        let mut starts = vec![-1; instance.world().jobs.len()];
        for attempt in run(policy, instance.world()).attempts {
            starts[attempt.job as usize] = attempt.start;
        }
        starts
    }

    /// Each job's nodes.
    #[track_caller]
    fn nodes(&self, policy: &str) -> Vec<Vec<u32>> {
        let instance = self.instance();
        let schedule = run(policy, instance.world());
        let mut nodes = vec![Vec::new(); instance.world().jobs.len()];
        for placement in &schedule.placements {
            nodes[schedule.attempts[placement.attempt].job as usize].push(placement.node);
        }
        nodes
    }
}

/// sacct's record of a job that is written as `submit run cpus`, and then any settings such as
/// `nodes=2`. Its limit is its run time, and it really started when it was submitted, unless they
/// say otherwise. `line` takes all that follows it.
fn record(id: u32, job: &str) -> String {
    let (job, line) = job.split_once(" line=").unwrap_or((job, "job.sh"));
    let words: Vec<&str> = job.split_whitespace().collect();
    let settings: BTreeMap<&str, &str> =
        words[3..].iter().filter_map(|it| it.split_once('=')).collect();
    let text = |key: &str, default: &str| settings.get(key).copied().unwrap_or(default).to_owned();
    let time = |key: &str, default: &str| EPOCH + text(key, default).parse::<Time>().unwrap();
    let [submit, run, cpus] = [words[0], words[1], words[2]];
    let nodes = text("nodes", "1");
    let given_cpus = text("given", cpus);
    let given_nodes = text("given_nodes", &nodes);
    let others = format!("mem={},gres/gpu={}", text("mem", "0"), text("gpus", "0"));
    let start = time("start", submit);
    let [start, end, state] = match settings.get("cancel") {
        Some(_) => ["None".to_owned(), time("cancel", "").to_string(), "CANCELLED by 1".to_owned()],
        None => [
            start.to_string(),
            (start + run.parse::<Time>().unwrap()).to_string(),
            "COMPLETED".to_owned(),
        ],
    };
    [
        text("task", &id.to_string()),
        id.to_string(),
        text("user", "ann"),
        text("account", "lab"),
        text("partition", ""),
        text("qos", "normal"),
        time("", submit).to_string(),
        time("eligible", submit).to_string(),
        start,
        end,
        text("limit", run),
        cpus.to_owned(),
        given_cpus.clone(),
        nodes.clone(),
        given_nodes.clone(),
        format!("cpu={cpus},node={nodes},{others}"),
        format!("cpu={given_cpus},node={given_nodes},{others}"),
        text("on", ""),
        state,
        text("needs", ""),
        "SchedMain".to_owned(),
        format!("sbatch {line}"),
    ]
    .join("|")
}

/// Runs a policy, and holds its schedule to the checker.
#[track_caller]
fn run_policy(policy: &mut dyn Policy, world: &World, simd: SimdLevel) -> Schedule {
    let schedule = simulate(world, policy, Seed(1), simd).unwrap();
    check(world, &schedule).unwrap();
    schedule
}

#[track_caller]
fn run(name: &str, world: &World) -> Schedule {
    run_policy(&mut *registry().build_named(name).unwrap(), world, SimdLevel::detect())
}

/// The same instance, after a round trip through its tables.
fn through_tables(instance: &Instance) -> Instance {
    let tables = GridStudy::to_tables(instance).unwrap();
    let read = GridStudy::from_tables(&tables, &Settings::default(), &mut SimdLevel::detect());
    Arc::clone(&read.unwrap().0)
}
