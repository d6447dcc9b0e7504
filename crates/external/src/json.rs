//! Reads the JSON of a worker's reply, in which a plan may hold numbers that JSON lacks.

use std::io::{self, BufRead, ErrorKind, Read};

use gridsweep_input::excerpt;
use serde::de::DeserializeOwned;

/// The longest line that is read from a worker. The plan of the largest instance fits in it.
const MAX_REPLY_BYTES: u64 = 1 << 29;
/// How languages print the numbers that JSON lacks. The first match is taken, so `Infinity` must
/// come before `Inf`.
const NOT_FINITE: [&str; 6] = ["Infinity", "Inf", "inf", "NaN", "nan", "NA"];

/// Reads a message that takes one line.
pub fn receive<T: DeserializeOwned>(output: &mut impl BufRead) -> io::Result<T> {
    let mut line = Vec::new();
    if output.take(MAX_REPLY_BYTES).read_until(b'\n', &mut line)? == 0 {
        return Err(ErrorKind::UnexpectedEof.into());
    }
    parse(&line)
}

/// Reads one message. The error is `InvalidData` if the worker wrote something else.
pub fn parse<T: DeserializeOwned>(line: &[u8]) -> io::Result<T> {
    let error = match serde_json::from_slice(line) {
        Ok(message) => return Ok(message),
        Err(error) => error,
    };
    let line = String::from_utf8_lossy(line);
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
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn numbers_that_json_lacks_become_strings_and_strings_stay_as_they_are() {
        let line = r#"{"error": "a \"NaN\" \\", "plan": [NaN, -Infinity, -1, -nan]}"#;
        let reply: Value = parse(line.as_bytes()).unwrap();
        assert_eq!(reply["plan"], json!(["NaN", "-Infinity", -1, "-nan"]));
        assert_eq!(reply["error"], r#"a "NaN" \"#);
    }
}
