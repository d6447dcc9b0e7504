//! A file as numbered lines of text, gzipped or not, with any line ending.
//!
//! The text is read and checked a block of whole lines at a time, and each line is lent from its
//! block, so nothing is copied or allocated for a line.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use gridsweep_core::{Result, checkpoint, require};
use memchr::{memchr3, memrchr2};

use crate::packed::{self, Gzip};
use crate::{on_line, unreadable};

pub(crate) const MAX_LINE_BYTES: usize = 16 << 20;
const BLOCK_BYTES: u64 = 1 << 16;

/// Reads a text file line by line.
pub struct Lines {
    text: Box<dyn Read>,
    block: String,
    /// Where the next line starts in `block`.
    position: usize,
    /// The start of the line that follows `block`.
    unfinished: Vec<u8>,
    number: usize,
    after_carriage_return: bool,
    /// Whether it is known to be plain CSV, with commas and no comments.
    pub(crate) is_csv: bool,
}

impl Lines {
    /// Opens a file of UTF-8, or of UTF-16 with a byte-order mark.
    pub fn open(path: &Path) -> Result<Self> {
        packed::open(path).map(Self::of_file)
    }

    pub(crate) fn of_file(file: BufReader<File>) -> Self {
        let is_gzipped = file.buffer().starts_with(Gzip::MAGIC);
        if is_gzipped { Self::new(Gzip::new(file)) } else { Self::new(file) }
    }

    pub(crate) fn of_csv(bytes: impl Read + 'static) -> Self {
        Self { is_csv: true, ..Self::new(bytes) }
    }

    fn new(bytes: impl Read + 'static) -> Self {
        let text = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding_rs::UTF_8))
            .bom_override(true)
            .build(bytes);
        Self {
            // Asked for under four bytes at the end of a file, the decoder can lose part of a
            // character. With a buffer, it is never asked for so few.
            text: Box::new(BufReader::new(text)),
            block: String::new(),
            position: 0,
            unfinished: Vec::new(),
            number: 0,
            after_carriage_return: false,
            is_csv: false,
        }
    }

    /// Shows the first lines without using them up: about 64 KiB of them, if none was read yet.
    pub fn peek(&mut self) -> Result<impl Iterator<Item = &str>> {
        if self.position == self.block.len() {
            self.read_block(self.number + 1)?;
        }
        Ok(self.block[self.position..].split(['\n', '\r']))
    }

    /// The next line's number, counted from 1, and its text without the line ending.
    pub fn next_line(&mut self) -> Result<Option<(usize, &str)>> {
        self.number += 1;
        loop {
            if self.position == self.block.len() {
                self.read_block(self.number)?;
            }
            let rest = &self.block.as_bytes()[self.position..];
            let Some(length) = memchr3(b'\n', b'\r', 0, rest) else { return Ok(None) };
            let ending = rest[length];
            if ending == 0 {
                return Err(on_line(self.number, "this is not text; save it as CSV or plain text"));
            }
            let start = self.position;
            let completes_an_ending = self.after_carriage_return && length == 0 && ending == b'\n';
            self.position += length + 1;
            self.after_carriage_return = ending == b'\r';
            if !completes_an_ending {
                return Ok(Some((self.number, &self.block[start..start + length])));
            }
        }
    }

    /// All of the text that is left, however long its lines are. It is refused past `limit` bytes.
    pub fn into_text(self, limit: u64) -> Result<String> {
        let mut bytes = [&self.block.as_bytes()[self.position..], &self.unfinished].concat();
        self.text.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        require!(bytes.len() as u64 <= limit, "it is past the limit of {} MiB", limit >> 20);
        String::from_utf8(bytes).map_err(unreadable)
    }

    /// Replaces the block with the next one, in which every line has an ending. It is empty once
    /// the file has run out. Errors name `line`, which is the block's first.
    fn read_block(&mut self, line: usize) -> Result<()> {
        checkpoint(BLOCK_BYTES as usize);
        let mut bytes = std::mem::take(&mut self.block).into_bytes();
        bytes.clear();
        bytes.append(&mut self.unfinished);
        loop {
            let start = bytes.len();
            let read = self.text.by_ref().take(BLOCK_BYTES).read_to_end(&mut bytes);
            if read.map_err(|error| on_line(line, error))? == 0 {
                if !bytes.is_empty() {
                    bytes.push(b'\n');
                }
                break;
            }
            if let Some(last) = memrchr2(b'\n', b'\r', &bytes[start..]) {
                self.unfinished.extend(bytes.drain(start + last + 1..));
                break;
            }
            if bytes.len() > MAX_LINE_BYTES {
                return Err(on_line(line, "the line is longer than the limit of 16 MiB"));
            }
        }
        self.block = String::from_utf8(bytes).expect("the decoder gives UTF-8");
        self.position = 0;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    #[test]
    fn a_file_that_ends_within_a_character_is_read_at_any_length() {
        for length in 0..300 {
            let text = "a".repeat(length);
            let mut lines = Lines::new(Cursor::new([text.as_bytes(), b"\xe7"].concat()));
            assert_eq!(lines.next_line().unwrap(), Some((1, &*format!("{text}\u{fffd}"))));
        }
    }
}
