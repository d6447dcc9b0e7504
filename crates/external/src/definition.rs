//! What a `[custom.NAME]` section says.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use gridsweep_core::{Error, Failure, Interface, Result};
use xxhash_rust::xxh3::xxh3_128;

/// A worker has at least this long to start, since imports may take longer than any call, above all
/// on a cluster's shared disk.
const LEAST_START_TIMEOUT: Duration = Duration::from_secs(30);

/// What to run.
#[derive(Debug, Clone)]
pub enum Launch {
    /// A Python function or class, which gridsweep's own worker serves.
    Python {
        /// The interpreter's path, or its name on the `PATH`.
        interpreter: String,
        /// Where the worker finds it.
        function: Function,
    },
    /// A Python callable of this very process, which is called on the thread that needs it.
    InProcess(Arc<dyn Server>),
    /// A program that speaks the protocol itself, followed by its arguments.
    Command(Vec<String>),
}

/// Where a worker finds a Python function or class.
#[derive(Debug, Clone)]
pub enum Function {
    /// In a file.
    InFile {
        /// The file's path.
        file: String,
        /// Its name in that file.
        name: String,
    },
    /// Among callables that have been copied from a running Python, such as a notebook's.
    Pickled {
        /// All of those callables.
        pickle: Arc<Pickle>,
        /// Which of them it is.
        position: usize,
        /// What it is called, for a user who must decide whether to trust it.
        name: String,
        /// A hash of the callable and all that it captures. Stored rows are matched by this hash
        /// and not by the pickle, since two pickles of one callable may differ.
        identity: String,
    },
}

/// Callables as `pack` in the Python package's `_callables.py` gives them. Only a worker ever opens
/// the pickle.
#[derive(Debug)]
pub struct Pickle {
    pub(crate) bytes: Vec<u8>,
    pub(crate) hash: String,
}

impl Pickle {
    /// Takes charge of the bytes.
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { hash: format!("{:032x}", xxh3_128(&bytes)), bytes }
    }
}

/// An object of the class `Server` in the [worker's modules](crate::WORKER_MODULES), which answers
/// for one callable.
pub trait Server: fmt::Debug + Send + Sync {
    /// Gives the bytes of its reply to a step.
    fn answer(&self, heading: &[u8], body: &[u8]) -> Result<Vec<u8>, Failure>;
}

/// What a `[custom.NAME]` section says, and the study that it is for.
#[derive(Debug, Clone)]
pub struct Definition {
    /// What to run.
    pub launch: Launch,
    /// The study's name.
    pub study: &'static str,
    /// How the study calls a program.
    pub interface: Interface,
    /// The workers' working folder, from which relative paths start.
    pub folder: PathBuf,
    /// Further files that the program depends on. If one changes, its rows are computed again.
    pub depends: Vec<String>,
    /// How long one call may take.
    pub timeout: Duration,
}

impl Definition {
    /// The same, with a folder that does not depend on the working folder.
    pub(crate) fn anchored(self) -> Result<Self> {
        // An empty path stands for the working folder, but `absolute` refuses it.
        let folder = std::path::absolute(self.folder.join(".")).map_err(Error::new)?;
        Ok(Self { folder, ..self })
    }

    /// How long the program may take to start.
    pub(crate) fn start_timeout(&self) -> Duration {
        self.timeout.max(LEAST_START_TIMEOUT)
    }

    /// The paths of the files under `depends`.
    pub(crate) fn depended_on(&self) -> impl Iterator<Item = PathBuf> {
        self.depends.iter().map(|path| self.folder.join(path))
    }

    /// The names of the study's optional arguments, which a program is given only if it asks.
    pub(crate) fn extras(&self) -> &'static [&'static str] {
        match self.interface {
            Interface::Plan { extras, .. } => extras,
            _ => &[],
        }
    }

    /// What is run, on one line. Quotes and escapes keep a stranger's text from hiding any of it.
    pub(crate) fn command_line(&self) -> String {
        let words = match &self.launch {
            Launch::Python { interpreter, function: Function::InFile { file, name } } => {
                vec![interpreter.clone(), format!("{file}:{name}")]
            }
            Launch::Python { interpreter, function: Function::Pickled { name, .. } } => {
                vec![interpreter.clone(), format!("pickled:{name}")]
            }
            Launch::InProcess(_) => return "a function of this process".to_owned(),
            Launch::Command(words) => words.clone(),
        };
        let shown: Vec<String> = words.iter().map(|word| quote_unless_plain(word)).collect();
        shown.join(" ")
    }
}

fn quote_unless_plain(word: &str) -> String {
    let is_plain = word.chars().all(|it| it.is_ascii_alphanumeric() || "+,-./:=@_".contains(it));
    if is_plain && !word.is_empty() { word.to_owned() } else { format!("{word:?}") }
}
