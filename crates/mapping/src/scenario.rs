//! The keys of a mapping scenario, and what they add up to.

use std::sync::Arc;

use gridsweep_core::{Key, Kind, Profile, Result, Settings, Variety, require};

use crate::{Consistency, Generator, Problem, Recipe, Shape, read_matrix};

const HETEROGENEITY: Kind = Kind::WordOrNumber(&["high", "low"], 0.0, 1e12);
const MAX_VARIATION: f64 = 10.0;

pub(crate) const TASKS: Key =
    Key::new("tasks", Kind::Whole(1, Shape::MAX_TASKS as i64), "Rows of the matrix").or("512");
const MACHINES: Key =
    Key::new("machines", Kind::Whole(1, Shape::MAX_MACHINES as i64), "Its columns").or("16");
const CONSISTENCY: Key = Key::new(
    "consistency",
    Kind::Word(&["consistent", "semi-consistent", "inconsistent"]),
    "Sort each row, its even columns, or nothing",
)
.or("inconsistent")
.alias("partially-consistent", "semi-consistent");
const TASK_HETEROGENEITY: Key = Key::new(
    "task_heterogeneity",
    HETEROGENEITY,
    "For `range`, the top of the range: 3000 or 100. Otherwise the variation: 0.6 or 0.1",
)
.or("high");
const MACHINE_HETEROGENEITY: Key = Key::new(
    "machine_heterogeneity",
    HETEROGENEITY,
    "For `range`, the top of the range: 1000 or 10. Otherwise the variation: 0.6 or 0.1",
)
.or("high");
const GENERATOR: Key =
    Key::new("generator", Kind::Word(&["range", "cvb", "noise"]), "How times are drawn")
        .or("range");
const NOISE: Key = Key::new(
    "noise",
    Kind::Number(0.0, MAX_VARIATION),
    "For the `noise` generator, the variation of each cell's own factor",
)
.or("0.3");
const DELAY_PACKETS: Key = Key::new(
    "delay_packets",
    Kind::Whole(0, 1_000_000_000),
    "Packets whose round trip is added to each time",
)
.or("0");
const FILE: Key = Key::new("file", Kind::File, "A matrix to read instead of generating one");
const SHAPE: Key =
    Key::new("shape", Kind::Text, "The size of a file that has no header, as 512x16");

pub(crate) const KEYS: &[Key] = &[
    TASKS,
    MACHINES,
    CONSISTENCY,
    TASK_HETEROGENEITY,
    MACHINE_HETEROGENEITY,
    GENERATOR,
    NOISE,
    DELAY_PACKETS,
    FILE,
    SHAPE,
];

pub(crate) const BOUND: Key =
    Key::new("bound", Kind::Flag, "Whether to compute `lower_bound` and `gap`").or("true");

pub struct Scenario {
    pub(crate) source: Source,
    pub(crate) delay_packets: f64,
    pub(crate) bound: bool,
}

pub(crate) enum Source {
    Generated(Recipe),
    File(Arc<Problem>),
}

impl Scenario {
    pub(crate) fn new(mut values: Settings, options: &Settings) -> Result<(Self, Profile)> {
        let mut notes = Vec::new();
        let (source, label) = if let Some(path) = values.path(&FILE) {
            let generated_only =
                [TASKS, MACHINES, CONSISTENCY, TASK_HETEROGENEITY, MACHINE_HETEROGENEITY];
            values.exclude(&generated_only, "on a matrix from a file")?;
            values.exclude(&[GENERATOR, NOISE], "on a matrix from a file")?;
            let shape = values.optional(&SHAPE).map(Shape::parse).transpose()?;
            let file = read_matrix(&path, shape)?;
            notes.extend(file.note.map(|note| format!("{}: {note}", path.display())));
            values.derive(&TASKS, file.problem.tasks());
            values.derive(&MACHINES, file.problem.machines());
            let label = values.label(&values.file_name(&FILE).unwrap_or_default(), &[FILE, SHAPE]);
            (Source::File(Arc::new(file.problem)), label)
        } else {
            values.exclude(&[SHAPE], "without `file` (`tasks` and `machines` set the size)")?;
            let recipe = recipe(&mut values)?;
            (Source::Generated(recipe), class_label(&values, recipe.shape))
        };
        let scenario =
            Self { source, delay_packets: values.get(&DELAY_PACKETS), bound: options.get(&BOUND) };
        let is_fixed = matches!(scenario.source, Source::File(_)) && scenario.delay_packets == 0.0;
        let variety = if is_fixed { Variety::Fixed } else { Variety::Random };
        Ok((scenario, Profile { label, values, variety, notes }))
    }
}

fn recipe(values: &mut Settings) -> Result<Recipe> {
    use Consistency::*;
    let name = values.get::<&str>(&GENERATOR).to_owned();
    let level = |key: &Key, range_levels: [f64; 2]| -> Result<f64> {
        let (levels, allowed, meaning) = match name.as_str() {
            "range" => (range_levels, 1.0..=f64::MAX, "the top of a range from 1, so at least 1"),
            _ => ([0.6, 0.1], 0.0..=MAX_VARIATION, "a coefficient of variation, at most 10"),
        };
        let level = values.optional(key).unwrap_or_else(|| values.choice(key, levels));
        require!(
            allowed.contains(&level),
            "`{}` is {level}; for `{name}` it is {meaning}",
            key.name
        );
        Ok(level)
    };
    let task = level(&TASK_HETEROGENEITY, [3000.0, 100.0])?;
    let machine = level(&MACHINE_HETEROGENEITY, [1000.0, 10.0])?;
    let generators = [
        Generator::Range { task, machine },
        Generator::Cvb { task, machine },
        Generator::Noise { task, machine, noise: values.get(&NOISE) },
    ];
    if name != "noise" {
        values.exclude(&[NOISE], "unless `generator` is \"noise\"")?;
    }
    Ok(Recipe {
        shape: Shape::new(values.get(&TASKS), values.get(&MACHINES))?,
        generator: values.choice(&GENERATOR, generators),
        consistency: values.choice(&CONSISTENCY, [Consistent, SemiConsistent, Inconsistent]),
    })
}

/// Braun's name for the class, with the size: `c-hilo-512x16`.
fn class_label(values: &Settings, shape: Shape) -> String {
    let word = |key| values.optional::<&str>(key).map(|_| values.choice(key, ["hi", "lo"]));
    let level = |key| word(key).map_or_else(|| values.get::<f64>(key).to_string(), str::to_owned);
    let both_words = word(&TASK_HETEROGENEITY).and(word(&MACHINE_HETEROGENEITY)).is_some();
    let stem = format!(
        "{}-{}{}{}-{shape}",
        values.choice(&CONSISTENCY, ["c", "s", "i"]),
        level(&TASK_HETEROGENEITY),
        if both_words { "" } else { "-" },
        level(&MACHINE_HETEROGENEITY),
    );
    values.label(&stem, &[TASKS, MACHINES, CONSISTENCY, TASK_HETEROGENEITY, MACHINE_HETEROGENEITY])
}
