//! Making a results folder of another program's table.

use std::path::Path;

use gridsweep_analysis::number::{counted, listed};
use gridsweep_analysis::shortfall;
use gridsweep_core::Result;
use gridsweep_import::{ImportColumns, ImportedTable};
use gridsweep_input::Source;
use gridsweep_store::{self as store, Design, Folder, Provenance, Published, REPORT, quoted};

use crate::Library;

/// The most algorithms that the summary names.
const MOST_NAMED: usize = 20;

impl Library {
    /// Reads a table of results, from text, a workbook or Parquet, into the results folder `out`.
    /// What was read and assumed goes to the monitor. Tables that `out` had move to `previous/`.
    ///
    /// ```
    /// use gridsweep_core::Direction;
    /// use gridsweep_library::{ImportColumns, Library, Source};
    ///
    /// let table = Source::in_memory("runs", b"seed,ours,theirs\n1,4,5\n2,6,8\n"[..].into());
    /// let columns = ImportColumns {
    ///     instance: "seed".into(),
    ///     metrics: vec![("makespan".into(), Direction::Lower)],
    ///     ..ImportColumns::default()
    /// };
    /// let (library, out) = (Library::new(), tempfile::tempdir()?);
    /// library.import(&table, &columns, out.path())?;
    /// assert_eq!(library.load(out.path())?.runs()?.height(), 4);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn import(&self, table: &Source, columns: &ImportColumns, out: &Path) -> Result<()> {
        let monitor = self.monitor();
        let ImportedTable { mut design, rows, notes } =
            gridsweep_import::read(table, columns, monitor)?;
        monitor.note(summary(&design));
        for note in notes.into_iter().chain(shortfall(&design).map(|it| it.to_string())) {
            monitor.note(format_args!("note: {note}"));
        }

        let folder = Folder::claim(out)?;
        let source = store::Source {
            origin: table.path().to_string_lossy().into_owned(),
            folder: table.path().parent().unwrap_or(out).to_owned(),
            text: String::new(),
        };
        design.name = out.file_name().map_or(source.name(), |it| it.to_string_lossy().into_owned());
        let provenance = Provenance::new(&source, &design, self.host.executable.hash()?, &folder)?;
        let published = store::publish_imported(&folder, rows, provenance, monitor)?;
        if let Published::Archived(archive) = published {
            monitor.note(format_args!("The earlier tables are now in {}", archive.display()));
        }
        if out.join(REPORT).exists() {
            monitor.note(format_args!(
                "note: the report is of the earlier import; `gridsweep report {}` renews it",
                quoted(out)
            ));
        }
        Ok(())
    }
}

/// What was read, for the user to check.
fn summary(design: &Design) -> String {
    let mut names: Vec<String> = design.algorithms.iter().map(|it| it.label.clone()).collect();
    if names.len() > MOST_NAMED {
        let rest = names.drain(MOST_NAMED..).count();
        names.push(format!("{rest} more"));
    }
    let instances = (0..design.scenarios.len()).map(|it| design.most_rows(it)).sum();
    format!(
        "Read {} of {} ({}) on {} in {}; the baseline is {}",
        listed(design.metrics.iter().map(|metric| &*metric.name)),
        counted(design.algorithms.len() as u64, "algorithm"),
        listed(names),
        counted(instances, "instance"),
        counted(design.scenarios.len() as u64, "scenario"),
        design.baseline,
    )
}
