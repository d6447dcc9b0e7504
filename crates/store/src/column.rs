//! One metric of a run, read a piece at a time so that memory does not grow with the rows.

use std::ops::Range;

use gridsweep_core::{Metric, Result};

use crate::parquet::BATCH;
use crate::part::ValueReader;
use crate::{CellId, Design, Inventory, Results, TableReader};

/// Rows that can be read: the tables of a finished run, or the parts of one that is under way.
pub trait Measurements {
    /// Which rows there are.
    fn design(&self) -> &Design;

    /// One of the design's metrics, whose values are read only as they are asked for.
    fn column(&self, metric: &Metric) -> MetricColumn<'_>;
}

/// One metric's values. NaN stands for null, as in every failed row.
pub struct MetricColumn<'a> {
    design: &'a Design,
    name: String,
    origin: Origin<'a>,
}

enum Origin<'a> {
    Table(TableCursor<'a>),
    Parts { inventory: &'a Inventory<'a>, reader: ValueReader, metric: usize },
}

/// The batch of `runs.parquet` that was read last.
struct TableCursor<'a> {
    results: &'a Results,
    /// The table that the batch came from. Combined results have several tables.
    table: Option<&'a TableReader>,
    rows: Range<usize>,
    values: Vec<f64>,
}

impl Measurements for Results {
    fn design(&self) -> &Design {
        self.design()
    }

    fn column(&self, metric: &Metric) -> MetricColumn<'_> {
        self.column(metric)
    }
}

impl Measurements for Inventory<'_> {
    fn design(&self) -> &Design {
        self.design()
    }

    fn column(&self, metric: &Metric) -> MetricColumn<'_> {
        let design = self.design();
        let position = design.metrics.iter().position(|known| known.name == metric.name);
        let origin = Origin::Parts {
            inventory: self,
            reader: ValueReader::default(),
            metric: position.expect("one of the design's metrics"),
        };
        MetricColumn { design, name: metric.name.to_string(), origin }
    }
}

impl<'a> MetricColumn<'a> {
    pub(crate) fn new(results: &'a Results, metric: &Metric) -> Self {
        let cursor = TableCursor { results, table: None, rows: 0..0, values: Vec::new() };
        Self {
            design: results.design(),
            name: metric.name.to_string(),
            origin: Origin::Table(cursor),
        }
    }

    /// A cell's sample, of the instances that every algorithm of its scenario ran on.
    pub fn cell(&mut self, scenario: usize, algorithm: usize) -> Result<Vec<f64>> {
        self.first(scenario, algorithm, self.design.shared_rows(scenario))
    }

    /// A cell's sample, of at most the first `count` instances. Rows that only repeat one plan on
    /// one instance count once.
    pub fn first(&mut self, scenario: usize, algorithm: usize, count: u64) -> Result<Vec<f64>> {
        let is_repeated = self.design.scenarios[scenario].copies
            && !self.design.algorithms[algorithm].random
            && self.name != Metric::ELAPSED.name;
        let count = if is_repeated { 1 } else { count as usize };
        self.instances(scenario, algorithm, 0..count)
    }

    /// The values of those of `instances` that the cell has.
    pub fn instances(
        &mut self,
        scenario: usize,
        algorithm: usize,
        instances: Range<usize>,
    ) -> Result<Vec<f64>> {
        let count = self.design.rows(scenario, algorithm) as usize;
        let Range { start, end } = instances.start.min(count)..instances.end.min(count);
        let cell = CellId { scenario, algorithm };
        match &mut self.origin {
            Origin::Table(cursor) => match cursor.results.locate(cell) {
                Some((table, rows)) => {
                    cursor.read(table, &self.name, rows.start + start..rows.start + end)
                }
                None => Ok(vec![f64::NAN; end - start]),
            },
            Origin::Parts { inventory, reader, metric } => {
                inventory.read_cell(reader, cell, *metric, start as u64..end as u64)
            }
        }
    }
}

impl<'a> TableCursor<'a> {
    fn read(&mut self, table: &'a TableReader, name: &str, rows: Range<usize>) -> Result<Vec<f64>> {
        if !self.table.replace(table).is_some_and(|last| std::ptr::eq(last, table)) {
            self.rows = 0..0;
        }
        let mut values = Vec::with_capacity(rows.len());
        let mut row = rows.start;
        while row < rows.end {
            if !self.rows.contains(&row) {
                let batch = row / BATCH;
                self.values = table.numbers(name, batch)?;
                self.rows = batch * BATCH..batch * BATCH + self.values.len();
            }
            let stop = rows.end.min(self.rows.end);
            values.extend(&self.values[row - self.rows.start..stop - self.rows.start]);
            row = stop;
        }
        Ok(values)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;
    use crate::{RUNS, RowId};

    #[test]
    fn rows_keep_their_places_across_a_row_group() {
        let edge = BATCH as u64;
        let fixture = Fixture::new(edge + 10);
        fixture.add(0..edge - 3, 0.0);
        fixture.add(edge - 3..edge + 5, 0.0);
        fixture.add_failures(edge + 5..edge + 10);
        let results = fixture.publish();

        let mut column = results.column(&fixture.design.metrics[0]);
        let values = column.instances(0, 0, BATCH - 5..BATCH + 5).unwrap();
        assert_eq!(values, (edge - 5..edge + 5).map(|row| row as f64).collect::<Vec<_>>());
        let status = |instance| results.status(RowId { scenario: 0, algorithm: 0, instance });
        assert_eq!(status(edge + 4).unwrap(), "ok");
        assert_eq!(status(edge + 5).unwrap(), "invalid-plan");

        let table = TableReader::open(&results.folder.join(RUNS)).unwrap();
        let rows_in = |batch| table.numbers("instance", batch).unwrap().len();
        assert_eq!((0..table.batches()).map(rows_in).collect::<Vec<_>>(), [BATCH, 10]);
    }
}
