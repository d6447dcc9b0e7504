//! Keeps something that was worked out from a folder's tables, for as long as they stay the same.
//!
//! A memo is a hash, and then the value as JSON. The hash is of that JSON together with the
//! provenance, which holds the hashes of the tables and of the executable that wrote them. So one
//! comparison shows both that the memo is whole and that it is current.

use std::fs;

use gridsweep_core::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_128;

use crate::files::{Staged, cannot};
use crate::{Folder, PARTS, PROVENANCE};

impl Folder {
    /// The value of the memo called `name` if that is current, and otherwise of `work_out`, which
    /// then becomes the memo. This process must just have published the folder's tables.
    pub fn memoized<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        work_out: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let record = self.path().join(PROVENANCE);
        let provenance = fs::read(&record).map_err(cannot("read", &record))?;
        if let Some(value) = self.read_memo(name, &provenance) {
            return Ok(value);
        }
        let value = work_out()?;
        // A memo only saves time, so a full disk is no reason to withhold the value.
        let _ = self.write_memo(name, &provenance, &value);
        Ok(value)
    }

    fn read_memo<T: DeserializeOwned>(&self, name: &str, provenance: &[u8]) -> Option<T> {
        let bytes = fs::read(self.path().join(PARTS).join(name)).ok()?;
        let (stated_hash, json) = bytes.split_first_chunk()?;
        if *stated_hash != hash(provenance, json) {
            return None;
        }
        serde_json::from_slice(json).ok()
    }

    fn write_memo(&self, name: &str, provenance: &[u8], value: &impl Serialize) -> Result<()> {
        let json = serde_json::to_vec(value).expect("a memo is plain data");
        let bytes = [&hash(provenance, &json)[..], &json].concat();
        let _lock = self.lock_shared()?;
        Staged::write(self.subfolder(PARTS)?.join(name), |file| file.write_all(&bytes))?.commit()
    }
}

fn hash(provenance: &[u8], json: &[u8]) -> [u8; 16] {
    xxh3_128(&[provenance, json].concat()).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_memo_serves_until_it_is_damaged_or_the_tables_change() {
        let root = tempfile::tempdir().unwrap();
        let folder = Folder::claim(root.path()).unwrap();
        let ask = |fresh_value: u32| folder.memoized("memo", || Ok(fresh_value)).unwrap();
        fs::write(root.path().join(PROVENANCE), "first").unwrap();
        assert_eq!([ask(1), ask(2)], [1, 1]);

        fs::write(root.path().join(PROVENANCE), "second").unwrap();
        assert_eq!([ask(3), ask(4)], [3, 3]);

        let path = root.path().join(PARTS).join("memo");
        let mut bytes = fs::read(&path).unwrap();
        *bytes.last_mut().unwrap() = b'9';
        fs::write(&path, bytes).unwrap();
        assert_eq!(ask(5), 5);
    }
}
