//! What a results folder shows: verdicts, a ranking, and findings in words.
//!
//! It knows no study by name, and draws nothing. Each step builds on the one before:
//!
//! 1. A [`Question`] chooses the metric, the baseline, and any subset of the results.
//! 2. A [`Comparison`] judges each algorithm against the baseline in each scenario.
//! 3. A [`Ranking`] judges each over all scenarios, and puts them in order.
//! 4. [`Pooled`] holds the ranks, wins and performance profiles of all instances together.
//!
//! An [`Analysis`] takes every step, and words the findings. A comparison may instead be [`Across`]
//! the values of a treatment, and then ends at the second step.
//!
//! Throughout, a sample is only what was drawn independently ([`Sampling`]), and leaving work out
//! wins nothing ([`Omission`]).
//!
//! ```no_run
//! use gridsweep_analysis::{Analysis, Question};
//! use gridsweep_core::Monitor;
//! use gridsweep_store::Results;
//!
//! let results = Results::open("results/braun".as_ref())?;
//! let analysis = Analysis::new(&results, &Question::default(), &Monitor::default())?;
//! for record in analysis.comparison.records() {
//!     println!("{} is {} in {}", record.algorithm, record.verdict, record.scenario);
//! }
//! # Ok::<(), gridsweep_core::Error>(())
//! ```

mod across;
mod analysis;
mod comparison;
mod coverage;
mod fidelity;
mod findings;
mod growth;
mod independence;
mod notes;
pub mod number;
mod overall;
mod pooled;
mod question;
mod ranking;
mod records;
mod sampling;
mod settling;
mod shortfall;
mod table;
mod timings;
mod verdict;
mod worst;

pub use across::Across;
pub use analysis::Analysis;
pub use comparison::Comparison;
pub use coverage::Omission;
pub use fidelity::Fidelity;
pub use findings::Naming;
pub use growth::{Crossing, Growth, Measurement};
pub use notes::{foreign_times, reconstructions, times_not_comparable, unrepeatable_rows};
pub use pooled::{MAX_POOLED_ALGORITHMS, MeanRank, Pooled};
pub use question::{Criterion, Question};
pub use ranking::{Ranking, Standing};
pub use records::{Estimate, RankingRecord, VerdictRecord};
pub use sampling::Sampling;
pub use settling::{Round, stopping_method};
pub use shortfall::{Shortfall, shortfall};
pub use table::{Cell, Record, Table, TableView, write_csv};
pub use timings::{
    GrowthRecord, TimingRecord, growth_caption, growth_table, timing_findings, timing_table,
};
pub use verdict::{Basis, Row, Verdict, VerdictCounts};
pub use worst::{Worst, worst_instance};
