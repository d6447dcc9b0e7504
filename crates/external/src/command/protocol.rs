//! Version 1 of the messages: a line of JSON each way, and perhaps raw numbers after a request.

use std::io::{self, Write};
use std::mem;
use std::path::PathBuf;

use gridsweep_core::tables::{Column, Layout, Table, Tables};
use gridsweep_core::{Parameters, Seed};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::source::{Signature, short_seed};

/// The version that both sides give in their first line.
pub const VERSION: u32 = 1;
/// Arrays are sent in pieces of this many numbers, so that a large one is never copied whole.
const NUMBERS_A_WRITE: usize = 1 << 16;

/// A worker's first line.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Greeting {
    /// The version that it speaks.
    pub protocol: u32,
    /// Why it cannot start.
    pub error: Option<String>,
    /// Whether it wants arrays as raw numbers.
    pub binary: bool,
    /// Whether it wants an `id` in each request, which it will repeat in the reply.
    pub ids: bool,
    /// What it takes.
    #[serde(flatten)]
    pub signature: Signature,
    /// Files whose change would change its results.
    pub sources: Vec<PathBuf>,
}

/// A worker's answer to a request.
#[derive(Deserialize)]
pub struct Reply {
    /// The request's `id`, if the worker asked for those.
    pub id: Option<Value>,
    /// What it decided.
    pub plan: Option<Value>,
    /// Why it has no plan.
    pub error: Option<String>,
}

/// What a worker is asked to solve.
pub struct Question<'a> {
    /// The instance.
    pub arguments: &'a Tables,
    /// The names of those arguments that a worker is given only if it wants them.
    pub extras: &'a [&'a str],
    /// The algorithm's parameters.
    pub parameters: &'a Parameters,
    /// The algorithm's random stream.
    pub seed: Seed,
}

/// A message to a worker, ready to be written.
pub struct Request<'a> {
    line: Vec<u8>,
    /// These follow the line as raw numbers.
    arrays: Vec<&'a [f64]>,
}

impl<'a> Request<'a> {
    /// A request that is only a line of JSON.
    pub fn line(message: &Value) -> Self {
        let mut line = serde_json::to_vec(message).expect("any value can be written");
        line.push(b'\n');
        Self { line, arrays: Vec::new() }
    }

    /// The request that puts a question in the form that a greeting asked for.
    pub fn new(question: &Question<'a>, greeting: &Greeting, id: u64) -> Self {
        let mut encoder = Encoder { binary: greeting.binary, arrays: Vec::new() };
        let seed = short_seed(question.seed);
        let mut message = json!({ "seed": seed, "parameters": question.parameters });
        let mut instance = Map::new();
        for table in &question.arguments.0 {
            if greeting.signature.wants(&table.name, question.extras) {
                instance.insert(table.name.clone(), encoder.table(table));
            }
        }
        message["instance"] = instance.into();
        if greeting.ids {
            message["id"] = id.into();
        }
        Self { arrays: encoder.arrays, ..Self::line(&message) }
    }

    /// A copy that owns its numbers, and so can outlive the instance.
    pub fn to_kept(&self) -> Request<'static> {
        let mut line = Vec::new();
        self.write_to(&mut line).expect("memory can be written to");
        Request { line, arrays: Vec::new() }
    }

    /// Writes it and flushes.
    pub fn write_to(&self, input: &mut impl Write) -> io::Result<()> {
        if self.arrays.is_empty() {
            input.write_all(&self.line)?;
            return input.flush();
        }
        // The line shares a write with the first numbers, so that the worker is woken once.
        let mut bytes = self.line.clone();
        for piece in self.arrays.iter().flat_map(|array| array.chunks(NUMBERS_A_WRITE)) {
            let numbers: Vec<[u8; 8]> = piece.iter().map(|number| number.to_le_bytes()).collect();
            bytes.extend_from_slice(numbers.as_flattened());
            input.write_all(&mem::take(&mut bytes))?;
        }
        input.write_all(&bytes)?;
        input.flush()
    }
}

/// Turns arguments into JSON. If `binary`, an array gives only its shape and is set aside.
struct Encoder<'a> {
    binary: bool,
    arrays: Vec<&'a [f64]>,
}

impl<'a> Encoder<'a> {
    fn table(&mut self, table: &'a Table) -> Value {
        let mut columns = table
            .columns()
            .iter()
            .map(|(name, column)| (name.clone(), self.column(column, table.layout)));
        match table.layout {
            Layout::Columns => Value::Object(columns.collect()),
            _ => columns.next().expect("it has one column").1,
        }
    }

    fn column(&mut self, column: &'a Column, layout: Layout) -> Value {
        match (column, layout) {
            (Column::Numbers(values), Layout::Single) => json!(values[0]),
            (Column::Wholes(values), Layout::Single) => json!(values[0]),
            (Column::Numbers(values), Layout::Matrix(width)) if self.binary => {
                self.arrays.push(values);
                json!({ "shape": [values.len() / width, width] })
            }
            (Column::Numbers(values), _) if self.binary => {
                self.arrays.push(values);
                json!({ "shape": [values.len()] })
            }
            (Column::Numbers(values), Layout::Matrix(width)) => values.chunks(width).collect(),
            (Column::Numbers(values), _) => json!(values),
            (Column::Wholes(values), _) => json!(values),
            (Column::Text(values), _) => json!(values),
        }
    }
}
