//! `previous/`, which keeps one copy of each table that a later one displaced.

use std::fs;
use std::path::{Path, PathBuf};

use gridsweep_core::Result;
use gridsweep_input::hash_file;

use crate::files::{self, cannot};
use crate::folder::refuse_link;
use crate::{Folder, PREVIOUS, Provenance, REPORT};

const MOVING: &str = ".moving";

/// Moves the `tables`, their `record` and the report into a folder under `previous/`, and gives
/// its path. The caller must hold the lock.
pub(crate) fn archive(folder: &Folder, tables: &[&str], record: &str) -> Result<PathBuf> {
    let previous = folder.subfolder(PREVIOUS)?;
    // If the program is killed part way, the next call finishes the same move.
    let moving = previous.join(MOVING);
    refuse_link(&moving)?;
    fs::create_dir_all(&moving).map_err(cannot("create", &moving))?;
    for name in tables.iter().chain(&[REPORT, record]) {
        let path = folder.path().join(name);
        if path.symlink_metadata().is_ok() {
            fs::rename(&path, moving.join(name)).map_err(cannot("move", &path))?;
        }
    }

    let archives = numbered_folders(&previous)?;
    if let Some(twin) = find_twin(&moving, &archives, record) {
        keep_report(&moving.join(REPORT), twin)?;
        files::remove(&moving)?;
        return Ok(twin.to_owned());
    }
    let last = archives.iter().filter_map(|path| number_of(path)).max().unwrap_or(0);
    let archive = previous.join(last.saturating_add(1).to_string());
    fs::rename(&moving, &archive).map_err(cannot("create", &archive))?;
    Ok(archive)
}

/// Whether a killed process left some tables half moved.
pub(crate) fn is_unfinished(folder: &Folder) -> bool {
    folder.path().join(PREVIOUS).join(MOVING).exists()
}

fn number_of(path: &Path) -> Option<u64> {
    path.file_name()?.to_str()?.parse().ok()
}

fn numbered_folders(previous: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = files::entries(previous)?;
    paths.retain(|path| number_of(path).is_some());
    Ok(paths)
}

/// Finds an archive that already holds undamaged copies of the tables in `moving`.
fn find_twin<'a>(moving: &Path, archives: &'a [PathBuf], record: &str) -> Option<&'a Path> {
    let own = Provenance::read(&moving.join(record)).ok()?;
    own.check_tables(moving).ok()?;
    // A killed move may have left files here that the record does not cover.
    let is_covered = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        own.tables.contains_key(&*name) || name == record || name == REPORT
    };
    if !files::entries(moving).ok()?.iter().all(is_covered) {
        return None;
    }
    let is_twin = |archive: &&PathBuf| {
        let other = Provenance::read(&archive.join(record));
        files::is_real_folder(archive)
            && other.is_ok_and(|other| other.tables == own.tables)
            && own.check_tables(archive).is_ok()
    };
    archives.iter().find(is_twin).map(PathBuf::as_path)
}

/// Moves a report, which may hold a user's own files, into `archive`, unless an identical report is
/// already there.
fn keep_report(report: &Path, archive: &Path) -> Result<()> {
    if report.symlink_metadata().is_err() {
        return Ok(());
    }
    let mut place = archive.join(REPORT);
    for copy in 2.. {
        if place.symlink_metadata().is_err() {
            break;
        }
        if contents(&place)? == contents(report)? {
            return Ok(());
        }
        place = archive.join(format!("{REPORT}-{copy}"));
    }
    fs::rename(report, &place).map_err(cannot("move", report))
}

/// Each path under `folder`, with the file's hash or the link's target.
fn contents(folder: &Path) -> Result<Vec<(PathBuf, String)>> {
    let mut contents = Vec::new();
    for path in files::files_under(folder)? {
        let content = match fs::read_link(&path) {
            Ok(target) => target.display().to_string(),
            Err(_) => hash_file(&path)?,
        };
        contents.push((path.strip_prefix(folder).unwrap_or(&path).to_owned(), content));
    }
    Ok(contents)
}
