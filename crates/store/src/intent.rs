//! What was last asked of a folder, so that `status` can tell how far it has got.

use gridsweep_core::Result;
use serde::{Deserialize, Serialize};

use crate::files::{self, Staged};
use crate::{Design, Folder, PARTS};

const INTENT: &str = "intent.json";

/// The work that the last `run` or `slurm` set out to do.
#[derive(Serialize, Deserialize)]
pub struct Intent {
    /// The hash of the executable that is doing it.
    pub program_hash: String,
    /// How many shards it is divided among, if any.
    pub shards: Option<u64>,
    /// Its rows.
    pub design: Design,
}

impl Intent {
    /// Reads the folder's intent, or gives `None` if it is missing or unreadable. That is no error,
    /// since the intent is only a hint and every run renews it.
    pub fn read(folder: &Folder) -> Option<Self> {
        let bytes = std::fs::read(folder.path().join(PARTS).join(INTENT)).ok()?;
        serde_json::from_slice(&bytes).ok()
    }

    /// Removes the folder's intent, once other work has taken its place.
    pub(crate) fn forget(folder: &Folder) -> Result<()> {
        files::remove(&folder.inner(PARTS)?.join(INTENT)).map(drop)
    }

    /// Notes the work in the folder. With no count of shards, an earlier count for the same work
    /// stands.
    pub fn record(&self, folder: &Folder) -> Result<()> {
        if let Some(earlier) = Self::read(folder)
            && earlier.design == self.design
            && earlier.program_hash == self.program_hash
            && (self.shards.is_none() || earlier.shards == self.shards)
        {
            return Ok(());
        }
        let _lock = folder.lock_shared()?;
        let path = folder.subfolder(PARTS)?.join(INTENT);
        Staged::write(path, |file| Ok(serde_json::to_writer(file, self)?))?.commit()
    }
}
