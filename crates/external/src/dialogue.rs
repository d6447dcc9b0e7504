//! The steps of an online algorithm, as gridsweep's own Python worker is sent them.
//!
//! A simulation takes a step for each event, so a step must cost only a few microseconds. It is:
//!
//! 1. A *heading*: a line of JSON that names the dialogue, the method and the kinds of its
//!    arguments. Each call of a method has the same one, so both sides work on it only once.
//! 2. The length of the rest in bytes. From here on, all is in little-endian words of 8 bytes.
//! 3. The entries of each array.
//! 4. The *index*: how often to call, and then each whole number, and where each array starts and
//!    stops.

use std::sync::Arc;

use gridsweep_core::{Custom, Dialogue, Failure, Observation, Parameters, Role, Seed};
use serde_json::{Map, Value, json};

use crate::UserProgram;
use crate::protocol::{Reply, short_seed};

const WORD_BYTES: usize = 8;

/// A [`Dialogue`] with a Python worker.
pub struct PythonDialogue {
    program: Arc<UserProgram>,
    role: Role,
    /// The number that identifies this dialogue to the worker.
    number: u64,
    /// The heading of each method that has been called.
    headings: Vec<(&'static str, Vec<u8>)>,
    encoder: Encoder,
}

impl PythonDialogue {
    /// A dialogue that the worker has not heard of yet.
    pub fn new(program: Arc<UserProgram>, role: Role, number: u64) -> Self {
        Self { program, role, number, headings: Vec::new(), encoder: Encoder::default() }
    }

    /// Has the worker make its object, or bind its function's parameters.
    pub fn open(
        &mut self,
        arguments: &[Observation],
        parameters: &Parameters,
        seed: Seed,
    ) -> Result<(), Failure> {
        let mut heading = describe("open", self.number, arguments);
        heading["parameters"] = json!(parameters);
        heading["seed"] = short_seed(seed).into();
        let message = self.encoder.encode(&line(&heading), arguments, 1);
        self.program.step(self.number, message)?;
        Ok(())
    }

    /// Has the worker call `method`. The `action` (`tell`, `ask` or `score`) says what the worker
    /// does with the result.
    fn call(
        &mut self,
        action: &str,
        method: &'static str,
        arguments: &[Observation],
        times: usize,
    ) -> Result<Reply, Failure> {
        let known = self.headings.iter().position(|(name, _)| *name == method);
        let position = known.unwrap_or_else(|| {
            let mut heading = describe(action, self.number, arguments);
            heading["method"] = method.into();
            self.headings.push((method, line(&heading)));
            self.headings.len() - 1
        });
        let message = self.encoder.encode(&self.headings[position].1, arguments, times);
        self.program.step(self.number, message)
    }
}

impl Dialogue for PythonDialogue {
    fn role(&self) -> Role {
        self.role
    }

    fn tell(&mut self, method: &'static str, arguments: &[Observation]) -> Result<(), Failure> {
        self.call("tell", method, arguments, 1)?;
        Ok(())
    }

    fn ask(
        &mut self,
        method: &'static str,
        arguments: &[Observation],
        times: usize,
    ) -> Result<Vec<Value>, Failure> {
        match self.call("ask", method, arguments, times)?.plan {
            Some(Value::Array(answers)) if answers.len() == times => Ok(answers),
            _ => Err(Failure::new("protocol", "its worker lost count of its answers")),
        }
    }

    fn score(&mut self, arguments: &[Observation]) -> Result<Vec<f64>, Failure> {
        let reply = self.call("score", "__call__", arguments, 1)?;
        match reply.score_count {
            Some(_) => Ok(reply.scores),
            None => {
                Err(Custom::unexpected_value(&reply.plan.unwrap_or_default(), "an array of scores"))
            }
        }
    }
}

impl Drop for PythonDialogue {
    fn drop(&mut self) {
        let message = self.encoder.encode(&line(&describe("close", self.number, &[])), &[], 1);
        // This only frees the object, and a worker that has ended has done so already.
        let _ = self.program.step(self.number, message);
    }
}

/// The fields that every heading has.
fn describe(action: &str, dialogue: u64, arguments: &[Observation]) -> Value {
    let kinds: Vec<Value> = arguments.iter().map(kind_of).collect();
    json!({ "action": action, "dialogue": dialogue, "arguments": kinds })
}

fn kind_of(observation: &Observation) -> Value {
    let kinds_of = |fields: &[(&str, Observation)]| -> Map<String, Value> {
        fields.iter().map(|(name, field)| ((*name).to_owned(), kind_of(field))).collect()
    };
    match observation {
        Observation::Whole(_) => json!("whole"),
        Observation::Wholes(_) => json!("wholes"),
        Observation::Numbers(_) => json!("numbers"),
        Observation::Table(columns) => json!({ "table": kinds_of(columns) }),
        Observation::Record(attributes) => json!({ "record": kinds_of(attributes) }),
    }
}

fn line(heading: &Value) -> Vec<u8> {
    format!("{heading}\n").into_bytes()
}

/// Writes steps, and keeps its memory from one to the next.
#[derive(Default)]
struct Encoder {
    words: Vec<[u8; WORD_BYTES]>,
    index: Vec<i64>,
    message: Vec<u8>,
}

impl Encoder {
    fn encode(&mut self, heading: &[u8], arguments: &[Observation], times: usize) -> &[u8] {
        self.words.clear();
        self.index.clear();
        self.index.push(times as i64);
        for argument in arguments {
            self.add(argument);
        }
        self.words.extend(self.index.iter().map(|entry| entry.to_le_bytes()));

        let body = self.words.as_flattened();
        self.message.clear();
        self.message.extend_from_slice(heading);
        self.message.extend_from_slice(&(body.len() as u64).to_le_bytes());
        self.message.extend_from_slice(body);
        &self.message
    }

    fn add(&mut self, observation: &Observation) {
        match observation {
            Observation::Whole(whole) => self.index.push(*whole),
            Observation::Wholes(array) => self.add_array(array.iter().map(|it| it.to_le_bytes())),
            Observation::Numbers(array) => self.add_array(array.iter().map(|it| it.to_le_bytes())),
            Observation::Table(fields) | Observation::Record(fields) => {
                for (_, field) in fields {
                    self.add(field);
                }
            }
        }
    }

    fn add_array(&mut self, entries: impl Iterator<Item = [u8; WORD_BYTES]>) {
        self.index.push(self.words.len() as i64);
        self.words.extend(entries);
        self.index.push(self.words.len() as i64);
    }
}
