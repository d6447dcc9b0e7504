//! A checked scenario: what its keys mean together.

mod draw;
pub(crate) mod keys;

use gridsweep_core::{Error, Inputs, Outline, Result, Settings, Size, Variety, keys, require};
use gridsweep_input::{ColumnChoices, Remarks, Source, counted, excerpt};
use gridsweep_mapping::{
    BUSY_WATTS, Bounding, ESTIMATE_ERROR, IDLE_WATTS, Machines, PRICE_PER_S, Problem as Matrix,
    Shape as MatrixShape,
};

use self::keys::*;
use crate::Bandwidth;
use crate::file::{self, WorkflowFile};
use crate::generate::{Layers, Recipe, Shape};
use crate::graph::MAX_EDGES;

/// A checked recipe for workflows and machines.
pub struct Scenario {
    work: Work,
    /// There is a speed for each.
    machines: Machines,
    speed_spread: f64,
    heterogeneity: f64,
    links: Links,
    latency: f64,
    estimate_error: f64,
    contention: bool,
    pub(crate) bounding: Bounding,
}

enum Work {
    Generated { recipe: Recipe, tasks: usize },
    Given(WorkflowFile),
}

enum Links {
    /// The bandwidth follows from each instance's data and times.
    Ccr(f64),
    Given(Bandwidth),
}

impl Scenario {
    pub(crate) fn new(
        mut values: Settings,
        options: &Settings,
        inputs: &Inputs,
    ) -> Result<(Self, Outline)> {
        let mut remarks = Remarks::default();
        let work = read_work(&mut values, inputs, &mut remarks)?;
        let tasks = match &work {
            Work::Generated { recipe, tasks } => recipe.tasks(*tasks),
            Work::Given(file) => file.graph.tasks(),
        };
        if let Work::Generated { tasks: limit, .. } = work
            && tasks < limit
        {
            let shape = values.value(&SHAPE).map(ToString::to_string).unwrap_or_default();
            remarks.add_alteration(format!(
                "For {limit} tasks we used the largest {shape} graph that fits, which has {tasks}."
            ));
        }
        let machines = read_machines(&mut values, &work)?;
        let size = Size::new(tasks, machines.speeds.len());
        MatrixShape::new(tasks, machines.speeds.len())?;
        let scenario = Self {
            links: read_links(&mut values, inputs, &work, machines.speeds.len())?,
            work,
            machines,
            speed_spread: values.get(&SPEED_SPREAD),
            heterogeneity: values.get(&HETEROGENEITY),
            latency: values.get(&LATENCY),
            estimate_error: values.get(&ESTIMATE_ERROR),
            contention: values.get(&CONTENTION),
            bounding: Bounding::of(options),
        };
        let draws = scenario.speed_spread + scenario.heterogeneity + scenario.estimate_error;
        let is_fixed = matches!(scenario.work, Work::Given(_)) && draws == 0.0;
        let variety = if is_fixed { Variety::Fixed } else { Variety::Random };
        let mut outline = Outline::new(label(&values), values, variety, size);
        remarks.put_in(&mut outline);
        Ok((scenario, outline))
    }

    /// The most edges that making an instance allocates.
    pub(crate) fn generated_edges(&self) -> u64 {
        match &self.work {
            Work::Generated { recipe, tasks } => recipe.most_edges(*tasks) as u64,
            Work::Given(_) => 0,
        }
    }
}

fn read_work(values: &mut Settings, inputs: &Inputs, remarks: &mut Remarks) -> Result<Work> {
    let file = if let Some(source) = Source::of(&FILE, values, inputs) {
        values.exclude(keys![TIMES, EDGES, COLUMN], "beside `file`")?;
        file::read(&source, remarks)?
    } else if let Some(times) = Source::of(&TIMES, values, inputs) {
        let choices = ColumnChoices::parse(values.get(&COLUMN).as_deref(), &[file::EDGE_COLUMNS])?;
        let edges = Source::of(&EDGES, values, inputs);
        let file = file::read_tables(&times, edges.as_ref(), &choices, remarks)?;
        choices.finish()?;
        file
    } else {
        values.exclude(keys![EDGES, COLUMN], "without `times`")?;
        return generated(values);
    };
    values.exclude(OF_GENERATORS, "on a workflow from a file")?;
    values.derive(&TASKS, file.graph.tasks());
    values.imply(&HETEROGENEITY, 0.0);
    let tasks = counted(file.graph.tasks(), "task");
    let mut reading = format!("{tasks} and {}", counted(file.graph.edge_count(), "edge"));
    if let [first, .., last] = &file.machine_names[..] {
        reading +=
            &format!(" on {} machines, {} to {}", file.columns, excerpt(first), excerpt(last));
    }
    remarks.lead_with(reading);
    Ok(Work::Given(file))
}

fn generated(values: &mut Settings) -> Result<Work> {
    let shape = values.get(&SHAPE);
    let tasks = values.get(&TASKS);
    let layers = Layers {
        width: values.get(&WIDTH),
        density: values.get(&DENSITY),
        regularity: values.get(&REGULARITY),
        jump: values.get(&JUMP),
    };
    let branches =
        values.get(&BRANCHES).unwrap_or(if shape == Shape::ForkJoin { tasks } else { 2 });
    if shape != Shape::Layered {
        values.exclude(OF_LAYERS, "unless `shape` is layered")?;
    }
    if !matches!(shape, Shape::ForkJoin | Shape::OutTree | Shape::InTree) {
        values.exclude(keys![BRANCHES], "unless `shape` is fork-join or a tree")?;
    }
    let recipe = Recipe { shape, layers, branches };
    require!(
        recipe.most_edges(tasks) <= MAX_EDGES,
        "such a graph could pass the limit of 2^27 edges; lower `density` or `width`"
    );
    Ok(Work::Generated { recipe, tasks })
}

fn read_machines(values: &mut Settings, work: &Work) -> Result<Machines> {
    let list = |key: &gridsweep_core::Key<Option<String>>| match values.get(key) {
        Some(list) => Machines::parse_list(key.name, &list),
        None => Ok(Vec::new()),
    };
    let mut machines = Machines {
        speeds: list(&SPEEDS)?,
        busy_watts: list(&BUSY_WATTS)?,
        idle_watts: list(&IDLE_WATTS)?,
        price_per_s: list(&PRICE_PER_S)?,
    };
    let file = if let Work::Given(file) = work { Some(file) } else { None };
    let has_machines = values.is_given(&SPEEDS) || values.is_given(&MACHINES);
    if let Some(file) = file.filter(|file| file.columns > 1) {
        values.exclude(keys![MACHINES, SPEEDS], "where `times` has a column for each machine")?;
        machines.speeds = vec![1.0; file.columns];
    } else if file.is_some() && !has_machines {
        return Err(Error::new("the file has one run time for each task, and no machines")
            .advise("give --speeds or --machines (`speeds` or `machines` in a scenario)"));
    } else if values.is_given(&SPEEDS) {
        values.exclude(keys![MACHINES], "beside `speeds`")?;
    } else {
        machines.speeds = vec![1.0; values.get(&MACHINES)];
    }
    if !values.is_given(&MACHINES) && (has_machines || file.is_some()) {
        values.derive(&MACHINES, machines.speeds.len());
    }
    // The lists are tried on one task now, so that no instance can fail.
    machines.equip(Matrix::from_rows(&[&machines.speeds])?)?;
    Ok(machines)
}

fn read_links(
    values: &mut Settings,
    inputs: &Inputs,
    work: &Work,
    machines: usize,
) -> Result<Links> {
    if let Some(source) = Source::of(&BANDWIDTH_FILE, values, inputs) {
        values.exclude(keys![BANDWIDTH, CCR], "beside `bandwidth_file`")?;
        let names = if let Work::Given(file) = work { &file.machine_names[..] } else { &[] };
        return file::read_links(&source, machines, names).map(Links::Given);
    }
    if let Some(bandwidth) = values.get(&BANDWIDTH) {
        values.exclude(keys![CCR], "beside `bandwidth`")?;
        return Ok(Links::Given(Bandwidth::Uniform(bandwidth)));
    }
    let Work::Given(file) = work else { return Ok(Links::Ccr(values.get(&CCR))) };
    if values.is_given(&CCR) {
        return Ok(Links::Ccr(values.get(&CCR)));
    }
    if file.has_bytes {
        return Err(Error::new("the file's sizes are bytes, so the links need a bandwidth")
            .advise(
                "give --bandwidth in bytes a second, or --ccr (`bandwidth` or `ccr` in a scenario)",
            ));
    }
    values.exclude(keys![CCR], "")?;
    values.imply(&BANDWIDTH, 1.0);
    Ok(Links::Given(Bandwidth::Uniform(1.0)))
}

/// Makes a scenario's label, such as `fft-100x8-ccr=5` or `Montage_25.xml-on-4`.
fn label(values: &Settings) -> String {
    let machines = values.get(&MACHINES);
    let stem = match values.file_name(&FILE).or_else(|| values.file_name(&TIMES)) {
        Some(name) => format!("{name}-on-{machines}"),
        None => {
            let shape = values.value(&SHAPE).map(ToString::to_string).unwrap_or_default();
            format!("{shape}-{}x{machines}", values.get(&TASKS))
        }
    };
    values.label(&stem, keys![SHAPE, TASKS, MACHINES, FILE, TIMES])
}
