//! A finished results folder.

use std::collections::BTreeMap;
use std::path::PathBuf;

use gridsweep::{Analysis, Error, ErrorKind, Library, Question, ReplayOptions, ReportOptions};
use pyo3::prelude::*;

use crate::engine::Engine;
use crate::errors::OrRaise;
use crate::values::TableData;
use crate::work::{Listener, in_background};

/// What to compare, as a dict.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Asked {
    baseline: Option<String>,
    metric: Option<String>,
    negligible: Option<f64>,
}

impl From<Asked> for Question {
    fn from(Asked { baseline, metric, negligible }: Asked) -> Self {
        Self { baseline, metric, negligible, ..Self::default() }
    }
}

type Maker = fn(&Library, &[PathBuf], serde_json::Value) -> gridsweep::Result<gridsweep::Made>;

/// A figure or a table, in memory.
#[pyclass(frozen, module = "gridsweep._native")]
pub struct Made(gridsweep::Made);

#[pymethods]
impl Made {
    fn files(&self) -> &BTreeMap<String, Vec<u8>> {
        &self.0.files
    }

    fn html(&self) -> &str {
        &self.0.html
    }

    fn save(&self, folder: PathBuf) -> PyResult<()> {
        self.0.save(&folder).or_raise()
    }
}

/// A folder, with the tables that it had when it was opened.
#[pyclass(frozen, module = "gridsweep._native")]
#[derive(Clone)]
pub struct Results {
    library: Library,
    #[pyo3(get)]
    folder: PathBuf,
    /// Each table's hash, by file name.
    tables: BTreeMap<String, String>,
    /// `provenance.json`, in today's format.
    #[pyo3(get)]
    provenance: String,
}

#[pymethods]
impl Results {
    #[new]
    fn new(py: Python, engine: &Engine, folder: PathBuf) -> PyResult<Self> {
        // A notebook may change its working folder while it holds these.
        let whole_path = std::path::absolute(&folder)?;
        let provenance =
            in_background(py, &engine.library, None, move |it| Ok(it.load(&folder)?.provenance))?;
        Ok(Self {
            library: engine.library.clone(),
            folder: whole_path,
            provenance: serde_json::json!(provenance).to_string(),
            tables: provenance.tables,
        })
    }

    /// Fails unless the folder still has the tables that it had.
    fn check(&self, py: Python) -> PyResult<()> {
        self.read(py, None, |_, _| Ok(()))
    }

    fn compare(&self, py: Python, asked: Asked, overall: bool) -> PyResult<TableData> {
        self.analyse(py, asked, move |Analysis { comparison, ranking, .. }| {
            let table =
                if overall { ranking.overall_table(comparison) } else { comparison.table() };
            TableData::of(&table)
        })
    }

    /// Gives the table and the findings of a comparison across the values of `key`.
    fn compare_across(
        &self,
        py: Python,
        asked: Asked,
        key: String,
    ) -> PyResult<(TableData, Vec<String>)> {
        self.read(py, None, move |library, results| {
            let comparison = library.compare_across(results, &key, &asked.into())?;
            Ok((TableData::of(&comparison.table()), comparison.findings_across()))
        })
    }

    /// Gives the ranking's caption and its table.
    fn ranking(&self, py: Python, asked: Asked) -> PyResult<(String, TableData)> {
        self.analyse(py, asked, |Analysis { comparison, ranking, .. }| {
            (ranking.caption(comparison), TableData::of(&ranking.table(comparison).view()))
        })
    }

    fn findings(&self, py: Python, asked: Asked) -> PyResult<Vec<String>> {
        self.analyse(py, asked, |analysis| analysis.findings())
    }

    /// Gives the path of the page.
    fn report(
        &self,
        py: Python,
        asked: Asked,
        across: Option<String>,
        out: Option<PathBuf>,
        listener: Listener,
    ) -> PyResult<PathBuf> {
        self.read(py, listener, move |library, results| {
            let options =
                ReportOptions { question: asked.into(), across, out, ..ReportOptions::default() };
            library.report(&results.folder, &options)
        })
    }

    /// `keys` is a JSON object, and `others` are more folders to draw on.
    fn figure(&self, py: Python, keys: &str, others: Vec<PathBuf>) -> PyResult<Made> {
        self.make(py, keys, others, Library::figure)
    }

    /// Makes a table, from the same arguments as `figure`.
    fn table(&self, py: Python, keys: &str, others: Vec<PathBuf>) -> PyResult<Made> {
        self.make(py, keys, others, Library::table)
    }

    /// Gives how many rows were recomputed, how many of those differ, and what was left out.
    fn verify(
        &self,
        py: Python,
        sample: u64,
        inputs: Option<PathBuf>,
        trust: bool,
    ) -> PyResult<(u64, usize, Vec<String>)> {
        let found = self.read(py, None, move |library, results| {
            library.verify(results, sample, 1, &ReplayOptions { inputs, trust })
        })?;
        Ok((found.checked, found.mismatches.len(), found.left_out))
    }
}

impl Results {
    /// Opens the folder again for `work`. It fails if a later run has replaced the tables, since
    /// this object would otherwise answer from results other than those that it was opened on.
    fn read<T: Send + 'static>(
        &self,
        py: Python,
        listener: Listener,
        work: impl FnOnce(&Library, &gridsweep::Results) -> gridsweep::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let Self { folder, tables, .. } = self.clone();
        in_background(py, &self.library, listener, move |library| {
            let results = library.load(&folder)?;
            if results.provenance.tables != tables {
                let cause = format!("a later run has replaced the tables in {}", folder.display());
                let error = Error::new(cause).with_kind(ErrorKind::Outdated);
                return Err(error.advise("`gs.load` opens the new ones, and any under previous/"));
            }
            work(library, &results)
        })
    }

    fn make(&self, py: Python, keys: &str, others: Vec<PathBuf>, maker: Maker) -> PyResult<Made> {
        let keys = serde_json::from_str(keys).map_err(Error::new).or_raise()?;
        self.read(py, None, move |library, results| {
            let folders = [vec![results.folder.clone()], others].concat();
            maker(library, &folders, keys).map(Made)
        })
    }

    fn analyse<T: Send + 'static>(
        &self,
        py: Python,
        asked: Asked,
        work: impl FnOnce(&Analysis) -> T + Send + 'static,
    ) -> PyResult<T> {
        self.read(py, None, |library, results| Ok(work(&library.compare(results, &asked.into())?)))
    }
}
