//! The tables and findings of `overhead`.
//!
//! A series is a set of scenarios that differ only in size. A quantum is the slice of time that a
//! scheduler hands out, and functions that take one ignore it if the study has no quanta.

use std::time::Duration;

use gridsweep_store::Design;
use gridsweep_store::overhead::{EMPTY, Overhead, Times};

use crate::notes::RECONSTRUCTION;
use crate::number::{duration, grouped, listed, short};
use crate::{Cell, Crossing, Growth, Measurement, Record, Table, foreign_times, reconstructions};

/// The share of a quantum at which a scheduler's cost begins to show.
const NOTICEABLE_SHARE: f64 = 0.01;
/// The share of a quantum at which it is too much.
const HEAVY_SHARE: f64 = 0.2;

/// A row of the timing table: one algorithm at one size.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct TimingRecord<'a> {
    /// The settings that set this row's series apart, if there are several series.
    pub series: Option<&'a str>,
    /// The algorithm's label.
    pub algorithm: &'a str,
    /// The scenario's size.
    pub size: usize,
    /// What one operation takes, unless it failed or was skipped.
    pub times: Option<Times>,
    /// `ok`, or why there are no times.
    pub status: &'a str,
    /// What else a reader must know of the algorithm.
    pub note: Option<&'a str>,
}

impl Record for TimingRecord<'_> {
    fn fields(self) -> Vec<(&'static str, Cell)> {
        let time = |figure: fn(Times) -> Option<f64>| {
            self.times.and_then(figure).map(Cell::Nanoseconds).into()
        };
        vec![
            ("series", self.series.into()),
            ("algorithm", self.algorithm.into()),
            ("size", self.size.into()),
            ("mean_ns", time(|times| Some(times.mean.value))),
            ("deviation_ns", time(|times| times.mean.deviation)),
            ("p50_ns", time(|times| times.p50)),
            ("p99_ns", time(|times| times.p99)),
            ("p999_ns", time(|times| times.p999)),
            ("max_ns", time(|times| Some(times.max))),
            ("status", self.status.into()),
            ("note", self.note.into()),
        ]
    }
}

/// A row of the growth table: one algorithm over all sizes.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct GrowthRecord<'a> {
    /// The settings that set this row's series apart, if there are several series.
    pub series: Option<&'a str>,
    /// The algorithm's label.
    pub algorithm: &'a str,
    /// The k of cost = c × size^k.
    pub exponent: Option<f64>,
    /// Where one operation takes 1% of a quantum.
    pub noticeable_at: Option<Crossing>,
    /// Where it takes 20%.
    pub heavy_at: Option<Crossing>,
    /// What else a reader must know of the algorithm.
    pub note: Option<&'a str>,
}

impl Record for GrowthRecord<'_> {
    fn fields(self) -> Vec<(&'static str, Cell)> {
        let power = |exponent: f64| format!("n^{}", short((exponent * 100.0).round() / 100.0, 3));
        vec![
            ("series", self.series.into()),
            ("algorithm", self.algorithm.into()),
            ("growth", self.exponent.map(power).into()),
            ("1% at", self.noticeable_at.map(|size| size.to_string()).into()),
            ("20% at", self.heavy_at.map(|size| size.to_string()).into()),
            ("note", self.note.into()),
        ]
    }
}

/// A row for each algorithm and size.
pub fn timing_table(overhead: &Overhead) -> Table {
    let design = &overhead.provenance.experiment;
    let records = overhead.timings.iter().map(|timing| TimingRecord {
        series: series_name(&timing.series),
        algorithm: &timing.algorithm,
        size: timing.size as usize,
        times: timing.result.as_ref().ok().copied(),
        status: timing.result.as_ref().map_or_else(|failure| failure.status.as_str(), |_| "ok"),
        note: reconstruction_note(design, &timing.algorithm),
    });
    let mut table = Table::of_records(records);
    table.retain_columns(|name, is_empty| match name {
        "series" | "note" => !is_empty,
        _ => true,
    });
    table
}

/// Each algorithm's exponent, and the sizes at which it would take 1% and 20% of a quantum.
pub fn growth_table(overhead: &Overhead, quantum: Duration) -> Table {
    let design = &overhead.provenance.experiment;
    let quantum = quantum_ns(design, quantum);
    let mut records = Vec::new();
    for growth in Growth::all(overhead).iter().filter(|growth| growth.algorithm != EMPTY) {
        records.push(GrowthRecord {
            series: series_name(growth.series),
            algorithm: growth.algorithm,
            exponent: growth.exponent(),
            noticeable_at: quantum.and_then(|quantum| growth.crossing(NOTICEABLE_SHARE * quantum)),
            heavy_at: quantum.and_then(|quantum| growth.crossing(HEAVY_SHARE * quantum)),
            note: reconstruction_note(design, growth.algorithm),
        });
    }
    let mut table = Table::of_records(records);
    table.retain_columns(|name, is_empty| !is_empty || matches!(name, "algorithm" | "growth"));
    table
}

/// What [`growth_table`] shows, as its heading.
pub fn growth_caption(overhead: &Overhead, quantum: Duration) -> String {
    let design = &overhead.provenance.experiment;
    let Design { size_key, operation, .. } = design;
    match quantum_ns(design, quantum) {
        Some(quantum) => format!(
            "Growth with n {size_key}, and the n at which one {operation} takes a share of a {} \
             quantum",
            duration(quantum)
        ),
        None => format!("Growth of one {operation}'s time with n {size_key}"),
    }
}

/// For each series, the costs at the largest size, and what grows too fast for the quantum.
pub fn timing_findings(overhead: &Overhead, quantum: Duration) -> Vec<String> {
    let design = &overhead.provenance.experiment;
    let mut growths = Growth::all(overhead);
    growths.retain(|growth| growth.algorithm != EMPTY);
    let mut findings = Vec::new();
    for series in growths.chunk_by(|a, b| a.series == b.series) {
        let mut sentences = costs_at_largest_size(design, series);
        if let Some(quantum) = quantum_ns(design, quantum) {
            sentences.push(heavy_costs(design, series, quantum));
        }
        for sentence in sentences {
            findings.push(match series_name(series[0].series) {
                Some(name) => format!("{sentence} With {name}."),
                None => sentence,
            });
        }
    }
    findings.extend(foreign_times(design));
    findings.extend(reconstructions(&design.algorithms));
    findings
}

/// A sentence on each algorithm's time at the largest size, and another on any that have none.
fn costs_at_largest_size(design: &Design, series: &[Growth]) -> Vec<String> {
    let sizes = series.iter().flat_map(|growth| &growth.measurements).map(|it| it.size);
    let Some(largest) = sizes.reduce(f64::max) else { return Vec::new() };
    let mut costs = Vec::new();
    let mut missing = Vec::new();
    for growth in series {
        match growth.measurements.last() {
            Some(Measurement { size, times }) if *size == largest => {
                costs.push((growth.algorithm, times.mean.value));
            }
            _ => missing.push(growth.algorithm),
        }
    }
    costs.sort_by(|(_, a), (_, b)| a.total_cmp(b));
    let costs = listed(costs.iter().map(|&(label, time)| format!("{label} {}", duration(time))));

    let size = format!("{} {}", grouped(largest as u64), design.size_key);
    let mut sentences = vec![format!("At {size}, one {} takes: {costs}.", design.operation)];
    if !missing.is_empty() {
        sentences.push(format!("Skipped or failed at {size}: {}.", listed(missing)));
    }
    sentences
}

/// A sentence on the size at which each algorithm takes 20% of `quantum`, given in nanoseconds.
fn heavy_costs(design: &Design, series: &[Growth], quantum: f64) -> String {
    let mut heavy = Vec::new();
    for growth in series {
        match growth.crossing(HEAVY_SHARE * quantum) {
            None | Some(Crossing::Above(_)) => {}
            Some(size) => heavy.push(format!("{} ({size})", growth.algorithm)),
        }
    }
    let takes = format!("{} takes 20% of a {} quantum", design.operation, duration(quantum));
    if heavy.is_empty() {
        format!("No {takes} at any size measured.")
    } else {
        format!("The number of {} at which one {takes}: {}.", design.size_key, listed(heavy))
    }
}

/// The quantum in nanoseconds, if the study has one.
fn quantum_ns(design: &Design, quantum: Duration) -> Option<f64> {
    design.has_quantum.then_some(quantum.as_nanos() as f64)
}

fn series_name(series: &str) -> Option<&str> {
    (!series.is_empty()).then_some(series)
}

fn reconstruction_note(design: &Design, label: &str) -> Option<&'static str> {
    let algorithm = design.algorithms.iter().find(|algorithm| algorithm.label == label)?;
    algorithm.reconstruction.then_some(RECONSTRUCTION)
}
