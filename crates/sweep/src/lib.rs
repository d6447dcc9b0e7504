//! From an experiment to its rows, for any study.
//!
//! A [`Specification`] is checked in full before any work, which makes it an [`Experiment`]. A
//! [`Sweep`] takes stock of the rows that its folder already holds, computes the rest on the
//! threads of a [`Host`], and has the store publish the tables. A [`Replay`] computes stored rows
//! again, [`solve`] runs algorithms on a single instance, and [`overhead`] times them.
//! [`counterexample`] searches a scenario's family for the instance on which one does worst.

mod blocks;
pub mod counterexample;
mod experiment;
mod export;
mod host;
mod memory;
mod observe;
pub mod overhead;
mod replay;
mod reuse;
mod runner;
mod shard;
mod single;
mod status;
mod sweep;

pub use experiment::records::{of_algorithm as algorithm_record, settings as settings_of};
pub use experiment::{
    AddedProgram, Experiment, ExperimentBuilder, MAX_INSTANCES, ProgramDefaults, Scenarios,
    Specification, Studies, add_program, check_scenario, direction_named, find_study,
    resolve_algorithms,
};
pub use export::{Export, OneInstance};
pub use gridsweep_external::{Function, Launch, Pickle, Server, WORKER_MODULES};
pub use host::{Executable, Host};
pub use memory::require_memory;
pub use replay::{Mismatch, Replay, ReplayOptions, Replayed, Verification};
pub use reuse::withdraw_all;
pub use shard::Shard;
pub use single::{Attempt, fatal_error, solve};
pub use status::Status;
pub use sweep::Sweep;
