//! Scenarios that differ only in load or failures share one copy of their trace.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};

use gridsweep_core::Settings;

use super::keys::{PROCESSORS, SITES, SITES_FILE, TRACE};
use crate::files::Trace;

/// All that decides which jobs of which trace are kept, and where their homes are.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Fitting([Option<PathBuf>; 2], [Option<u64>; 2]);

/// Weak, so that a trace is forgotten with its last scenario.
static FITTED: Mutex<BTreeMap<Fitting, Weak<Trace>>> = Mutex::new(BTreeMap::new());

impl Fitting {
    pub fn of(values: &Settings) -> Self {
        let files = [TRACE, SITES_FILE].map(|key| values.path(&key));
        Self(files, [PROCESSORS, SITES].map(|key| values.optional(&key)))
    }

    pub fn recall(&self) -> Option<Arc<Trace>> {
        FITTED.lock().expect("no panic under this lock").get(self)?.upgrade()
    }

    pub fn share(self, trace: Trace) -> Arc<Trace> {
        let trace = Arc::new(trace);
        FITTED.lock().expect("no panic under this lock").insert(self, Arc::downgrade(&trace));
        trace
    }
}
