//! What a Python function has used, under names that hold on another machine.
//!
//! The worker sends a [`Note`] for each thing that the function touches. The [`Ledger`] turns
//! those into dependencies, and later says whether a stored dependency is still as it was.

mod files;
mod installation;
mod name;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use gridsweep_core::{Dependency, Result, require};
use serde::Deserialize;

use files::{ABSENT, Stamp};
pub use files::{Files, hash_of_texts};
pub use installation::Installation;
use name::Name;

/// Something that a worker saw a function do.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Note {
    /// It read a file, or tried to.
    Read {
        /// The file.
        path: PathBuf,
        /// The file's state just before, if it was there.
        stamp: Option<Stamp>,
    },
    /// It opened a file for writing, or otherwise may have changed it.
    Wrote {
        /// The file.
        path: PathBuf,
    },
}

/// The account of all that the functions of one [`Installation`] have used in this run.
pub struct Ledger {
    /// The Python that they run in.
    pub python: Installation,
    files: Files,
    /// The files that any worker may have changed.
    written: HashSet<PathBuf>,
    /// The dependency that each file belongs to, such as its package, for the files that were read.
    names: HashMap<PathBuf, Name>,
    /// The hash or version of each dependency, as it was when it was first looked at.
    states: HashMap<Name, String>,
}

impl Ledger {
    /// An empty account for functions that run in this Python.
    pub fn new(python: Installation) -> Self {
        Self {
            python,
            files: Files::default(),
            written: HashSet::new(),
            names: HashMap::new(),
            states: HashMap::new(),
        }
    }

    /// Takes in a reply's notes. Writes are kept in the ledger, since they concern every function.
    /// The other notes go into `used`, which belongs to the function that was called.
    pub fn enter(&mut self, notes: Vec<Note>, used: &mut BTreeSet<Note>) {
        for note in notes {
            if let Note::Wrote { path } = note {
                self.written.insert(path);
            } else {
                used.insert(note);
            }
        }
    }

    /// The dependencies that these notes show. It is an error if a file has changed since it was
    /// read, unless a worker wrote to it.
    pub fn dependencies(&mut self, used: &BTreeSet<Note>) -> Result<Vec<Dependency>> {
        let mut dependencies = BTreeSet::from([self.dependency(&Name::Python)]);
        for note in used {
            if let Note::Read { path, stamp } = note {
                dependencies.extend(self.of_file(path, *stamp)?);
            }
        }
        Ok(dependencies.into_iter().collect())
    }

    /// Whether a stored dependency is as it was. One of a kind that is not watched is left to the
    /// check of the rows themselves.
    pub fn is_current(&mut self, dependency: &Dependency) -> bool {
        Name::parse(&dependency.name).is_none_or(|name| self.state(&name) == dependency.hash)
    }

    /// The dependency that a file is part of, unless the file is the function's own work.
    fn of_file(&mut self, path: &Path, stamp: Option<Stamp>) -> Result<Option<Dependency>> {
        let name = self.names.entry(path.to_owned()).or_insert_with(|| self.python.name_of(path));
        let name = name.clone();
        // The hash is taken first, so that the check proves it to be the hash of what was read.
        let dependency = self.dependency(&name);
        if self.files.is_as_it_was(path, stamp) {
            return Ok(Some(dependency));
        }
        require!(self.written.contains(path), "`{name}` changed during the run; run again");
        Ok(None)
    }

    fn dependency(&mut self, name: &Name) -> Dependency {
        Dependency { name: name.to_string(), hash: self.state(name) }
    }

    fn state(&mut self, name: &Name) -> String {
        if let Some(state) = self.states.get(name) {
            return state.clone();
        }
        let folder = &self.python.folder;
        let state = match name {
            Name::Python => self.python.version.clone(),
            Name::Package(package) => self.python.hash_package(package, &mut self.files),
            Name::Installed(path) => match self.python.find_installed(path) {
                Some(path) => self.files.hash(&path),
                None => ABSENT.to_owned(),
            },
            Name::File(place) => place.state(folder, |path| self.files.hash(path)),
        };
        self.states.insert(name.clone(), state.clone());
        state
    }
}
