//! The mapping study: independent tasks on unrelated machines.
//!
//! A [`Problem`] is a matrix of expected times to compute (ETC). A [`Mapper`] gives each task a
//! machine, and the study scores that plan. [`kernels`] holds the tuned loops, and [`textbook`]
//! the plain twin that each is tested and timed against.
//!
//! ```
//! use gridsweep_core::{Call, SimdLevel};
//! use gridsweep_mapping::{Context, Metrics, Problem, lower_bound, registry, solve, solve_from};
//!
//! let problem = Problem::from_rows(&[[4.0, 5.0], [1.0, 9.0], [2.0, 4.0], [6.0, 7.5]])?;
//! let named = |text| registry().resolve(&Call::parse(text)?);
//! let mut context = Context::new(SimdLevel::detect());
//!
//! let plan = solve(&named("min-min")?, &problem, &mut context)?;
//! assert_eq!(problem.makespan(&plan), 9.0);
//!
//! let better = solve_from(&plan, &named("descent")?, &problem, &mut context)?;
//! let bound = lower_bound(&problem, &mut context.scratch).value;
//! let metrics = Metrics::measure(&problem, &better, Some(bound))?;
//! assert!(bound <= metrics.makespan && metrics.makespan == 7.5);
//! # Ok::<(), gridsweep_core::Error>(())
//! ```

mod bound;
mod custom;
mod detail;
mod file;
mod generate;
mod heuristics;
pub mod kernels;
mod magnify;
mod mapper;
mod methods;
mod plan;
mod problem;
mod queues;
mod scenario;
mod schedule;
mod score;
mod search;
mod shape;
mod shared;
mod solve;
mod study;
mod tables;
pub mod textbook;

pub use bound::{Bound, Proof, Proved, lower_bound};
pub use detail::Solution;
pub use file::{Machines, MatrixFile, MatrixOptions, Missing, RowsAre, read_matrix};
pub use generate::{Consistency, Generator, Recipe, Spread, with_estimate_error};
use gridsweep_core::Registry;
pub use mapper::{Context, Mapper, mapper};
pub use plan::MachineIndex;
pub use problem::{Power, Problem, Step};
pub use scenario::keys::{BOUND, BUSY_WATTS, Bounding, ESTIMATE_ERROR, IDLE_WATTS, PRICE_PER_S};
pub use schedule::Schedule;
pub use score::Metrics;
pub use shape::Shape;
pub use solve::{solve, solve_from};
pub use study::{Instance, Mapping};

/// The built-in algorithms, in the order that `list` shows them.
pub fn registry() -> Registry<Mapping> {
    Registry::new(heuristics::entries().into_iter().chain(search::entries()))
}
