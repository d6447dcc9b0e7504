//! One `run`: take stock, compute what is missing, publish the tables.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use gridsweep_core::{Result, require};

use crate::assemble::stage_tables;
use crate::files::Staged;
use crate::inventory::Inventory;
use crate::runner::{self, Block, Event};
use crate::store::folder::Folder;
use crate::store::intent::Intent;
use crate::store::provenance::program_hash;
use crate::store::{CURVES, PROVENANCE, REPORT, RUNS, SUMMARY};
use crate::{Experiment, FailureCount, Provenance, Resources, Results, Shard};

pub struct Sweep<'a> {
    experiment: &'a Experiment,
    folder: Folder,
    inventory: Inventory<'a>,
}

impl<'a> Sweep<'a> {
    /// Makes the folder if need be, reads what it holds, and notes there what is being asked of it.
    pub fn open(experiment: &'a Experiment, path: &Path, shards: Option<u64>) -> Result<Self> {
        let folder = Folder::claim(path)?;
        Intent::record(&folder, &experiment.design, shards)?;
        let inventory = Inventory::scan(&folder.parts(), &experiment.design, &program_hash()?)?;
        Ok(Self { experiment, folder, inventory })
    }

    /// How many rows the shard owns.
    pub fn rows(&self, shard: Shard) -> u64 {
        let design = &self.experiment.design;
        let owned = |(scenario, algorithm)| {
            let Range { start, end } = shard.instances(design, scenario);
            end.min(design.rows(scenario, algorithm)).saturating_sub(start)
        };
        design.cells().map(owned).sum()
    }

    /// How many of them are not stored, or, to `retry`, are stored only as failures.
    pub fn missing_rows(&self, shard: Shard, retry: bool) -> u64 {
        self.blocks(shard, retry).iter().map(Block::rows).sum()
    }

    /// Why rows that were computed before cannot be reused.
    pub fn reasons_to_recompute(&self) -> Vec<String> {
        let damaged =
            self.inventory.damaged.iter().map(|path| format!("{} is damaged", path.display()));
        let failed =
            (!self.failures(Shard::WHOLE).is_empty()).then_some("failed rows are tried again");
        let reasons = self.inventory.passed_over.iter().copied().chain(failed);
        reasons.map(str::to_owned).chain(damaged).collect()
    }

    pub fn failures(&self, shard: Shard) -> Vec<FailureCount> {
        self.inventory.failures(|scenario| shard.instances(&self.experiment.design, scenario))
    }

    /// Computes the shard's missing and failed rows.
    pub fn compute(
        &mut self,
        shard: Shard,
        resources: Resources,
        progress: impl FnMut(Event),
    ) -> Result<()> {
        let (blocks, parts) = (self.blocks(shard, true), self.folder.parts());
        if !blocks.is_empty() {
            runner::compute(self.experiment, blocks, resources, &parts, progress)?;
            self.inventory = Inventory::scan(&parts, &self.experiment.design, &program_hash()?)?;
        }
        Ok(())
    }

    /// Writes the tables. If they would drop or change a row of the earlier ones, those move to a
    /// folder whose path is returned.
    pub fn assemble(&self, resources: Resources) -> Result<Option<PathBuf>> {
        let (path, missing) = (&self.folder.0, self.missing_rows(Shard::WHOLE, false));
        require!(
            missing == 0,
            "{0} lacks {missing} rows, so its tables were not written; `gridsweep status {0}` says which shards",
            path.display()
        );
        let _lock = self.folder.lock()?;
        let tables = stage_tables(self.experiment, &self.inventory, path)?;
        let provenance = Provenance {
            failed_rows: self.failures(Shard::WHOLE).iter().map(|count| count.rows).sum(),
            parts: self.inventory.parts_used(),
            ..Provenance::new(self.experiment, resources, path, &tables)?
        };
        let record = provenance.stage(path.join(PROVENANCE))?;

        let earlier = Provenance::read(&record.path).ok();
        let loses_nothing = earlier.is_some_and(|earlier| {
            keeps_every_row(&provenance, &earlier) && earlier.check_tables(path).is_ok()
        });
        let outdated = [RUNS, SUMMARY, CURVES, REPORT, PROVENANCE];

        let archive = self.folder.archive(if loses_nothing || !Results::is_in(path) {
            &[]
        } else {
            &outdated
        })?;
        tables.into_iter().chain([record]).try_for_each(Staged::commit)?;
        Ok(archive)
    }

    fn blocks(&self, shard: Shard, retry: bool) -> Vec<Block> {
        let design = &self.experiment.design;
        let mut blocks = Vec::new();
        for (scenario, record) in design.scenarios.iter().enumerate() {
            let missing = |algorithm| {
                self.inventory.missing(
                    (scenario, algorithm),
                    shard.instances(design, scenario),
                    retry,
                )
            };
            let gaps: Vec<Vec<Range<u64>>> = (0..design.algorithms.len()).map(missing).collect();
            if record.repeats.is_some() {
                // A fixed instance is not generated, so its algorithms may go to different threads.
                for (algorithm, gaps) in gaps.into_iter().enumerate() {
                    let block =
                        |instances| Block { scenario, instances, algorithms: [algorithm].into() };
                    blocks.extend(gaps.into_iter().map(block));
                }
            } else {
                blocks.extend(shared_blocks(scenario, &gaps));
            }
        }
        blocks
    }
}

/// Cuts the instances wherever the set of algorithms that lack them changes.
fn shared_blocks(scenario: usize, gaps: &[Vec<Range<u64>>]) -> Vec<Block> {
    let mut edges: Vec<u64> = gaps.iter().flatten().flat_map(|gap| [gap.start, gap.end]).collect();
    edges.sort_unstable();
    edges.dedup();
    let block = |edges: &[u64]| {
        let lacks = |gaps: &[Range<u64>]| {
            gaps.get(gaps.partition_point(|gap| gap.end <= edges[0]))
                .is_some_and(|gap| gap.start <= edges[0])
        };
        let algorithms = (0..gaps.len()).filter(|&algorithm| lacks(&gaps[algorithm])).collect();
        Block { scenario, instances: edges[0]..edges[1], algorithms }
    };
    edges.windows(2).map(block).filter(|block| block.rows() > 0).collect()
}

/// Whether every row of the `earlier` tables is provably in the `later` ones, unchanged.
fn keeps_every_row(later: &Provenance, earlier: &Provenance) -> bool {
    let (new, old) = (&later.experiment, &earlier.experiment);
    let scenarios: HashMap<&str, usize> =
        new.scenarios.iter().map(|it| it.label.as_str()).zip(0..).collect();
    let keeps_scenario = |(at, scenario): (usize, &crate::ScenarioRecord)| {
        scenarios.get(scenario.label.as_str()).is_some_and(|&now| {
            (&new.scenarios[now].identity, &new.scenarios[now].inputs)
                == (&scenario.identity, &scenario.inputs)
                && new.most_rows(now) >= old.most_rows(at)
        })
    };
    later.tables == earlier.tables
        || (earlier.failed_rows == 0
            && (&later.program_hash, &new.study, new.seed, &new.options)
                == (&earlier.program_hash, &old.study, old.seed, &old.options)
            && earlier.parts.iter().all(|part| later.parts.binary_search(part).is_ok())
            && old.algorithms.iter().all(|algorithm| new.algorithms.contains(algorithm))
            && old.scenarios.iter().enumerate().all(keeps_scenario))
}
