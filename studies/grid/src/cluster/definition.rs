//! What a cluster's files say, in one form, and the list of what is not modelled.
//!
//! A setting is dropped only if it is known to have no bearing on a replay. Any other that nothing
//! here reads is named to the user, so a setting of a later Slurm is not lost in silence.

use std::fmt;
use std::sync::Arc;

use gridsweep_core::{Error, Result, choices};
use gridsweep_input::excerpt;

choices! {
    /// What a definition is of.
    pub enum Subject {
        /// Settings of the whole cluster.
        Cluster = "cluster",
        Nodes = "nodes",
        NodeSet = "nodeset",
        Partition = "partition",
        Account = "account",
        User = "user",
        Qos = "qos",
        /// A change in the number of some nodes.
        Scale = "scale",
    }
}

/// One line of a file: a thing's name, and its settings. A later setting replaces an earlier one.
#[derive(Debug, Clone)]
pub struct Definition {
    pub subject: Subject,
    pub name: String,
    pub settings: Vec<(String, String)>,
    pub place: Place,
}

/// Where a definition stands, for messages.
#[derive(Debug, Clone)]
pub struct Place {
    pub file: Arc<str>,
    /// It is 0 for what comes from no file.
    pub line: usize,
}

/// The settings that are not modelled, for each file that has any.
#[derive(Debug, Default)]
pub struct Unmodelled(pub Vec<(Arc<str>, Vec<String>)>);

/// Values by which a setting is turned off.
const INERT_VALUES: [&str; 13] = [
    "",
    "all",
    "0",
    "-1",
    "no",
    "off",
    "none",
    "up",
    "infinite",
    "unlimited",
    "00:00:00",
    "cluster",
    "(null)",
];
/// No more settings than this are named for one file.
const MOST_NAMED: usize = 200;

impl Subject {
    /// The definitions that are of this subject.
    pub fn among(self, definitions: &[Definition]) -> impl Iterator<Item = &Definition> {
        definitions.iter().filter(move |definition| definition.subject == self)
    }

    /// How the names start of the settings that have no bearing on a replay. They are about
    /// daemons, or about what happens inside a job, or they act at submission, which a log shows.
    fn harmless(self) -> &'static str {
        match self {
            Self::Cluster => {
                "accountingstorageb accountingstorageex accountingstorageh accountingstoragel \
                 accountingstoragep accountingstoraget accountingstorageu accountingstore \
                 acctgather allowspec auth backup batchstart bcast cachegroups cert checkpoint \
                 clifilter clustername communication control corespec cpufreq cred crypto \
                 dataparser debug defaultstorage defcpu defmem dependency disableroot eio \
                 enforcepartlimits epilogmsg extsensors fairsharedampening fastschedule firstjob \
                 getenv gpufreq grestypes groupupdate hash healthcheck inactive interactive \
                 jobacct jobcomp jobcontainer jobcredential jobfile jobrequeue jobsubmit keepalive \
                 kill launch log mail maxarray maxbatch maxdbd maxjobid maxnodecount maxstep \
                 maxtasks message minjob mpi plug prep private proctrack \
                 prologepilogtimeout prologflags propagate reboot reconfig requeue resume resv \
                 returnto route salloc schedulerport scron slurm srun statesave suspendexc \
                 suspendprogram suspendrate suspendtimeout switch task tcp tls tmpfs track \
                 treewidth unkillable usepam vsize waittime x11"
            }
            Self::Nodes => "bcastaddr comment cpubind nodeaddr nodehostname port reason tmpdisk",
            Self::Partition => {
                "allocnodes alternate cpubind defaulttime defcpu defmem disableroot hidden"
            }
            Self::Account | Self::User => {
                "adminlevel classification comment coordinator defaultwckey description \
                 organization qos wckey"
            }
            Self::Qos => "descr id",
            Self::NodeSet | Self::Scale => "",
        }
    }
}

impl Definition {
    pub fn new(subject: Subject, name: &str, place: Place) -> Self {
        Self { subject, name: name.to_owned(), settings: Vec::new(), place }
    }

    /// Adds a setting, unless it is harmless. Passwords are among those, so none is ever kept.
    pub fn set(&mut self, key: &str, value: &str) {
        let lowered = key.to_lowercase();
        if !self.subject.harmless().split_whitespace().any(|start| lowered.starts_with(start)) {
            self.settings.push((key.to_owned(), value.to_owned()));
        }
    }

    /// The same, as a step in building one.
    pub fn with(mut self, key: &str, value: impl fmt::Display) -> Self {
        self.set(key, &value.to_string());
        self
    }

    /// Gives each setting to `take`, with its key in lower case. That says whether it knows the
    /// key, and lists any parts of the value that it leaves out.
    pub fn read(
        &self,
        unmodelled: &mut Unmodelled,
        mut take: impl FnMut(&str, &str, &mut Vec<String>) -> Result<bool>,
    ) -> Result<()> {
        for (key, value) in &self.settings {
            let mut left_out = Vec::new();
            let is_known = take(&key.to_lowercase(), value, &mut left_out)
                .map_err(|cause| self.fault(format!("{key} is {}, {cause}", excerpt(value))))?;
            if !is_known && !is_inert(value) {
                unmodelled.add(&self.place, key.clone());
            }
            for part in left_out {
                unmodelled.add(&self.place, format!("{key}={part}"));
            }
        }
        Ok(())
    }

    /// An error in this definition.
    pub fn fault(&self, cause: impl fmt::Display) -> Error {
        Error::new(cause).at(&self.place)
    }
}

fn is_inert(value: &str) -> bool {
    let value = value.to_lowercase();
    INERT_VALUES.contains(&&*value) || value.ends_with("/none") || value.ends_with("/default")
}

impl Place {
    /// The place of what the user gave as something other than a line of a file.
    pub fn named(name: &str) -> Self {
        Self { file: name.into(), line: 0 }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => f.write_str(&self.file),
            line => write!(f, "{}: line {line}", self.file),
        }
    }
}

impl Unmodelled {
    fn add(&mut self, place: &Place, setting: String) {
        let position = self.0.iter().position(|(file, _)| *file == place.file);
        let position = position.unwrap_or_else(|| {
            self.0.push((place.file.clone(), Vec::new()));
            self.0.len() - 1
        });
        let settings = &mut self.0[position].1;
        let setting = if settings.len() < MOST_NAMED { setting } else { "and more".to_owned() };
        if !settings.contains(&setting) {
            settings.push(setting);
        }
    }
}
