//! The studies, and how their work is carried out.

use std::sync::Arc;

use gridsweep_core::{AnyStudy, Monitor, Registry, Result, Study};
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
        Self { host: Host::default(), studies: Arc::default() }
            .with_study(gridsweep_mapping::registry())
            .with_study(gridsweep_share::registry())
            .with_study(gridsweep_grouping::registry())
            .with_study(gridsweep_grid::registry())
            .with_study(gridsweep_workflow::registry())
    }

    /// The same library with this study, in place of any other of its name. A study's algorithms
    /// may take those of the studies before it as parameters.
    pub fn with_study<S: Study>(mut self, registry: Registry<S>) -> Self {
        let mut studies = self.studies.to_vec();
        match studies.iter().position(|study| study.about().name == S::about().name) {
            Some(position) => studies[position] = Arc::new(registry),
            None => studies.push(Arc::new(registry)),
        }
        for position in 0..studies.len() {
            studies[position] = studies[position].linked_to(&studies[..position]);
        }
        self.studies = studies.into();
        self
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
