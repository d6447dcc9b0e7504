//! Recomputes a sample of the stored rows, bit for bit.

use std::collections::{BTreeMap, BTreeSet};

use gridsweep_core::{Algorithm, Result, Scenario, Seed, Wants, require};
use gridsweep_store::{CellId, Design, RowId};

use super::rebuild::Rebuilt;
use super::{Mismatch, Replay};
use crate::Attempt;

/// Outcomes are held for this many rows at a time.
const ROWS_AT_ONCE: usize = 4096;

/// What came of recomputing a sample of rows.
#[derive(Debug, Clone, Default)]
pub struct Verification {
    /// How many rows were recomputed.
    pub checked: u64,
    /// Those that differ from the table.
    pub mismatches: Vec<Mismatch>,
    /// The scenarios, algorithms and metrics that were left out, each with the reason.
    pub left_out: Vec<String>,
}

impl Replay<'_> {
    /// Recomputes `count` rows, spread evenly over those that can be recomputed.
    pub fn verify(&mut self, count: u64, seed: Seed) -> Result<Verification> {
        let design = self.results.design();
        let mut verification = Verification::default();
        let scenarios = self.available_scenarios(&mut verification.left_out)?;
        let (positions, algorithms) = self.repeatable_algorithms(&mut verification.left_out)?;
        for name in &self.redefined {
            let cause = match design.referees {
                Some(_) => "is not this program's own metric; one in a Python file needs --trust",
                None => "has another definition by now",
            };
            verification.left_out.push(format!("`{name}` {cause}"));
        }

        let is_checkable = |cell: &CellId| {
            scenarios.contains_key(&cell.scenario) && positions.contains_key(&cell.algorithm)
        };
        let cells: Vec<CellId> = design.cell_ids().filter(is_checkable).collect();
        let sample = sample(design, &cells, count, seed);
        for rows in sample.chunks(ROWS_AT_ONCE) {
            let attempt = |row: &RowId| Attempt {
                scenario: &scenarios[&row.scenario],
                instance: row.instance,
                algorithm: positions[&row.algorithm],
            };
            let attempts: Vec<Attempt> = rows.iter().map(attempt).collect();
            let outcomes = self.solve(&algorithms, &attempts, Wants::default())?;
            for (&row, outcome) in rows.iter().zip(&outcomes) {
                verification.mismatches.extend(self.compare(row, outcome)?);
            }
        }

        let mut changed: BTreeSet<usize> =
            verification.mismatches.iter().map(|it| it.row.scenario).collect();
        changed.retain(|&position| self.rebuilder.is_revised(position, &scenarios[&position]));
        for &position in &changed {
            verification.left_out.push(self.rebuilder.changed_scenario(position).to_string());
        }
        let counts = |row: &RowId| !changed.contains(&row.scenario);
        verification.mismatches.retain(|mismatch| counts(&mismatch.row));
        verification.checked = sample.into_iter().filter(counts).count() as u64;
        Ok(verification)
    }

    /// The scenarios that can still be made, by their positions in the design.
    fn available_scenarios(
        &mut self,
        left_out: &mut Vec<String>,
    ) -> Result<BTreeMap<usize, Scenario>> {
        let mut scenarios = BTreeMap::new();
        for position in 0..self.results.design().scenarios.len() {
            match self.rebuilder.scenario(position)? {
                Rebuilt::Same(scenario) => {
                    scenarios.insert(position, scenario);
                }
                Rebuilt::Unavailable(cause) => left_out.push(cause.to_string()),
            }
        }
        Ok(scenarios)
    }

    /// Gives a map and a list. The list has the algorithms that can be run again with the same
    /// result, and the map leads from their positions in the design to their positions in the list.
    fn repeatable_algorithms(
        &self,
        left_out: &mut Vec<String>,
    ) -> Result<(BTreeMap<usize, usize>, Vec<Algorithm>)> {
        let count = self.results.design().algorithms.len();
        let mut positions = BTreeMap::new();
        let mut algorithms = Vec::new();
        let mut on_the_clock = 0;
        for position in 0..count {
            let record = &self.results.design().algorithms[position];
            match self.rebuilder.algorithm(position)? {
                Rebuilt::Same(_) if record.unrepeatable => {
                    left_out.push(format!("the rows of `{}` cannot repeat", record.label));
                }
                Rebuilt::Same(algorithm) if algorithm.is_repeatable() => {
                    positions.insert(position, algorithms.len());
                    algorithms.push(algorithm);
                }
                Rebuilt::Same(algorithm) => {
                    left_out.push(format!("`{}` stops by the clock", algorithm.label));
                    on_the_clock += 1;
                }
                Rebuilt::Unavailable(cause) => left_out.push(cause.to_string()),
            }
        }
        require!(
            on_the_clock < count,
            "every algorithm stops by the clock, so nothing was checked but the hashes"
        );
        Ok((positions, algorithms))
    }
}

/// One random row from each of `count` equal stretches of these cells' rows.
fn sample(design: &Design, cells: &[CellId], count: u64, seed: Seed) -> Vec<RowId> {
    let rows_in = |cell: &CellId| design.rows(cell.scenario, cell.algorithm);
    let total: u64 = cells.iter().map(rows_in).sum();
    let count = count.min(total);
    let edge = |stretch: u64| (u128::from(total) * u128::from(stretch) / u128::from(count)) as u64;
    let mut rng = seed.rng();
    let pick_in = |stretch| {
        let length = edge(stretch + 1) - edge(stretch);
        edge(stretch) + rng.below(length as usize) as u64
    };
    let mut picks = (0..count).map(pick_in).peekable();

    let mut rows = Vec::new();
    let mut start = 0;
    for cell @ &CellId { scenario, algorithm } in cells {
        let end = start + rows_in(cell);
        while let Some(pick) = picks.next_if(|&pick| pick < end) {
            rows.push(RowId { scenario, algorithm, instance: pick - start });
        }
        start = end;
    }
    rows
}
