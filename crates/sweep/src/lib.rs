//! From an experiment file to a results folder, for any study.
//!
//! An [`Experiment`] is checked in full before any work. A [`Sweep`] takes stock of the rows that
//! its folder already holds, computes the rest into parts, and assembles the tables. [`Results`]
//! reads them back, with no need of the study.

mod assemble;
mod design;
mod experiment;
mod files;
mod inventory;
pub mod overhead;
mod replay;
mod results;
mod runner;
mod shard;
mod status;
mod store;
mod sweep;

pub use design::{AlgorithmRecord, Design, ScenarioRecord, Values};
pub use experiment::{Experiment, MAX_INSTANCES, Source, Studies, resolve_algorithms};
pub use inventory::FailureCount;
pub use replay::{Mismatch, Replay, RowId};
pub use results::{MetricColumn, Results};
pub use runner::{Event, Resources};
pub use shard::Shard;
pub use status::Status;
pub use store::parquet::TableReader;
pub use store::provenance::{Provenance, program_hash, program_path};
pub use store::report::write_report;
pub use sweep::Sweep;
