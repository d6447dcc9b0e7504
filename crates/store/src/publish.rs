//! Puts a run's tables in place, and loses none that were there.

use std::collections::HashMap;
use std::path::PathBuf;

use gridsweep_core::{Declaration, Monitor, Result, require};

use crate::archive::{self, archive};
use crate::assemble::Assembler;
use crate::files::{self, quoted};
use crate::{
    CURVES, Design, Folder, Inventory, PROVENANCE, Provenance, RUNS, Results, SUMMARY, Withdrawal,
};

/// What became of the tables that a folder had before.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Published {
    /// They already had exactly these rows.
    Unchanged,
    /// There were none, or the new ones have all of their rows.
    Extended,
    /// They had rows that the new ones lack, and are now in this folder.
    Archived(PathBuf),
}

/// Writes the tables of `inventory`, whose study has these scenario `keys`, and completes
/// `provenance` as their record.
pub fn publish(
    folder: &Folder,
    inventory: &Inventory,
    keys: &[Declaration],
    mut provenance: Provenance,
    monitor: &Monitor,
) -> Result<Published> {
    let path = folder.path();
    let missing = inventory.missing_rows();
    require!(
        missing == 0,
        "{} lacks {missing} rows, so its tables were not written; `gridsweep status {}` says \
         which shards",
        path.display(),
        quoted(path)
    );
    let _lock = folder.lock()?;
    for dead in folder.dead_files()?.iter().chain(&inventory.damaged) {
        files::remove(dead)?;
    }
    inventory.describe(&mut provenance);
    let earlier = Provenance::read(&path.join(PROVENANCE)).ok();
    let earlier = earlier.filter(|earlier| earlier.check_tables(path).is_ok());
    if let Some(earlier) = &earlier
        && has_same_rows(&provenance, earlier)
    {
        provenance.tables.clone_from(&earlier.tables);
        if provenance != *earlier {
            provenance.stage(path.join(PROVENANCE))?.commit()?;
        }
        return Ok(Published::Unchanged);
    }

    let tables = Assembler { inventory, keys, monitor }.stage_tables(path)?;
    provenance.vouch_for(&tables)?;
    let record = provenance.stage(path.join(PROVENANCE))?;
    let loses_nothing = match &earlier {
        Some(earlier) => keeps_every_row(&provenance, earlier),
        None => !Results::is_in(path) && !archive::is_unfinished(folder),
    };
    let published = if loses_nothing {
        Published::Extended
    } else {
        Published::Archived(archive(folder, &[RUNS, SUMMARY, CURVES], PROVENANCE)?)
    };
    for table in tables {
        table.commit()?;
    }
    record.commit()?;
    Ok(published)
}

/// Whether the two records describe the same tables. The design, the parts and the executable that
/// assembles them determine the tables, so only those are compared.
fn has_same_rows(later: &Provenance, earlier: &Provenance) -> bool {
    later.program_hash == earlier.program_hash
        && later.parts == earlier.parts
        && later.experiment == earlier.experiment
}

/// Whether every row of the `earlier` tables is provably in the `later` ones, unchanged.
fn keeps_every_row(later: &Provenance, earlier: &Provenance) -> bool {
    if later.tables == earlier.tables {
        return true;
    }
    let keeps_dependencies = earlier.dependencies.iter().all(|(algorithm, used)| {
        later.dependencies.get(algorithm).is_some_and(|now| used.is_subset(now))
    });
    let mut withdrawals = later.parts.iter().filter(|name| Withdrawal::is_name(name));
    earlier.failed_rows == 0
        && withdrawals.all(|name| earlier.parts.contains(name))
        && later.program_hash == earlier.program_hash
        && earlier.parts.iter().all(|part| later.parts.binary_search(part).is_ok())
        && keeps_dependencies
        && includes(&later.experiment, &earlier.experiment)
}

/// Whether `new` has each row of `old`, under the same labels.
fn includes(new: &Design, old: &Design) -> bool {
    let labels = new.scenarios.iter().map(|scenario| scenario.label.as_str());
    let positions: HashMap<&str, usize> = labels.zip(0..).collect();
    let position_now = |algorithm| new.algorithms.iter().position(|other| other == algorithm);
    let algorithms: Option<Vec<usize>> = old.algorithms.iter().map(position_now).collect();
    let Some(algorithms) = algorithms else { return false };
    let keeps_scenarios = old.scenarios.iter().enumerate().all(|(was, scenario)| {
        positions.get(scenario.label.as_str()).is_some_and(|&now| {
            let mut moves = algorithms.iter().enumerate();
            new.scenarios[now].identity == scenario.identity
                && new.scenarios[now].inputs == scenario.inputs
                && moves.all(|(from, &to)| new.rows(now, to) >= old.rows(was, from))
        })
    });
    new.study == old.study && new.seed == old.seed && new.options == old.options && keeps_scenarios
}
