//! A checked scenario of any study, and the seeds that follow from it.

use std::any::Any;
use std::sync::Arc;

use crate::{Algorithm, Draw, Seed, Settings, Study};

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
    pub(crate) recipe: Arc<dyn Any + Send + Sync>,
}

impl Scenario {
    pub(crate) fn new<S: Study>(recipe: S::Scenario, outline: Outline) -> Self {
        Self {
            identity: outline.values.canonical(),
            workload: outline.values.canonical_workload(),
            memory: S::memory(&recipe, outline.size),
            outline,
            recipe: Arc::new(recipe),
        }
    }

    /// The same scenario outside any experiment. Its seeds then depend on none of its keys, and so
    /// not on how a file's path was typed.
    pub fn standing_alone(self) -> Self {
        Self { workload: String::new(), ..self }
    }

    /// The scenario as its study's own type, from which instances are made.
    ///
    /// # Panics
    /// If it is not a scenario of the study `S`.
    pub fn recipe<S: Study>(&self) -> &S::Scenario {
        self.recipe.downcast_ref().expect("a scenario of this study")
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
        algorithm_seed(root, &self.workload, index, algorithm)
    }
}

/// An algorithm's random stream on an instance that [stands alone](Scenario::standing_alone).
pub fn lone_algorithm_seed(root: Seed, algorithm: &Algorithm) -> Seed {
    algorithm_seed(root, "", 0, algorithm)
}

fn algorithm_seed(root: Seed, workload: &str, index: u64, algorithm: &Algorithm) -> Seed {
    root.named(workload).numbered(index).named(&algorithm.identity)
}
