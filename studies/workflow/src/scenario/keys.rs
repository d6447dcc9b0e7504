//! The keys of a workflow scenario.

use std::path::PathBuf;

use gridsweep_core::{Declaration, Key, Kind, keys};
use gridsweep_mapping::{BUSY_WATTS, ESTIMATE_ERROR, IDLE_WATTS, PRICE_PER_S};

use crate::generate::Shape;
use crate::graph::MAX_TASKS;
use crate::problem::MAX_AMOUNT;

const SHARE: Kind = Kind::Number(0.0, 1.0);
const SPREAD: Kind = Kind::Number(0.0, 2.0);
const COUNT: Kind = Kind::Whole(1, MAX_TASKS as i64);

pub const SHAPE: Key<Shape> = Key::word("shape", "Which kind of graph is generated")
    .or("layered")
    .alias("gaussian-elimination", "gaussian");
pub const TASKS: Key<usize> = Key::new(
    "tasks",
    COUNT,
    "How many tasks. `fft`, `gaussian` and `cholesky` have their largest size that is no greater",
)
.or("100");
pub const WIDTH: Key<f64> =
    Key::new("width", SHARE, "For `layered`, a layer has about tasks^width tasks").or("0.5");
pub const DENSITY: Key<Option<f64>> = Key::new(
    "density",
    SHARE,
    "For `layered`, a task has 1 parent, and up to this share of the layer above beside it. \
     Without it, up to 4 more",
);
pub const REGULARITY: Key<f64> =
    Key::new("regularity", SHARE, "For `layered`, how alike the layers' widths are").or("0.5");
pub const JUMP: Key<usize> =
    Key::new("jump", COUNT, "For `layered`, how many layers up a parent may be").or("1");
pub const BRANCHES: Key<Option<usize>> = Key::new(
    "branches",
    COUNT,
    "For a tree, each task's branches (2); for `fork-join`, each stage's (all in one stage)",
);
pub const FILE: Key<Option<PathBuf>> =
    Key::new("file", Kind::File, "A workflow as WfFormat, DAX, STG or DOT").holds_items();
pub const TIMES: Key<Option<PathBuf>> = Key::new(
    "times",
    Kind::File,
    "A table with each task's name, and then its time on each machine or its one run time",
)
.holds_items();
pub const EDGES: Key<Option<PathBuf>> =
    Key::new("edges", Kind::File, "Beside `times`, a table with from, to and data");
pub const COLUMN: Key<Option<String>> =
    Key::new("column", Kind::Text, "Where a column of the edges is, as \"data=KB*1000\"");
pub const MACHINES: Key<usize> = Key::new(
    "machines",
    Kind::Whole(1, gridsweep_mapping::Shape::MAX_MACHINES as i64),
    "How many machines, of speed 1",
)
.or("8")
.treatment();
pub const SPEEDS: Key<Option<String>> =
    Key::new("speeds", Kind::Text, "Or their speeds, as \"1,1.5\" or \"4x1,2x2\"").treatment();
pub const SPEED_SPREAD: Key<f64> = Key::new(
    "speed_spread",
    Kind::Number(0.0, 1.99),
    "Each speed is multiplied by a draw from a range of this width around 1",
)
.or("0")
.treatment();
pub const HETEROGENEITY: Key<f64> = Key::new(
    "heterogeneity",
    SPREAD,
    "Each time is multiplied by a draw from a range of this width around 1. It is 0 for files",
)
.or("0.5")
.treatment();
pub const CCR: Key<f64> = Key::new(
    "ccr",
    Kind::Number(0.0, 1e6),
    "Sets the bandwidth, so that a mean edge's data takes this many times a mean task's time",
)
.or("1")
.treatment();
pub const BANDWIDTH: Key<Option<f64>> = Key::new(
    "bandwidth",
    Kind::Number(1.0 / MAX_AMOUNT, MAX_AMOUNT),
    "Or the data that every link moves in a unit of time",
)
.treatment();
pub const BANDWIDTH_FILE: Key<Option<PathBuf>> =
    Key::new("bandwidth_file", Kind::File, "Or a matrix of that, with a row for each sender")
        .treatment();
pub const LATENCY: Key<f64> =
    Key::new("latency", Kind::Number(0.0, MAX_AMOUNT), "The time that each transfer takes besides")
        .or("0")
        .treatment();
pub const CONTENTION: Key<bool> = Key::new(
    "contention",
    Kind::Flag,
    "Whether a plan is replayed with transfers that share each machine's link",
)
.or("false")
.treatment();

pub const OF_LAYERS: &[Declaration] = keys![WIDTH, DENSITY, REGULARITY, JUMP];
pub const OF_GENERATORS: &[Declaration] =
    keys![SHAPE, TASKS, WIDTH, DENSITY, REGULARITY, JUMP, BRANCHES];
pub const ALL: &[Declaration] = keys![
    SHAPE,
    TASKS,
    WIDTH,
    DENSITY,
    REGULARITY,
    JUMP,
    BRANCHES,
    FILE,
    TIMES,
    EDGES,
    COLUMN,
    gridsweep_input::SHEET,
    MACHINES,
    SPEEDS,
    SPEED_SPREAD,
    HETEROGENEITY,
    CCR,
    BANDWIDTH,
    BANDWIDTH_FILE,
    LATENCY,
    BUSY_WATTS,
    IDLE_WATTS,
    PRICE_PER_S,
    ESTIMATE_ERROR,
    CONTENTION,
    gridsweep_core::tables::TABLES,
];
