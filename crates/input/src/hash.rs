//! What a file holds, in 128 bits.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use gridsweep_core::{Error, ErrorKind, Result};
use xxhash_rust::xxh3::Xxh3;

/// XXH3-128 of all that is left in a reader.
pub fn hash_reader(reader: impl Read) -> io::Result<u128> {
    let mut reader = BufReader::with_capacity(1 << 18, reader);
    let mut hasher = Xxh3::new();
    while !reader.fill_buf()?.is_empty() {
        hasher.update(reader.buffer());
        reader.consume(reader.buffer().len());
    }
    Ok(hasher.digest128())
}

/// XXH3-128 in hexadecimal, as `xxh128sum` prints it. For a folder, it is of the names and hashes
/// of its tables.
pub fn hash_file(path: &Path) -> Result<String> {
    if path.is_dir() {
        let mut hasher = Xxh3::new();
        for file in crate::folder::table_files(path)? {
            hasher.update(file.file_name().unwrap_or_default().as_encoded_bytes());
            hasher.update(hash_file(&file)?.as_bytes());
        }
        return Ok(format!("{:032x}", hasher.digest128()));
    }
    let hash = File::open(path).and_then(hash_reader).map_err(|error| {
        Error::new(format!("cannot read {}: {error}", path.display())).with_kind(ErrorKind::Io)
    })?;
    Ok(format!("{hash:032x}"))
}
