//! Writes the tables from the parts, with at most one column of one cell in memory.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use gridsweep_core::{Declaration, Kind, Monitor, Result, Value};
use gridsweep_stats::{Description, anytime_interval_of_values};
use rayon::prelude::*;

use crate::files::Staged;
use crate::inventory::Piece;
use crate::parquet::{Entries, TableWriter};
use crate::part::{VALUES_IN_A_POINT, ValueReader};
use crate::{CURVES, CellId, Design, Inventory, RUNS, SUMMARY, ScenarioRecord};

/// The columns of `summary.parquet` for [`Description::LEVELS`].
const QUANTILES: [&str; 7] = ["min", "p05", "p25", "median", "p75", "p95", "max"];

/// Writes the tables of an inventory that has every row.
pub(crate) struct Assembler<'a> {
    pub inventory: &'a Inventory<'a>,
    /// The study's scenario keys.
    pub keys: &'a [Declaration],
    pub monitor: &'a Monitor,
}

impl Assembler<'_> {
    pub fn stage_tables(&self, folder: &Path) -> Result<Vec<Staged>> {
        let mut names = vec![RUNS, SUMMARY];
        let mut pieces = self.design().cell_ids().flat_map(|cell| self.inventory.pieces(cell));
        if pieces.any(|piece| piece.points > 0) {
            names.push(CURVES);
        }
        let staged = names.into_par_iter().map(|name| {
            Staged::write(folder.join(name), |file| match name {
                RUNS => self.write_runs(file),
                SUMMARY => self.write_summary(file),
                _ => self.write_curves(file),
            })
        });
        let staged = staged.collect();
        // A writer reports a cancellation as an I/O error, so the monitor's own error goes first.
        self.monitor.check().and(staged)
    }

    fn design(&self) -> &Design {
        self.inventory.design()
    }

    fn write_runs(&self, file: &mut dyn Write) -> io::Result<()> {
        let design = self.design();
        let mut runs = RunsWriter::new(self, file);
        let total = design.total_rows();
        let mut written = 0;
        for cell in design.cell_ids() {
            for piece in self.inventory.pieces(cell) {
                let mut start = piece.rows.start;
                while start < piece.rows.end {
                    let end = piece.rows.end.min(start + runs.table.room() as u64);
                    runs.push(cell, piece, start..end)?;
                    written += end - start;
                    start = end;
                    let progress = self.monitor.progress("rows assembled", written, total);
                    progress.map_err(io::Error::other)?;
                }
            }
        }
        runs.table.finish()
    }

    fn write_summary(&self, file: &mut dyn Write) -> io::Result<()> {
        let design = self.design();
        let mut table = TableWriter::new(file);
        let mut reader = ValueReader::default();
        let mut values = Vec::new();
        for cell in design.cell_ids() {
            self.monitor.check().map_err(io::Error::other)?;
            let pieces = self.inventory.pieces(cell);
            for (position, metric) in design.metrics.iter().enumerate() {
                values.clear();
                values.reserve_exact(design.rows(cell.scenario, cell.algorithm) as usize);
                for piece in pieces.iter().filter(|piece| piece.failure.is_none()) {
                    let rows = piece.rows.clone();
                    self.inventory.read_metric(&mut reader, piece, position, rows, &mut values)?;
                }
                values.retain(|value| !value.is_nan());
                let mut row = self.labels(cell).to_vec();
                row.push(("metric", Entries::Text(Some(&metric.name))));
                row.extend(statistics(&mut values, &design.scenarios[cell.scenario]));
                table.push_row(&row)?;
            }
        }
        table.finish()
    }

    fn write_curves(&self, file: &mut dyn Write) -> io::Result<()> {
        let mut table = TableWriter::new(file);
        let mut reader = ValueReader::default();
        for cell in self.design().cell_ids() {
            let [scenario, algorithm] = self.labels(cell);
            for piece in self.inventory.pieces(cell).iter().filter(|piece| piece.points > 0) {
                let values = self.inventory.read_points(&mut reader, piece)?;
                let (points, _) = values.as_chunks::<VALUES_IN_A_POINT>();
                for &[instance, effort, best, elapsed] in points {
                    if piece.rows.contains(&(instance as u64)) {
                        table.push_row(&[
                            scenario,
                            algorithm,
                            ("instance", Entries::Whole(Some(instance as i64))),
                            ("effort", Entries::Wholes(&[effort])),
                            ("best", Entries::Number(Some(best))),
                            ("elapsed_ns", Entries::Wholes(&[elapsed])),
                        ])?;
                    }
                }
            }
        }
        table.finish()
    }

    fn labels(&self, cell: CellId) -> [(&str, Entries<'_>); 2] {
        let design = self.design();
        [
            ("scenario", Entries::Text(Some(&design.scenarios[cell.scenario].label))),
            ("algorithm", Entries::Text(Some(&design.algorithms[cell.algorithm].label))),
        ]
    }
}

/// The numbers of a row of `summary.parquet`. It leaves `values` in another order.
fn statistics<'a>(
    values: &mut [f64],
    scenario: &ScenarioRecord,
) -> impl Iterator<Item = (&'a str, Entries<'a>)> + use<'a> {
    // Student's interval is not valid if the run looked at the values to decide when to stop.
    let after_stopping = scenario.stops.is_some().then(|| anytime_interval_of_values(values));
    let description = Description::of(values);
    let mean = description.map(|description| description.mean);
    let interval = after_stopping.unwrap_or_else(|| mean?.interval());
    let moments = [
        ("count", Entries::Whole(Some(values.len() as i64))),
        ("mean", Entries::Number(mean.map(|mean| mean.value))),
        ("mean_low", Entries::Number(interval.map(|interval| interval.low))),
        ("mean_high", Entries::Number(interval.map(|interval| interval.high))),
        ("deviation", Entries::Number(mean.and_then(|mean| mean.deviation))),
    ];
    let quantiles = QUANTILES.into_iter().enumerate().map(move |(level, name)| {
        (name, Entries::Number(description.map(|description| description.quantiles[level])))
    });
    moments.into_iter().chain(quantiles)
}

/// Writes `runs.parquet`, a stretch of one cell at a time.
struct RunsWriter<'a> {
    assembler: &'a Assembler<'a>,
    table: TableWriter<'a>,
    reader: ValueReader,
    /// The kind of each scenario key's column.
    kinds: Vec<Kind>,
    /// A buffer for each metric.
    metrics: Vec<Vec<f64>>,
}

impl<'a> RunsWriter<'a> {
    fn new(assembler: &'a Assembler<'a>, file: &'a mut dyn Write) -> Self {
        let design = assembler.design();
        Self {
            assembler,
            table: TableWriter::new(file),
            reader: ValueReader::default(),
            kinds: assembler.keys.iter().map(|key| kind_of_column(key, design)).collect(),
            metrics: vec![Vec::new(); design.metrics.len()],
        }
    }

    fn push(&mut self, cell: CellId, piece: &Piece, rows: Range<u64>) -> io::Result<()> {
        let Assembler { inventory, keys, .. } = self.assembler;
        let count = (rows.end - rows.start) as usize;
        let failure = piece.failure.as_deref();
        for (position, values) in self.metrics.iter_mut().enumerate() {
            values.clear();
            if failure.is_some() {
                values.resize(count, f64::NAN);
            } else {
                inventory.read_metric(&mut self.reader, piece, position, rows.clone(), values)?;
            }
        }
        let design = inventory.design();
        let values = &design.scenarios[cell.scenario].values;
        let texts: Vec<Option<String>> =
            keys.iter().map(|key| values.get(key.name).map(Value::to_string)).collect();
        let names = &design.scenarios[cell.scenario].instance_names;
        let names = names.get(rows.start as usize..rows.end as usize);
        let instances: Vec<f64> = rows.map(|instance| instance as f64).collect();

        let [scenario, algorithm] = self.assembler.labels(cell);
        let mut columns = vec![scenario];
        for (position, key) in keys.iter().enumerate() {
            let value = values.get(key.name);
            let entries = match self.kinds[position] {
                Kind::Text => Entries::Text(texts[position].as_deref()),
                Kind::Flag => Entries::Flag(value.map(|value| *value == Value::Flag(true))),
                Kind::Whole(..) => Entries::Whole(value.and_then(Value::as_whole)),
                _ => Entries::Number(value.and_then(Value::as_number)),
            };
            columns.push((key.name, entries));
        }
        columns.push(("instance", Entries::Wholes(&instances)));
        columns.extend(names.map(|names| ("instance_name", Entries::Texts(names))));
        columns.extend([
            algorithm,
            ("status", Entries::Text(Some(failure.map_or("ok", |failure| &failure.status)))),
            ("message", Entries::Text(failure.map(|failure| failure.message.as_str()))),
        ]);
        for (metric, values) in design.metrics.iter().zip(&self.metrics) {
            let entries =
                if metric.whole { Entries::Wholes(values) } else { Entries::Numbers(values) };
            columns.push((&metric.name, entries));
        }
        self.table.push_rows(count, &columns)
    }
}

/// A key that takes values of several kinds has the narrowest column that holds those it was given.
fn kind_of_column(key: &Declaration, design: &Design) -> Kind {
    let all_are = |is_of_kind: fn(&Value) -> bool| {
        design.scenarios.iter().filter_map(|it| it.values.get(key.name)).all(is_of_kind)
    };
    match key.kind {
        Kind::Flag | Kind::Whole(..) | Kind::Number(..) => key.kind,
        Kind::Any if all_are(|value| value.as_whole().is_some()) => Kind::Whole(0, 0),
        Kind::Any if all_are(|value| matches!(value, Value::Flag(_))) => Kind::Flag,
        Kind::Any | Kind::WordOrNumber(..) if all_are(|it| it.as_number().is_some()) => key.kind,
        _ => Kind::Text,
    }
}
