//! Writes a set of files, such as a report, in place of the last such set.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use gridsweep_core::Result;

use crate::files::{self, Staged, cannot};
use crate::folder::refuse_link;
use crate::{Folder, REPORT};

/// The file that lists the last set's files, so that writing the next set removes no others.
const MANIFEST: &str = ".files";

/// Writes a report into a results folder, as [`write_files`] does, and gives the report's folder.
/// That is `report/`, or the `subfolder` within it if one is given.
pub fn write_report<F>(
    results: &Path,
    subfolder: Option<&str>,
    files: impl IntoIterator<Item = (String, F)>,
) -> Result<PathBuf>
where
    F: FnOnce(&mut dyn Write) -> io::Result<()>,
{
    let results = Folder::at(results);
    let _lock = results.lock()?;
    let mut folder = results.subfolder(REPORT)?;
    for path in files::files_under(&folder)? {
        if files::is_temporary(&path) {
            files::remove(&path)?;
        }
    }
    if let Some(name) = subfolder {
        folder = within(&folder, name)?;
        refuse_link(&folder)?;
    }
    write_files(&folder, files)?;
    Ok(folder)
}

/// Writes `files`, each a path within `folder` and what fills it, and removes those of the last
/// set that this one lacks. Nothing changes unless every file can be written, and nothing is
/// written through a link.
pub fn write_files<F>(folder: &Path, files: impl IntoIterator<Item = (String, F)>) -> Result<()>
where
    F: FnOnce(&mut dyn Write) -> io::Result<()>,
{
    let mut names = BTreeSet::new();
    let mut staged = Vec::new();
    for (name, fill) in files {
        staged.push(stage(folder, &name, fill)?);
        names.insert(name);
    }
    let manifest = folder.join(MANIFEST);
    let earlier = fs::read_to_string(&manifest).unwrap_or_default();
    let listing: String = names.iter().map(|name| format!("{name}\n")).collect();
    staged.push(Staged::write(manifest, |file| file.write_all(listing.as_bytes()))?);
    for file in staged {
        file.commit()?;
    }
    // The folder may have come from somebody else, so its list is trusted only within it.
    for name in earlier.lines().filter(|name| !names.contains(*name)) {
        if let Ok(path) = within(folder, name)
            && path.is_file()
        {
            files::remove(&path)?;
        }
    }
    Ok(())
}

/// Whether [`write_files`] has written a set into `folder`.
pub fn holds_files(folder: &Path) -> bool {
    folder.join(MANIFEST).exists()
}

/// As [`write_files`], but it keeps no list and removes nothing.
pub fn replace_files<F>(folder: &Path, files: impl IntoIterator<Item = (String, F)>) -> Result<()>
where
    F: FnOnce(&mut dyn Write) -> io::Result<()>,
{
    let staged = files.into_iter().map(|(name, fill)| stage(folder, &name, fill));
    staged.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(Staged::commit)
}

fn stage(
    folder: &Path,
    name: &str,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<Staged> {
    let path = within(folder, name)?;
    let parent = path.parent().unwrap_or(folder);
    fs::create_dir_all(parent).map_err(cannot("create", parent))?;
    Staged::write(path, fill)
}

/// The path of `name` in `folder`, unless it would lead anywhere else.
fn within(folder: &Path, name: &str) -> Result<PathBuf> {
    let mut path = folder.to_owned();
    for (depth, component) in Path::new(name).components().enumerate() {
        gridsweep_core::require!(
            matches!(component, Component::Normal(_)),
            "`{name}` is not a path within {}",
            folder.display()
        );
        if depth > 0 {
            refuse_link(&path)?;
        }
        path.push(component);
    }
    Ok(path)
}
