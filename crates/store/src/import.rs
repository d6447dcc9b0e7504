//! Stores rows that another program made, by the same path as those of a run.

use gridsweep_core::{Declaration, Monitor, Result};

use crate::files::{self, random_hex};
use crate::part::{PartWriter, PendingRows};
use crate::{Folder, Intent, Inventory, Machine, PARTS, Provenance, Published, publish};

/// Writes the tables of `rows`, which are all those of the design in `provenance`. Tables that the
/// folder had before are kept, as [`publish`] keeps them.
pub fn publish_imported(
    folder: &Folder,
    rows: PendingRows,
    provenance: Provenance,
    monitor: &Monitor,
) -> Result<Published> {
    let design = provenance.experiment.clone();
    // Nothing shows that a stored row is the same as one of these, so no other part may match.
    let program = &format!("import {}", random_hex());
    PartWriter { folder, design: &design, program, machine: Machine::default() }.write(rows)?;
    let inventory = Inventory::scan(folder, &design, program, &|_, _| Ok(true), monitor)?;
    let key = |name: &String| Declaration::of_any_kind(name, None, false);
    let keys: Vec<Declaration> = design.scenario_keys.iter().map(key).collect();
    let published = publish(folder, &inventory, &keys, provenance, monitor)?;

    // An import is never resumed, so its part has no further use.
    for name in inventory.parts_used() {
        files::remove(&folder.inner(PARTS)?.join(name))?;
    }
    Intent::forget(folder)?;
    Ok(published)
}
