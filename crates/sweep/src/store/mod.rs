//! What a results folder holds, and in what form. docs/results.md describes it for users.

pub mod folder;
pub mod parquet;
pub mod part;
pub mod provenance;
pub mod report;

pub const RUNS: &str = "runs.parquet";
pub const SUMMARY: &str = "summary.parquet";
pub const CURVES: &str = "curves.parquet";
pub const PROVENANCE: &str = "provenance.json";
pub const OVERHEAD: &str = "overhead.parquet";
pub const OVERHEAD_PROVENANCE: &str = "overhead.json";
pub const REPORT: &str = "report";
