//! The studies, and how their work is carried out.

use std::sync::Arc;

use gridsweep_core::{AnyStudy, Monitor, Registry, Result};
use gridsweep_grid::GridStudy;
use gridsweep_grouping::Grouping;
use gridsweep_mapping::Mapping;
use gridsweep_share::Share;
use gridsweep_sweep::{Host, find_study};

/// The entry point of the API. It is cheap to clone, and may be used from several threads.
#[derive(Clone)]
pub struct Library {
    /// The threads, SIMD level, monitor and other settings with which work is carried out.
    pub host: Host,
    pub(crate) studies: Arc<[Arc<dyn AnyStudy>]>,
}

impl Library {
    /// A library with the built-in algorithms, which uses every CPU that the process may.
    pub fn new() -> Self {
        Self::with_registries(
            gridsweep_mapping::registry(),
            gridsweep_share::registry(),
            gridsweep_grouping::registry(),
            gridsweep_grid::registry(),
        )
    }

    /// A library with these algorithms. Those of the grid study may take any of the mapping and
    /// share ones as parameters.
    pub fn with_registries(
        mapping: Registry<Mapping>,
        share: Registry<Share>,
        grouping: Registry<Grouping>,
        mut grid: Registry<GridStudy>,
    ) -> Self {
        let mapping: Arc<dyn AnyStudy> = Arc::new(mapping);
        let share: Arc<dyn AnyStudy> = Arc::new(share);
        grid.link(mapping.clone());
        grid.link(share.clone());
        let studies = [mapping, share, Arc::new(grouping), Arc::new(grid)];
        Self { host: Host::default(), studies: studies.into() }
    }

    /// The same library, with at most this many threads.
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.host.threads = threads.max(1);
        self
    }

    /// The same library, reporting to these callbacks.
    pub fn with_monitor(mut self, monitor: Monitor) -> Self {
        self.host.monitor = monitor;
        self
    }

    /// The study that a user means by `name`.
    pub fn study(&self, name: &str) -> Result<&Arc<dyn AnyStudy>> {
        find_study(name, &self.studies)
    }

    pub(crate) fn monitor(&self) -> &Monitor {
        &self.host.monitor
    }
}

impl Default for Library {
    fn default() -> Self {
        Self::new()
    }
}
