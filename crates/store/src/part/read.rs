//! Checks parts, and reads their indices and values.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use gridsweep_core::Result;
use gridsweep_input::hash_reader;

use super::{EXTENSION, HASH_BYTES, Index, LENGTH_BYTES, VALUE_BYTES};
use crate::Folder;

/// What a part's file turned out to hold.
pub(crate) enum Contents {
    Rows {
        index: Box<Index>,
        first_value: u64,
    },
    /// Its contents do not match its hash.
    Damaged,
    /// It is whole, but in another release's form.
    Foreign,
}

/// The paths of a folder's parts, from the oldest.
pub(crate) fn list(folder: &Folder) -> Result<Vec<PathBuf>> {
    folder.among_parts(EXTENSION)
}

/// Checks a part against its hash, and reads its index.
pub(crate) fn read(path: &Path) -> io::Result<Contents> {
    let mut file = File::open(path)?;
    let length = file.metadata()?.len();
    if length < LENGTH_BYTES + HASH_BYTES {
        return Ok(Contents::Damaged);
    }
    let found_hash = hash_reader((&file).take(length - HASH_BYTES))?;
    let mut stated_hash = [0; HASH_BYTES as usize];
    file.read_exact(&mut stated_hash)?;
    if found_hash.to_le_bytes() != stated_hash {
        return Ok(Contents::Damaged);
    }

    file.rewind()?;
    let mut index_length = [0; LENGTH_BYTES as usize];
    file.read_exact(&mut index_length)?;
    let mut json = Vec::new();
    file.take(u64::from_le_bytes(index_length)).read_to_end(&mut json)?;
    Ok(match serde_json::from_slice(&json) {
        Ok(index) => Contents::Rows { index, first_value: LENGTH_BYTES + json.len() as u64 },
        Err(_) => Contents::Foreign,
    })
}

/// Reads values from parts, and keeps the last one open.
#[derive(Default)]
pub(crate) struct ValueReader {
    open: Option<OpenPart>,
    bytes: Vec<u8>,
}

struct OpenPart {
    path: PathBuf,
    file: BufReader<File>,
    position: u64,
}

impl ValueReader {
    /// Appends to `values` the `count` that start at byte `offset` of a part.
    pub fn read(
        &mut self,
        path: &Path,
        offset: u64,
        count: u64,
        values: &mut Vec<f64>,
    ) -> io::Result<()> {
        let part = match &mut self.open {
            Some(part) if part.path.as_os_str() == path.as_os_str() => part,
            other => {
                let mut file = File::open(path)?;
                file.seek(SeekFrom::Start(offset))?;
                let file = BufReader::new(file);
                other.insert(OpenPart { path: path.to_owned(), file, position: offset })
            }
        };
        // A relative seek keeps the buffer, which matters when chunks are small.
        part.file.seek_relative(offset as i64 - part.position as i64)?;
        self.bytes.resize((VALUE_BYTES * count) as usize, 0);
        part.file.read_exact(&mut self.bytes)?;
        part.position = offset + VALUE_BYTES * count;
        let (words, _) = self.bytes.as_chunks();
        values.extend(words.iter().map(|&word| f64::from_le_bytes(word)));
        Ok(())
    }
}
