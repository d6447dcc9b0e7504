//! An experiment as a user gives it, before anything in it is checked.

use std::path::{Path, PathBuf};

use gridsweep_core::{Direction, Error, Result};
use gridsweep_external::Launch;
use gridsweep_input::read_text;
use gridsweep_store::Source;

/// An experiment that is still to be checked. It comes from a file, from text, or from an
/// [`ExperimentBuilder`](crate::ExperimentBuilder).
#[derive(Debug, Clone)]
pub struct Specification {
    /// Its text, and where that came from.
    pub source: Source,
    /// A count of instances in place of the text's own.
    pub instances: Option<u64>,
    /// Users' programs beyond those that the text defines. A program that none of the
    /// text's algorithms uses is added to the list of algorithms.
    pub programs: Vec<AddedProgram>,
    /// A study in Python, in place of the one that the text names.
    pub study: Option<AddedProgram>,
    /// Users' metrics beyond those that the text defines, each with the way that is better.
    pub metrics: Vec<(AddedProgram, Direction)>,
    /// Whether the user has seen the text, so that a line's number means something to them.
    pub(super) has_lines: bool,
}

/// A user's program that is given beside an experiment's text.
#[derive(Debug, Clone)]
pub struct AddedProgram {
    /// What the experiment calls it.
    pub name: String,
    /// What to run.
    pub launch: Launch,
    /// Files, or patterns, whose change must recompute its rows.
    pub depends: Vec<String>,
}

impl Specification {
    /// Reads an experiment file. Its relative paths start from its own folder.
    pub fn read(path: &Path) -> Result<Self> {
        let text = read_text(path)?;
        let mut specification = Self::from_text(&path.display().to_string(), text);
        specification.source.folder = path.parent().unwrap_or(path).to_owned();
        Ok(specification)
    }

    /// An experiment in TOML. Its relative paths start from the working folder.
    pub fn from_text(name: &str, text: impl Into<String>) -> Self {
        let source = Source { origin: name.to_owned(), folder: PathBuf::new(), text: text.into() };
        Self {
            source,
            instances: None,
            programs: Vec::new(),
            study: None,
            metrics: Vec::new(),
            has_lines: true,
        }
    }

    /// An experiment as data that is shaped like the TOML.
    pub fn from_table(name: &str, table: &toml::Table) -> Result<Self> {
        let text = toml::to_string(table).map_err(Error::new)?;
        Ok(Self { has_lines: false, ..Self::from_text(name, text) })
    }
}
