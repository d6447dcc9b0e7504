//! From a document's entries to their files.

use std::io::{self, Write};

use gridsweep_core::{AnyStudy, Metric, Monitor, Result, unknown_name};
use gridsweep_store::Design;

use crate::document::{Document, Exhibit, FigureKind, Kind, Outcome, TableKind, Width};
use crate::evidence::{Analyst, Evidence};
use crate::figures::{self, Drawing};
use crate::latex::{self, Float};
use crate::methods;
use crate::render::{Job, Sheet, render, width_of};
use crate::sources::Sources;
use crate::styles::Styles;
use crate::subject::Subject;
use crate::tables::{self, Tabulation};
use crate::timings::Timings;
use crate::wording::Wording;

/// A path within the output folder, and what fills that file.
pub type File<'a> = (String, Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>);

pub fn file<'a>(name: String, bytes: impl AsRef<[u8]> + 'a) -> File<'a> {
    (name, Box::new(move |out| out.write_all(bytes.as_ref())))
}

/// The same files, each of which reports progress as it is written.
pub fn monitored<'a>(files: Vec<File<'a>>, monitor: &'a Monitor) -> impl Iterator<Item = File<'a>> {
    let count = files.len() as u64;
    (0..).zip(files).map(move |(done, (name, fill))| -> File<'a> {
        let fill = move |out: &mut dyn Write| {
            // Cancellation is ignored here. Writing is soon over, and an error from this closure
            // would be reported as a failure to write the file.
            let _ = monitor.progress("files written", done, count);
            fill(out)
        };
        (name, Box::new(fill))
    })
}

/// The figure, table or methods text that was made from one entry of the document.
pub struct Item<'a> {
    pub entry: &'a Exhibit,
    pub content: Content<'a>,
    /// A figure's sheets, once it has been drawn.
    pub sheets: Vec<Sheet>,
    /// The sheets of a copy that is one column wide, if the document asks for one.
    narrow_sheets: Vec<Sheet>,
}

pub enum Content<'a> {
    Figure(Drawing),
    Table(Tabulation<'a>),
    /// Paragraphs.
    Methods(Vec<String>),
}

/// All that entries are made from.
#[derive(Clone, Copy)]
pub struct Engine<'e, 'a> {
    pub document: &'a Document,
    pub sources: &'a Sources,
    pub styles: &'a Styles<'a>,
    pub studies: &'a [&'a dyn AnyStudy],
    pub analyst: &'e Analyst<'a>,
}

impl<'a> Engine<'_, 'a> {
    /// Makes every entry. This reads the results, so it must not run on one of rayon's workers.
    pub fn make_all(&self) -> Result<Vec<Item<'a>>> {
        self.check_names()?;
        let mut items = Vec::new();
        for entry in &self.document.entries {
            items.push(entry.place.explain(self.make(entry))?);
        }
        Ok(items)
    }

    pub fn make(&self, entry: &'a Exhibit) -> Outcome<Item<'a>> {
        let entries = &self.document.entries;
        let done = entries.iter().take_while(|&earlier| !std::ptr::eq(earlier, entry)).count();
        self.monitor().progress(
            "figures and tables prepared",
            done as u64,
            entries.len() as u64,
        )?;
        let content = match entry.kind {
            Kind::Methods => Content::Methods(self.methods(entry)?),
            Kind::Figure(FigureKind::Growth) => {
                Content::Figure(self.with_timings(entry, figures::growth)?)
            }
            Kind::Figure(FigureKind::Tails) => {
                Content::Figure(self.with_timings(entry, figures::tails)?)
            }
            Kind::Table(TableKind::Growth) => {
                Content::Table(self.with_timings(entry, tables::growth)?)
            }
            Kind::Table(TableKind::Timings) => {
                Content::Table(self.with_timings(entry, tables::timings)?)
            }
            Kind::Figure(kind) => {
                Content::Figure(self.with_evidence(entry, |it| figures::of_run(kind, it))?)
            }
            Kind::Table(kind) => {
                let best_known = entry.request.best_known.as_ref();
                let best_known = best_known.map(|file| &self.sources.best_known[file]);
                Content::Table(
                    self.with_evidence(entry, |it| tables::of_run(kind, it, best_known))?,
                )
            }
        };
        Ok(Item { entry, content, sheets: Vec::new(), narrow_sheets: Vec::new() })
    }

    /// Calls `read` with the run that an entry is of.
    pub fn with_evidence<T>(
        &self,
        entry: &'a Exhibit,
        read: impl FnOnce(&Evidence<'_, 'a>) -> Outcome<T>,
    ) -> Outcome<T> {
        let results = &self.sources.runs[entry.request.folders()];
        let subject = self.subject(entry, results.design())?;
        read(&Evidence::new(
            &subject,
            results,
            self.analyst,
            "metric",
            entry.request.metric.as_deref(),
        )?)
    }

    /// Calls `read` with the timings that an entry is of.
    pub fn with_timings<T>(
        &self,
        entry: &'a Exhibit,
        read: impl FnOnce(&Timings) -> Outcome<T>,
    ) -> Outcome<T> {
        let overhead = &self.sources.timings[entry.request.folders()];
        let subject = self.subject(entry, &overhead.provenance.experiment)?;
        read(&Timings::new(&subject, overhead)?)
    }

    /// Draws the figures among the items, on the threads of `pool`.
    pub fn draw(&self, items: &mut [Item], pool: &rayon::ThreadPool) -> Result<()> {
        let Document { venue, formats, one_column, .. } = self.document;
        let mut jobs = Vec::new();
        for item in items.iter() {
            if let Content::Figure(Drawing { figure, .. }) = &item.content {
                let entry = item.entry;
                jobs.push(Job { entry, figure, width: width_of(entry, figure, venue) });
                jobs.extend(one_column.then_some(Job { entry, figure, width: Width::Column }));
            }
        }
        let monitor = self.monitor();
        let mut drawn = pool.install(|| render(&jobs, venue, formats, monitor))?.into_iter();
        for item in items.iter_mut().filter(|item| matches!(item.content, Content::Figure(_))) {
            item.sheets = drawn.next().expect("a job for each figure");
            if *one_column {
                item.narrow_sheets = drawn.next().expect("two jobs for each figure");
            }
        }
        Ok(())
    }

    /// An item's files.
    pub fn files<'i>(&self, item: &'i Item<'a>) -> Vec<File<'i>> {
        let venue = &self.document.venue;
        let request = &item.entry.request;
        let name = &request.name;
        let tex = format!("{name}.tex");
        match &item.content {
            Content::Methods(paragraphs) => {
                let paragraphs: Vec<String> =
                    paragraphs.iter().map(|it| latex::escape(it) + "\n").collect();
                vec![file(tex, paragraphs.join("\n"))]
            }
            Content::Table(Tabulation { title, typeset, note, data }) => {
                let float = Float { request, venue, usual_caption: title };
                vec![
                    file(tex, latex::table(typeset, note, &float)),
                    (format!("{name}.csv"), Box::new(data)),
                ]
            }
            Content::Figure(drawing) => {
                let mut files = figure_files(name, &item.sheets, drawing);
                if self.document.one_column {
                    files.extend(figure_files(&narrow_name(name), &item.narrow_sheets, drawing));
                }
                let has_caption = request.caption.is_some() || request.latex_caption.is_some();
                if has_caption || request.label.is_some() {
                    let usual_caption = &format!("{}. {}", drawing.title, drawing.caption);
                    let stems: Vec<String> =
                        (0..item.sheets.len()).map(|at| sheet_name(name, at)).collect();
                    let width = width_of(item.entry, &drawing.figure, venue);
                    files.push(file(
                        tex,
                        Float { request, venue, usual_caption }.figures(&stems, width),
                    ));
                }
                files
            }
        }
    }

    fn monitor(&self) -> &'a Monitor {
        self.analyst.monitor
    }

    fn subject(&self, entry: &'a Exhibit, design: &'a Design) -> Outcome<Subject<'a>> {
        let request = &entry.request;
        let study = self.studies.iter().find(|study| study.about().name == design.study);
        let wording = Wording::new(design, study.copied(), &self.document.names);
        let mut subject = Subject::new(request, wording, self.styles)?;
        let is_time =
            |name: &str| design.find_metric(name).is_ok_and(|it| it.name == Metric::ELAPSED.name);
        let names_time =
            [&request.metric, &request.x, &request.y].into_iter().flatten().any(|it| is_time(it));
        // Some entries show times without naming that metric: a ranking table always counts as
        // one, and a trade-off figure has elapsed time on its x axis unless `x` says otherwise.
        subject.shows_times = match entry.kind {
            Kind::Table(TableKind::Ranking) => true,
            Kind::Figure(FigureKind::Tradeoff) => names_time || request.x.is_none(),
            kind => names_time || kind.is_of_timings(),
        };
        Ok(subject)
    }

    fn methods(&self, entry: &'a Exhibit) -> Outcome<Vec<String>> {
        let folders = entry.request.folders();
        let mut paragraphs = Vec::new();
        if self.sources.runs.contains_key(folders) {
            paragraphs.extend(self.with_evidence(entry, |evidence| Ok(methods::of_run(evidence)))?);
        }
        if let Some(overhead) = self.sources.timings.get(folders) {
            let subject = self.subject(entry, &overhead.provenance.experiment)?;
            paragraphs.push(methods::of_timings(&subject, &overhead.provenance));
        }
        Ok(paragraphs)
    }

    /// Checks that each of `[names]`, and the file's `emphasize`, is something in the results.
    fn check_names(&self) -> Result<()> {
        let Document { names, place, entries, .. } = self.document;
        let designs = self.sources.designs();
        let is_algorithm =
            |written: &str| designs.iter().any(|it| it.find_algorithm(written).is_ok());
        // There is always a first entry, and each holds the same copy of the file's `emphasize`.
        if let Some(written) = &entries[0].request.default_emphasis
            && !is_algorithm(written)
        {
            // No design has it, so this lookup is sure to fail. It is made for its error message.
            designs[0].find_algorithm(written).map_err(|error| place.locate("emphasize", error))?;
        }
        if names.is_empty() {
            return Ok(());
        }
        let mut known: Vec<String> = designs.iter().flat_map(|it| Wording::nameable(it)).collect();
        known.sort_unstable();
        for written in names.keys().filter(|&it| known.binary_search(it).is_err()) {
            // A call with parameters need only pick out an algorithm. Any other name must match
            // exactly, so even one that `find_named` accepts in another spelling is an error.
            if !(written.contains('(') && is_algorithm(written)) {
                let error = unknown_name("name", written, &known);
                return Err(place.locate(&format!("names.{written}"), error));
            }
        }
        Ok(())
    }
}

fn figure_files<'i>(name: &str, sheets: &'i [Sheet], drawing: &Drawing) -> Vec<File<'i>> {
    let mut files = Vec::new();
    for (at, sheet) in sheets.iter().enumerate() {
        for (format, bytes) in &sheet.files {
            files.push(file(format!("{}.{}", sheet_name(name, at), format.extension()), bytes));
        }
    }
    files.push(file(format!("{name}.csv"), drawing.data.to_csv()));
    files
}

/// The name of a figure's sheet, counting from 0.
pub fn sheet_name(name: &str, sheet: usize) -> String {
    if sheet == 0 { name.to_owned() } else { format!("{name}-sheet{}", sheet + 1) }
}

/// The name of the figure's copy that is one column wide.
pub fn narrow_name(name: &str) -> String {
    match name.rsplit_once('/') {
        Some((folder, file_name)) => format!("{folder}/one-column/{file_name}"),
        None => format!("one-column/{name}"),
    }
}
