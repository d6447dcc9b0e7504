//! A Python function or class, which gridsweep's own code serves.
//!
//! `source` has that code, `step` what is said to it, and `dialogue` the steps of an online
//! algorithm. A `link` carries each step, either to a worker of the `pool` or into this process.
//! `study` makes a study of a user's functions.

mod dialogue;
mod link;
mod pool;
mod source;
mod step;
mod study;

use std::mem;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use dialogue::PythonDialogue;
use gridsweep_core::tables::Tables;
use gridsweep_core::{
    Conduct, Custom, Dependency, Dialogue, Failure, Inspection, Parameters, Program, Result, Seed,
    timed_elsewhere,
};
use link::{InProcess, Link, Tenant};
use pool::Pool;
pub use pool::Pools;
use serde_json::{Value, json};
pub use source::WORKER_MODULES;
use step::{Body, Greeting, Reply, Step, heading};
pub use study::Blueprint;

use crate::seats::Seats;
use crate::source::short_seed;
use crate::{Definition, Function, Server};

/// The longest that a search is waited for, which is as long as a timeout may be.
const MAX_SECONDS: f64 = 1e7;

/// A user's function or class.
pub struct PythonProgram {
    link: Box<dyn Link>,
    definition: Definition,
    probe: OnceLock<Result<Probe>>,
    /// What each thread's run has shown so far.
    runs: Seats<Run>,
}

/// What is learnt when a function is first loaded.
struct Probe {
    greeting: Greeting,
    /// The hash of its source.
    source: String,
}

#[derive(Default)]
struct Run {
    conduct: Conduct,
    /// A plan comes with the conduct behind it. But a dialogue does not know which step is its
    /// last, so after one the server must be asked.
    needs_review: bool,
}

impl PythonProgram {
    /// A function that the workers of `pool` serve.
    pub fn in_pool(pool: Arc<Pool>, function: Function, definition: Definition) -> Self {
        Self::new(Box::new(Tenant::new(pool, function, definition.clone())), definition)
    }

    /// A function that `server` serves on the calling thread.
    pub fn in_process(server: Arc<dyn Server>, definition: Definition) -> Self {
        Self::new(Box::new(InProcess { server, definition: definition.clone() }), definition)
    }

    fn new(link: Box<dyn Link>, definition: Definition) -> Self {
        Self { link, definition, probe: OnceLock::new(), runs: Seats::default() }
    }

    fn probe(&self) -> Result<&Probe> {
        let greet = || self.link.greet().map(|(greeting, source)| Probe { greeting, source });
        self.probe.get_or_init(greet).as_ref().map_err(Clone::clone)
    }

    /// What it says of itself, if it is a study's generator.
    pub fn blueprint(&self) -> Result<&Blueprint> {
        Ok(self.probe()?.greeting.blueprint.as_ref().expect("a generator describes its study"))
    }

    /// Takes a step. The algorithm is charged only the time that the server measured.
    fn take(&self, step: &Step, dialogue: Option<u64>) -> Result<Reply, Failure> {
        let reply = timed_elsewhere(|| {
            let reply = self.link.take(step, dialogue);
            let elapsed = reply.as_ref().map_or(Duration::ZERO, |reply| reply.elapsed);
            (reply, elapsed)
        });
        // A run that has failed is not reviewed, since its worker may have ended.
        let reply = reply.inspect_err(|_| self.runs.with(|run| run.needs_review = false))?;
        if let Some(conduct) = reply.conduct {
            self.runs.with(|run| run.conduct |= conduct);
        }
        Ok(reply)
    }
}

impl Program for PythonProgram {
    fn inspect(&self, parameters: &Parameters) -> Result<Inspection> {
        let Probe { greeting, source } = self.probe()?;
        greeting.signature.check(parameters)?;
        let random = greeting.signature.is_random();
        let defaults = greeting.signature.defaults_beside(parameters);
        Ok(Inspection { source: source.clone(), random, in_python: true, defaults })
    }

    fn warm_up(&self) -> Result<()> {
        self.probe()?;
        self.link.enter(None)
    }

    fn call(
        &self,
        mut arguments: Tables,
        parameters: &Parameters,
        seed: Seed,
    ) -> Result<Value, Failure> {
        let signature = &self.probe().map_err(Failure::fatal)?.greeting.signature;
        arguments.0.retain(|table| signature.wants(&table.name, self.definition.extras()));
        let fields = json!({ "action": "plan", "parameters": parameters });
        let body = Body::Tables(short_seed(seed).into(), &arguments);
        let seconds = parameters.get(Custom::SECONDS).and_then(|it| it.as_number()).unwrap_or(0.0);
        let allowance = Duration::from_secs_f64(seconds.clamp(0.0, MAX_SECONDS));
        let step = Step { heading: &heading(fields, &arguments), body, allowance };
        let mut reply = self.take(&step, None)?;
        let plan = reply.answers.pop().filter(|plan| !plan.is_null());
        plan.ok_or_else(|| Failure::invalid_plan("it gave no plan"))
    }

    fn open(
        self: Arc<Self>,
        arguments: &Tables,
        parameters: &Parameters,
        seed: Seed,
    ) -> Result<Box<dyn Dialogue>, Failure> {
        let role = self.probe().map_err(Failure::fatal)?.greeting.role;
        let mut dialogue = PythonDialogue::new(self.clone(), role);
        let entered = timed_elsewhere(|| (self.link.enter(Some(dialogue.number)), Duration::ZERO));
        entered.map_err(Failure::fatal)?;
        self.runs.with(|run| run.needs_review = true);
        dialogue.open(arguments, parameters, seed)?;
        Ok(Box::new(dialogue))
    }

    fn review(&self) -> Result<Conduct, Failure> {
        if self.runs.with(|run| mem::take(&mut run.needs_review)) {
            let step = Step::new(br#"{"action":"review"}"#, Body::Raw(&[]));
            self.take(&step, None)?;
        }
        Ok(self.runs.with(|run| mem::take(&mut run.conduct)))
    }

    fn release(&self) {
        self.runs.release();
        self.link.release();
    }

    fn restart(&self) {
        self.link.restart();
    }

    fn settle(&self) -> Result<Vec<Dependency>> {
        self.probe()?;
        self.link.settle()
    }

    fn is_current(&self, dependency: &Dependency) -> Result<bool> {
        self.probe()?;
        Ok(self.link.is_current(dependency))
    }

    fn command_line(&self) -> String {
        self.definition.command_line()
    }
}
