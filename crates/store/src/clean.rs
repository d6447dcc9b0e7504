//! Frees the space that a results folder does not need.

use std::collections::BTreeSet;
use std::path::Path;

use gridsweep_core::{Monitor, Result, require};

use crate::{
    Folder, Intent, Inventory, PARTS, PREVIOUS, PROVENANCE, Provenance, Withdrawal, files, part,
};

/// What [`clean`] removed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Freed {
    /// How many parts.
    pub parts: u64,
    /// How many files that killed processes had left half written.
    pub temporary_files: u64,
    /// How many folders of earlier tables.
    pub archives: u64,
    /// The bytes that all of them took.
    pub bytes: u64,
}

/// Removes the parts that neither the tables nor an unfinished run need, and what killed processes
/// left. It removes the earlier tables under `previous/` only if `with_previous` is set.
pub fn clean(path: &Path, with_previous: bool, monitor: &Monitor) -> Result<Freed> {
    require!(Folder::is_results(path), "{} is not a results folder", path.display());
    let folder = Folder::at(path);
    let _lock = folder.lock()?;
    folder.inner(PARTS)?;
    let needed = needed_parts(&folder, monitor)?;
    let mut freed = Freed::default();
    // Parts go before their withdrawals, so that a kill in between revives no row.
    for part in part::list(&folder)?.into_iter().chain(Withdrawal::list(&folder)?) {
        if !needed.contains(&files::name_of(&part)) {
            freed.bytes += files::remove(&part)?;
            freed.parts += 1;
        }
    }
    for dead in folder.dead_files()? {
        freed.bytes += files::remove(&dead)?;
        freed.temporary_files += 1;
    }
    if with_previous {
        let previous = folder.inner(PREVIOUS)?;
        freed.archives = files::entries(&previous)?.len() as u64;
        freed.bytes += files::remove(&previous)?;
    }
    Ok(freed)
}

fn needed_parts(folder: &Folder, monitor: &Monitor) -> Result<BTreeSet<String>> {
    let mut needed = BTreeSet::new();
    let record = folder.path().join(PROVENANCE);
    let tables = record.exists().then(|| Provenance::read(&record)).transpose()?;
    if let Some(tables) = &tables {
        needed.extend(tables.parts.iter().cloned());
    }
    let Some(Intent { design, program_hash, .. }) = Intent::read(folder) else { return Ok(needed) };
    let is_finished = tables
        .is_some_and(|tables| tables.experiment == design && tables.program_hash == program_hash);
    if !is_finished {
        // Whether a program's data has changed cannot be known without running the program.
        let inventory = Inventory::scan(folder, &design, &program_hash, &|_, _| Ok(true), monitor)?;
        needed.extend(inventory.parts_used());
    }
    Ok(needed)
}
