//! The files that a path or a pattern in an experiment stands for.

use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern, glob_with};
use gridsweep_core::{Error, Result, require};

/// The files that `pattern` matches. A relative pattern gives paths relative to `folder`, as the
/// experiment would spell them, so that moving the folder changes no seed.
pub(super) fn matching_files(pattern: &str, folder: &Path) -> Result<Vec<String>> {
    if folder.join(pattern).is_file() {
        return Ok(vec![spelling(Path::new(pattern))]);
    }
    require!(
        !folder.join(pattern).is_dir(),
        "`{pattern}` is a folder; for the files in it, write `{}`",
        spelling(&Path::new(pattern).join("*"))
    );
    // The folder is put before a relative pattern, escaped so that a `[` or `*` in its own name is
    // no wildcard, and is stripped from each match again. An absolute pattern needs no base.
    let base = if Path::new(pattern).is_absolute() {
        PathBuf::new()
    } else {
        std::path::absolute(folder.join(".")).map_err(Error::new)?
    };
    let full_pattern = Path::new(&Pattern::escape(&base.to_string_lossy())).join(pattern);
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let matches = glob_with(&full_pattern.to_string_lossy(), options)
        .map_err(|error| Error::new(format!("`{pattern}` is not a pattern: {}", error.msg)))?;
    let mut paths = Vec::new();
    for path in matches {
        let path = path.map_err(Error::new)?;
        if path.is_file() {
            paths.push(spelling(path.strip_prefix(&base).unwrap_or(&path)));
        }
    }
    require!(
        !paths.is_empty(),
        "no file matches `{}`; paths start from the experiment's folder",
        folder.join(pattern).display()
    );
    Ok(paths)
}

/// One text for a path on every system.
fn spelling(path: &Path) -> String {
    let tidy: PathBuf = path.strip_prefix(".").unwrap_or(path).components().collect();
    tidy.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
