//! A file as numbered lines of text, gzipped or not, with any line ending.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use gridsweep_core::{Error, Result};

use crate::on_line;

pub(crate) const MAX_LINE_BYTES: usize = 16 << 20;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

pub struct Lines {
    text: BufReader<Box<dyn Read>>,
    gzipped: bool,
    line: Vec<u8>,
    number: usize,
    after_carriage_return: bool,
}

impl Lines {
    pub fn open(path: &Path) -> Result<Self> {
        let unreadable = |error| Error::new(format!("cannot be read: {error}"));
        let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
        let gzipped = file.fill_buf().map_err(unreadable)?.starts_with(&GZIP_MAGIC);
        let bytes: Box<dyn Read> =
            if gzipped { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
        let text = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding_rs::UTF_8))
            .bom_override(true)
            .build(bytes);
        Ok(Self {
            text: BufReader::with_capacity(1 << 16, Box::new(text)),
            gzipped,
            line: Vec::new(),
            number: 0,
            after_carriage_return: false,
        })
    }

    /// The next line's number, counted from 1, and its text without the line ending.
    pub fn next_line(&mut self) -> Result<Option<(usize, &str)>> {
        self.number += 1;
        let cut_off = if self.gzipped { "the gzip file is cut off or damaged: " } else { "" };
        let found = self.fill_line().map_err(|e| on_line(self.number, format!("{cut_off}{e}")))?;
        if self.line.len() > MAX_LINE_BYTES {
            return Err(on_line(self.number, "the line is longer than the limit of 16 MiB"));
        }
        if self.line.contains(&0) {
            return Err(on_line(self.number, "this is not text; save it as CSV or plain text"));
        }
        let text = std::str::from_utf8(&self.line).expect("the decoder gives UTF-8");
        Ok(found.then_some((self.number, text)))
    }

    fn fill_line(&mut self) -> io::Result<bool> {
        self.line.clear();
        if self.after_carriage_return && self.text.fill_buf()?.first() == Some(&b'\n') {
            self.text.consume(1);
        }
        while self.line.len() <= MAX_LINE_BYTES {
            let buffer = self.text.fill_buf()?;
            if buffer.is_empty() {
                return Ok(!self.line.is_empty());
            }
            let end = buffer.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            self.line.extend_from_slice(&buffer[..end.unwrap_or(buffer.len())]);
            self.after_carriage_return = end.is_some_and(|end| buffer[end] == b'\r');
            let used = end.map_or(buffer.len(), |end| end + 1);
            self.text.consume(used);
            if end.is_some() {
                break;
            }
        }
        Ok(true)
    }
}
