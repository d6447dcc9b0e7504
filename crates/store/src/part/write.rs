//! Gathers rows in memory, and writes them as a part.

use std::collections::{BTreeMap, BTreeSet};

use gridsweep_core::{Dependency, Failure, Outcome, Result};
use xxhash_rust::xxh3::xxh3_128;

use super::{AlgorithmKey, Chunk, EXTENSION, Index, ScenarioKey};
use crate::{CellId, Chance, Design, Folder, Machine, RowId};

/// Rows that are still in memory.
#[derive(Default)]
pub struct PendingRows {
    /// Each cell's chunks, in the order that they were added.
    cells: BTreeMap<CellId, Vec<PendingChunk>>,
    /// What was found of each user's program, by its algorithm's position.
    findings: BTreeMap<usize, Findings>,
    bytes: usize,
}

/// What an algorithm's rows turned out to depend on.
#[derive(Default)]
struct Findings {
    dependencies: BTreeSet<Dependency>,
    chance: Chance,
}

struct PendingChunk {
    chunk: Chunk,
    /// The metrics' values, row by row. They are rearranged into columns when the part is written.
    metrics: Vec<f64>,
    points: Vec<f64>,
}

impl PendingRows {
    /// Counts a row in the chunk that it continues, or in a new one, and gives that chunk.
    fn chunk_for(&mut self, row: RowId, failure: Option<&Failure>) -> &mut PendingChunk {
        let cell = CellId { scenario: row.scenario, algorithm: row.algorithm };
        let chunks = self.cells.entry(cell).or_default();
        let continues = chunks.last().is_some_and(|last| {
            last.chunk.rows.end == row.instance && last.chunk.failure.as_deref() == failure
        });
        if !continues {
            self.bytes += size_of::<PendingChunk>() + failure.map_or(0, |it| it.message.len());
            let failure = failure.cloned().map(Box::new);
            let chunk = Chunk { cell, rows: row.instance..row.instance, points: 0, failure };
            chunks.push(PendingChunk { chunk, metrics: Vec::new(), points: Vec::new() });
        }
        let last = chunks.last_mut().expect("there was a chunk, or one was just added");
        last.chunk.rows.end += 1;
        last
    }

    /// Adds one row that has only a value for each of the design's metrics, with NaN for null.
    pub fn push_values(&mut self, row: RowId, result: Result<&[f64], &Failure>) {
        let values = result.unwrap_or_default();
        self.chunk_for(row, result.err()).metrics.extend(values);
        self.bytes += size_of_val(values);
    }

    /// Adds one row.
    pub fn push(&mut self, row: RowId, result: Result<Outcome, Failure>) {
        let last = self.chunk_for(row, result.as_ref().err());
        let Ok(outcome) = result else { return };
        last.metrics.extend(outcome.metrics.iter().map(|value| value.unwrap_or(f64::NAN)));
        last.metrics.push(outcome.elapsed.as_nanos() as f64);
        for point in &outcome.curve {
            let effort = point.effort.map_or(f64::NAN, |effort| effort as f64);
            let elapsed = point.elapsed.as_nanos() as f64;
            last.points.extend([row.instance as f64, effort, point.best, elapsed]);
        }
        last.chunk.points += outcome.curve.len() as u64;
        let values = outcome.metrics.len() + 1 + super::VALUES_IN_A_POINT * outcome.curve.len();
        self.bytes += values * size_of::<f64>();
    }

    /// Notes that the rows of the algorithm at this position depend on these things too.
    pub fn depend_on(
        &mut self,
        algorithm: usize,
        dependencies: impl IntoIterator<Item = Dependency>,
    ) {
        self.findings.entry(algorithm).or_default().dependencies.extend(dependencies);
    }

    /// Notes what a row of the algorithm at this position has shown of its randomness.
    pub fn show(&mut self, algorithm: usize, chance: Chance) {
        let known = &mut self.findings.entry(algorithm).or_default().chance;
        *known = chance.max(*known);
    }

    /// Takes in all of `other`.
    pub fn append(&mut self, other: Self) {
        for (cell, chunks) in other.cells {
            self.cells.entry(cell).or_default().extend(chunks);
        }
        for (algorithm, Findings { dependencies, chance }) in other.findings {
            self.depend_on(algorithm, dependencies);
            self.show(algorithm, chance);
        }
        self.bytes += other.bytes;
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The first row of each stretch of rows that failed alike, with the failure.
    pub fn failures(&self) -> impl Iterator<Item = (RowId, &Failure)> {
        self.cells.values().flatten().filter_map(|PendingChunk { chunk, .. }| {
            let CellId { scenario, algorithm } = chunk.cell;
            let row = RowId { scenario, algorithm, instance: chunk.rows.start };
            Some((row, chunk.failure.as_deref()?))
        })
    }

    /// The positions of the algorithms that it has rows of.
    pub fn algorithms(&self) -> BTreeSet<usize> {
        self.cells.keys().map(|cell| cell.algorithm).collect()
    }
}

/// The chunks in the order of the tables, with each joined to any that it continues.
fn joined(cells: BTreeMap<CellId, Vec<PendingChunk>>) -> Vec<PendingChunk> {
    let mut joined: Vec<PendingChunk> = Vec::new();
    for mut chunks in cells.into_values() {
        chunks.sort_by_key(|pending| pending.chunk.rows.start);
        for mut next in chunks {
            match joined.last_mut() {
                Some(last) if last.chunk.is_continued_by(&next.chunk) => {
                    last.chunk.rows.end = next.chunk.rows.end;
                    last.chunk.points += next.chunk.points;
                    last.metrics.append(&mut next.metrics);
                    last.points.append(&mut next.points);
                }
                _ => joined.push(next),
            }
        }
    }
    joined
}

/// Writes one process's parts for one design.
pub struct PartWriter<'a> {
    /// The results folder.
    pub folder: &'a Folder,
    /// The experiment that the rows are of.
    pub design: &'a Design,
    /// The hash of the executable that computed them.
    pub program: &'a str,
    /// What it computed them on.
    pub machine: Machine,
}

impl PartWriter<'_> {
    /// Writes the rows as one new part.
    pub fn write(&self, rows: PendingRows) -> Result<()> {
        let chunks = joined(rows.cells);
        let index = self.index(&chunks, rows.findings);
        let index = serde_json::to_vec(&index).expect("an index is plain data");
        let mut bytes = Vec::with_capacity(index.len() + rows.bytes);
        bytes.extend((index.len() as u64).to_le_bytes());
        bytes.extend(index);
        let metrics = self.design.metrics.len();
        for pending in &chunks {
            for column in 0..metrics {
                for value in pending.metrics.iter().skip(column).step_by(metrics) {
                    bytes.extend(value.to_le_bytes());
                }
            }
            bytes.extend(pending.points.iter().flat_map(|value| value.to_le_bytes()));
        }
        bytes.extend(xxh3_128(&bytes).to_le_bytes());

        self.folder.add_to_parts(EXTENSION, &bytes)
    }

    fn index(&self, chunks: &[PendingChunk], mut findings: BTreeMap<usize, Findings>) -> Index {
        let mut scenarios = BTreeMap::new();
        let mut algorithms = BTreeMap::new();
        for cell in chunks.iter().map(|pending| pending.chunk.cell) {
            let scenario = &self.design.scenarios[cell.scenario];
            scenarios.entry(cell.scenario).or_insert_with(|| ScenarioKey {
                identity: scenario.identity.clone(),
                inputs: scenario.inputs.clone(),
            });
            let algorithm = &self.design.algorithms[cell.algorithm];
            algorithms.entry(cell.algorithm).or_insert_with(|| {
                let Findings { dependencies, chance } =
                    findings.remove(&cell.algorithm).unwrap_or_default();
                let (identity, source) = (algorithm.identity.clone(), algorithm.source.clone());
                AlgorithmKey { identity, source, dependencies, chance }
            });
        }
        Index {
            program: self.program.to_owned(),
            machine: self.machine.clone(),
            study: self.design.study.clone(),
            referees: self.design.referees.clone(),
            seed: self.design.seed,
            options: self.design.options.clone(),
            scenarios,
            algorithms,
            chunks: chunks.iter().map(|pending| pending.chunk.clone()).collect(),
        }
    }
}
