//! The keys of a grouping scenario, and the checked scenario that is built from them.

use std::path::PathBuf;
use std::sync::Arc;

use gridsweep_core::family::{Family, Sketch};
use gridsweep_core::{
    Declaration, Inputs, Key, Kind, Outline, Result, Seed, Settings, Size, Variety, choices, keys,
    require,
};
use gridsweep_input::{ColumnChoices, Remarks, SHEET, Source};

use crate::files::{Jobs, TABLES, read_resources};
use crate::generate::MAX_UNIFORM_SPREAD;
use crate::problem::{MAX_AMOUNT, MAX_JOBS, MAX_RESOURCES};
use crate::{Availability, Job, JobRecipe, Problem, Resource, ResourceRecipe};

choices! {
    /// How a job's amounts are drawn.
    enum Distribution {
        Uniform = "uniform",
        LogNormal = "log-normal",
    }
}

const AMOUNT: Kind = Kind::Number(0.0, MAX_AMOUNT);
const RATE: Kind = Kind::Number(1e-9, MAX_AMOUNT);

pub(crate) const JOBS: Key<usize> =
    Key::new("jobs", Kind::Whole(1, MAX_JOBS as i64), "How many jobs").or("500");
const LENGTH: Key<f64> = Key::new("length", AMOUNT, "A job's mean length, in MI").or("200");
const DATA: Key<f64> = Key::new("data", AMOUNT, "Its mean data, in megabits").or("0");
const JOB_MEMORY: Key<f64> = Key::new("job_memory", AMOUNT, "Its mean memory, in MB").or("10");
const JOB_SPREAD: Key<f64> =
    Key::new("job_spread", Kind::Number(0.0, 10.0), "The coefficient of variation of those three")
        .or("0.5");
const DISTRIBUTION: Key<Distribution> =
    Key::word("distribution", "How they are drawn").or("uniform").alias("lognormal", "log-normal");
const PRIORITIES: Key<usize> =
    Key::new("priorities", Kind::Whole(1, 1_000_000), "How many levels of priority").or("3");
const JOBS_FILE: Key<Option<PathBuf>> =
    Key::new("jobs_file", Kind::File, "A table of jobs, in place of generated ones").holds_items();
const RESOURCES: Key<usize> =
    Key::new("resources", Kind::Whole(1, MAX_RESOURCES as i64), "How many resources")
        .or("7")
        .treatment();
const SPEED: Key<f64> =
    Key::new("speed", RATE, "A resource's mean speed, in MIPS").or("100").treatment();
const BANDWIDTH: Key<f64> =
    Key::new("bandwidth", RATE, "Its mean bandwidth, in megabits a second").or("100").treatment();
const RESOURCE_MEMORY: Key<f64> =
    Key::new("resource_memory", AMOUNT, "Its mean memory, in MB").or("256").treatment();
const RESOURCE_SPREAD: Key<f64> = Key::new(
    "resource_spread",
    Kind::Number(0.0, MAX_UNIFORM_SPREAD),
    "The coefficient of variation of those three",
)
.or("0.4")
.treatment();
const STARTUP: Key<f64> =
    Key::new("startup", AMOUNT, "Seconds that a resource takes before each group")
        .or("1")
        .treatment();
const RESOURCES_FILE: Key<Option<PathBuf>> =
    Key::new("resources_file", Kind::File, "A table of resources, in place of generated ones")
        .treatment();
const COLUMN: Key<Option<String>> = Key::new(
    "column",
    Kind::Text,
    "Where a column of those tables is, as \"data_mbit=FileSize*8, priority=none\"",
);
const OVERHEAD: Key<f64> =
    Key::new("dispatch_overhead", AMOUNT, "Seconds that the broker takes to send a group")
        .or("10")
        .treatment();
const LOAD: Key<f64> = Key::new(
    "background_load",
    Kind::Number(0.0, 0.999),
    "The most of a resource's speed that other work takes",
)
.or("0")
.treatment();
const LOAD_PERIOD: Key<f64> =
    Key::new("load_period", RATE, "Seconds between changes of that load").or("60").treatment();

const JOB_KEYS: &[Declaration] =
    keys![JOBS, LENGTH, DATA, JOB_MEMORY, JOB_SPREAD, DISTRIBUTION, PRIORITIES];
const RESOURCE_KEYS: &[Declaration] =
    keys![RESOURCES, SPEED, BANDWIDTH, RESOURCE_MEMORY, RESOURCE_SPREAD, STARTUP];
pub(crate) const KEYS: &[Declaration] = keys![
    JOBS,
    LENGTH,
    DATA,
    JOB_MEMORY,
    JOB_SPREAD,
    DISTRIBUTION,
    PRIORITIES,
    JOBS_FILE,
    RESOURCES,
    SPEED,
    BANDWIDTH,
    RESOURCE_MEMORY,
    RESOURCE_SPREAD,
    STARTUP,
    RESOURCES_FILE,
    COLUMN,
    SHEET,
    OVERHEAD,
    LOAD,
    LOAD_PERIOD,
    gridsweep_core::tables::TABLES,
];

pub(crate) const BOUND: Key<bool> =
    Key::new("bound", Kind::Flag, "Whether to compute `lower_bound` and `gap`").or("true");

/// A checked recipe for jobs and resources.
pub struct Scenario {
    jobs: Supply<JobRecipe, Job>,
    resources: Supply<ResourceRecipe, Resource>,
    overhead: f64,
    load: f64,
    load_period: f64,
    pub(crate) job_names: Arc<[String]>,
    pub(crate) bound: bool,
}

/// A recipe, or the items that the user gave.
enum Supply<R, T> {
    Generated(R),
    Given(Arc<[T]>),
}

pub(crate) fn most_memory(resources: &[Resource]) -> f64 {
    resources.iter().map(|resource| resource.memory).fold(0.0, f64::max)
}

impl Scenario {
    pub(crate) fn new(
        mut values: Settings,
        options: &Settings,
        inputs: &Inputs,
    ) -> Result<(Self, Outline)> {
        let mut remarks = Remarks::default();
        let choices = ColumnChoices::parse(values.get(&COLUMN).as_deref(), TABLES)?;
        let mut memory_limit = f64::INFINITY;
        let resources = if let Some(source) = Source::of(&RESOURCES_FILE, &values, inputs) {
            values.exclude(RESOURCE_KEYS, "on resources from a file")?;
            let resources = read_resources(&source, &choices, &mut remarks)?;
            values.derive(&RESOURCES, resources.len());
            memory_limit = most_memory(&resources);
            Supply::Given(resources)
        } else {
            Supply::Generated(resource_recipe(&values))
        };
        let mut job_names = Arc::default();
        let jobs = if let Some(source) = Source::of(&JOBS_FILE, &values, inputs) {
            values.exclude(JOB_KEYS, "on jobs from a file")?;
            let jobs = Jobs::read(&source, &choices, &mut remarks, memory_limit)?;
            values.derive(&JOBS, jobs.list.len());
            job_names = jobs.names;
            Supply::Given(jobs.list)
        } else {
            Supply::Generated(job_recipe(&values)?)
        };
        choices.finish()?;

        let scenario = Self {
            jobs,
            resources,
            overhead: values.get(&OVERHEAD),
            load: values.get(&LOAD),
            load_period: values.get(&LOAD_PERIOD),
            job_names,
            bound: options.get(&BOUND),
        };
        let size = Size::new(values.get(&JOBS), values.get(&RESOURCES));
        let mut outline = Outline::new(label(&values), values, scenario.variety(), size);
        remarks.put_in(&mut outline);
        Ok((scenario, outline))
    }

    fn variety(&self) -> Variety {
        match (&self.jobs, &self.resources) {
            (Supply::Given(_), Supply::Given(_)) if self.load == 0.0 => Variety::Fixed,
            _ => Variety::Random,
        }
    }

    /// Its lists are of the jobs and then of the resources, as far as those are generated.
    pub(crate) fn family(&self) -> Option<Family> {
        let mut lists = Vec::new();
        if let Supply::Generated(recipe) = &self.jobs {
            lists.push(recipe.list());
        }
        if let Supply::Generated(recipe) = &self.resources {
            lists.push(recipe.list());
        }
        (!lists.is_empty()).then_some(Family::Lists(lists))
    }

    /// An instance. What is generated comes from the sketch, if there is one.
    pub(crate) fn instance(&self, seed: Seed, sketch: Option<&Sketch>) -> (Problem, Availability) {
        let needed_memory = match &self.jobs {
            Supply::Given(jobs) => jobs.iter().map(|job| job.memory).fold(0.0, f64::max),
            Supply::Generated(_) => 0.0,
        };
        let resources: Arc<[Resource]> = match (&self.resources, sketch.and_then(|it| it.last())) {
            (Supply::Given(resources), _) => resources.clone(),
            (Supply::Generated(recipe), Some(sheet)) => {
                recipe.sketched(sheet, needed_memory).into()
            }
            (Supply::Generated(recipe), None) => {
                recipe.generate(needed_memory, seed.named("resources")).into()
            }
        };
        let most_memory = most_memory(&resources);
        let jobs = match (&self.jobs, sketch) {
            (Supply::Given(jobs), _) => jobs.clone(),
            (Supply::Generated(_), Some(sketch)) => {
                JobRecipe::sketched(&sketch[0], most_memory).into()
            }
            (Supply::Generated(recipe), None) => {
                recipe.generate(most_memory, seed.named("jobs")).into()
            }
        };
        let availability =
            Availability::draw(resources.len(), self.load, self.load_period, seed.named("load"));
        (Problem { jobs, resources, overhead: self.overhead }, availability)
    }
}

/// Makes a scenario's label, such as `500x7-dispatch2` or `jobs.csv-on-7`.
fn label(values: &Settings) -> String {
    let name = |file: &Declaration, count: &Key<usize>| {
        values.file_name(file).unwrap_or_else(|| values.get(count).to_string())
    };
    let has_file = values.is_given(&JOBS_FILE) || values.is_given(&RESOURCES_FILE);
    let joint = if has_file { "-on-" } else { "x" };
    let mut stem = [name(&JOBS_FILE, &JOBS), name(&RESOURCES_FILE, &RESOURCES)].join(joint);
    for (key, value) in values.changed() {
        for (known, short_name) in [(DATA, "data"), (OVERHEAD, "dispatch"), (LOAD, "load")] {
            if known.name == key.name {
                stem += &format!("-{short_name}{value}");
            }
        }
    }
    values.label(&stem, keys![JOBS, JOBS_FILE, RESOURCES, RESOURCES_FILE, DATA, OVERHEAD, LOAD])
}

fn resource_recipe(values: &Settings) -> ResourceRecipe {
    ResourceRecipe {
        count: values.get(&RESOURCES),
        speed: values.get(&SPEED),
        bandwidth: values.get(&BANDWIDTH),
        memory: values.get(&RESOURCE_MEMORY),
        spread: values.get(&RESOURCE_SPREAD),
        startup: values.get(&STARTUP),
    }
}

fn job_recipe(values: &Settings) -> Result<JobRecipe> {
    let spread = values.get(&JOB_SPREAD);
    let log_normal = values.get(&DISTRIBUTION) == Distribution::LogNormal;
    require!(
        log_normal || spread <= MAX_UNIFORM_SPREAD,
        "a uniform `job_spread` over {MAX_UNIFORM_SPREAD} would give negative lengths; set \
         `distribution` to \"log-normal\""
    );
    let mean = Job {
        length: values.get(&LENGTH),
        data: values.get(&DATA),
        memory: values.get(&JOB_MEMORY),
        priority: 0.0,
    };
    Ok(JobRecipe {
        count: values.get(&JOBS),
        mean,
        spread,
        log_normal,
        priorities: values.get(&PRIORITIES),
    })
}
