//! The grid study: jobs over time, on sites that fail, simulated on a whole-number clock.
//!
//! A [`World`] is an instance. [`simulate`] runs a [`Policy`] in it, through a [`Grid`] that shows
//! only the present, and [`check`] validates the [`Schedule`] that results. `queues` holds the
//! policies with one queue, and `federation` those with a queue at each site. `cluster` is the
//! model of a site whose jobs share nodes, and `slurm` the policy that most such sites run.

mod agent;
mod breakdown;
mod chart;
mod check;
mod cluster;
mod custom;
mod detail;
mod engine;
mod failures;
mod federation;
mod files;
mod generate;
mod instance;
mod methods;
mod plan;
mod queues;
mod recorded;
mod runs;
mod scenario;
mod score;
mod slurm;
mod study;
mod tables;
pub mod textbook;
mod world;

use std::sync::Arc;

pub use agent::{Episode, FEATURES, Goal, MAX_SLOTS};
pub use check::check;
pub use cluster::ClusterJobs;
pub use detail::Solution;
pub use engine::{
    Attempt, Ending, Fate, Grid, Placement, Policy, Request, Reservation, Schedule, Scope,
    Simulation, simulate,
};
pub use failures::{FailureRates, Failures, Outage};
pub use files::{Overruns, Trace, read_trace};
pub use generate::{generate_jobs, generate_sites};
use gridsweep_core::Registry;
pub use instance::Instance;
pub use score::Metrics;
pub use study::GridStudy;
pub use world::{Job, Site, Time, World};

/// The built-in policies, in the order that `list` shows them. `by=` takes the built-in algorithms
/// of the mapping and share studies, until other registries are linked in their place.
pub fn registry() -> Registry<GridStudy> {
    let mut registry = Registry::new(
        queues::entries().into_iter().chain([slurm::entry()]).chain(federation::entries()),
    );
    registry.link(Arc::new(gridsweep_mapping::registry()));
    registry.link(Arc::new(gridsweep_share::registry()));
    registry
}
