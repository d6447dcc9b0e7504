//! Version 1 of the messages: a line of JSON each way, and perhaps raw numbers after a request.

use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::mem;
use std::path::PathBuf;

use gridsweep_core::{Argument, Parameters, Role, Seed};
use gridsweep_input::excerpt;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::dependencies::{Installation, Note};

/// The version that both sides give in their first line.
pub const VERSION: u32 = 1;
/// The longest line that is read from a worker. The plan of the largest instance fits in it.
const MAX_REPLY_BYTES: u64 = 1 << 29;
/// Arrays are sent in pieces of this many numbers, so that a large one is never copied whole.
const NUMBERS_A_WRITE: usize = 1 << 16;
/// How languages print the numbers that JSON lacks. The first match is taken, so `Infinity` must
/// come before `Inf`.
const NOT_FINITE: [&str; 6] = ["Infinity", "Inf", "inf", "NaN", "nan", "NA"];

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
    /// Whether it uses its seed. If it does not say, it is assumed to.
    pub random: Option<bool>,
    /// The parameters that it takes. If it does not say, any are accepted.
    pub parameters: Option<Vec<String>>,
    /// The parameters that it must have.
    pub required: Vec<String>,
    /// The study's extra arguments that it wants.
    pub extras: Vec<String>,
    /// Files whose change would change its results.
    pub sources: Vec<PathBuf>,
    /// The Python that it runs in. Only gridsweep's own worker gives this.
    #[serde(rename = "gridsweep_python")]
    pub python: Option<Installation>,
    /// Whether an online algorithm is a class or a function. Only gridsweep's own worker gives
    /// this.
    #[serde(rename = "gridsweep_role")]
    pub role: Option<Role>,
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
    /// What it has used since its last reply. Only gridsweep's own worker gives this.
    #[serde(default, rename = "gridsweep_notes")]
    pub notes: Vec<Note>,
    /// How many scores follow the line as raw numbers, in answer to a step.
    #[serde(rename = "gridsweep_scores")]
    pub score_count: Option<u32>,
    /// The scores that were read after the line.
    #[serde(skip)]
    pub scores: Vec<f64>,
}

/// What a worker is asked to solve.
pub struct Question<'a> {
    /// The instance.
    pub arguments: &'a [(&'a str, Argument<'a>)],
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

    /// The same request, with these bytes after its line.
    pub fn followed_by(mut self, bytes: &[u8]) -> Self {
        self.line.extend_from_slice(bytes);
        self
    }

    /// The request that puts a question in the form that a greeting asked for.
    pub fn new(question: &Question<'a>, greeting: &Greeting, id: u64) -> Self {
        let mut encoder = Encoder { binary: greeting.binary, arrays: Vec::new() };
        let seed = short_seed(question.seed);
        let mut message = json!({ "seed": seed, "parameters": question.parameters });
        message["instance"] = encoder.table(question.arguments.iter().filter(|(name, _)| {
            !question.extras.contains(name) || greeting.extras.iter().any(|wanted| wanted == name)
        }));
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

/// A seed of 32 bits, which every language and library takes.
pub fn short_seed(seed: Seed) -> u32 {
    seed.0 as u32
}

/// Turns arguments into JSON. If `binary`, an array gives only its shape and is set aside.
struct Encoder<'a> {
    binary: bool,
    arrays: Vec<&'a [f64]>,
}

impl<'a> Encoder<'a> {
    fn table(&mut self, columns: impl IntoIterator<Item = &'a (&'a str, Argument<'a>)>) -> Value {
        let mut table = Map::new();
        for (name, argument) in columns {
            table.insert((*name).to_owned(), self.argument(argument));
        }
        table.into()
    }

    fn argument(&mut self, argument: &'a Argument<'a>) -> Value {
        match argument {
            Argument::Number(number) => json!(number),
            Argument::Table(columns) => self.table(columns),
            Argument::Vector(values) if self.binary => {
                self.arrays.push(values);
                json!({ "shape": [values.len()] })
            }
            Argument::Matrix { values, columns } if self.binary => {
                self.arrays.push(values);
                json!({ "shape": [values.len() / columns, columns] })
            }
            Argument::Vector(values) => json!(values),
            Argument::Matrix { values, columns } => values.chunks(*columns).collect(),
        }
    }
}

/// Reads one message. The error is `InvalidData` if the worker wrote something else.
pub fn receive<T: DeserializeOwned>(output: &mut impl BufRead) -> io::Result<T> {
    let mut line = Vec::new();
    if output.take(MAX_REPLY_BYTES).read_until(b'\n', &mut line)? == 0 {
        return Err(ErrorKind::UnexpectedEof.into());
    }
    let error = match serde_json::from_slice(&line) {
        Ok(message) => return Ok(message),
        Err(error) => error,
    };
    let line = String::from_utf8_lossy(&line);
    // A NaN makes a bad plan, not a bad reply. As a string, it gets as far as the study's check.
    if let Ok(message) = serde_json::from_str(&quote_not_finite(&line)) {
        return Ok(message);
    }
    let cause = format!(
        "it wrote {}, which is no reply ({error}); print to standard error instead",
        excerpt(&line)
    );
    Err(io::Error::new(ErrorKind::InvalidData, cause))
}

/// Reads the reply to a step, with any scores that follow it.
pub fn receive_with_scores(output: &mut impl BufRead) -> io::Result<Reply> {
    let mut reply: Reply = receive(output)?;
    let mut numbers = vec![[0; 8]; reply.score_count.unwrap_or(0) as usize];
    output.read_exact(numbers.as_flattened_mut())?;
    reply.scores = numbers.into_iter().map(f64::from_le_bytes).collect();
    Ok(reply)
}

/// Puts quotes round each NaN and infinity that is not in a string already.
fn quote_not_finite(line: &str) -> String {
    let mut quoted = String::new();
    let mut rest = line;
    let mut is_in_string = false;
    let mut is_escaped = false;
    while let Some(character) = rest.chars().next() {
        let unsigned = rest.strip_prefix('-').unwrap_or(rest);
        if !is_in_string && let Some(word) = NOT_FINITE.iter().find(|&it| unsigned.starts_with(it))
        {
            let (number, after) = rest.split_at(rest.len() - unsigned.len() + word.len());
            quoted += &format!("\"{number}\"");
            rest = after;
            continue;
        }
        if character == '"' && !is_escaped {
            is_in_string = !is_in_string;
        }
        is_escaped = character == '\\' && !is_escaped;
        quoted.push(character);
        rest = &rest[character.len_utf8()..];
    }
    quoted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_that_json_lacks_become_strings_and_strings_stay_as_they_are() {
        let line = r#"{"error": "a \"NaN\" \\", "plan": [NaN, -Infinity, -1, -nan]}"#;
        let reply: Reply = receive(&mut line.as_bytes()).unwrap();
        assert_eq!(reply.plan, Some(json!(["NaN", "-Infinity", -1, "-nan"])));
        assert_eq!(reply.error.unwrap(), r#"a "NaN" \"#);
    }
}
