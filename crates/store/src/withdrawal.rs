//! Stored rows that must not be reused, though nothing that their parts record has changed.
//!
//! A part holds rows of many algorithms, and other processes may be reading it. So it is left as it
//! is, and a small file beside it says which of its rows no longer count.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gridsweep_core::Result;
use serde::{Deserialize, Serialize};

use crate::files::{cannot, name_of};
use crate::provenance::damaged;
use crate::{Folder, PARTS, PROVENANCE, Provenance, part};

const EXTENSION: &str = "withdrawal";

/// Rows that are withdrawn, and why.
#[derive(Serialize, Deserialize)]
pub struct Withdrawal {
    /// The names of the parts that hold them.
    parts: BTreeSet<String>,
    /// The source of the algorithms whose rows they are, or `None` for all algorithms.
    source: Option<String>,
    pub(crate) reason: String,
}

impl Withdrawal {
    /// Of the rows that the folder holds now: all, or those of algorithms with this `source`.
    pub fn new(folder: &Folder, source: Option<String>, reason: String) -> Result<Self> {
        let parts = part::list(folder)?.iter().map(|path| name_of(path)).collect();
        Ok(Self { parts, source, reason })
    }

    /// Spares the rows that are newer than the folder's tables, so that unfinished work can go on.
    pub fn sparing_unfinished(mut self, folder: &Folder) -> Self {
        let tables = Provenance::read(&folder.path().join(PROVENANCE)).ok();
        let newest = tables.and_then(|tables| tables.parts.into_iter().max()).unwrap_or_default();
        self.parts.retain(|part| *part <= newest);
        self
    }

    /// Puts it into effect.
    pub fn record(&self, folder: &Folder) -> Result<()> {
        if self.parts.is_empty() {
            return Ok(());
        }
        let json = serde_json::to_vec(self).expect("a withdrawal is plain data");
        folder.add_to_parts(EXTENSION, &json)
    }

    /// The paths of a folder's withdrawals.
    pub(crate) fn list(folder: &Folder) -> Result<Vec<PathBuf>> {
        folder.among_parts(EXTENSION)
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        let json = std::fs::read(path).map_err(cannot("read", path))?;
        serde_json::from_slice(&json).map_err(|error| {
            damaged(format!("{} is damaged: {error}", path.display()))
                .advise(format_args!("remove the folder `{PARTS}`, which holds no table"))
        })
    }

    /// Whether this is the name of a withdrawal's file.
    pub(crate) fn is_name(name: &str) -> bool {
        name.ends_with(EXTENSION)
    }

    /// Whether it withdraws any rows of this part.
    pub(crate) fn concerns(&self, part: &str) -> bool {
        self.parts.contains(part)
    }

    /// Whether it withdraws the rows of an algorithm with this source, in a part that it concerns.
    pub(crate) fn covers(&self, source: Option<&String>) -> bool {
        self.source.is_none() || self.source.as_ref() == source
    }
}
