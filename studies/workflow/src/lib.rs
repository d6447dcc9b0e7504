//! The workflow study: tasks that depend on each other, on unrelated machines.
//!
//! A [`Problem`] is a [`Graph`], a matrix of times and a [`Network`]. A [`Planner`] gives each task
//! a machine and a start, mostly through the one list [`Scheduler`], and the study checks and
//! scores that [`Plan`]. [`textbook`] has the plain twin of each algorithm.

mod algorithms;
mod bound;
mod custom;
mod detail;
mod file;
mod generate;
mod graph;
mod instance;
mod methods;
mod network;
mod plan;
mod problem;
pub mod ranks;
mod replay;
mod scenario;
mod scheduler;
mod score;
mod study;
mod tables;
pub mod textbook;
mod timeline;

pub use algorithms::{Context, Planner, planner};
pub use detail::Solution;
pub use graph::{Edge, Graph, Link};
use gridsweep_core::Registry;
pub use instance::Instance;
pub use network::{Bandwidth, Network};
pub use plan::{Plan, Slot};
pub use problem::Problem;
pub use scheduler::Scheduler;
pub use score::Metrics;
pub use study::Workflow;

/// The built-in algorithms, in the order that `list` shows them.
pub fn registry() -> Registry<Workflow> {
    Registry::new(algorithms::entries())
}
