//! Reports, and figures and tables for papers. None of this runs anybody's code.

use std::path::{Path, PathBuf};

use gridsweep_core::Result;
use gridsweep_report::{Made, PaperOptions, Press, ReportOptions};

use crate::Library;

impl Library {
    /// Writes the report on a folder's run, its timings or both, and gives the path of its page.
    pub fn report(&self, folder: &Path, options: &ReportOptions) -> Result<PathBuf> {
        self.press().report(folder, options)
    }

    /// Makes what a `paper.toml` asks for, and gives the paths of the files that it wrote.
    pub fn paper(&self, file: &Path, options: &PaperOptions) -> Result<Vec<PathBuf>> {
        self.press().paper(file, options)
    }

    /// One figure of these results folders, in memory. `keys` is an object with the keys of a
    /// `[[figure]]`, and any of those at the top of a `paper.toml`. A key whose value is null
    /// counts as absent.
    ///
    /// ```no_run
    /// use gridsweep_library::Library;
    ///
    /// let keys = serde_json::json!({ "name": "scaling", "kind": "trend", "x": "tasks" });
    /// let figure = Library::new().figure(&["results/scaling".into()], keys)?;
    /// figure.save("figures".as_ref())?;
    /// # Ok::<(), gridsweep_library::Error>(())
    /// ```
    pub fn figure(&self, results: &[PathBuf], keys: serde_json::Value) -> Result<Made> {
        self.press().figure(results, keys)
    }

    /// As [`Self::figure`], for a `[[table]]`.
    pub fn table(&self, results: &[PathBuf], keys: serde_json::Value) -> Result<Made> {
        self.press().table(results, keys)
    }

    fn press(&self) -> Press<'_> {
        Press {
            studies: self.studies.iter().map(|study| &**study).collect(),
            threads: self.host.threads,
            monitor: self.monitor(),
        }
    }
}
