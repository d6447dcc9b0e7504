//! One `run`: take stock, compute what is missing, publish the tables.

use std::ops::Range;
use std::path::Path;

use gridsweep_core::{Dependency, Failure, Result};
use gridsweep_store::{
    CellId, FailureCount, Folder, Intent, Inventory, Provenance, Published, RowId, publish,
};

use crate::blocks::{self, Block};
use crate::host::thread_pool;
use crate::{Experiment, Host, Shard, runner};

/// An experiment with its results folder.
pub struct Sweep<'a> {
    experiment: &'a Experiment,
    host: &'a Host,
    folder: Folder,
    inventory: Inventory<'a>,
}

impl<'a> Sweep<'a> {
    /// Makes the folder if need be, reads what it holds, and notes there what is being asked of it
    /// and among how many `shards`.
    pub fn open(
        experiment: &'a Experiment,
        path: &Path,
        shards: Option<u64>,
        host: &'a Host,
    ) -> Result<Self> {
        let sweep = Self::open_unannounced(experiment, path, host)?;
        let program_hash = host.executable.hash()?.to_owned();
        Intent { program_hash, shards, design: experiment.design.clone() }.record(&sweep.folder)?;
        Ok(sweep)
    }

    /// As `open`, but records no intent in the folder. It is for rows that will go into no table.
    pub fn open_unannounced(
        experiment: &'a Experiment,
        path: &Path,
        host: &'a Host,
    ) -> Result<Self> {
        let folder = Folder::claim(path)?;
        let inventory = take_stock(experiment, &folder, host)?;
        Ok(Self { experiment, host, folder, inventory })
    }

    /// How many rows the shard owns.
    pub fn rows(&self, shard: Shard) -> u64 {
        let design = &self.experiment.design;
        let mut rows = 0;
        for cell in design.cell_ids() {
            let owned = shard.instances(design, cell.scenario);
            let end = owned.end.min(design.rows(cell.scenario, cell.algorithm));
            rows += end.saturating_sub(owned.start);
        }
        rows
    }

    /// How many of them are not stored, or are stored only as failures.
    pub fn rows_to_compute(&self, shard: Shard) -> u64 {
        self.blocks(shard).iter().map(Block::rows).sum()
    }

    /// Why rows that were computed before cannot be reused.
    pub fn reasons_to_recompute(&self) -> Vec<String> {
        let mut reasons = Vec::from_iter(self.inventory.changes.iter().cloned());
        if self.inventory.failed_rows() > 0 {
            reasons.push("failed rows are tried again".to_owned());
        }
        for path in &self.inventory.damaged {
            reasons.push(format!("{} is damaged", path.display()));
        }
        reasons
    }

    /// The shard's stored failures, by algorithm and status.
    pub fn failures(&self, shard: Shard) -> Vec<FailureCount> {
        self.inventory.failures(|scenario| shard.instances(&self.experiment.design, scenario))
    }

    /// Computes the shard's missing and failed rows, and tells `on_failure` of those that fail.
    pub fn compute(
        &mut self,
        shard: Shard,
        on_failure: &mut dyn FnMut(RowId, &Failure),
    ) -> Result<()> {
        let design = &self.experiment.design;
        self.compute_cells(|cell| shard.instances(design, cell.scenario), on_failure).map(drop)
    }

    /// As `compute`, for the instances that `wanted` gives for each cell. Gives how many rows were
    /// computed.
    pub fn compute_cells(
        &mut self,
        wanted: impl Fn(CellId) -> Range<u64>,
        on_failure: &mut dyn FnMut(RowId, &Failure),
    ) -> Result<u64> {
        let blocks = blocks::to_compute(&self.inventory, wanted);
        let rows = blocks.iter().map(Block::rows).sum();
        if rows > 0 {
            runner::compute(self.experiment, blocks, &self.folder, self.host, on_failure)?;
            self.inventory = take_stock(self.experiment, &self.folder, self.host)?;
        }
        Ok(rows)
    }

    /// The rows that are stored.
    pub fn inventory(&self) -> &Inventory<'a> {
        &self.inventory
    }

    /// Writes the tables, which fails if any row is missing.
    pub fn publish(&self) -> Result<Published> {
        let Experiment { source, design, study, .. } = self.experiment;
        let provenance =
            Provenance::new(source, design, self.host.executable.hash()?, &self.folder)?;
        let keys = study.about().scenario_keys;
        thread_pool(self.host.threads)?.install(|| {
            publish(&self.folder, &self.inventory, keys, provenance, &self.host.monitor)
        })
    }

    fn blocks(&self, shard: Shard) -> Vec<Block> {
        let design = &self.experiment.design;
        blocks::to_compute(&self.inventory, |cell| shard.instances(design, cell.scenario))
    }
}

pub(crate) fn take_stock<'a>(
    experiment: &'a Experiment,
    folder: &Folder,
    host: &Host,
) -> Result<Inventory<'a>> {
    let is_current = |algorithm, read: &Dependency| experiment.is_current(algorithm, read);
    let program = host.executable.hash()?;
    Inventory::scan(folder, &experiment.design, program, &is_current, &host.monitor)
}
