//! Opens files, and limits how far a compressed one may unpack.
//!
//! Real matrices and traces compress to no less than about a thirtieth of their size. A file that
//! compresses far better could be a small download, and yet take minutes and gigabytes to unpack
//! before any other limit stopped it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Take};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use gridsweep_core::Result;

use crate::unreadable;

const FREE_BYTES: u64 = 16 << 20;
const GREATEST_RATIO: u64 = 100;
pub(crate) const PAST_THE_LIMIT: &str =
    "it unpacks past the limit of 16 MiB plus 100 times its size";

/// Opens a file with its first bytes in the buffer, where they tell what kind it is.
pub(crate) fn open(path: &Path) -> Result<BufReader<File>> {
    let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
    file.fill_buf().map_err(unreadable)?;
    Ok(file)
}

/// The most bytes that `packed` bytes may unpack to.
pub(crate) fn unpacked_limit(packed: u64) -> u64 {
    packed.saturating_mul(GREATEST_RATIO).saturating_add(FREE_BYTES)
}

/// A gzip file's content, up to the limit.
pub(crate) struct Gzip {
    /// `Take` counts the packed bytes, since a pipe has no size to ask for.
    decoder: MultiGzDecoder<Take<BufReader<File>>>,
    unpacked: u64,
}

impl Gzip {
    pub const MAGIC: &[u8] = &[0x1f, 0x8b];

    pub fn new(file: BufReader<File>) -> Self {
        Self { decoder: MultiGzDecoder::new(file.take(u64::MAX)), unpacked: 0 }
    }
}

impl Read for Gzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(|error| {
            io::Error::other(format!("the gzip file is cut off or damaged: {error}"))
        })?;
        self.unpacked += count as u64;
        let packed = u64::MAX - self.decoder.get_ref().limit();
        if self.unpacked > unpacked_limit(packed) {
            return Err(io::Error::other(format!("{PAST_THE_LIMIT}; unpack it first")));
        }
        Ok(count)
    }
}
