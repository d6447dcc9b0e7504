//! One run of an online algorithm in Python.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use gridsweep_core::tables::Tables;
use gridsweep_core::{Custom, Dialogue, Failure, Parameters, Role, Seed};
use serde_json::{Value, json};

use super::PythonProgram;
use super::step::{Body, Reply, Step, heading};
use crate::source::short_seed;

static DIALOGUES_OPENED: AtomicU64 = AtomicU64::new(0);

/// A [`Dialogue`] with a Python function or class.
pub struct PythonDialogue {
    program: Arc<PythonProgram>,
    role: Role,
    /// The number that identifies this dialogue to the server.
    pub number: u64,
    /// The heading of each method that has been called.
    headings: Vec<(&'static str, Vec<u8>)>,
}

impl PythonDialogue {
    /// A dialogue that the server has not heard of yet.
    pub fn new(program: Arc<PythonProgram>, role: Role) -> Self {
        let number = DIALOGUES_OPENED.fetch_add(1, Ordering::Relaxed);
        Self { program, role, number, headings: Vec::new() }
    }

    /// Has the server make its object, or bind its function's parameters.
    pub fn open(
        &mut self,
        arguments: &Tables,
        parameters: &Parameters,
        seed: Seed,
    ) -> Result<(), Failure> {
        let fields = json!({ "action": "open", "dialogue": self.number, "parameters": parameters });
        let body = Body::Tables(short_seed(seed).into(), arguments);
        self.program
            .take(&Step::new(&heading(fields, arguments), body), Some(self.number))
            .map(drop)
    }

    /// Has the server call `method`. The `action` (`tell`, `ask` or `score`) says what the server
    /// does with the result.
    fn call(
        &mut self,
        action: &str,
        method: &'static str,
        arguments: &Tables,
        times: usize,
    ) -> Result<Reply, Failure> {
        let known = self.headings.iter().position(|(name, _)| *name == method);
        let position = known.unwrap_or_else(|| {
            let fields = json!({ "action": action, "dialogue": self.number, "method": method });
            self.headings.push((method, heading(fields, arguments)));
            self.headings.len() - 1
        });
        let body = Body::Tables(times as i64, arguments);
        self.program.take(&Step::new(&self.headings[position].1, body), Some(self.number))
    }
}

impl Dialogue for PythonDialogue {
    fn role(&self) -> Role {
        self.role
    }

    fn tell(&mut self, method: &'static str, arguments: &Tables) -> Result<(), Failure> {
        self.call("tell", method, arguments, 1).map(drop)
    }

    fn ask(
        &mut self,
        method: &'static str,
        view: &Tables,
        times: usize,
    ) -> Result<Vec<Value>, Failure> {
        Ok(self.call("ask", method, view, times)?.answers)
    }

    fn score(&mut self, arguments: &Tables) -> Result<Vec<f64>, Failure> {
        let reply = self.call("score", "__call__", arguments, 1)?;
        match reply.answers.first() {
            Some(other) => Err(Custom::unexpected_value(other, "an array of scores")),
            None => Ok(reply.scores),
        }
    }
}

impl Drop for PythonDialogue {
    fn drop(&mut self) {
        let heading = json!({ "action": "close", "dialogue": self.number }).to_string();
        let step = Step::new(heading.as_bytes(), Body::Raw(&[]));
        // This only frees the object, and a worker that has ended has done so already.
        let _ = self.program.take(&step, Some(self.number));
        self.program.link.leave(self.number);
    }
}
