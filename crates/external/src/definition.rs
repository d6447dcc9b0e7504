//! What a `[custom.NAME]` section says, and the command that follows from it.

use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use gridsweep_core::{Error, Interface, Result};
use serde_json::json;

use crate::protocol::{Request, VERSION};
use crate::python;

/// The variables that limit numerical libraries' threads. There is already a worker for each core,
/// so each is set to 1 unless the user has set it.
const THREAD_LIMITS: [&str; 3] = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"];

/// What to run.
#[derive(Debug, Clone)]
pub enum Launch {
    /// A function or class in a Python file, which gridsweep's own worker serves.
    Python {
        /// The interpreter's path, or its name on the `PATH`.
        interpreter: String,
        /// The file that holds it.
        file: String,
        /// Its name in that file.
        function: String,
    },
    /// A Python callable that has no file, such as one in a notebook, as `pack` in the Python
    /// package's `_callables.py` gives it. Only a worker ever opens the pickle.
    Pickled {
        /// The interpreter's path, or its name on the `PATH`.
        interpreter: String,
        /// What the callable is called, for a user who must decide whether to trust it.
        name: String,
        /// A hash of the callable and all that it captures. Stored rows are matched by this hash
        /// and not by the pickle, since two pickles of one callable may differ.
        identity: String,
        /// The callable itself.
        pickle: Vec<u8>,
    },
    /// A program that speaks the protocol itself, followed by its arguments.
    Command(Vec<String>),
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
    /// The command that starts a worker.
    pub(crate) fn command(&self) -> Result<Command> {
        let mut command = Command::new(self.executable()?);
        match &self.launch {
            Launch::Python { file, function, .. } => {
                command.args(["-c", python::BOOT, file, function])
            }
            Launch::Pickled { .. } => command.args(["-c", python::BOOT]),
            Launch::Command(words) => command.args(&words[1..]),
        };
        command.current_dir(&self.folder);
        // Python would otherwise order a set of strings differently in each process.
        command.env("PYTHONHASHSEED", "0");
        for name in THREAD_LIMITS {
            if env::var_os(name).is_none() {
                command.env(name, "1");
            }
        }
        Ok(command)
    }

    /// The first message to a worker.
    pub(crate) fn opening(&self) -> Request<'static> {
        let mut opening = json!({ "protocol": VERSION, "study": self.study });
        let pickle = match &self.launch {
            Launch::Command(_) => return Request::line(&opening),
            Launch::Python { .. } => &[][..],
            Launch::Pickled { pickle, .. } => pickle,
        };
        opening["interface"] = json!(self.interface);
        opening["modules"] = python::modules();
        opening["pickle_bytes"] = pickle.len().into();
        Request::line(&opening).followed_by(pickle)
    }

    /// The names of the study's optional arguments, which a program is given only if it asks.
    pub(crate) fn extras(&self) -> &'static [&'static str] {
        match self.interface {
            Interface::Plan { extras, .. } => extras,
            Interface::Steps { .. } => &[],
        }
    }

    /// The words that say what is run. They leave out the interpreter, which may be anywhere.
    pub(crate) fn identity(&self) -> Vec<&str> {
        match &self.launch {
            Launch::Python { function, .. } => vec![function],
            Launch::Pickled { identity, .. } => vec![identity],
            Launch::Command(words) => words.iter().map(String::as_str).collect(),
        }
    }

    /// The source files that the definition names itself. A worker's greeting may add others.
    pub(crate) fn named_files(&self) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        if let Launch::Command(words) = &self.launch {
            files.push(self.executable()?);
            let arguments = words[1..].iter().map(|word| self.folder.join(word));
            files.extend(arguments.filter(|path| path.is_file()));
        }
        files.extend(self.depends.iter().map(|path| self.folder.join(path)));
        Ok(files)
    }

    /// What is run, on one line. Quotes and escapes keep a stranger's text from hiding any of it.
    pub(crate) fn command_line(&self) -> String {
        let words = match &self.launch {
            Launch::Python { interpreter, file, function } => {
                vec![interpreter.clone(), format!("{file}:{function}")]
            }
            Launch::Pickled { interpreter, name, .. } => {
                vec![interpreter.clone(), format!("pickled:{name}")]
            }
            Launch::Command(words) => words.clone(),
        };
        let shown: Vec<String> = words.iter().map(|word| quote_unless_plain(word)).collect();
        shown.join(" ")
    }

    /// Finds the program to start, by a path from the folder or else by a name on the `PATH`.
    fn executable(&self) -> Result<PathBuf> {
        let program = match &self.launch {
            Launch::Python { interpreter, .. } | Launch::Pickled { interpreter, .. } => interpreter,
            Launch::Command(words) => words.first().ok_or(Error::new("`command` is empty"))?,
        };
        if let Ok(path) = which::which_in(program, env::var_os("PATH"), &self.folder) {
            return Ok(path);
        }
        if !self.folder.join(program).is_file() {
            return Err(Error::new(format!("there is no program `{program}`")));
        }
        if program.contains('/') {
            return Err(Error::new(format!("`{program}` is not executable")));
        }
        let error = Error::new(format!("`{program}` is not on the PATH"));
        Err(error.advise(format!("for the file of that name, write ./{program}")))
    }
}

fn quote_unless_plain(word: &str) -> String {
    let is_plain = word.chars().all(|it| it.is_ascii_alphanumeric() || "+,-./:=@_".contains(it));
    if is_plain && !word.is_empty() { word.to_owned() } else { format!("{word:?}") }
}
