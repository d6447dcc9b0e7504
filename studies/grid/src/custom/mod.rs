//! Users' Python in the grid study: a function is a queue order, and a class is a whole policy.
//!
//! Both are told only what a [`Grid`](crate::Grid) shows, so neither can see the future.

mod order;
mod policy;

use gridsweep_core::{Argument, Custom, Dialogue, Failure, Interface, Role, Seed};
pub(crate) use order::CustomOrder;
pub(crate) use policy::CustomPolicy;

use crate::{Request, Time};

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
        let dialogue = self.custom.open(&[], self.seed)?;
        if dialogue.role() == self.role {
            return Ok(dialogue);
        }
        Err(Failure::fatal(match self.role {
            Role::Class => "a function is a queue order, not a policy; write easy(order=NAME)",
            Role::Function => "a class is a whole policy, not an order; name it by itself",
        }))
    }
}

/// The columns that describe waiting jobs. Amounts are floats, so that no formula overflows.
fn job_columns(jobs: &[Request]) -> Vec<(&'static str, Argument<'static>)> {
    let deadline = |job: &Request| match job.deadline {
        Time::MAX => f64::INFINITY,
        deadline => deadline as f64,
    };
    vec![
        ("submit", numbers(jobs, |job| job.submit as f64)),
        ("width", numbers(jobs, |job| job.width.into())),
        ("estimate", numbers(jobs, |job| job.estimate as f64)),
        ("user", wholes(jobs, |job| job.user.into())),
        ("deadline", numbers(jobs, deadline)),
    ]
}

fn numbers<T>(rows: &[T], cell: impl Fn(&T) -> f64) -> Argument<'static> {
    Argument::Numbers(rows.iter().map(cell).collect())
}

fn wholes<T>(rows: &[T], cell: impl Fn(&T) -> i64) -> Argument<'static> {
    Argument::Wholes(rows.iter().map(cell).collect())
}
