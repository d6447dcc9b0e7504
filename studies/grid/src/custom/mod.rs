//! Users' Python in the grid study: a function is a queue order, and a class is a whole policy.
//!
//! Both are told only what a [`Grid`](crate::Grid) shows, so neither can see the future.

mod order;
mod policy;

use gridsweep_core::tables::{Table, Tables};
use gridsweep_core::{Custom, Dialogue, Failure, Interface, Role, Seed};
pub(crate) use order::CustomOrder;
pub(crate) use policy::CustomPolicy;

use crate::Request;
use crate::tables::deadline_number;

/// How the study calls a user's class or function.
pub(crate) const INTERFACE: Interface = Interface::Steps {
    class_arguments: &[],
    method: "decide",
    function_arguments: Some(&["jobs", "now"]),
};

/// A user's program in one run. It is opened when first needed, which on an idle site is never.
struct Run {
    custom: Custom,
    role: Role,
    seed: Seed,
    dialogue: Option<Box<dyn Dialogue>>,
}

impl Run {
    fn new(custom: Custom, role: Role) -> Self {
        Self { custom, role, seed: Seed(0), dialogue: None }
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
        if dialogue.role() == self.role {
            return Ok(dialogue);
        }
        Err(Failure::fatal(match self.role {
            Role::Class => "a function is a queue order, not a policy; write easy(order=NAME)",
            Role::Function => "a class is a whole policy, not an order; name it by itself",
        }))
    }
}

/// The table of waiting jobs. Amounts are floats, so that no formula overflows.
fn job_table(jobs: &[Request]) -> Table {
    Table::new("jobs")
        .with_numbers("submit", jobs.iter().map(|job| job.submit as f64))
        .with_numbers("width", jobs.iter().map(|job| job.width.into()))
        .with_numbers("estimate", jobs.iter().map(|job| job.estimate as f64))
        .with_wholes("user", jobs.iter().map(|job| job.user))
        .with_numbers("deadline", jobs.iter().map(|job| deadline_number(job.deadline)))
}
