//! Decides whether the stored rows of users' programs may be reused.
//!
//! Hashes notice most changes to a program, but no list of what it reads is ever complete. So a
//! sample of its rows is computed again, and one difference withdraws them all.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use gridsweep_core::{Failure, Outcome, Result, Rng, Seed, Wants};
use gridsweep_store::{CellId, Chance, Folder, Inventory, Measurements, RowId, Withdrawal};

use crate::observe::are_identical;
use crate::single::fatal_error;
use crate::sweep::take_stock;
use crate::{Attempt, Experiment, Host, Shard, solve};

/// One row is checked for this many that are reused, and at least one for each algorithm.
const ROWS_FOR_ONE_CHECKED: u64 = 40;

/// Withdraws every row that the folder at `path` holds, so that each is computed again.
pub fn withdraw_all(path: &Path) -> Result<()> {
    let folder = Folder::claim(path)?;
    Withdrawal::new(&folder, None, "fresh rows were asked for".to_owned())?.record(&folder)
}

impl Experiment {
    /// The same experiment, with what these rows have shown of its programs' randomness. It is
    /// `None` if they have shown nothing new.
    pub fn informed_by(&self, rows: &Inventory) -> Option<Self> {
        let mut records = self.design.algorithms.clone();
        let mut has_news = false;
        for (algorithm, record) in records.iter_mut().enumerate() {
            has_news |= record.learn(rows.chance(algorithm));
        }
        let mut informed = has_news.then(|| self.clone())?;
        informed.design.algorithms = records;
        Some(informed)
    }

    /// As [`Self::informed_by`], for the rows in the folder at `path`. It runs no algorithm.
    pub fn as_stored_in(&self, path: &Path, host: &Host) -> Result<Cow<'_, Self>> {
        if !self.design.has_programs() {
            return Ok(Cow::Borrowed(self));
        }
        let informed = self.informed_by(&take_stock(self, &Folder::at(path), host)?);
        Ok(informed.map_or(Cow::Borrowed(self), Cow::Owned))
    }

    /// Checks the rows of users' programs that `shard` would reuse from the folder at `path`, and
    /// withdraws those that cannot be trusted. Gives the experiment as the rest show it.
    pub fn check_stored_rows(
        &self,
        path: &Path,
        shard: Shard,
        host: &Host,
    ) -> Result<Cow<'_, Self>> {
        if !self.design.has_programs() {
            return Ok(Cow::Borrowed(self));
        }
        let folder = Folder::claim(path)?;
        let stored = self.as_stored_in(path, host)?;
        let inventory = take_stock(&stored, &folder, host)?;
        let check = Check { experiment: &stored, inventory: &inventory, folder: &folder, host };
        let unrepeatable = check.withdraw_the_doubtful(shard)?;

        let mut experiment = self.as_stored_in(path, host)?;
        for algorithm in unrepeatable {
            experiment.to_mut().design.algorithms[algorithm].learn(Chance::Unrepeatable);
        }
        // A shard may own only later repeats, of which there are none unless a program is random.
        if shard != Shard::WHOLE && self.design.scenarios.iter().any(|it| it.repeats > Some(1)) {
            for (position, algorithm) in self.algorithms.iter().enumerate() {
                if !experiment.design.algorithms[position].random {
                    let chance = self.rehearse(algorithm, host)?;
                    experiment.to_mut().design.algorithms[position].learn(chance);
                }
            }
        }
        Ok(experiment)
    }
}

struct Check<'a> {
    experiment: &'a Experiment,
    inventory: &'a Inventory<'a>,
    folder: &'a Folder,
    host: &'a Host,
}

impl Check<'_> {
    /// Gives the positions of the algorithms that the check itself has found to be unrepeatable.
    fn withdraw_the_doubtful(&self, shard: Shard) -> Result<Vec<usize>> {
        // Each run takes another sample, so a change that one misses does not stay hidden.
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let mut rng = Seed(now.as_nanos() as u64).rng();
        let mut rows = Vec::new();
        for (algorithm, record) in self.experiment.design.algorithms.iter().enumerate() {
            if record.unrepeatable {
                self.withdraw_as_unrepeatable(algorithm)?;
            } else if self.experiment.design.needs_programs(algorithm)
                && self.experiment.algorithms[algorithm].is_repeatable()
            {
                rows.extend(self.sample(algorithm, shard, &mut rng));
            }
        }

        let mut doubted: Vec<(RowId, Result<Outcome, Failure>)> = Vec::new();
        for (&row, result) in rows.iter().zip(self.compute(&rows)?) {
            let is_doubted = doubted.last().is_some_and(|(it, _)| it.algorithm == row.algorithm);
            if !is_doubted && !self.is_as_stored(row, &result)? {
                doubted.push((row, result));
            }
        }
        // A row that differs is run once more, to tell a change from a program that never repeats.
        let again = self.compute(&Vec::from_iter(doubted.iter().map(|(row, _)| *row)))?;
        let mut unrepeatable = Vec::new();
        for ((row, first), second) in doubted.into_iter().zip(again) {
            if let (Ok(first), Ok(second)) = (first, second)
                && !are_identical(&first.metrics, &second.metrics)
            {
                self.withdraw_as_unrepeatable(row.algorithm)?;
                unrepeatable.push(row.algorithm);
            } else {
                self.withdraw_as_changed(row)?;
            }
        }
        Ok(unrepeatable)
    }

    /// Some of the algorithm's rows that the shard would reuse.
    fn sample(&self, algorithm: usize, shard: Shard, rng: &mut Rng) -> Vec<RowId> {
        let design = &self.experiment.design;
        let stored_in = |scenario| {
            let cell = CellId { scenario, algorithm };
            self.inventory.succeeded(cell, shard.instances(design, scenario))
        };
        let stored: Vec<_> = (0..design.scenarios.len()).map(stored_in).collect();
        let row = |(scenario, instance)| RowId { scenario, algorithm, instance };
        spread_sample(&stored, rng).into_iter().map(row).collect()
    }

    fn compute(&self, rows: &[RowId]) -> Result<Vec<Result<Outcome, Failure>>> {
        let Experiment { study, scenarios, algorithms, design, .. } = self.experiment;
        let attempt = |&RowId { scenario, algorithm, instance }: &RowId| Attempt {
            scenario: &scenarios[scenario],
            instance,
            algorithm,
        };
        let attempts: Vec<Attempt> = rows.iter().map(attempt).collect();
        let root = Seed(design.seed);
        let results = solve(&**study, algorithms, &attempts, root, Wants::default(), self.host)?;
        for (row, result) in rows.iter().zip(&results) {
            fatal_error(result, &algorithms[row.algorithm], self.host)?;
        }
        Ok(results)
    }

    fn is_as_stored(&self, row: RowId, result: &Result<Outcome, Failure>) -> Result<bool> {
        let Ok(outcome) = result else { return Ok(false) };
        let at = row.instance as usize;
        let mut stored = Vec::new();
        for metric in self.experiment.study.about().metrics {
            let mut column = self.inventory.column(metric);
            stored.push(column.instances(row.scenario, row.algorithm, at..at + 1)?.pop());
        }
        Ok(are_identical(&stored, &outcome.metrics))
    }

    fn withdraw_as_changed(&self, row: RowId) -> Result<()> {
        let design = &self.experiment.design;
        let record = &design.algorithms[row.algorithm];
        let reason = format!(
            "`{}` gave another result than is stored for instance {} of {}, so something that it \
             uses has changed",
            record.label, row.instance, design.scenarios[row.scenario].label
        );
        Withdrawal::new(self.folder, record.source.clone(), reason)?.record(self.folder)
    }

    /// Such rows cannot be checked, so they are reused only to finish the run that made them.
    fn withdraw_as_unrepeatable(&self, algorithm: usize) -> Result<()> {
        let record = &self.experiment.design.algorithms[algorithm];
        let reason =
            format!("the rows of `{}` cannot repeat, and so cannot be checked", record.label);
        let withdrawal = Withdrawal::new(self.folder, record.source.clone(), reason)?;
        withdrawal.sparing_unfinished(self.folder).record(self.folder)
    }
}

/// Chooses scenarios and instances from each scenario's stretches of `stored` rows. Every scenario
/// that has rows gets an equal share of the sample, which is spread evenly over them.
fn spread_sample(stored: &[Vec<Range<u64>>], rng: &mut Rng) -> Vec<(usize, u64)> {
    let rows_in =
        |scenario: usize| stored[scenario].iter().map(|it| it.end - it.start).sum::<u64>();
    let scenarios: Vec<usize> = (0..stored.len()).filter(|&it| rows_in(it) > 0).collect();
    let total: u64 = scenarios.iter().map(|&scenario| rows_in(scenario)).sum();
    let places = evenly(total.div_ceil(ROWS_FOR_ONE_CHECKED), scenarios.len() as u64, rng);
    let mut sample = Vec::new();
    for share in places.chunk_by(|a, b| a == b) {
        let scenario = scenarios[share[0] as usize];
        let rows = rows_in(scenario);
        for place in evenly(rows.min(share.len() as u64), rows, rng) {
            let mut instances = stored[scenario].iter().cloned().flatten();
            sample.extend(instances.nth(place as usize).map(|instance| (scenario, instance)));
        }
    }
    sample
}

/// `count` evenly spaced numbers below `end`, from a random start. If there are more than `end`,
/// each number comes several times.
fn evenly(count: u64, end: u64, rng: &mut Rng) -> Vec<u64> {
    if count == 0 {
        return Vec::new();
    }
    let start = rng.below(end as usize) as u64;
    (0..count).map(|step| (step * end + start) / count).collect()
}

#[cfg(test)]
#[expect(clippy::single_range_in_vec_init, reason = "these are lists of stretches")]
mod tests {
    use super::*;

    #[test]
    fn a_sample_is_a_small_share_of_the_stored_rows_of_every_scenario() {
        let stored = [vec![0..100, 500..600], vec![], vec![7..8], vec![0..999]];
        for seed in 0..20 {
            let mut sample = spread_sample(&stored, &mut Seed(seed).rng());
            sample.dedup();
            let count_in = |scenario| sample.iter().filter(|row| row.0 == scenario).count();
            assert_eq!([0, 1, 2, 3].map(count_in), [10, 0, 1, 10]);
            for (scenario, instance) in sample {
                assert!(stored[scenario].iter().any(|rows| rows.contains(&instance)));
            }
        }
    }

    #[test]
    fn a_sample_has_at_least_one_row_and_each_may_be_it() {
        let stored = [vec![0..2], vec![0..1]];
        let mut chosen: Vec<_> =
            (0..50).map(|seed| spread_sample(&stored, &mut Seed(seed).rng())).collect();
        chosen.sort();
        chosen.dedup();
        assert_eq!(chosen, [[(0, 0)], [(0, 1)], [(1, 0)]]);
        assert!(spread_sample(&[vec![]], &mut Seed(1).rng()).is_empty());
    }
}
