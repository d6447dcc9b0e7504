//! What a mapping scenario's keys add up to.

mod family;
pub(crate) mod keys;
mod recipe;

use std::collections::HashMap;
use std::sync::Arc;

use gridsweep_core::{
    Declaration, Inputs, Outline, Result, Seed, Settings, Size, Variety, keys, require,
};
use gridsweep_input::{ColumnChoices, Remarks, Source};

use self::keys::*;
use self::recipe::{LAW_KEYS, class_label, recipe};
use crate::file::{self, Machines, describe, read_lengths};
use crate::kernels::Scratch;
use crate::{Generator, MatrixFile, MatrixOptions, Problem, Recipe, Shape, Spread, read_matrix};

/// The keys that say how to read `file`.
const READING_KEYS: &[Declaration] = keys![SHAPE, HEADING, NAME_COLUMNS, ROWS, MISSING];

/// A checked recipe for matrices.
pub struct Scenario {
    supply: Supply,
    machines: Machines,
    pub(crate) delay_packets: f64,
    pub(crate) estimate_error: f64,
    pub(crate) bound: Bounding,
}

/// Where the matrices come from.
enum Supply {
    Generated(Recipe),
    /// Random lengths, over the speeds that were given.
    Lengths {
        spread: Spread,
        tasks: usize,
    },
    Fixed(Arc<Problem>),
}

/// The matrices that an experiment has read so far, by their paths and how they were read.
#[derive(Default)]
struct ReadMatrices(HashMap<String, ReadMatrix>);

#[derive(Clone)]
struct ReadMatrix {
    problem: Arc<Problem>,
    reading: String,
}

impl Scenario {
    pub(crate) fn new(
        mut values: Settings,
        options: &Settings,
        inputs: &mut Inputs,
    ) -> Result<(Self, Outline)> {
        let mut remarks = Remarks::default();
        let choices = ColumnChoices::parse(values.get(&COLUMN).as_deref(), Machines::TABLES)?;
        let machines = machines(&mut values, inputs, &choices, &mut remarks)?;
        let (supply, label) = if let Some(file) = Source::of(&FILE, &values, inputs) {
            values.exclude(keys![LENGTHS], "on a matrix from a file")?;
            let problem = matrix(file, &values, inputs, &mut remarks)?;
            fixed(problem, &FILE, &machines, &mut values)?
        } else if let Some(file) = Source::of(&LENGTHS, &values, inputs) {
            values.exclude(READING_KEYS, "on lengths")?;
            require!(
                !machines.speeds.is_empty(),
                "lengths need the machines' speeds; give --speeds or --machines (`speeds` or \
                 `machines_file` in a scenario)"
            );
            let lengths = read_lengths(&file, &choices)?;
            let problem = machines.times_of(&lengths.items)?;
            remarks.lead_with(describe(&problem));
            remarks.add_table(file.path(), &lengths, "task");
            fixed(Arc::new(problem), &LENGTHS, &machines, &mut values)?
        } else {
            values.exclude(READING_KEYS, "without `file`")?;
            generated(&machines, &mut values)?
        };
        choices.finish()?;

        let scenario = Self {
            supply,
            machines,
            delay_packets: values.get(&DELAY_PACKETS),
            estimate_error: values.get(&ESTIMATE_ERROR),
            bound: Bounding::of(options),
        };
        let size = Size::new(values.get(&TASKS), values.get(&MACHINES));
        let mut outline = Outline::new(label, values, scenario.variety(), size);
        outline.revision = scenario.revision();
        remarks.put_in(&mut outline);
        Ok((scenario, outline))
    }

    /// The matrix that every instance starts from, unless each draws its own.
    pub(crate) fn fixed_problem(&self) -> Option<&Problem> {
        match &self.supply {
            Supply::Fixed(problem) => Some(problem),
            Supply::Generated(_) | Supply::Lengths { .. } => None,
        }
    }

    /// An instance's true times, before any delays.
    pub(crate) fn problem(&self, seed: Seed, scratch: &Scratch) -> Arc<Problem> {
        let problem = match &self.supply {
            Supply::Fixed(problem) => return problem.clone(),
            Supply::Generated(recipe) => Ok(recipe.generate(seed, scratch)),
            Supply::Lengths { spread, tasks } => {
                self.machines.times_of(&spread.draw(*tasks, &mut seed.rng()))
            }
        };
        let equipped = problem.and_then(|problem| self.machines.equip(problem));
        Arc::new(equipped.expect("the sizes and the machines were checked with the scenario"))
    }

    fn variety(&self) -> Variety {
        let is_treated = self.delay_packets > 0.0 || self.estimate_error > 0.0;
        match self.supply {
            Supply::Fixed(_) if !is_treated => Variety::Fixed,
            _ => Variety::Random,
        }
    }

    fn revision(&self) -> u32 {
        match self.supply {
            // Revision 0 drew a mean for each task even when the machines were to vary more, so the
            // matrices of that case have changed.
            Supply::Generated(Recipe { generator: Generator::Cvb { task, machine }, .. }) => {
                u32::from(task < machine)
            }
            _ => 0,
        }
    }
}

/// The machines, from their table or from the lists that stand for its columns.
fn machines(
    values: &mut Settings,
    inputs: &Inputs,
    choices: &ColumnChoices,
    remarks: &mut Remarks,
) -> Result<Machines> {
    let takes_speeds = values.get(&FILE).is_none()
        && (values.get(&LENGTHS).is_some() || values.get(&GENERATOR) == Method::Related);
    if let Some(file) = Source::of(&MACHINES_FILE, values, inputs) {
        let lists = keys![SPEEDS, BUSY_WATTS, IDLE_WATTS, PRICE_PER_S];
        values.exclude(lists, "on machines from a file")?;
        let (machines, table) = Machines::read(&file, takes_speeds, choices)?;
        require!(
            takes_speeds || machines.has_rates(),
            "{}: the matrix has the times already, and this has no `busy_watts` or `price_per_s`",
            file.path().display()
        );
        remarks.add_table(file.path(), &table, "row");
        return Ok(machines);
    }
    if !takes_speeds {
        values.exclude(keys![SPEEDS], "without `lengths` or the `related` generator")?;
    }
    let [speeds, busy_watts, idle_watts, price_per_s] =
        [SPEEDS, BUSY_WATTS, IDLE_WATTS, PRICE_PER_S].map(|key| match values.get(&key) {
            Some(list) => Machines::parse_list(key.name, &list),
            None => Ok(Vec::new()),
        });
    Ok(Machines {
        speeds: speeds?,
        busy_watts: busy_watts?,
        idle_watts: idle_watts?,
        price_per_s: price_per_s?,
    })
}

/// The matrix that `file` names, which is read once for all the scenarios that share it.
fn matrix(
    file: Source,
    values: &Settings,
    inputs: &mut Inputs,
    remarks: &mut Remarks,
) -> Result<Arc<Problem>> {
    let options = MatrixOptions {
        shape: values.get(&SHAPE).as_deref().map(Shape::parse).transpose()?,
        heading: values.get(&HEADING).map(|answer| answer == Answer::Yes),
        name_columns: values.get(&NAME_COLUMNS),
        rows: values.get(&ROWS),
        missing: values.get(&MISSING),
    };
    let key = format!("{} {options:?}", file.identity());
    let ReadMatrices(known) = inputs.cache();
    if !known.contains_key(&key) {
        let MatrixFile { problem, reading } = read_matrix(file, options)?;
        known.insert(key.clone(), ReadMatrix { problem: Arc::new(problem), reading });
    }
    let ReadMatrix { problem, reading } = known[&key].clone();
    remarks.revise(file::REVISION);
    remarks.lead_with(reading);
    Ok(problem)
}

/// The supply and the label of a matrix that comes from the file which `key` names.
fn fixed(
    mut problem: Arc<Problem>,
    key: &Declaration,
    machines: &Machines,
    values: &mut Settings,
) -> Result<(Supply, String)> {
    values.exclude(keys![TASKS, MACHINES, GENERATOR], "on tasks from a file")?;
    values.exclude(LAW_KEYS, "on tasks from a file")?;
    values.derive(&TASKS, problem.tasks());
    values.derive(&MACHINES, problem.machines());
    if machines.has_rates() {
        problem = Arc::new(machines.equip(Arc::unwrap_or_clone(problem))?);
    }
    let stem = values.file_name(key).unwrap_or_default();
    Ok((Supply::Fixed(problem), values.label(&stem, keys![FILE, SHAPE, LENGTHS])))
}

/// The supply and the label of random matrices.
fn generated(machines: &Machines, values: &mut Settings) -> Result<(Supply, String)> {
    let has_speeds = !machines.speeds.is_empty();
    if has_speeds {
        let implied = keys![MACHINES, MACHINE_HETEROGENEITY, DISTINCT_SPEEDS];
        values.exclude(implied, "when the speeds are given")?;
        values.derive(&MACHINES, machines.speeds.len());
    }
    let recipe = recipe(values)?;
    // One task is enough to find out now whether the power and the prices fit the machines.
    machines.equip(Problem::from_rows(&[vec![0.0; recipe.shape.machines]])?)?;
    let supply = match recipe.generator {
        Generator::Related { lengths, .. } if has_speeds => {
            Supply::Lengths { spread: lengths, tasks: recipe.shape.tasks }
        }
        _ => Supply::Generated(recipe),
    };
    Ok((supply, class_label(values, recipe.shape)))
}
