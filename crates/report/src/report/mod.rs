//! `report`: a default `paper.toml`, all that it makes, and a page to read that on.

mod default_file;
mod destination;
mod glossary;
mod options;
mod page;
mod summary;

use std::path::{Path, PathBuf};
use std::time::Duration;

use default_file::DefaultFile;
use destination::Destination;
use gridsweep_analysis::Fidelity;
use gridsweep_analysis::timing_findings;
use gridsweep_core::{Result, require};
use gridsweep_store::Results;
use gridsweep_store::overhead::Overhead;
pub use options::ReportOptions;
use page::Front;
pub use page::fragment;

use crate::document::{Document, Exhibit, Outcome};
use crate::engine::{Engine, file};
use crate::evidence::Analyst;
use crate::sources::Sources;
use crate::styles::Styles;
use crate::{PaperOptions, Press};

const PAGE: &str = "index.html";

impl Press<'_> {
    /// Writes the report on a folder's run, its timings or both, and gives the path of its page.
    pub fn report(&self, folder: &Path, options: &ReportOptions) -> Result<PathBuf> {
        require!(
            options.question.scenarios.is_none() && options.question.algorithms.is_none(),
            "a report is of all scenarios and algorithms; choose some in a paper.toml"
        );
        let overhead = Overhead::is_in(folder).then(|| Overhead::open(folder)).transpose()?;
        let wants_run = Results::is_in(folder) || overhead.is_none();
        let results = wants_run.then(|| Results::open(folder)).transpose()?;
        let design = results.as_ref().map(Results::design);
        let destination = Destination::new(folder, design, options)?;
        let path = destination.path_to_results()?;
        let mut default_file = DefaultFile::new(&path, design, overhead.is_some(), options)?;
        let document = Document::parse(&default_file.text(), None, &PaperOptions::default())?;

        let mut sources = Sources::default();
        sources.runs.extend(results.map(|results| (vec![path.clone()], results)));
        sources.timings.extend(overhead.map(|overhead| (vec![path.clone()], overhead)));
        let styles = Styles::new(&sources.designs(), &self.studies, &document)?;
        let analyst = Analyst::new(self.monitor);
        let engine = Engine {
            document: &document,
            sources: &sources,
            styles: &styles,
            studies: &self.studies,
            analyst: &analyst,
        };

        let mut items = Vec::new();
        for entry in &document.entries {
            match engine.make(entry) {
                Err(fault) if fault.is_lack_of_data => default_file.leave_out(&entry.request.name),
                outcome => items.push(entry.place.explain(outcome)?),
            }
        }
        engine.draw(&mut items, &self.pool()?)?;

        let methods = document.entries.last().expect("a default file ends with its methods");
        let front = methods.place.explain(front(
            &engine,
            methods,
            &default_file.treatments,
            options.quantum,
        ))?;
        let mut files: Vec<_> = items.iter().flat_map(|item| engine.files(item)).collect();
        files.push(file(PAGE.to_owned(), page::page(front, &items)?));
        Ok(destination.write(files, &default_file.text(), self.monitor)?.join(PAGE))
    }
}

/// The page's own words, on all that `entry` is of. It leads with the `treatments`, if it has any.
fn front<'a>(
    engine: &Engine<'_, 'a>,
    entry: &'a Exhibit,
    treatments: &[String],
    quantum: Duration,
) -> Outcome<Front> {
    let mut front = Front::default();
    if let Some(overhead) = engine.sources.timings.values().next() {
        front = engine.with_timings(entry, |timings| {
            Ok(Front {
                name: timings.subject.design.name.clone(),
                subtitle: summary::subtitle_of_timings(timings.subject),
                summary: summary::of_timings(timings),
                findings: timing_findings(overhead, quantum),
                glossary: glossary::new(timings.subject, None),
            })
        })?;
    }
    if !engine.sources.runs.is_empty() {
        front = engine.with_evidence(entry, |evidence| {
            let mut summary = Vec::new();
            let mut findings = Vec::new();
            let mut fidelities = Vec::new();
            for key in treatments {
                let comparison = evidence.compare_across(key, entry.request.baseline())?;
                summary.extend(summary::of_conditions(evidence, &comparison));
                findings.extend(comparison.findings_across());
                fidelities.push(comparison.fidelity);
            }
            if treatments.is_empty() {
                summary = summary::of_run(evidence);
            }
            if treatments.is_empty() || evidence.subject.algorithms.len() > 1 {
                findings.extend(evidence.analysis.findings());
            }
            // Each comparison tells of the record, and the page tells only what the first does.
            fidelities.push(evidence.comparison().fidelity.clone());
            findings.retain(|finding| !fidelities.iter().any(|it| it.says(finding)));
            let Fidelity { warning, sentences } = fidelities.swap_remove(0);
            findings.extend(sentences);
            summary.splice(..0, warning);
            Ok(Front {
                name: evidence.subject.design.name.clone(),
                subtitle: summary::subtitle_of_run(evidence.subject),
                summary,
                findings: [findings, front.findings].concat(),
                glossary: glossary::new(evidence.subject, Some(evidence.comparison().metric)),
            })
        })?;
    }
    Ok(front)
}
