//! The results that a file's entries are made from. Each list of folders is opened once.

use std::collections::BTreeMap;
use std::path::Path;

use gridsweep_core::{Monitor, Result};
use gridsweep_store::overhead::Overhead;
use gridsweep_store::{Design, Results};

use crate::document::{Blame, Document, Exhibit, Kind, Outcome};
use crate::tables::BestKnown;

/// The opened runs and timings, each keyed by the list of folders that an entry gives.
#[derive(Default)]
pub struct Sources {
    pub runs: BTreeMap<Vec<String>, Results>,
    pub timings: BTreeMap<Vec<String>, Overhead>,
    /// The files of best known values, by their names as written.
    pub best_known: BTreeMap<String, BestKnown>,
}

impl Sources {
    /// Opens what each entry needs. Relative paths start at `base`.
    pub fn open(document: &Document, base: &Path, monitor: &Monitor) -> Result<Self> {
        let mut sources = Self::default();
        for entry in &document.entries {
            monitor.progress("results opened", sources.designs().len() as u64, 0)?;
            entry.place.explain(sources.add(entry, base))?;
        }
        Ok(sources)
    }

    pub fn designs(&self) -> Vec<&Design> {
        let timed = self.timings.values().map(|overhead| &overhead.provenance.experiment);
        self.runs.values().map(Results::design).chain(timed).collect()
    }

    fn add(&mut self, entry: &Exhibit, base: &Path) -> Outcome<()> {
        if let Some(file) = &entry.request.best_known {
            let values = BestKnown::read(&base.join(file)).blame("best_known")?;
            self.best_known.insert(file.clone(), values);
        }
        let folders = entry.request.folders();
        let all_have = |is_in: fn(&Path) -> bool| folders.iter().all(|it| is_in(&base.join(it)));
        // The methods describe whatever the folders have.
        let wants_timings = entry.kind.is_of_timings()
            || (entry.kind == Kind::Methods && all_have(Overhead::is_in));
        let wants_run = !wants_timings || (entry.kind == Kind::Methods && all_have(Results::is_in));
        if wants_run && !self.runs.contains_key(folders) {
            let results = combined(folders, base, Results::open, Results::combine)?;
            self.runs.insert(folders.to_vec(), results);
        }
        if wants_timings && !self.timings.contains_key(folders) {
            let overhead = combined(folders, base, Overhead::open, Overhead::combine)?;
            self.timings.insert(folders.to_vec(), overhead);
        }
        Ok(())
    }
}

/// Opens some folders, of which there is at least one, as one.
fn combined<T>(
    folders: &[String],
    base: &Path,
    open: fn(&Path) -> Result<T>,
    combine: fn(T, T) -> Result<T>,
) -> Outcome<T> {
    let key = |folder: &str| format!("results.{folder}");
    let mut all = open(&base.join(&folders[0])).blame(&key(&folders[0]))?;
    for (at, folder) in folders.iter().enumerate().skip(1) {
        let next = open(&base.join(folder)).blame(&key(folder))?;
        let mismatch = format!("{folder} cannot be compared with {}", folders[..at].join(" and "));
        all = combine(all, next).map_err(|error| error.at(mismatch)).blame(&key(folder))?;
    }
    Ok(all)
}
