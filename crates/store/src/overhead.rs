//! `overhead.parquet`. It has a provenance of its own, so it can share a folder with a `run`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use gridsweep_core::{Failure, Result};
use gridsweep_stats::Mean;

use crate::archive::archive;
use crate::files::Staged;
use crate::parquet::{Entries, TableWriter};
use crate::{Folder, OVERHEAD, OVERHEAD_PROVENANCE, Provenance, TableReader};

/// The label of an algorithm that does nothing, which shows what timing itself costs.
pub const EMPTY: &str = "(empty)";
/// The status of a timing that would have run past its budget.
pub const SKIPPED: &str = "skipped";

/// A percentile is given only if at least this many samples are expected to lie beyond it.
const SAMPLES_BEYOND: f64 = 5.0;

/// The timings in a results folder.
pub struct Overhead {
    /// What made them.
    pub provenance: Provenance,
    /// The timings, in order of series, algorithm and size.
    pub timings: Vec<Timing>,
}

/// One algorithm in one scenario.
#[derive(Debug, Clone, PartialEq)]
pub struct Timing {
    /// The scenario's label.
    pub scenario: String,
    /// The name of its series: the scenarios that differ from this one only in size.
    pub series: String,
    /// The algorithm's label.
    pub algorithm: String,
    /// The scenario's size.
    pub size: u64,
    /// The times, or why there are none.
    pub result: Result<Times, Failure>,
}

/// What one operation takes, in nanoseconds. The percentiles and the maximum are of operations
/// that were timed one by one, and include a reading of the clock.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Times {
    /// The mean, over batches of equal length.
    pub mean: Mean,
    /// How many operations those batches had.
    pub operations: u64,
    /// How many operations were timed one by one.
    pub samples: u64,
    /// The median, if there are enough samples to support it.
    pub p50: Option<f64>,
    /// The 99th percentile, likewise.
    pub p99: Option<f64>,
    /// The 99.9th percentile, likewise.
    pub p999: Option<f64>,
    /// The longest.
    pub max: f64,
}

impl Times {
    /// The same times without any figure that the samples cannot support.
    pub fn supported(self) -> Self {
        let if_supported = |percentile: Option<f64>, one_in: f64| {
            percentile.filter(|_| self.samples as f64 >= SAMPLES_BEYOND * one_in)
        };
        Self {
            p50: if_supported(self.p50, 2.0),
            p99: if_supported(self.p99, 100.0),
            p999: if_supported(self.p999, 1000.0),
            // Some operation in the batches took at least their mean.
            max: self.max.max(self.mean.value),
            ..self
        }
    }
}

impl Timing {
    /// Whether it was left out because it would have run past its budget.
    pub fn is_skipped(&self) -> bool {
        self.result.as_ref().is_err_and(|failure| failure.status == SKIPPED)
    }
}

impl Overhead {
    /// Whether the folder has timings, whole or not.
    pub fn is_in(folder: &Path) -> bool {
        [OVERHEAD, OVERHEAD_PROVENANCE].iter().any(|name| folder.join(name).exists())
    }

    /// Checks the table against its hash, and reads it.
    pub fn open(folder: &Path) -> Result<Self> {
        let provenance = Provenance::open(folder, OVERHEAD_PROVENANCE, "overhead")?;
        let table = TableReader::open(&folder.join(OVERHEAD))?;
        let mut timings = Vec::new();
        for batch in 0..table.batches() {
            timings.extend(read_batch(&table, batch)?);
        }
        Ok(Self { provenance, timings })
    }

    /// Writes the timings into `folder`. Gives where any earlier ones were moved to.
    pub fn publish(&mut self, folder: &Folder) -> Result<Option<PathBuf>> {
        let _lock = folder.lock()?;
        let path = folder.path();
        let table = Staged::write(path.join(OVERHEAD), |file| write(file, &self.timings))?;
        self.provenance.vouch_for(std::slice::from_ref(&table))?;
        let record = self.provenance.stage(path.join(OVERHEAD_PROVENANCE))?;
        // No two timings are the same, so an earlier table always has rows that this one lacks.
        let archived = Self::is_in(path).then(|| archive(folder, &[OVERHEAD], OVERHEAD_PROVENANCE));
        let archived = archived.transpose()?;
        table.commit()?;
        record.commit()?;
        Ok(archived)
    }
}

fn write(file: &mut dyn Write, timings: &[Timing]) -> io::Result<()> {
    let mut table = TableWriter::new(file);
    for timing in timings {
        let failure = timing.result.as_ref().err();
        let times = timing.result.as_ref().ok();
        let interval = times.and_then(|times| times.mean.interval());
        table.push_row(&[
            ("scenario", Entries::Text(Some(&timing.scenario))),
            ("series", Entries::Text(Some(&timing.series))),
            ("algorithm", Entries::Text(Some(&timing.algorithm))),
            ("status", Entries::Text(Some(failure.map_or("ok", |failure| &failure.status)))),
            ("message", Entries::Text(Some(failure.map_or("", |failure| &failure.message)))),
            ("size", Entries::Whole(Some(timing.size as i64))),
            ("batches", Entries::Whole(times.map(|times| times.mean.count as i64))),
            ("operations", Entries::Whole(times.map(|times| times.operations as i64))),
            ("mean_ns", Entries::Number(times.map(|times| times.mean.value))),
            ("mean_low_ns", Entries::Number(interval.map(|interval| interval.low))),
            ("mean_high_ns", Entries::Number(interval.map(|interval| interval.high))),
            ("deviation_ns", Entries::Number(times.and_then(|times| times.mean.deviation))),
            ("p50_ns", Entries::Number(times.and_then(|times| times.p50))),
            ("p99_ns", Entries::Number(times.and_then(|times| times.p99))),
            ("p999_ns", Entries::Number(times.and_then(|times| times.p999))),
            ("max_ns", Entries::Number(times.map(|times| times.max))),
            ("samples", Entries::Whole(times.map(|times| times.samples as i64))),
        ])?;
    }
    table.finish()
}

fn read_batch(table: &TableReader, batch: usize) -> Result<Vec<Timing>> {
    let scenarios = table.texts("scenario", batch)?;
    let series = table.texts("series", batch)?;
    let algorithms = table.texts("algorithm", batch)?;
    let statuses = table.texts("status", batch)?;
    let messages = table.texts("message", batch)?;
    let sizes = table.numbers("size", batch)?;
    let mut timings = Vec::new();
    for (row, times) in read_times(table, batch)?.into_iter().enumerate() {
        let result = match statuses[row].as_str() {
            "ok" => Ok(times.supported()),
            status => Err(Failure::new(status, &messages[row])),
        };
        timings.push(Timing {
            scenario: scenarios[row].clone(),
            series: series[row].clone(),
            algorithm: algorithms[row].clone(),
            size: sizes[row] as u64,
            result,
        });
    }
    Ok(timings)
}

fn read_times(table: &TableReader, batch: usize) -> Result<Vec<Times>> {
    let numbers = |name| table.numbers(name, batch);
    let batches = numbers("batches")?;
    let operations = numbers("operations")?;
    let means = numbers("mean_ns")?;
    let deviations = numbers("deviation_ns")?;
    let p50 = numbers("p50_ns")?;
    let p99 = numbers("p99_ns")?;
    let p999 = numbers("p999_ns")?;
    let maxima = numbers("max_ns")?;
    // Format 1 has no count of samples, but it spent as long on them as on the batches.
    let has_samples = table.columns().any(|name| name == "samples");
    let samples = numbers(if has_samples { "samples" } else { "operations" })?;
    let present = |number: f64| (!number.is_nan()).then_some(number);
    let times = (0..means.len()).map(|row| Times {
        mean: Mean {
            count: batches[row] as usize,
            value: means[row],
            deviation: present(deviations[row]),
        },
        operations: operations[row] as u64,
        samples: samples[row] as u64,
        p50: present(p50[row]),
        p99: present(p99[row]),
        p999: present(p999[row]),
        max: maxima[row],
    });
    Ok(times.collect())
}
