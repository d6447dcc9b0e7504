//! Users' Python in the grid study: a function is a queue order, a predictor of run times or an
//! agent, and a class is a whole policy.
//!
//! They are told only what a [`Grid`] shows, so none can see the future.

mod agent;
mod by_role;
mod order;
mod policy;
mod predictor;

pub(crate) use agent::CustomAgent;
pub(crate) use by_role::ByRole;
use gridsweep_core::tables::{Table, Tables};
use gridsweep_core::{Custom, Dialogue, Failure, Interface, Role, Seed};
pub(crate) use order::CustomOrder;
use policy::CustomPolicy;
pub(crate) use predictor::CustomPredictor;

use crate::cluster::Tres;
use crate::tables::deadline_number;
use crate::{Grid, Request};

/// How the study calls a user's class or function.
pub(crate) const INTERFACE: Interface = Interface::Steps {
    class_arguments: &[],
    method: "decide",
    function_arguments: Some(&["jobs", "now"]),
};

/// A user's program in one run. It is opened when first needed, which on an idle site is never.
struct Run {
    custom: Custom,
    /// What it may be. The first is what it should be.
    roles: &'static [Role],
    seed: Seed,
    dialogue: Option<Box<dyn Dialogue>>,
}

impl Run {
    fn new(custom: Custom, roles: &'static [Role]) -> Self {
        Self { custom, roles, seed: Seed(0), dialogue: None }
    }

    /// Forgets any earlier run.
    fn begin(&mut self, seed: Seed) {
        self.seed = seed;
        self.dialogue = None;
    }

    fn dialogue(&mut self) -> Result<&mut dyn Dialogue, Failure> {
        let dialogue = match self.dialogue.take() {
            Some(dialogue) => dialogue,
            None => self.open()?,
        };
        Ok(&mut **self.dialogue.insert(dialogue))
    }

    fn open(&self) -> Result<Box<dyn Dialogue>, Failure> {
        let dialogue = self.custom.open(&Tables::default(), self.seed)?;
        if self.roles.contains(&dialogue.role()) {
            return Ok(dialogue);
        }
        Err(Failure::fatal(match self.roles[0] {
            Role::Class => "a whole policy is a class",
            Role::Function => "a class is a whole policy, not an order; name it by itself",
            Role::Agent => "an agent is a function of one argument, which is the observation",
        }))
    }
}

/// A table of jobs. Amounts are floats, so that no formula overflows.
fn job_table(name: &str, grid: &Grid, jobs: &[Request]) -> Table {
    let table = Table::new(name)
        .with_numbers("submit", jobs.iter().map(|job| job.submit as f64))
        .with_numbers("width", jobs.iter().map(|job| job.width.into()))
        .with_numbers("estimate", jobs.iter().map(|job| job.estimate as f64))
        .with_wholes("user", jobs.iter().map(|job| job.user))
        .with_numbers("deadline", jobs.iter().map(|job| deadline_number(job.deadline)));
    let Some(nodes) = grid.nodes() else { return table };
    let asked = |tres| jobs.iter().map(move |job| nodes.jobs.demand(job.job).amounts()[tres]);
    let names = || jobs.iter().map(|job| &nodes.jobs.class(job.job).names);
    table
        .with_numbers("nodes", asked(Tres::Nodes))
        .with_numbers("memory", asked(Tres::Memory))
        .with_numbers("gpus", asked(Tres::Gpus))
        .with_text("account", names().map(|names| &names.account))
        .with_text("partition", names().map(|names| &names.partition))
        .with_text("qos", names().map(|names| &names.qos))
}
