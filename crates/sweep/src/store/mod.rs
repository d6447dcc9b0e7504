//! What a results folder holds, and in what form. docs/results.md describes it for users.

pub mod folder;
pub mod intent;
pub mod parquet;
pub mod part;
pub mod provenance;
pub mod report;

use std::hash::{BuildHasher, RandomState};
use std::time::{SystemTime, UNIX_EPOCH};

pub const RUNS: &str = "runs.parquet";
pub const SUMMARY: &str = "summary.parquet";
pub const CURVES: &str = "curves.parquet";
pub const PROVENANCE: &str = "provenance.json";
pub const OVERHEAD: &str = "overhead.parquet";
pub const OVERHEAD_PROVENANCE: &str = "overhead.json";
pub const REPORT: &str = "report";

/// Such names sort by age, and differ among processes and hosts.
fn unique_name() -> String {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
    format!("{now:020}-{:016x}", RandomState::new().hash_one(now))
}
