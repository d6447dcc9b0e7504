//! Where a report goes. It replaces neither a report on another metric nor anything of a user's.

use std::fs;
use std::path::{Path, PathBuf};

use gridsweep_core::{Monitor, Result, require};
use gridsweep_store::{Design, REPORT, cannot, holds_files, write_files, write_report};
use xxhash_rust::xxh3::xxh3_64;

use super::ReportOptions;
use crate::engine::{File, file, monitored};

/// The file that says which metric a folder's report is on.
const METRIC: &str = ".metric";
const PAPER: &str = "paper.toml";
/// Where the default file goes once the user has edited the usual one.
const SPARE_PAPER: &str = "paper.default.toml";
const SEAL: &str = "\n# Once this file is edited, `report` leaves it alone. It tells by this sum: ";
const MAX_SLUG_LENGTH: usize = 60;

pub struct Destination<'a> {
    results: &'a Path,
    /// The folder that the user named.
    out: Option<&'a Path>,
    metric: String,
    /// Whether the report goes into a folder named after its metric, within the usual one.
    is_apart: bool,
}

impl<'a> Destination<'a> {
    pub fn new(
        results: &'a Path,
        run: Option<&Design>,
        options: &'a ReportOptions,
    ) -> Result<Self> {
        let out = options.out.as_deref();
        let Some(design) = run else {
            return Ok(Self { results, out, metric: String::new(), is_apart: false });
        };
        let primary = &design.metrics[0].name;
        let metric =
            &design.find_metric(options.question.metric.as_deref().unwrap_or(primary))?.name;
        let is_apart = match out {
            None => metric != primary,
            Some(folder) => fs::read_to_string(folder.join(METRIC))
                .is_ok_and(|it| !it.is_empty() && it != **metric),
        };
        Ok(Self { results, out, metric: metric.to_string(), is_apart })
    }

    /// The way from the report's folder to the results, for its `paper.toml`.
    pub fn path_to_results(&self) -> Result<String> {
        let up = if self.is_apart { "../" } else { "" };
        let Some(out) = self.out else { return Ok(format!("{up}..")) };
        fs::create_dir_all(out).map_err(cannot("create", out))?;
        let real = |path: &Path| path.canonicalize().map_err(cannot("find", path));
        let results = real(self.results)?;
        Ok(match pathdiff::diff_paths(&results, real(out)?) {
            Some(path) if path.as_os_str().is_empty() => format!("{up}."),
            Some(path) if path.is_relative() => format!("{up}{}", path.to_string_lossy()),
            _ => results.to_string_lossy().into_owned(),
        })
    }

    /// Writes the report's files with its `paper.toml`, and gives its folder.
    pub fn write(&self, mut files: Vec<File>, paper: &str, monitor: &Monitor) -> Result<PathBuf> {
        let subfolder = self.is_apart.then(|| slug(&self.metric));
        let mut folder = self.out.map_or_else(|| self.results.join(REPORT), Path::to_owned);
        folder.extend(&subfolder);
        if self.out.is_some() && !holds_files(&folder) {
            for (name, _) in &files {
                let path = folder.join(name);
                require!(
                    !path.exists(),
                    "{} is not a report's, so it is not replaced; give another folder",
                    path.display()
                );
            }
        }
        files.push(file(METRIC.to_owned(), self.metric.clone()));
        match edited(&folder.join(PAPER)) {
            Some(users_own) => {
                let kept = folder.join(PAPER);
                monitor.note(format_args!(
                    "Kept your {}; the report's own is {SPARE_PAPER}",
                    kept.display()
                ));
                // The user's file is written again, because writing a report removes any file that
                // the last report had and this one lacks.
                files.push(file(PAPER.to_owned(), users_own));
                files.push(file(SPARE_PAPER.to_owned(), sealed(paper)));
            }
            None => files.push(file(PAPER.to_owned(), sealed(paper))),
        }
        let files = monitored(files, monitor);
        match self.out {
            Some(_) => write_files(&folder, files).map(|()| folder),
            None => write_report(self.results, subfolder.as_deref(), files),
        }
    }
}

/// The text with its hash on a last line, from which [`edited`] can tell whether it has changed.
fn sealed(text: &str) -> String {
    format!("{text}{SEAL}{:016x}\n", xxh3_64(text.as_bytes()))
}

/// The content of a `paper.toml` that is not as a report wrote it. A link is never read, since a
/// stranger's folder could point it at any file.
fn edited(path: &Path) -> Option<Vec<u8>> {
    fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file)?;
    let bytes = fs::read(path).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let is_untouched = text.rsplit_once(SEAL).is_some_and(|(body, _)| sealed(body) == text);
    (!is_untouched).then_some(bytes)
}

/// A form of the text that is safe in a file's name on any system.
pub fn slug(text: &str) -> String {
    let safe = |it: char| if it.is_ascii_alphanumeric() { it.to_ascii_lowercase() } else { '-' };
    text.chars().take(MAX_SLUG_LENGTH).map(safe).collect()
}
