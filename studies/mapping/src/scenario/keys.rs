//! The keys of a mapping scenario.

use std::path::PathBuf;

use gridsweep_core::{Choice, Declaration, Key, Kind, Settings, WordOr, choices, keys};

use crate::{Consistency, Missing, RowsAre, Shape};

choices! {
    /// Braun et al.'s two levels of heterogeneity.
    pub enum Level {
        High = "high",
        Low = "low",
    }
}

choices! {
    /// The generators, by name.
    pub enum Method {
        Range = "range",
        Cvb = "cvb",
        Noise = "noise",
        Related = "related",
        Uniform = "uniform",
        JobCorrelated = "job-correlated",
        MachineCorrelated = "machine-correlated",
    }
}

choices! {
    /// A reply to a question.
    pub enum Answer {
        Yes = "yes",
        No = "no",
    }
}

impl Choice for Consistency {
    const ALL: &'static [Self] = &[Self::Consistent, Self::SemiConsistent, Self::Inconsistent];
    const WORDS: &'static [&'static str] = &["consistent", "semi-consistent", "inconsistent"];
}

const HETEROGENEITY: Kind = Kind::WordOrNumber(Level::WORDS, 0.0, 1e12);
pub const MAX_VARIATION: f64 = 10.0;

pub const TASKS: Key<usize> =
    Key::new("tasks", Kind::Whole(1, Shape::MAX_TASKS as i64), "Rows of the matrix").or("512");
pub const MACHINES: Key<usize> = Key::new(
    "machines",
    Kind::Whole(1, Shape::MAX_MACHINES as i64),
    "Its columns, or a table of them",
)
.or("16")
.or_file(&MACHINES_FILE.declaration);
pub const CONSISTENCY: Key<Consistency> =
    Key::word("consistency", "Sort each row, its even columns, or nothing")
        .or("inconsistent")
        .alias("partially-consistent", "semi-consistent");
pub const TASK_HETEROGENEITY: Key<WordOr<Level>> = Key::new(
    "task_heterogeneity",
    HETEROGENEITY,
    "How much the tasks differ. What a level or a number means depends on the generator",
)
.or("high");
pub const MACHINE_HETEROGENEITY: Key<WordOr<Level>> =
    Key::new("machine_heterogeneity", HETEROGENEITY, "How much the machines differ, likewise")
        .or("high");
pub const GENERATOR: Key<Method> = Key::word("generator", "How times are drawn").or("range");
pub const NOISE: Key<f64> = Key::new(
    "noise",
    Kind::Number(0.0, MAX_VARIATION),
    "For the `noise` generator, the variation of each cell's own factor",
)
.or("0.3");
pub const DISTINCT_LENGTHS: Key<Option<usize>> = Key::new(
    "distinct_lengths",
    Kind::Whole(1, Shape::MAX_TASKS as i64),
    "For `related`, how many lengths the tasks share. Without it, each has its own",
);
pub const DISTINCT_SPEEDS: Key<Option<usize>> = Key::new(
    "distinct_speeds",
    Kind::Whole(1, Shape::MAX_MACHINES as i64),
    "For `related`, how many speeds the machines share. 1 gives identical machines",
);
const WHOLE_TIME: Kind = Kind::Whole(0, 1_000_000_000);
pub const MIN_TIME: Key<usize> =
    Key::new("min_time", WHOLE_TIME, "For `uniform`, the least time").or("1");
pub const MAX_TIME: Key<usize> =
    Key::new("max_time", WHOLE_TIME, "For `uniform`, the greatest time").or("100");
pub const DELAY_PACKETS: Key<f64> = Key::new(
    "delay_packets",
    Kind::Whole(0, 1_000_000_000),
    "Packets whose round trip is added to each time",
)
.or("0")
.treatment();
/// The key that makes estimates wrong.
pub const ESTIMATE_ERROR: Key<f64> = Key::new(
    "estimate_error",
    Kind::Number(0.0, MAX_VARIATION),
    "The coefficient of variation of the noise on the times that algorithms see",
)
.or("0")
.treatment();
pub const FILE: Key<Option<PathBuf>> =
    Key::new("file", Kind::File, "A matrix to read instead of generating one").holds_items();
pub const SHAPE: Key<Option<String>> =
    Key::new("shape", Kind::Text, "The size of a file that has no header, as 512x16");
pub const HEADING: Key<Option<Answer>> =
    Key::word("heading", "Whether the file's first row names its columns");
pub const NAME_COLUMNS: Key<Option<usize>> = Key::new(
    "name_columns",
    Kind::Whole(0, 1000),
    "How many of its leading columns hold names or numbers of rows",
);
pub const ROWS: Key<Option<RowsAre>> = Key::word("rows", "What each of its rows stands for");
pub const MISSING: Key<Missing> =
    Key::word("missing", "What its empty and NA cells mean").or("refused");
pub const LENGTHS: Key<Option<PathBuf>> =
    Key::new("lengths", Kind::File, "Tasks' lengths in MI, in place of a matrix").holds_items();
pub const MACHINES_FILE: Key<Option<PathBuf>> =
    Key::new("machines_file", Kind::File, "A table of the machines' speeds, power and prices")
        .treatment();
pub const SPEEDS: Key<Option<String>> =
    Key::new("speeds", Kind::Text, "The machines' MIPS, as \"500,1000\" or \"4x500,2x1000\"")
        .treatment();
/// The key for the machines' power at work.
pub const BUSY_WATTS: Key<Option<String>> =
    Key::new("busy_watts", Kind::Text, "Their power while they work, as \"200,350\"").treatment();
/// The key for their power at rest.
pub const IDLE_WATTS: Key<Option<String>> =
    Key::new("idle_watts", Kind::Text, "Their power while they wait, likewise").treatment();
/// The key for their prices.
pub const PRICE_PER_S: Key<Option<String>> =
    Key::new("price_per_s", Kind::Text, "The price of a second of their work, likewise")
        .treatment();
pub const COLUMN: Key<Option<String>> = Key::new(
    "column",
    Kind::Text,
    "Where a column of the lengths or the machines is, as \"mips=Rating\"",
);

pub const ALL: &[Declaration] = keys![
    TASKS,
    MACHINES,
    CONSISTENCY,
    TASK_HETEROGENEITY,
    MACHINE_HETEROGENEITY,
    GENERATOR,
    NOISE,
    DISTINCT_LENGTHS,
    DISTINCT_SPEEDS,
    MIN_TIME,
    MAX_TIME,
    DELAY_PACKETS,
    ESTIMATE_ERROR,
    FILE,
    SHAPE,
    HEADING,
    NAME_COLUMNS,
    ROWS,
    MISSING,
    LENGTHS,
    MACHINES_FILE,
    SPEEDS,
    BUSY_WATTS,
    IDLE_WATTS,
    PRICE_PER_S,
    COLUMN,
    gridsweep_input::SHEET,
    gridsweep_core::tables::TABLES,
];

/// The option that asks for a lower bound.
pub const BOUND: Key<String> = Key::new(
    "bound",
    Kind::FlagOrWord(&["exact"]),
    "Whether to compute `lower_bound` and `gap`; `exact` also tries to prove the optimum",
)
.or("true");

/// What [`BOUND`] asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bounding {
    /// No bound.
    None,
    /// The bound that needs no search.
    Priced,
    /// That, and a try at a proof of the optimum.
    Exact,
}

impl Bounding {
    /// What an experiment's options ask for.
    pub fn of(options: &Settings) -> Self {
        match options.get(&BOUND).as_str() {
            "false" => Self::None,
            "true" => Self::Priced,
            _ => Self::Exact,
        }
    }
}
