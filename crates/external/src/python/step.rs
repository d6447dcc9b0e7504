//! The messages between gridsweep and its own Python worker.
//!
//! A simulation takes a step for each event, so a step must cost only a few microseconds. All but
//! JSON is in little-endian words of 8 bytes. A step has:
//!
//! 1. A *heading*: JSON that names the action, and the layout and the columns of each table. Each
//!    call of a method has the same one, so both sides work on it only once.
//! 2. A *body*: the values of each column, and then the *index*. That has the step's own number,
//!    such as a seed, and the word at which each column ends. A column of text is a JSON array,
//!    which spaces fill up to a whole word.
//!
//! A reply has the nanoseconds that the user's code took, the lengths of two parts, and those
//! parts: JSON, which may be empty, and raw scores.

use std::io::{self, Read, Write};
use std::time::Duration;

use gridsweep_core::tables::{Column, Table, Tables};
use gridsweep_core::{Conduct, Role};
use serde::Deserialize;
use serde_json::{Value, json};

use super::study::Blueprint;
use crate::dependencies::{Installation, Note};
use crate::json;
use crate::source::Signature;

const WORD_BYTES: usize = 8;

/// One thing that a function's server is asked to do.
pub struct Step<'a> {
    pub heading: &'a [u8],
    pub body: Body<'a>,
    /// The time that it is meant to take, which does not count against its timeout.
    pub allowance: Duration,
}

/// What follows a step's heading.
pub enum Body<'a> {
    /// The step's own number, and the tables that its heading describes.
    Tables(i64, &'a Tables),
    /// Bytes that are sent as they are.
    Raw(&'a [u8]),
}

/// A server's answer to a step.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Reply {
    /// What the user's code returned, unless that was scores.
    pub answers: Vec<Value>,
    /// The exception that it raised.
    pub error: Option<String>,
    /// Why it can never run as it would where it was written.
    pub refusal: Option<String>,
    /// What it has used since the last reply.
    pub notes: Vec<Note>,
    /// What it has been seen to do, if this step ended a run.
    pub conduct: Option<Conduct>,
    /// What it is, if this step loaded it.
    pub greeting: Option<Box<Greeting>>,
    #[serde(skip)]
    pub scores: Vec<f64>,
    #[serde(skip)]
    pub elapsed: Duration,
}

/// What a server says of the function that it has loaded.
#[derive(Deserialize)]
pub struct Greeting {
    #[serde(flatten)]
    pub signature: Signature,
    pub role: Role,
    /// The study that it is the generator of.
    pub blueprint: Option<Blueprint>,
    /// The Python that it runs in, unless that is this process.
    pub python: Option<Installation>,
}

/// A heading with these `fields`, for a step with these tables.
pub fn heading(mut fields: Value, tables: &Tables) -> Vec<u8> {
    fields["tables"] = tables.0.iter().map(describe).collect();
    fields.to_string().into_bytes()
}

fn describe(table: &Table) -> Value {
    let kind_of = |(name, column): &(String, Column)| match column {
        Column::Wholes(_) => json!([name, "wholes"]),
        Column::Numbers(_) => json!([name, "numbers"]),
        Column::Text(_) => json!([name, "text"]),
    };
    json!([table.name, table.layout, Value::from_iter(table.columns().iter().map(kind_of))])
}

impl<'a> Step<'a> {
    /// A step that is meant to be quick.
    pub fn new(heading: &'a [u8], body: Body<'a>) -> Self {
        Self { heading, body, allowance: Duration::ZERO }
    }

    /// Writes it for a worker, after the number of the `function` and the lengths of its parts.
    pub fn write_to(&self, pipe: &mut impl Write, function: u64) -> io::Result<()> {
        self.body.write_to(pipe, |pipe, body_bytes| {
            for word in [function, self.heading.len() as u64, body_bytes as u64] {
                pipe.write_all(&word.to_le_bytes())?;
            }
            pipe.write_all(self.heading)
        })?;
        pipe.flush()
    }
}

impl Body<'_> {
    /// Its bytes.
    pub fn to_vec(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let reserve = |bytes: &mut Vec<u8>, length| {
            bytes.reserve(length);
            Ok(())
        };
        self.write_to(&mut bytes, reserve).expect("memory can be written to");
        bytes
    }

    /// Writes it once `announce` has been told its length. An array is never copied whole.
    fn write_to<W: Write>(
        &self,
        out: &mut W,
        announce: impl FnOnce(&mut W, usize) -> io::Result<()>,
    ) -> io::Result<()> {
        match *self {
            Self::Raw(bytes) => {
                announce(out, bytes.len())?;
                out.write_all(bytes)
            }
            Self::Tables(number, tables) => {
                let columns = || tables.0.iter().flat_map(Table::columns).map(|(_, column)| column);
                let mut index = vec![number];
                let mut words = 0;
                for column in columns() {
                    words += match column {
                        Column::Text(texts) => padded(texts).len() / WORD_BYTES,
                        numbers => numbers.rows(),
                    };
                    index.push(words as i64);
                }
                announce(out, WORD_BYTES * (words + index.len()))?;
                for column in columns() {
                    match column {
                        Column::Wholes(values) => write_words(out, values, i64::to_le_bytes)?,
                        Column::Numbers(values) => write_words(out, values, f64::to_le_bytes)?,
                        Column::Text(texts) => out.write_all(&padded(texts))?,
                    }
                }
                write_words(out, &index, i64::to_le_bytes)
            }
        }
    }
}

fn padded(texts: &[String]) -> Vec<u8> {
    let mut json = serde_json::to_vec(texts).expect("any text can be written");
    json.resize(json.len().next_multiple_of(WORD_BYTES), b' ');
    json
}

fn write_words<T: Copy>(
    out: &mut impl Write,
    values: &[T],
    to_bytes: impl Fn(T) -> [u8; WORD_BYTES],
) -> io::Result<()> {
    let mut words = [[0; WORD_BYTES]; 32];
    for chunk in values.chunks(words.len()) {
        for (word, &value) in words.iter_mut().zip(chunk) {
            *word = to_bytes(value);
        }
        out.write_all(words[..chunk.len()].as_flattened())?;
    }
    Ok(())
}

impl Reply {
    /// Reads one reply.
    pub fn read(bytes: &mut impl Read) -> io::Result<Self> {
        let mut words = [[0; WORD_BYTES]; 3];
        bytes.read_exact(words.as_flattened_mut())?;
        let [nanoseconds, json_bytes, score_bytes] = words.map(u64::from_le_bytes);
        let mut text = vec![0; json_bytes as usize];
        bytes.read_exact(&mut text)?;
        let mut scores = vec![[0; WORD_BYTES]; score_bytes as usize / WORD_BYTES];
        bytes.read_exact(scores.as_flattened_mut())?;

        let mut reply = if text.is_empty() { Self::default() } else { json::parse(&text)? };
        reply.scores = scores.into_iter().map(f64::from_le_bytes).collect();
        reply.elapsed = Duration::from_nanos(nanoseconds);
        Ok(reply)
    }
}
