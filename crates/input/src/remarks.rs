//! What a scenario tells the user of the files that it read.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use gridsweep_core::Outline;

use crate::{Table, counted};

/// The revision of this crate's own rules for cells and tables, which every reader builds on.
const REVISION: u32 = 2;

/// Gathers a one-line summary of what was read, and notes on what was assumed or left out.
#[derive(Debug, Default)]
pub struct Remarks {
    readings: Vec<String>,
    notes: Vec<String>,
    unmodelled: Vec<String>,
    alterations: Vec<String>,
    included: Vec<PathBuf>,
    revision: u32,
}

impl Remarks {
    /// Puts `reading` at the start of the summary, because it matters most.
    pub fn lead_with(&mut self, reading: String) {
        self.readings.insert(0, reading);
    }

    /// Says how many rows of `noun` a table has, which columns were read, and which were not.
    pub fn add_table<T>(&mut self, path: &Path, table: &Table<T>, noun: &str) {
        self.revise(REVISION);
        if !table.columns.is_empty() {
            let rows = counted(table.items.len(), noun);
            self.readings.push(format!("{rows} with {}", table.columns));
        }
        if let Some(unused) = &table.unused {
            self.note(path, unused);
        }
    }

    /// Records the revision of a reader that was used. A scenario takes the highest, so a release
    /// in which a reader gives something else for any file must raise its number past all others.
    pub fn revise(&mut self, revision: u32) {
        self.revision = self.revision.max(revision).max(REVISION);
    }

    /// Notes something that was assumed or left out in reading a file.
    pub fn note(&mut self, path: &Path, note: impl Display) {
        self.notes.push(format!("{}: {note}", path.display()));
    }

    /// Notes what a file asks for and the study does not model. That is also kept with the results.
    pub fn leave_out(&mut self, path: &Path, what: &[String]) {
        if !what.is_empty() {
            self.note(path, format!("not modelled: {}", what.join(", ")));
            self.unmodelled.extend_from_slice(what);
        }
    }

    /// Records a sentence for a paper, on what was dropped from a file or changed in it.
    pub fn add_alteration(&mut self, sentence: String) {
        self.alterations.push(sentence);
    }

    /// Records files that were read because another file named them.
    pub fn include(&mut self, files: Vec<PathBuf>) {
        self.included.extend(files);
    }

    /// Moves all of this into the scenario's outline.
    pub fn put_in(self, outline: &mut Outline) {
        outline.reading = (!self.readings.is_empty()).then(|| self.readings.join("; "));
        outline.notes = self.notes;
        outline.unmodelled = self.unmodelled;
        outline.alterations = self.alterations;
        outline.included = self.included;
        outline.revision = outline.revision.max(self.revision);
    }
}
