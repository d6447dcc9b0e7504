//! How far a results folder has got. Finding out changes nothing in it.

use std::collections::BTreeSet;
use std::path::Path;

use gridsweep_core::{Error, Result};

use crate::inventory::Inventory;
use crate::store::folder::Folder;
use crate::store::intent::Intent;
use crate::store::provenance::program_hash;
use crate::{Design, Results, Shard};

pub struct Status {
    pub rows: u64,
    pub failed: u64,
    pub missing: u64,
    /// Whether the tables are there, and are of exactly these rows.
    pub is_assembled: bool,
    /// Whether the rows are being computed by this very executable.
    pub is_this_program: bool,
    pub shards: Option<u64>,
    /// The shards that own a missing row.
    pub shards_to_run: BTreeSet<u64>,
}

impl Status {
    /// Whatever is not given comes from the last `run` or `slurm` into the folder.
    pub fn of(path: &Path, design: Option<&Design>, shards: Option<u64>) -> Result<Self> {
        let folder = Folder(path.to_owned());
        let intent = Intent::read(&folder)?;
        let unknown = || {
            Error::new(format!(
                "nothing has been run into {}; give the experiment, with --out",
                path.display()
            ))
        };
        let design = design.or(intent.as_ref().map(|it| &it.design)).ok_or_else(unknown)?;
        let shards = shards.or(intent.as_ref().and_then(|it| it.shards));
        // Slurm's jobs run a pinned copy, which a rebuild since does not change.
        let program = intent.as_ref().map_or(program_hash()?, |it| it.program_hash.clone());
        let inventory = Inventory::scan(&folder.parts(), design, &program)?;

        let (mut missing, mut shards_to_run) = (0, BTreeSet::new());
        for cell in design.cells() {
            for mut gap in inventory.missing(cell, 0..u64::MAX, false) {
                missing += gap.end - gap.start;
                while let Some(count) = shards.filter(|_| !gap.is_empty()) {
                    let owner = Shard::owner(count, design, cell.0, gap.start);
                    shards_to_run.insert(owner.index());
                    gap.start = owner.instances(design, cell.0).end;
                }
            }
        }
        let is_current = |results: Results| {
            results.design() == design && results.provenance.parts == inventory.parts_used()
        };
        Ok(Self {
            rows: design.total_rows(),
            failed: inventory.failures(|_| 0..u64::MAX).iter().map(|count| count.rows).sum(),
            missing,
            is_assembled: missing == 0 && Results::open(path).is_ok_and(is_current),
            is_this_program: program == program_hash()?,
            shards,
            shards_to_run,
        })
    }
}
