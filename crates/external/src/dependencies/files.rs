//! Hashes of files, each taken once for as long as the file's size and date stay the same.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use gridsweep_core::Result;
use gridsweep_input::hash_file;
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_128;

/// This stands for the hash of something that is not there, or cannot be read.
pub const ABSENT: &str = "absent";

/// A file's size and date, which are a cheap way to notice that it has changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct Stamp {
    size: u64,
    /// In nanoseconds since 1970.
    modified: i128,
}

impl Stamp {
    /// The stamp of a regular file, or `None` for anything else. That keeps a device or a pipe
    /// from being hashed, since reading one might never end.
    fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        let modified = match metadata.modified().ok()?.duration_since(UNIX_EPOCH) {
            Ok(since) => since.as_nanos() as i128,
            Err(before) => -(before.duration().as_nanos() as i128),
        };
        Some(Self { size: metadata.len(), modified })
    }
}

/// One state in which a file was found.
struct Version {
    stamp: Option<Stamp>,
    hash: String,
}

/// The versions of each file that this run has seen.
#[derive(Default)]
pub struct Files(HashMap<PathBuf, Vec<Version>>);

impl Files {
    /// The hash of what a file holds now, or [`ABSENT`].
    pub fn hash(&mut self, path: &Path) -> String {
        let stamp = Stamp::of(path);
        let versions = self.0.entry(path.to_owned()).or_default();
        if let Some(version) = versions.iter().find(|version| version.stamp == stamp) {
            return version.hash.clone();
        }
        let hash = stamp.and_then(|_| hash_file(path).ok()).unwrap_or_else(|| ABSENT.to_owned());
        versions.push(Version { stamp, hash: hash.clone() });
        hash
    }

    /// The hash of a file that has to be there.
    pub fn hash_of_present(&mut self, path: &Path) -> Result<String> {
        let hash = self.hash(path);
        // `hash` discards the error, so the file is read again to learn why it failed.
        if hash == ABSENT { hash_file(path) } else { Ok(hash) }
    }

    /// Whether a file still holds what it held when it had `stamp`. That is so only if this run
    /// has seen the file with that stamp, and every version that it has seen has the same hash.
    pub fn is_as_it_was(&mut self, path: &Path, stamp: Option<Stamp>) -> bool {
        let hash = self.hash(path);
        let versions = &self.0[path];
        let is_known = versions.iter().any(|version| version.stamp == stamp);
        is_known && versions.iter().all(|version| version.hash == hash)
    }
}

/// One hash for several texts, in their order.
pub fn hash_of_texts(texts: &[String]) -> String {
    format!("{:032x}", xxh3_128(texts.join("\0").as_bytes()))
}
