//! Reads the JSON of a worker's reply.

use std::io::{self, BufRead, ErrorKind, Read};

use gridsweep_input::excerpt;
use serde::de::DeserializeOwned;

/// The longest line that is read from a worker. The plan of the largest instance fits in it.
const MAX_REPLY_BYTES: u64 = 1 << 29;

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
    serde_json::from_slice(line).map_err(|error| {
        let cause = format!(
            "it wrote {}, which is no reply ({error}); JSON has no NaN or infinity, and other \
             output belongs on standard error",
            excerpt(&String::from_utf8_lossy(line))
        );
        io::Error::new(ErrorKind::InvalidData, cause)
    })
}
