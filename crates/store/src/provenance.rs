//! The record of what made a folder's tables. It is written last, so it vouches for them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use gridsweep_core::{Dependency, Error, ErrorKind, Result, require};
use gridsweep_input::hash_file;
use serde::{Deserialize, Serialize};

use crate::files::{Staged, cannot, quoted};
use crate::{Design, Folder, TABLES, migration};

/// All that is known of how some tables were made.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// The format that the folder was written in.
    pub format_version: u32,
    /// The release of gridsweep that wrote it.
    pub program_version: String,
    /// The hash of its executable.
    pub program_hash: String,
    /// The machines that computed the rows. Format 1 records only the one that assembled the
    /// tables.
    #[serde(default)]
    pub machines: Vec<Machine>,
    /// Each table's hash, by file name.
    pub tables: BTreeMap<String, String>,
    /// How many rows have a failure for their status.
    pub failed_rows: u64,
    /// The parts that the rows came from, in order.
    pub parts: Vec<String>,
    /// What each user's program turned out to read, by the algorithm's label.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub dependencies: BTreeMap<String, BTreeSet<Dependency>>,
    /// The experiment as it was written. Its `folder` is relative to the results folder.
    pub source: Source,
    /// The experiment as it was resolved.
    pub experiment: Design,
}

/// What a process computed its rows on.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Machine {
    /// The processor's brand.
    pub cpu: String,
    /// The SIMD level that the kernels ran at.
    pub simd: String,
    /// How many threads were at work.
    pub threads: usize,
}

/// An experiment's text, and where it came from.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// What errors call it: a path, or a name.
    pub origin: String,
    /// Where its relative paths start.
    pub folder: PathBuf,
    /// The experiment, in TOML.
    pub text: String,
}

impl Source {
    /// The experiment's name, which is its file's without the extension.
    pub fn name(&self) -> String {
        Path::new(&self.origin).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The same source as a results folder records it, with no absolute path.
    fn as_seen_from(&self, results: &Path) -> Result<Self> {
        let real = |path: &Path| path.join(".").canonicalize().map_err(cannot("find", path));
        let folder = real(&self.folder)?;
        let relative = pathdiff::diff_paths(&folder, real(results)?).unwrap_or(folder);
        let file_name = Path::new(&self.origin).file_name().unwrap_or_default();
        Ok(Self {
            origin: file_name.to_string_lossy().into_owned(),
            folder: relative.to_string_lossy().into_owned().into(),
            text: self.text.clone(),
        })
    }
}

impl Provenance {
    /// The record of an experiment in `folder`, as yet with no tables.
    pub fn new(source: &Source, design: &Design, program: &str, folder: &Folder) -> Result<Self> {
        Ok(Self {
            format_version: migration::FORMAT_VERSION,
            program_version: env!("CARGO_PKG_VERSION").to_owned(),
            program_hash: program.to_owned(),
            machines: Vec::new(),
            tables: BTreeMap::new(),
            failed_rows: 0,
            parts: Vec::new(),
            dependencies: BTreeMap::new(),
            source: source.as_seen_from(folder.path())?,
            experiment: design.clone(),
        })
    }

    /// Records the hashes of tables that are about to be committed.
    pub(crate) fn vouch_for(&mut self, tables: &[Staged]) -> Result<()> {
        for table in tables {
            self.tables.insert(table.name(), hash_file(table.temporary())?);
        }
        Ok(())
    }

    /// Reads the record called `name`, which `command` writes, and checks the tables against it.
    pub(crate) fn open(folder: &Path, name: &str, command: &str) -> Result<Self> {
        require!(
            !folder.is_file(),
            "{} is a file; give a results folder, such as results/NAME",
            folder.display()
        );
        if !folder.join(name).exists() {
            let state = if !folder.exists() {
                "does not exist".to_owned()
            } else if Folder::is_results(folder) {
                format!("holds no finished `{command}`")
            } else {
                "is not a results folder".to_owned()
            };
            let error = Error::new(format!("{} {state}", folder.display()));
            return Err(error.advise(rerun(command, "EXPERIMENT", folder)));
        }
        let provenance = Self::read(&folder.join(name))
            .map_err(|error| error.advise(rerun(command, "EXPERIMENT", folder)))?;
        provenance
            .check_tables(folder)
            .map_err(|error| error.advise(provenance.remedy(command, folder)))?;
        Ok(provenance)
    }

    /// The advice to make its tables again, which `command` wrote unless they were imported.
    pub(crate) fn remedy(&self, command: &str, folder: &Path) -> String {
        if self.experiment.is_imported() {
            return format!("import {} again", quoted(&self.source.origin));
        }
        rerun(command, &self.source.origin, folder)
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        migration::read(&std::fs::read(path).map_err(cannot("read", path))?, path)
    }

    /// Checks that the tables in `folder` are the ones that this record describes.
    pub(crate) fn check_tables(&self, folder: &Path) -> Result<()> {
        for (name, hash) in &self.tables {
            // The record may be anybody's, so it cannot be allowed to name just any file.
            if !TABLES.contains(&name.as_str()) {
                return Err(damaged(format!("its record names `{name}`, which is not a table")));
            }
            let path = folder.join(name);
            if hash_file(&path)? != *hash {
                return Err(damaged(format!("{} is damaged or was changed", path.display())));
            }
        }
        Ok(())
    }

    pub(crate) fn stage(&self, path: PathBuf) -> Result<Staged> {
        Staged::write(path, |file| {
            serde_json::to_writer_pretty(&mut *file, self)?;
            writeln!(file)
        })
    }
}

pub(crate) fn damaged(cause: String) -> Error {
    Error::new(cause).with_kind(ErrorKind::Damaged)
}

/// The advice to make a folder's tables again.
fn rerun(command: &str, origin: &str, folder: &Path) -> String {
    format!("run `gridsweep {command} {} --out {}`", quoted(origin), quoted(folder))
}
