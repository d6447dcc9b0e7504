//! Reads a finished results folder.

use std::ops::Range;
use std::path::{Path, PathBuf};

use gridsweep_core::{Error, Metric, Result};

use crate::combine::Annex;
use crate::parquet::{BATCH, TableReader};
use crate::provenance::damaged;
use crate::{CURVES, CellId, Design, MetricColumn, PROVENANCE, Provenance, RUNS, RowId, SUMMARY};

/// The tables of a finished run. Opening them runs no user's program.
pub struct Results {
    /// Where they are.
    pub folder: PathBuf,
    /// What made them.
    pub provenance: Provenance,
    runs: TableReader,
    /// The first row of each cell, and then the count of rows.
    starts: Vec<usize>,
    /// How many of the design's algorithms this folder has. Those of annexes come after them.
    own_algorithms: usize,
    /// The folders that have been [combined](Self::combine) with this one.
    pub(crate) annexes: Vec<Annex>,
}

impl Results {
    /// Whether the folder has any of a run's tables, whole or not.
    pub fn is_in(folder: &Path) -> bool {
        [RUNS, SUMMARY, CURVES, PROVENANCE].iter().any(|name| folder.join(name).exists())
    }

    /// Checks the tables against their hashes, since Parquet itself would not notice damage.
    pub fn open(folder: &Path) -> Result<Self> {
        let provenance = Provenance::open(folder, PROVENANCE, "run")?;
        let design = &provenance.experiment;
        let mut starts = vec![0];
        let mut rows = 0_usize;
        for cell in design.cell_ids() {
            rows = rows.saturating_add(design.rows(cell.scenario, cell.algorithm) as usize);
            starts.push(rows);
        }
        let runs = TableReader::open(&folder.join(RUNS))?;
        if rows != runs.rows() || !runs.has_full_batches() || design.metrics.is_empty() {
            let error = damaged(format!("{PROVENANCE} does not describe {RUNS}"));
            return Err(error.advise(provenance.remedy("run", folder)));
        }
        let own_algorithms = design.algorithms.len();
        let folder = folder.to_owned();
        Ok(Self { folder, provenance, runs, starts, own_algorithms, annexes: Vec::new() })
    }

    /// The experiment that they are the results of.
    pub fn design(&self) -> &Design {
        &self.provenance.experiment
    }

    /// One metric's values, which are read only as they are asked for.
    pub fn column(&self, metric: &Metric) -> MetricColumn<'_> {
        MetricColumn::new(self, metric)
    }

    /// Whether an algorithm ran on a scenario. Only combined results can lack a cell.
    pub fn has(&self, scenario: usize, algorithm: usize) -> bool {
        self.locate(CellId { scenario, algorithm }).is_some()
    }

    /// Visits each point of each search's curve, in order, with its row, its value, and
    /// before that its `effort` or its `elapsed_ns`, as `axis` says. That is NaN where not known.
    pub fn for_each_point(
        &self,
        axis: &str,
        mut visit: impl FnMut(RowId, f64, f64) -> Result<()>,
    ) -> Result<()> {
        self.for_each_own_point(axis, &mut visit)?;
        for Annex { results, places } in &self.annexes {
            results.for_each_own_point(axis, |own_row, effort, value| {
                let scenario = places.scenarios[own_row.scenario];
                let algorithm = places.algorithms[own_row.algorithm];
                match self.locate(CellId { scenario, algorithm }) {
                    Some((table, _)) if std::ptr::eq(table, &results.runs) => {
                        visit(RowId { scenario, algorithm, ..own_row }, effort, value)
                    }
                    _ => Ok(()),
                }
            })?;
        }
        Ok(())
    }

    fn for_each_own_point(
        &self,
        axis: &str,
        mut visit: impl FnMut(RowId, f64, f64) -> Result<()>,
    ) -> Result<()> {
        let Some(curves) = self.curves_reader()? else { return Ok(()) };
        let design = self.design();
        // Curves come in the order of the cells, so one pass over those finds each one's cell.
        let mut cells = design.cell_ids().peekable();
        for batch in 0..curves.batches() {
            let scenarios = curves.texts("scenario", batch)?;
            let algorithms = curves.texts("algorithm", batch)?;
            let instances = curves.numbers("instance", batch)?;
            let values = curves.numbers("best", batch)?;
            let mut efforts = vec![f64::NAN; values.len()];
            if curves.columns().any(|name| name == axis) {
                efforts = curves.numbers(axis, batch)?;
            }
            for point in 0..values.len() {
                let is_other = |cell: &CellId| {
                    design.scenarios[cell.scenario].label != scenarios[point]
                        || design.algorithms[cell.algorithm].label != algorithms[point]
                };
                while cells.next_if(is_other).is_some() {}
                let Some(&CellId { scenario, algorithm }) = cells.peek() else {
                    return Err(damaged(format!("{CURVES} is out of order")));
                };
                let row = RowId { scenario, algorithm, instance: instances[point] as u64 };
                visit(row, efforts[point], values[point])?;
            }
        }
        Ok(())
    }

    /// A row's status: `ok`, or the kind of failure.
    pub fn status(&self, row: RowId) -> Result<String> {
        let cell = CellId { scenario: row.scenario, algorithm: row.algorithm };
        let (table, rows) = self.locate(cell).ok_or_else(|| Error::new("that row was not run"))?;
        let position = rows.start + row.instance as usize;
        Ok(table.texts("status", position / BATCH)?.swap_remove(position % BATCH))
    }

    /// The `runs.parquet` that has a cell, and where the cell's rows are in it.
    pub(crate) fn locate(&self, cell: CellId) -> Option<(&TableReader, Range<usize>)> {
        let position = cell.scenario * self.own_algorithms + cell.algorithm;
        if cell.algorithm < self.own_algorithms && position + 1 < self.starts.len() {
            return Some((&self.runs, self.starts[position]..self.starts[position + 1]));
        }
        self.annexes.iter().find_map(|annex| annex.results.locate(annex.places.own_cell(cell)?))
    }

    fn curves_reader(&self) -> Result<Option<TableReader>> {
        let has_curves = self.provenance.tables.contains_key(CURVES);
        has_curves.then(|| TableReader::open(&self.folder.join(CURVES))).transpose()
    }
}
