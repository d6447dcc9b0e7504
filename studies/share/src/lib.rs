//! The share study: schedulers that give each client quanta in proportion to its weight.
//!
//! A [`Scheduler`] only picks. The study drives it through a [`Workload`], and keeps the exact
//! service errors in a [`Ledger`].
//!
//! ```
//! let mut stride = gridsweep_share::registry().build_named("stride")?;
//! stride.start(&[3, 2, 1], gridsweep_core::Seed(1));
//! let mut order = [0; 6];
//! stride.pick_each(&mut order);
//! assert_eq!(order, [0, 1, 0, 0, 1, 2]);
//! # Ok::<(), gridsweep_core::Error>(())
//! ```

mod chart;
mod custom;
mod detail;
mod driver;
mod kinetic;
mod ledger;
mod methods;
mod run_queue;
mod scenario;
mod scheduler;
mod schedulers;
mod score;
mod script;
mod study;
mod tables;
mod virtual_time;
mod weights;
mod workload;

pub use detail::Solution;
use gridsweep_core::Registry;
pub use ledger::Ledger;
pub use scheduler::{MAX_CLIENTS, MAX_WEIGHT, Scheduler};
pub use score::Metrics;
pub use study::Share;
pub use weights::Spread;
pub use workload::{Change, Churn, Workload};

/// The built-in schedulers, in the order that `list` shows them.
pub fn registry() -> Registry<Share> {
    Registry::new(schedulers::entries())
}
