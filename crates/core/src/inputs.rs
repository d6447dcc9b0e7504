//! What scenarios share while they are being read.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::Arc;

use crate::Declaration;
use crate::tables::Tables;

/// Files that have been read already, and tables that a caller gives in place of files.
#[derive(Default)]
pub struct Inputs {
    caches: HashMap<TypeId, Box<dyn Any>>,
    in_memory: HashMap<&'static str, Arc<[u8]>>,
    /// The tables that stand in for the folder which the key `tables` would name.
    pub tables: Option<Tables>,
}

impl Inputs {
    /// The study's own cache of type `T`, which lasts while one experiment is read.
    pub fn cache<T: Default + 'static>(&mut self) -> &mut T {
        let cache = self.caches.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        cache.downcast_mut().expect("each cache is stored under its own type")
    }

    /// A copy of the tables that were given.
    pub fn without_caches(&self) -> Self {
        Self {
            caches: HashMap::new(),
            in_memory: self.in_memory.clone(),
            tables: self.tables.clone(),
        }
    }

    /// Gives a table, as CSV, in place of the file that `key` names.
    pub fn provide(&mut self, key: &Declaration, csv: Arc<[u8]>) {
        self.in_memory.insert(key.name, csv);
    }

    /// The CSV that stands in for the file that `key` names, if there is any.
    pub fn provided(&self, key: &Declaration) -> Option<Arc<[u8]>> {
        self.in_memory.get(key.name).cloned()
    }
}
