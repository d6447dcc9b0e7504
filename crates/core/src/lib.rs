//! The contract between gridsweep's studies and everything that runs or reads them.
//!
//! A [`Study`] turns [`Settings`] into a scenario, a scenario and a [`Draw`] into an instance, and
//! an instance and an algorithm into an [`Outcome`]. Its [`Registry`] lists its algorithms and is
//! also an [`AnyStudy`], the untyped form that the runner drives. Nothing here reads users' files.
//!
//! # Rules that every study keeps
//!
//! - **Algorithms decide, and the study scores.** It checks every plan, and shows an online
//!   algorithm only the present. An algorithm reports only the counts of its own inner steps.
//! - **Results are bit-identical.** Take random numbers from the [`Seed`] given, and functions from
//!   `libm`. Fuse no multiply-add, and let no sum's order depend on the width of a register.
//! - **Each tuned kernel has a textbook twin.** A seeded property test holds them to one result,
//!   and a benchmark times them side by side. SIMD is `fearless_simd`, so there is no `unsafe`.
//! - **Long loops have a [`checkpoint`],** at which cancelled work unwinds. Algorithms are timed by
//!   [`timed`], whose clock stands still while the thread waits for a CPU.
//! - **A change of results is declared.** Raise the `revision` of the [`Entry`] or the [`Metric`],
//!   or a reader's constant past those of all other readers. `verify` then calls the old rows
//!   changed, and not damaged.

mod algorithm;
pub mod ascent;
pub mod budget;
mod call;
mod chart;
mod clock;
mod curve;
mod declaration;
mod detail;
mod dialogue;
mod entry;
mod erased;
mod error;
mod failure;
pub mod family;
pub mod formula;
mod inputs;
mod interrupt;
mod key;
mod metric;
mod monitor;
mod order;
mod program;
mod random;
mod referee;
mod registry;
mod scenario;
mod settings;
mod simd;
mod starters;
mod study;
pub mod tables;
mod value;
mod vocabulary;
mod worker;

pub use algorithm::{Algorithm, Nested};
pub use call::{Call, MAX_ALGORITHMS, combinations};
pub use chart::{Chart, Gantt, Lane, Panel, Series};
pub use clock::{timed, timed_elsewhere};
pub use curve::Curve;
pub use declaration::{Declaration, Kind};
pub use detail::{Breakdown, Detail, Group, PlanJson, Wants};
pub use dialogue::{Dialogue, Role};
pub use entry::{Description, Entry};
pub use erased::{AnyStudy, DefineProgram};
pub use error::{Error, ErrorKind, Result, find_named, unknown_name};
pub use failure::Failure;
pub use inputs::Inputs;
pub use interrupt::checkpoint;
pub use key::{Choice, Form, Key, KeyType, Stored, WordOr, WordOrProgram};
pub use metric::{Direction, Metric, MetricSet, MetricValue, Scale, quotient};
pub use monitor::{Monitor, Progress};
pub use order::{first_least, positions_by_score};
pub use program::*;
pub use random::{Rng, Seed};
pub use referee::{Referee, Referees};
pub use registry::Registry;
pub use scenario::{Outline, Scenario, Size, Variety, lone_algorithm_seed};
pub use settings::Settings;
pub use simd::SimdLevel;
pub use starters::{Builtin, Template};
pub use study::{About, CurvePoint, Draw, Operation, Outcome, Sketched, Study, Trial};
pub use value::Value;
pub use vocabulary::{MethodText, OPTIMAL_GAP, RecordedMetrics, Vocabulary};
pub use worker::Worker;
