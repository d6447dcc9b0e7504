//! `paper`: the figures and tables that a file asks for, or a single one that is asked for in code.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use gridsweep_core::{Error, Result, require};
use gridsweep_input::read_text;
use gridsweep_store::replace_files;
use serde_json::{Map, Value};

use crate::Press;
use crate::document::{Document, PaperOptions};
use crate::engine::{Engine, Item, monitored};
use crate::evidence::Analyst;
use crate::report::fragment;
use crate::sources::Sources;
use crate::styles::Styles;

/// One figure or table, in memory.
#[derive(Debug, Clone)]
pub struct Made {
    /// Its `name`, which is its kind unless one was given.
    pub name: String,
    /// Each file's bytes by its name, such as `scaling.pdf`.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The figure or table as a fragment of HTML, for a notebook to show.
    pub html: String,
}

impl Made {
    /// Writes its files into a folder, all whole or none at all.
    pub fn save(&self, folder: &Path) -> Result<()> {
        let files = self.files.iter();
        replace_files(
            folder,
            files.map(|(name, bytes)| (name.clone(), |out: &mut dyn Write| out.write_all(bytes))),
        )
    }
}

impl Press<'_> {
    /// Makes what the file at `path` asks for, and gives the paths of the files that it wrote.
    pub fn paper(&self, path: &Path, options: &PaperOptions) -> Result<Vec<PathBuf>> {
        require!(
            !path.is_dir(),
            "{} is a folder; give a paper.toml, such as the one that `gridsweep report` writes",
            path.display()
        );
        let text = read_text(path)?;
        let document = Document::parse(&text, Some(&path.to_string_lossy()), options)?;
        let usual_folder = path.with_extension(if path.extension().is_some() { "" } else { "out" });
        let folder = options.out.clone().unwrap_or(usual_folder);
        self.make(&document, path.parent().unwrap_or(Path::new("")), |engine, items| {
            let files: Vec<_> = items.iter().flat_map(|item| engine.files(item)).collect();
            let paths = files.iter().map(|(name, _)| folder.join(name)).collect();
            replace_files(&folder, monitored(files, self.monitor))?;
            for item in items.iter().filter(|item| item.sheets.len() > 1) {
                self.monitor.note(format_args!(
                    "`{}` takes {} sheets. For one, show less with `where` or `algorithms`.",
                    item.entry.request.name,
                    item.sheets.len()
                ));
            }
            Ok(paths)
        })
    }

    /// Makes one figure of these results. `keys` is an object that may have the keys of a
    /// `[[figure]]` and those from the top of a `paper.toml`. A key whose value is null is ignored.
    pub fn figure(&self, results: &[PathBuf], keys: Value) -> Result<Made> {
        self.one("figure", results, keys)
    }

    /// As [`Self::figure`], for a `[[table]]`.
    pub fn table(&self, results: &[PathBuf], keys: Value) -> Result<Made> {
        self.one("table", results, keys)
    }

    fn one(&self, section: &str, results: &[PathBuf], keys: Value) -> Result<Made> {
        let Value::Object(keys) = keys else {
            return Err(Error::new(format!(
                "a {section}'s keys must be a table of keys and values"
            )));
        };
        let (mut top, entry): (Map<_, _>, Map<_, _>) = keys
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .partition(|(key, _)| Document::OWN_KEYS.contains(&key.as_str()));
        top.insert("results".to_owned(), results.iter().map(|it| it.to_string_lossy()).collect());
        top.insert(section.to_owned(), vec![entry].into());
        let text = toml::to_string(&top).map_err(Error::new)?;
        let document = Document::parse(&text, None, &PaperOptions::default())?;
        self.make(&document, Path::new(""), |engine, items| {
            let item = &items[0];
            let mut files = BTreeMap::new();
            for (name, fill) in engine.files(item) {
                fill(files.entry(name).or_insert_with(Vec::new)).map_err(Error::new)?;
            }
            Ok(Made { name: item.entry.request.name.clone(), files, html: fragment(item)? })
        })
    }

    /// Makes a document's items from the results under `base`, and hands them to `finish`.
    fn make<T>(
        &self,
        document: &Document,
        base: &Path,
        finish: impl for<'a> FnOnce(&Engine<'_, 'a>, &[Item<'a>]) -> Result<T>,
    ) -> Result<T> {
        let sources = Sources::open(document, base, self.monitor)?;
        let styles = Styles::new(&sources.designs(), &self.studies, document)?;
        let analyst = Analyst::new(self.monitor);
        let engine = Engine {
            document,
            sources: &sources,
            styles: &styles,
            studies: &self.studies,
            analyst: &analyst,
        };
        let mut items = engine.make_all()?;
        engine.draw(&mut items, &self.pool()?)?;
        finish(&engine, &items)
    }
}
