//! Which of an experiment's rows a folder's parts already hold.

mod matcher;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use gridsweep_core::{Dependency, Failure, Monitor, Result, require};
pub use matcher::IsCurrent;
use matcher::{Match, Matcher, OTHER_PROGRAM};
use rayon::prelude::*;

use crate::files::{cannot, name_of};
use crate::part::{self, Contents, Index, VALUE_BYTES, VALUES_IN_A_POINT, ValueReader};
use crate::{CellId, Chance, Design, Folder, Machine, Provenance, RowId, Withdrawal};

/// Parts are checked this many at a time, which bounds the indices that are in memory.
const PARTS_AT_ONCE: usize = 16;

/// Where each stored row of a design is. A row that succeeded is taken from the oldest part that
/// has it, so it never changes once it is in a table. If a row has never succeeded, its latest
/// failure is taken.
pub struct Inventory<'a> {
    design: &'a Design,
    parts: Vec<Part>,
    /// Each cell's pieces, in order and with no overlap.
    pieces: Vec<Vec<Piece>>,
    /// What each algorithm's rows have shown of its randomness.
    chances: Vec<Chance>,
    /// The folder's withdrawals, by the names of their files.
    withdrawals: BTreeMap<String, Withdrawal>,
    /// What has changed since other rows of the same scenarios and algorithms were computed.
    pub changes: BTreeSet<String>,
    /// The parts whose contents do not match their hashes.
    pub damaged: Vec<PathBuf>,
}

struct Part {
    path: PathBuf,
    machine: Machine,
    /// What each algorithm's rows depend on, by the algorithm's identity.
    dependencies: BTreeMap<String, BTreeSet<Dependency>>,
}

/// Rows that are taken from one chunk.
#[derive(Clone)]
pub(crate) struct Piece {
    pub rows: Range<u64>,
    pub failure: Option<Arc<Failure>>,
    /// How many points of curves the whole chunk has.
    pub points: u64,
    part: usize,
    chunk_rows: Range<u64>,
    /// The chunk's first byte in its part.
    offset: u64,
}

/// The rows of one algorithm that failed in one way.
#[derive(Debug, Clone)]
pub struct FailureCount {
    /// How many there are.
    pub rows: u64,
    /// The first of them.
    pub first: RowId,
    /// Why that one failed.
    pub failure: Failure,
}

impl<'a> Inventory<'a> {
    /// Checks every part, and finds the rows that the executable with the hash `program` would
    /// compute for `design` today.
    pub fn scan(
        folder: &Folder,
        design: &'a Design,
        program: &str,
        is_current: &IsCurrent,
        monitor: &Monitor,
    ) -> Result<Self> {
        // A withdrawal is written before the parts that replace its rows, so it is listed after.
        let paths = part::list(folder)?;
        let mut withdrawals = BTreeMap::new();
        for path in Withdrawal::list(folder)? {
            withdrawals.insert(name_of(&path), Withdrawal::read(&path)?);
        }
        let mut inventory = Self {
            design,
            chances: vec![Chance::NotSeen; design.algorithms.len()],
            withdrawals,
            parts: Vec::new(),
            pieces: design.cell_ids().map(|_| Vec::new()).collect(),
            changes: BTreeSet::new(),
            damaged: Vec::new(),
        };
        let matcher = Matcher::new(design, program);
        let mut failed = Vec::new();
        for (batch, some) in paths.chunks(PARTS_AT_ONCE).enumerate() {
            monitor.progress(
                "parts checked",
                (batch * PARTS_AT_ONCE) as u64,
                paths.len() as u64,
            )?;
            let read: Vec<_> = some.par_iter().map(|path| part::read(path)).collect();
            for (path, contents) in some.iter().zip(read) {
                match contents {
                    Ok(Contents::Rows { index, first_value }) => {
                        let name = name_of(path);
                        let withdrawals = inventory.withdrawals.values();
                        let own: Vec<_> = withdrawals.filter(|it| it.concerns(&name)).collect();
                        let matches = matcher.match_chunks(&index, &own, is_current)?;
                        failed.extend(inventory.add(path.clone(), *index, first_value, matches));
                    }
                    Ok(Contents::Damaged) => inventory.damaged.push(path.clone()),
                    Ok(Contents::Foreign) => inventory.changes.extend([OTHER_PROGRAM.to_owned()]),
                    // Another process has just cleared it away.
                    Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                    Err(error) => return Err(cannot("read", path)(error)),
                }
            }
        }
        for (cell, piece) in failed.iter().rev() {
            inventory.fill_gaps(*cell, piece);
        }
        Ok(inventory)
    }

    /// Takes in a part's successful rows. Gives its failed ones, which a later part may yet
    /// replace.
    fn add(
        &mut self,
        path: PathBuf,
        index: Index,
        first_value: u64,
        matches: Vec<Match>,
    ) -> Vec<(CellId, Piece)> {
        let mut failed = Vec::new();
        let mut offset = first_value;
        for (chunk, matched) in index.chunks.into_iter().zip(matches) {
            let bytes = chunk.bytes(self.design.metrics.len());
            let piece = Piece {
                rows: chunk.rows.clone(),
                failure: chunk.failure.map(Arc::from),
                points: chunk.points,
                part: self.parts.len(),
                chunk_rows: chunk.rows,
                offset,
            };
            offset += bytes;
            if let Match::Current(cell) = matched {
                let known = &mut self.chances[cell.algorithm];
                *known = index.algorithms[&chunk.cell.algorithm].chance.max(*known);
            }
            match matched {
                Match::Current(cell) if piece.failure.is_some() => failed.push((cell, piece)),
                Match::Current(cell) => self.fill_gaps(cell, &piece),
                Match::Outdated(change) => self.changes.extend([change]),
                Match::Unrelated => {}
            }
        }
        let mut dependencies = BTreeMap::new();
        for key in index.algorithms.into_values().filter(|key| !key.dependencies.is_empty()) {
            dependencies.insert(key.identity, key.dependencies);
        }
        self.parts.push(Part { path, machine: index.machine, dependencies });
        failed
    }

    fn fill_gaps(&mut self, cell: CellId, piece: &Piece) {
        for rows in self.missing(cell, piece.rows.clone()) {
            let pieces = &mut self.pieces[self.design.position(cell)];
            let at = pieces.partition_point(|piece| piece.rows.start < rows.start);
            // Most cells have a single piece, and there may be millions of cells.
            if pieces.is_empty() {
                pieces.reserve_exact(1);
            }
            pieces.insert(at, Piece { rows, ..piece.clone() });
        }
    }

    /// The experiment that it is an inventory for.
    pub fn design(&self) -> &'a Design {
        self.design
    }

    /// The stretches of `within` for which the cell has no stored row.
    pub fn missing(&self, cell: CellId, within: Range<u64>) -> Vec<Range<u64>> {
        self.gaps_between(cell, within, |_| true)
    }

    /// The stretches of `within` for which the cell has no stored row, or only a failed one.
    pub fn missing_or_failed(&self, cell: CellId, within: Range<u64>) -> Vec<Range<u64>> {
        self.gaps_between(cell, within, |piece| piece.failure.is_none())
    }

    /// The stretches of `within` for which the cell has rows that succeeded.
    pub fn succeeded(&self, cell: CellId, within: Range<u64>) -> Vec<Range<u64>> {
        let pieces = self.pieces(cell).iter().filter(|piece| piece.failure.is_none());
        let cut = pieces.map(|it| it.rows.start.max(within.start)..it.rows.end.min(within.end));
        cut.filter(|rows| !rows.is_empty()).collect()
    }

    /// What the stored rows of the algorithm at this position have shown of its randomness.
    pub fn chance(&self, algorithm: usize) -> Chance {
        self.chances[algorithm]
    }

    fn gaps_between(
        &self,
        cell: CellId,
        within: Range<u64>,
        counts: impl Fn(&Piece) -> bool,
    ) -> Vec<Range<u64>> {
        let end = within.end.min(self.design.rows(cell.scenario, cell.algorithm));
        let pieces = self.pieces(cell);
        let first = pieces.partition_point(|piece| piece.rows.end <= within.start);
        let mut gaps = Vec::new();
        let mut next = within.start;
        for piece in pieces[first..].iter().take_while(|piece| piece.rows.start < end) {
            if counts(piece) {
                if next < piece.rows.start {
                    gaps.push(next..piece.rows.start);
                }
                next = piece.rows.end;
            }
        }
        if next < end {
            gaps.push(next..end);
        }
        gaps
    }

    /// How many of the design's rows are not stored at all.
    pub fn missing_rows(&self) -> u64 {
        let stored = self.pieces.iter().flatten().map(|piece| piece.rows.end - piece.rows.start);
        self.design.total_rows() - stored.sum::<u64>()
    }

    /// The failures among the instances that `within` gives for each scenario.
    pub fn failures(&self, within: impl Fn(usize) -> Range<u64>) -> Vec<FailureCount> {
        let mut counts = BTreeMap::new();
        for cell @ CellId { scenario, algorithm } in self.design.cell_ids() {
            for piece in self.pieces(cell) {
                let Some(failure) = piece.failure.as_deref() else { continue };
                let within = within(scenario);
                let rows = piece.rows.start.max(within.start)..piece.rows.end.min(within.end);
                if rows.is_empty() {
                    continue;
                }
                let first = RowId { scenario, algorithm, instance: rows.start };
                let count = counts
                    .entry((algorithm, &failure.status))
                    .or_insert_with(|| FailureCount { rows: 0, first, failure: failure.clone() });
                count.rows += rows.end - rows.start;
            }
        }
        counts.into_values().collect()
    }

    /// How many rows are stored as failures.
    pub fn failed_rows(&self) -> u64 {
        self.failures(|_| 0..u64::MAX).iter().map(|count| count.rows).sum()
    }

    /// The names of the parts that some row comes from, and of the withdrawals that concern those,
    /// in order.
    pub fn parts_used(&self) -> Vec<String> {
        let mut names: Vec<String> = self.used_parts().map(|part| name_of(&part.path)).collect();
        for (name, withdrawal) in &self.withdrawals {
            if names.iter().any(|part| withdrawal.concerns(part)) {
                names.push(name.clone());
            }
        }
        names.sort();
        names
    }

    fn used_parts(&self) -> impl Iterator<Item = &Part> {
        let used: BTreeSet<usize> = self.pieces.iter().flatten().map(|piece| piece.part).collect();
        used.into_iter().map(|part| &self.parts[part])
    }

    /// Records where the rows came from.
    pub(crate) fn describe(&self, provenance: &mut Provenance) {
        provenance.failed_rows = self.failed_rows();
        provenance.parts = self.parts_used();
        if self.design.is_imported() {
            return;
        }
        let machines: BTreeSet<&Machine> = self.used_parts().map(|part| &part.machine).collect();
        provenance.machines = machines.into_iter().cloned().collect();

        // A part may also hold outdated rows of an algorithm, so an algorithm's dependencies are
        // taken only from the parts that its own rows come from.
        let mut sources = BTreeSet::new();
        for cell in self.design.cell_ids() {
            if self.design.needs_programs(cell.algorithm) {
                sources.extend(self.pieces(cell).iter().map(|piece| (cell.algorithm, piece.part)));
            }
        }
        for (algorithm, part) in sources {
            let algorithm = &self.design.algorithms[algorithm];
            if let Some(used) = self.parts[part].dependencies.get(&algorithm.identity) {
                let all = provenance.dependencies.entry(algorithm.label.clone()).or_default();
                all.extend(used.iter().cloned());
            }
        }
    }

    pub(crate) fn pieces(&self, cell: CellId) -> &[Piece] {
        &self.pieces[self.design.position(cell)]
    }

    /// The metric at this position in some of a cell's rows, which must all be stored. A failed
    /// row has NaN.
    pub(crate) fn read_cell(
        &self,
        reader: &mut ValueReader,
        cell: CellId,
        metric: usize,
        wanted: Range<u64>,
    ) -> Result<Vec<f64>> {
        let mut values = Vec::new();
        for piece in self.pieces(cell) {
            let rows = piece.rows.start.max(wanted.start)..piece.rows.end.min(wanted.end);
            if piece.failure.is_some() {
                values.extend(rows.map(|_| f64::NAN));
            } else if !rows.is_empty() {
                self.read_metric(reader, piece, metric, rows, &mut values)
                    .map_err(cannot("read", &self.parts[piece.part].path))?;
            }
        }
        require!(
            values.len() as u64 == wanted.end - wanted.start,
            "rows that were just computed are gone or out of date; run it again"
        );
        Ok(values)
    }

    /// Appends to `values` the metric at this position, for some of a successful piece's rows.
    pub(crate) fn read_metric(
        &self,
        reader: &mut ValueReader,
        piece: &Piece,
        metric: usize,
        rows: Range<u64>,
        values: &mut Vec<f64>,
    ) -> io::Result<()> {
        let offset =
            piece.column_offset(metric) + VALUE_BYTES * (rows.start - piece.chunk_rows.start);
        reader.read(&self.parts[piece.part].path, offset, rows.end - rows.start, values)
    }

    /// The points of the curves of a piece's whole chunk.
    pub(crate) fn read_points(
        &self,
        reader: &mut ValueReader,
        piece: &Piece,
    ) -> io::Result<Vec<f64>> {
        let offset = piece.column_offset(self.design.metrics.len());
        let count = piece.points * VALUES_IN_A_POINT as u64;
        let mut values = Vec::new();
        reader.read(&self.parts[piece.part].path, offset, count, &mut values)?;
        Ok(values)
    }
}

impl Piece {
    /// The byte where a column of its chunk starts. The points follow the last column.
    fn column_offset(&self, column: usize) -> u64 {
        self.offset + VALUE_BYTES * column as u64 * (self.chunk_rows.end - self.chunk_rows.start)
    }
}

#[cfg(test)]
#[expect(clippy::single_range_in_vec_init, reason = "these are lists of gaps")]
mod tests {
    use crate::Withdrawal;
    use crate::testing::{CELL, Fixture};

    #[test]
    fn withdrawn_rows_give_way_to_later_ones_and_their_tables_are_kept() {
        let fixture = Fixture::new(3);
        fixture.add(0..3, 0.0);
        fixture.publish();
        let withdraw = |source: Option<&str>| {
            let withdrawal = Withdrawal::new(&fixture.folder, source.map(Into::into), "why".into());
            withdrawal.unwrap().record(&fixture.folder).unwrap();
        };
        withdraw(Some("another program"));
        assert_eq!(fixture.scan().missing_rows(), 0);
        withdraw(None);
        assert_eq!(fixture.scan().missing_rows(), 3);
        assert_eq!(Vec::from_iter(&fixture.scan().changes), ["why"]);
        fixture.add(0..3, 10.0);
        assert_eq!(fixture.publish_and_read(), [10.0, 11.0, 12.0]);
        assert!(fixture.folder.path().join("previous/1/runs.parquet").exists());
    }

    #[test]
    fn overlapping_parts_leave_exactly_the_gaps_between_them() {
        let fixture = Fixture::new(20);
        fixture.add(2..6, 0.0);
        fixture.add(4..9, 100.0);
        fixture.add(15..30, 200.0);
        let inventory = fixture.scan();
        assert_eq!(inventory.missing(CELL, 0..u64::MAX), [0..2, 9..15]);
        assert_eq!(inventory.missing(CELL, 5..11), [9..11]);
        assert_eq!(inventory.missing_rows(), 8);
    }

    #[test]
    fn the_oldest_success_counts_and_a_failure_only_fills_a_gap() {
        let fixture = Fixture::new(8);
        fixture.add_failures(0..8);
        fixture.add(2..5, 0.0);
        fixture.add(1..7, 100.0);
        let inventory = fixture.scan();
        assert!(inventory.missing(CELL, 0..8).is_empty());
        assert_eq!(inventory.missing_or_failed(CELL, 0..8), [0..1, 7..8]);
        assert_eq!(inventory.failed_rows(), 2);
        let values = fixture.publish_and_read();
        assert_eq!(values[1..7], [101.0, 2.0, 3.0, 4.0, 105.0, 106.0]);
        assert!(values[0].is_nan() && values[7].is_nan());
    }
}
