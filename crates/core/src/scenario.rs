//! A checked scenario of any study, and the seeds that follow from it.

use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;

use crate::tables::{MAX_EXACT, TABLES, Table, Tables};
use crate::{Algorithm, Declaration, Draw, Result, Seed, Settings, SimdLevel, Sketched, Study};

/// The table that says where in a sweep an instance was, so that random algorithms do on it what
/// they did there.
const ORIGIN: &str = "origin";
/// About the most bytes that an instance and a plan for it take for each value of its tables.
const BYTES_A_VALUE: u64 = 64;

/// What a study tells the runner about one of its scenarios.
#[derive(Debug, Clone)]
pub struct Outline {
    /// A short name, made from the scenario's own values alone.
    pub label: String,
    /// The values in force, for the scenario's columns.
    pub values: Settings,
    /// Whether its instances differ.
    pub variety: Variety,
    /// The size of each instance.
    pub size: Size,
    /// How many instances there can be, if they are cut from something finite such as a trace.
    pub most_instances: Option<u64>,
    /// What was read from its files, in a line, such as "512 tasks x 16 machines".
    pub reading: Option<String>,
    /// What was assumed or left out in reading its files, for the user to see.
    pub notes: Vec<String>,
    /// What its files ask for that the study does not model.
    pub unmodelled: Vec<String>,
    /// Sentences for a paper, on what was dropped from its files or changed in them.
    pub alterations: Vec<String>,
    /// The files that its own files name, whose content its rows also depend on.
    pub included: Vec<PathBuf>,
    /// Raise this in any release in which the same keys and files give different instances, so that
    /// `verify` can tell a changed instance from a damaged row.
    pub revision: u32,
}

impl Outline {
    /// An outline with no limit on its instances, and nothing to tell the user.
    pub fn new(label: String, values: Settings, variety: Variety, size: Size) -> Self {
        Self {
            label,
            values,
            variety,
            size,
            most_instances: None,
            reading: None,
            notes: Vec::new(),
            unmodelled: Vec::new(),
            alterations: Vec::new(),
            included: Vec::new(),
            revision: 0,
        }
    }
}

/// Whether a scenario's instances differ, which decides what counts as a sample.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Variety {
    /// Each instance is an independent random draw.
    Random,
    /// The scenario has as many instances as any generated one, but nothing in them is random, so
    /// they are all alike.
    Copies,
    /// It has a single instance, as a file has.
    Fixed,
}

/// The two counts that an instance's memory grows with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Size {
    /// What is scheduled: tasks, clients or jobs.
    pub items: u64,
    /// What they are scheduled on: machines, resources or sites.
    pub resources: u64,
}

impl Size {
    /// The size of an instance with these counts.
    pub fn new(items: usize, resources: usize) -> Self {
        Self { items: items as u64, resources: resources as u64 }
    }

    /// How many pairs of an item and a resource there are.
    pub fn cells(self) -> u64 {
        self.items * self.resources
    }
}

/// A checked scenario, with its study's type erased.
#[derive(Clone)]
pub struct Scenario {
    /// What its study says of it.
    pub outline: Outline,
    /// A text that is the same however the user wrote this scenario. Stored rows are matched by it.
    pub identity: String,
    /// The identity without the treatments, which are the keys that must not change the workload.
    /// Seeds derive from this text.
    pub workload: String,
    /// About how many bytes a thread needs to make one instance and score a plan for it.
    pub memory: u64,
    /// The study's own scenario, or a [`Given`] instance.
    pub(crate) recipe: Arc<dyn Any + Send + Sync>,
    /// The workload and the index that a given instance had.
    origin: Option<(String, u64)>,
}

/// An instance that was given as tables, which its study has accepted.
struct Given {
    tables: Tables,
    options: Settings,
}

impl Scenario {
    pub(crate) fn new<S: Study>(recipe: S::Scenario, outline: Outline) -> Self {
        let memory = S::memory(&recipe, outline.size);
        Self::of_recipe(Arc::new(recipe), outline, memory)
    }

    /// The scenario whose one instance is in `tables`. `values` must give no other key.
    pub(crate) fn of_tables<S: Study>(
        mut values: Settings,
        options: &Settings,
        mut tables: Tables,
    ) -> Result<Self> {
        let about = S::about();
        let others: Vec<Declaration> =
            about.scenario_keys.iter().copied().filter(|key| key.name != TABLES.name).collect();
        values.exclude(&others, "beside `tables`")?;
        let mut origin = None;
        if let Some(table) = tables.find(ORIGIN) {
            let table = table.checked(1..=1, &["workload", "instance"])?;
            let index = table.wholes("instance", 0..=MAX_EXACT)?[0] as u64;
            origin = Some((table.text("workload")?.remove(0), index));
            tables.0.retain(|table| !table.name.eq_ignore_ascii_case(ORIGIN));
        }
        let (_, size) = S::from_tables(&tables, options, &mut S::workspace(SimdLevel::detect()))?;
        values.derive(about.size_key, size.items as usize);
        let label = values.file_name(&TABLES).unwrap_or_else(|| TABLES.name.to_owned());
        let outline = Outline::new(label, values, Variety::Fixed, size);
        let memory = BYTES_A_VALUE * tables.cells();
        let recipe = Arc::new(Given { tables, options: options.clone() });
        Ok(Self { origin, ..Self::of_recipe(recipe, outline, memory) })
    }

    fn of_recipe(recipe: Arc<dyn Any + Send + Sync>, outline: Outline, memory: u64) -> Self {
        let identity = outline.values.canonical();
        let workload = outline.values.canonical_workload();
        Self { outline, identity, workload, memory, recipe, origin: None }
    }

    /// The same scenario outside any experiment. Its seeds then depend on none of its keys, and so
    /// not on how a file's path was typed.
    pub fn standing_alone(self) -> Self {
        Self { workload: String::new(), ..self }
    }

    /// Makes an instance, in its study's own type.
    ///
    /// # Panics
    /// If it is not a scenario of the study `S`.
    pub fn instance<S: Study>(&self, draw: Draw, workspace: &mut S::Workspace) -> S::Instance {
        if let Some(Given { tables, options }) = self.recipe.downcast_ref() {
            return S::from_tables(tables, options, workspace).expect("they were checked").0;
        }
        S::instance(self.own::<S>().expect("a scenario of this study"), draw, workspace)
    }

    /// The study's own scenario, unless its instance was given as tables.
    pub(crate) fn own<S: Study>(&self) -> Option<&S::Scenario> {
        self.recipe.downcast_ref()
    }

    /// Makes an instance of its family, which it must have.
    pub(crate) fn sketched<S: Study>(
        &self,
        sketched: Sketched,
        workspace: &mut S::Workspace,
    ) -> S::Instance {
        S::sketched(self.own::<S>().expect("it has a family"), sketched, workspace)
    }

    /// The instance at `index` as tables, with its origin.
    pub(crate) fn tables<S: Study>(&self, root: Seed, index: u64) -> Result<Tables> {
        let workspace = &mut S::workspace(SimdLevel::detect());
        let mut tables = S::to_tables(&self.instance::<S>(self.draw(root, index), workspace))?;
        let (workload, index) = self.stream_at(index);
        let origin = Table::new(ORIGIN).with_wholes("instance", [index as i64]);
        tables.0.push(origin.with_text("workload", [workload]));
        Ok(tables)
    }

    /// The seeds and position from which the instance at `index` is made. A fixed scenario has only
    /// one instance, so every index gives the same draw.
    pub fn draw(&self, root: Seed, index: u64) -> Draw {
        let index = if self.outline.variety == Variety::Fixed { 0 } else { index };
        let scenario_seed = root.named(&self.workload);
        Draw { seed: scenario_seed.numbered(index), index, scenario_seed }
    }

    /// An algorithm's own random stream on the instance, or the repeat, at `index`.
    pub fn algorithm_seed(&self, root: Seed, index: u64, algorithm: &Algorithm) -> Seed {
        let (workload, index) = self.stream_at(index);
        algorithm_seed(root, workload, index, algorithm)
    }

    /// The text and the number from which algorithms' seeds derive.
    fn stream_at(&self, index: u64) -> (&str, u64) {
        match &self.origin {
            Some((workload, first)) => (workload, first + index),
            None => (&self.workload, index),
        }
    }
}

/// An algorithm's random stream on an instance that [stands alone](Scenario::standing_alone).
pub fn lone_algorithm_seed(root: Seed, algorithm: &Algorithm) -> Seed {
    algorithm_seed(root, "", 0, algorithm)
}

fn algorithm_seed(root: Seed, workload: &str, index: u64, algorithm: &Algorithm) -> Seed {
    root.named(workload).numbered(index).named(&algorithm.identity)
}
