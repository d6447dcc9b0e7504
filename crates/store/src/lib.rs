//! What a results folder holds, and in what form. docs/results.md describes it for users.
//!
//! A run adds finished rows to a [`Folder`] as [parts](part). An [`Inventory`] says which of a
//! [`Design`]'s rows those hold, and [`publish`] turns a full one into Parquet tables with their
//! [`Provenance`]. [`Results`] reads them back, with no need of the study that made them.
//!
//! Tables are assembled a row group at a time, so memory does not grow with the rows. polars writes
//! no checksums, and most flipped bits would read back as other numbers, so the provenance holds
//! each table's hash.

mod archive;
mod assemble;
mod clean;
mod column;
mod combine;
mod design;
mod files;
mod folder;
#[cfg(feature = "dataframe")]
mod frames;
mod import;
mod intent;
mod inventory;
mod migration;
pub mod overhead;
mod parquet;
pub mod part;
mod provenance;
mod publish;
mod report_files;
mod results;
#[cfg(test)]
mod testing;
mod withdrawal;

pub use clean::{Freed, clean};
pub use column::{Measurements, MetricColumn};
pub use design::{
    AlgorithmRecord, CellId, Chance, Design, Maker, Pairing, RowId, ScenarioRecord, Stops, Values,
};
pub use files::{Staged, cannot, path_text, quoted, replace_file};
pub use folder::Folder;
pub use import::publish_imported;
pub use intent::Intent;
pub use inventory::{FailureCount, Inventory, IsCurrent};
pub use parquet::{Entries, TableReader, TableWriter};
#[cfg(feature = "dataframe")]
pub use polars::prelude::DataFrame;
pub use provenance::{Machine, Provenance, Source};
pub use publish::{Published, publish};
pub use report_files::{holds_files, replace_files, write_files, write_report};
pub use results::Results;
pub use withdrawal::Withdrawal;

const RUNS: &str = "runs.parquet";
const SUMMARY: &str = "summary.parquet";
const CURVES: &str = "curves.parquet";
const PROVENANCE: &str = "provenance.json";
const OVERHEAD: &str = "overhead.parquet";
const OVERHEAD_PROVENANCE: &str = "overhead.json";
const TABLES: [&str; 4] = [RUNS, SUMMARY, CURVES, OVERHEAD];

/// The folder within a results folder that holds its report.
pub const REPORT: &str = "report";
const PARTS: &str = "parts";
const PREVIOUS: &str = "previous";
