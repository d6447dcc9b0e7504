//! How far a results folder has got. Finding out changes nothing in it.

use std::collections::BTreeSet;
use std::path::Path;

use gridsweep_core::{Dependency, Error, Result, require};
use gridsweep_store::{Design, Folder, Intent, Inventory, Results};

use crate::{Experiment, Host, Shard};

/// The state of an experiment's rows in a folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Status {
    /// How many rows the experiment has.
    pub rows: u64,
    /// How many of them are stored as failures.
    pub failed: u64,
    /// How many are not stored at all.
    pub missing: u64,
    /// Whether the tables are there, and are of exactly these rows.
    pub is_assembled: bool,
    /// Whether the rows were computed by the executable that is running now. Imported rows depend
    /// on none, so for them it always holds.
    pub is_this_program: bool,
    /// How many shards the work is divided among, if it is.
    pub shards: Option<u64>,
    /// The shards that own a missing row.
    pub shards_to_run: BTreeSet<u64>,
}

impl Status {
    /// The status of the folder at `path`. If `experiment` or `shards` is not given, it comes from
    /// the last `run` or `slurm` into the folder. Without an `experiment`, no user's program is
    /// run.
    pub fn of(
        path: &Path,
        experiment: Option<&Experiment>,
        shards: Option<u64>,
        host: &Host,
    ) -> Result<Self> {
        let folder = Folder::at(path);
        let informed = experiment.map(|it| it.as_stored_in(path, host)).transpose()?;
        let experiment = informed.as_deref();
        let intent = Intent::read(&folder);
        let tables = Results::open(path).ok();
        let this_program = host.executable.hash()?;
        let design = match (experiment, &intent, &tables) {
            (Some(experiment), ..) => &experiment.design,
            (None, Some(intent), _) => &intent.design,
            (None, None, Some(tables)) => return Ok(Self::of_tables(tables, this_program)),
            (None, None, None) => {
                let error = Error::new(format!("nothing has been run into {}", path.display()));
                return Err(error.advise("give the experiment, with --out"));
            }
        };
        let tables = tables.as_ref().filter(|tables| tables.design() == design);
        if let (None, Some(tables)) = (&intent, tables) {
            return Ok(Self::of_tables(tables, this_program));
        }

        // Slurm's jobs run their own copy of the executable, which a later rebuild does not change.
        // So rows are matched against the hash in the intent, if there is one.
        let program = intent.as_ref().map_or(this_program, |intent| &intent.program_hash);
        let is_current = |algorithm, read: &Dependency| match experiment {
            Some(experiment) => experiment.is_current(algorithm, read),
            None => Ok(true),
        };
        let inventory = Inventory::scan(&folder, design, program, &is_current, &host.monitor)?;
        let missing = inventory.missing_rows();
        let shards = shards.or(intent.as_ref().and_then(|intent| intent.shards));
        // Telling which parts of a user's program are out of date means running it, and that is not
        // done unless the experiment is given.
        let knows_the_parts = experiment.is_some() || !design.has_programs();
        let has_these_rows = |tables: &Results| {
            let provenance = &tables.provenance;
            provenance.program_hash == program
                && (!knows_the_parts || provenance.parts == inventory.parts_used())
        };
        Ok(Self {
            rows: design.total_rows(),
            failed: inventory.failed_rows(),
            missing,
            is_assembled: missing == 0 && tables.is_some_and(has_these_rows),
            is_this_program: program == this_program,
            shards,
            shards_to_run: match shards {
                Some(count) => owners_of_missing_rows(&inventory, design, count)?,
                None => BTreeSet::new(),
            },
        })
    }

    /// How many rows succeeded.
    pub fn done(&self) -> u64 {
        self.rows.saturating_sub(self.failed + self.missing)
    }

    /// The status of finished tables whose parts have been removed, or were never copied.
    fn of_tables(tables: &Results, this_program: &str) -> Self {
        Self {
            rows: tables.design().total_rows(),
            failed: tables.provenance.failed_rows,
            missing: 0,
            is_assembled: true,
            is_this_program: tables.provenance.program_hash == this_program
                || tables.design().is_imported(),
            shards: None,
            shards_to_run: BTreeSet::new(),
        }
    }
}

fn owners_of_missing_rows(
    inventory: &Inventory,
    design: &Design,
    count: u64,
) -> Result<BTreeSet<u64>> {
    require!((1..=Shard::MAX_COUNT).contains(&count), "there cannot be {count} shards");
    let mut owners = BTreeSet::new();
    for cell in design.cell_ids() {
        for mut gap in inventory.missing(cell, 0..u64::MAX) {
            while !gap.is_empty() {
                let owner = Shard::owner(count, design, cell.scenario, gap.start);
                owners.insert(owner.index());
                gap.start = owner.instances(design, cell.scenario).end;
            }
        }
    }
    Ok(owners)
}
