//! The grouping study: small jobs sent to resources in batches, under one cost model.
//!
//! A [`Grouper`] sees a [`Problem`], and sends groups through a [`Broker`], which keeps the future
//! from it. The [`Plan`] that results is timed by the same evaluator for all.

mod availability;
mod bound;
mod broker;
mod custom;
mod demand;
mod detail;
mod files;
mod generate;
mod methods;
mod plan;
mod problem;
mod rules;
mod scenario;
mod score;
mod study;
mod tables;

pub use availability::Availability;
pub use bound::lower_bound;
pub use broker::{Broker, Grouper, grouper};
pub use detail::{Group, Solution};
pub use generate::{JobRecipe, ResourceRecipe};
use gridsweep_core::Registry;
pub use plan::{Dispatch, Plan, Timing};
pub use problem::{Job, Problem, Resource};
pub use score::Metrics;
pub use study::Grouping;

/// The built-in rules, in the order that `list` shows them.
pub fn registry() -> Registry<Grouping> {
    Registry::new(rules::entries())
}
