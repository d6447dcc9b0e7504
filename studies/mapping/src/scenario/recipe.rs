//! What the keys of a generated matrix add up to.

use gridsweep_core::{Choice, Declaration, Key, Result, Settings, WordOr, keys, require};

use super::keys::*;
use crate::{Generator, Recipe, Shape, Spread};

/// The keys that only some generators take.
pub const LAW_KEYS: &[Declaration] = keys![
    CONSISTENCY,
    TASK_HETEROGENEITY,
    MACHINE_HETEROGENEITY,
    NOISE,
    DISTINCT_LENGTHS,
    DISTINCT_SPEEDS,
    MIN_TIME,
    MAX_TIME,
];

impl Method {
    /// Those of [`LAW_KEYS`] that this generator takes.
    fn keys(self) -> &'static [Declaration] {
        match self {
            Self::Range | Self::Cvb => {
                keys![CONSISTENCY, TASK_HETEROGENEITY, MACHINE_HETEROGENEITY]
            }
            Self::Noise => keys![CONSISTENCY, TASK_HETEROGENEITY, MACHINE_HETEROGENEITY, NOISE],
            Self::Related => {
                keys![TASK_HETEROGENEITY, MACHINE_HETEROGENEITY, DISTINCT_LENGTHS, DISTINCT_SPEEDS]
            }
            Self::Uniform => keys![CONSISTENCY, MIN_TIME, MAX_TIME],
            Self::JobCorrelated | Self::MachineCorrelated => keys![CONSISTENCY],
        }
    }

    fn takes(self, key: &Declaration) -> bool {
        self.keys().iter().any(|taken| taken.name == key.name)
    }
}

/// The recipe that the keys describe.
pub fn recipe(values: &mut Settings) -> Result<Recipe> {
    let method = values.get(&GENERATOR);
    for key in LAW_KEYS.iter().filter(|key| !method.takes(key)) {
        let context = format!("when `generator` is \"{}\"", method.word());
        values.exclude(std::slice::from_ref(key), &context)?;
    }
    let task = heterogeneity(values, &TASK_HETEROGENEITY, [3000.0, 100.0])?;
    let machine_ranges = if method == Method::Related { [10.0, 2.0] } else { [1000.0, 10.0] };
    let machine = heterogeneity(values, &MACHINE_HETEROGENEITY, machine_ranges)?;
    let generator = match method {
        Method::Range => Generator::Range { task, machine },
        Method::Cvb => Generator::Cvb { task, machine },
        Method::Noise => Generator::Noise { task, machine, noise: values.get(&NOISE) },
        Method::Related => Generator::Related {
            lengths: Spread { top: task, distinct: values.get(&DISTINCT_LENGTHS) },
            speeds: Spread { top: machine, distinct: values.get(&DISTINCT_SPEEDS) },
        },
        Method::Uniform => {
            let low = values.get(&MIN_TIME);
            let high = values.get(&MAX_TIME);
            require!(low <= high, "`min_time` is {low}, which is above `max_time`, {high}");
            Generator::Uniform { low, high }
        }
        Method::JobCorrelated => Generator::JobCorrelated,
        Method::MachineCorrelated => Generator::MachineCorrelated,
    };
    let shape = Shape::new(values.get(&TASKS), values.get(&MACHINES))?;
    Ok(Recipe { shape, generator, consistency: values.get(&CONSISTENCY) })
}

/// A heterogeneity as a number. For the generators that draw from a range, `ranges` gives the top
/// of the range for `high` and for `low`.
fn heterogeneity(values: &Settings, key: &Key<WordOr<Level>>, ranges: [f64; 2]) -> Result<f64> {
    let method = values.get(&GENERATOR);
    let ([high, low], allowed, meaning) = match method {
        Method::Range | Method::Related => {
            (ranges, 1.0..=f64::MAX, "the top of a range from 1, so at least 1")
        }
        _ => ([0.6, 0.1], 0.0..=MAX_VARIATION, "a coefficient of variation, at most 10"),
    };
    let level = match values.get(key) {
        WordOr::Word(Level::High) => high,
        WordOr::Word(Level::Low) => low,
        WordOr::Number(number) => number,
    };
    require!(
        allowed.contains(&level),
        "`{}` is {level}; for `{}` it is {meaning}",
        key.name,
        method.word()
    );
    Ok(level)
}

/// Braun's name for the class, or else the generator's, with the size: `c-hilo-512x16`.
pub fn class_label(values: &Settings, shape: Shape) -> String {
    let method = values.get(&GENERATOR);
    if !matches!(method, Method::Range | Method::Cvb | Method::Noise) {
        let stem = format!("{}-{shape}", method.word());
        // The lists of machines are too long for a label. Scenarios that differ only in those are
        // told apart by the runner.
        let left_out =
            keys![TASKS, MACHINES, GENERATOR, SPEEDS, BUSY_WATTS, IDLE_WATTS, PRICE_PER_S];
        return values.label(&stem, left_out);
    }
    let levels = [values.get(&TASK_HETEROGENEITY), values.get(&MACHINE_HETEROGENEITY)];
    let joint = if matches!(levels, [WordOr::Word(_), WordOr::Word(_)]) { "" } else { "-" };
    let [task, machine] = levels.map(|level| match level {
        WordOr::Word(level) => level.word()[..2].to_owned(),
        WordOr::Number(number) => number.to_string(),
    });
    let initial = &values.get(&CONSISTENCY).word()[..1];
    let shown = keys![TASKS, MACHINES, CONSISTENCY, TASK_HETEROGENEITY, MACHINE_HETEROGENEITY];
    values.label(&format!("{initial}-{task}{joint}{machine}-{shape}"), shown)
}
