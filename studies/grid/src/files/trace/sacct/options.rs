//! The options of `sbatch` in a record's `SubmitLine`, where they say more than sacct's columns do.

use crate::cluster::values;

/// The options that never have a value in the next word.
const FLAGS: &str = "-H -O -Q -W -k -s -v --contiguous --exclusive --get-user-env --hold --nice \
    --no-kill --no-requeue --overcommit --oversubscribe --parsable --pty --quiet --requeue \
    --spread-job --verbose --wait";

/// The options that affect scheduling and are not modelled, each with its short form.
const LEFT_OUT: [(&str, &str); 9] = [
    ("--contiguous", ""),
    ("--exclude", "-x"),
    ("--licenses", "-L"),
    ("--nice", ""),
    ("--nodelist", "-w"),
    ("--prefer", ""),
    ("--reservation", ""),
    ("--switches", ""),
    ("--time-min", ""),
];

#[derive(Default)]
pub struct Options {
    pub tasks: Option<u32>,
    pub cpus_per_task: Option<u32>,
    pub fixes_nodes: bool,
    pub is_memory_per_cpu: Option<bool>,
    pub is_exclusive: bool,
    pub gpus: Option<Gpus>,
    pub throttle: Option<u32>,
    pub left_out: Option<&'static str>,
}

/// A request for GPUs.
pub struct Gpus {
    count: u32,
    per: Per,
    pub model: Option<String>,
}

enum Per {
    Job,
    Node,
    Task,
}

impl Options {
    /// Those of a command that cannot be told from the text beside it.
    pub fn unreadable() -> Self {
        Self { left_out: Some("a SubmitLine that runs into other text"), ..Self::default() }
    }

    /// Reads the options before the script's name. Those after it are the script's own.
    pub fn read(command: &str) -> Self {
        let mut options = Self::default();
        let mut words = shlex::Shlex::new(command).skip(1);
        while let Some(word) = words.next().filter(|word| word.starts_with('-')) {
            let (name, attached) = match word.split_once('=') {
                Some((name, value)) if word.starts_with("--") => (name, value),
                _ if word.starts_with("--") => (&*word, ""),
                _ => word.split_at(word.floor_char_boundary(2)),
            };
            let is_flag = FLAGS.split_whitespace().any(|flag| flag == name);
            let next = if attached.is_empty() && !is_flag { words.next() } else { None };
            options.set(name, next.as_deref().unwrap_or(attached));
        }
        options
    }

    fn set(&mut self, name: &str, value: &str) {
        match name {
            "-n" | "--ntasks" => self.tasks = value.parse().ok(),
            "-c" | "--cpus-per-task" => self.cpus_per_task = value.parse().ok(),
            "-N" | "--nodes" | "--ntasks-per-node" => self.fixes_nodes = true,
            "--mem" => self.is_memory_per_cpu = Some(false),
            "--mem-per-cpu" => self.is_memory_per_cpu = Some(true),
            "--exclusive" if value.is_empty() => self.is_exclusive = true,
            "--exclusive" => self.left_out = Some("--exclusive with a value"),
            "--gres" => self.gpus = Gpus::of_gres(value),
            "-G" | "--gpus" => self.gpus = Some(Gpus::new(value, Per::Job)),
            "--gpus-per-node" => self.gpus = Some(Gpus::new(value, Per::Node)),
            "--gpus-per-task" => self.gpus = Some(Gpus::new(value, Per::Task)),
            "-a" | "--array" => self.throttle = throttle_in(value),
            _ => {
                let known = LEFT_OUT.iter().find(|(long, short)| name == *long || name == *short);
                self.left_out = self.left_out.or(known.map(|(long, _)| *long));
            }
        }
    }
}

impl Gpus {
    /// Those in a list such as `gpu:a100:2,mps:50`, which is for each node.
    pub fn of_gres(list: &str) -> Option<Self> {
        let mut items = values::list(list).map(|item| item.split_once(':').unwrap_or((item, "")));
        items.find(|(name, _)| *name == "gpu").map(|(_, rest)| Self::new(rest, Per::Node))
    }

    /// Reads `a100:2`, of which either part may be missing.
    fn new(text: &str, per: Per) -> Self {
        let (model, last) = text.rsplit_once(':').unwrap_or(("", text));
        let (model, count) = last.parse().map_or((text, 1), |count| (model, count));
        Self { count, per, model: (!model.is_empty()).then(|| model.to_owned()) }
    }

    /// How many a job needs, if it has so many nodes and tasks.
    pub fn in_all(&self, nodes: u32, tasks: u32) -> u32 {
        self.count.saturating_mul(match self.per {
            Per::Job => 1,
            Per::Node => nodes,
            Per::Task => tasks,
        })
    }
}

/// The limit in a range of tasks such as `1-9%2`.
pub fn throttle_in(tasks: &str) -> Option<u32> {
    tasks.split_once('%')?.1.trim_end_matches(']').parse().ok()
}
