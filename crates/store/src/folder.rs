//! A results folder. It is claimed before use and locked while it changes, and nothing is written
//! through a symbolic link, which could lead out of it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use gridsweep_core::{Error, Result, require};

use crate::files::{self, Staged, cannot, random_hex};
use crate::{OVERHEAD_PROVENANCE, PARTS, PROVENANCE, Provenance};

/// The file that says that a folder is a results folder. It is also the one that is locked.
const MARKER: &str = ".gridsweep";

/// A results folder.
///
/// A process holds its lock while it has a file half written: a shared lock for a part, and an
/// exclusive one for anything else. Whoever has the exclusive lock therefore knows that any
/// temporary file was left by a process that died.
pub struct Folder {
    path: PathBuf,
}

impl Folder {
    /// A folder that is only to be read. It need not exist.
    pub fn at(path: &Path) -> Self {
        Self { path: path.to_owned() }
    }

    /// Makes `path` a results folder, unless it holds other things, and checks that it can be
    /// written and locked.
    pub fn claim(path: &Path) -> Result<Self> {
        fs::create_dir_all(path).map_err(cannot("create", path))?;
        // Shards may claim a new folder at the same moment. The marker is the first file that any
        // of them makes, and is looked for only after the listing, so all of them pass the check.
        let is_empty = fs::read_dir(path).map_err(cannot("read", path))?.next().is_none();
        require!(
            is_empty || Self::is_results(path),
            "{} is not empty, and is not a results folder; choose another with --out",
            path.display()
        );
        let folder = Self::at(path);
        match folder.marker()?.try_lock() {
            Err(TryLockError::Error(error)) => Err(folder.cannot_lock(error)),
            Ok(()) | Err(TryLockError::WouldBlock) => Ok(folder),
        }
    }

    /// Whether `path` is a results folder. A copy made with `cp *` lacks the hidden marker, so a
    /// readable provenance counts too.
    pub fn is_results(path: &Path) -> bool {
        let records = [PROVENANCE, OVERHEAD_PROVENANCE];
        path.join(MARKER).exists()
            || records.iter().any(|name| Provenance::read(&path.join(name)).is_ok())
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Takes the exclusive lock, waiting until no other process is changing the folder. Dropping
    /// the returned file releases the lock.
    pub fn lock(&self) -> Result<File> {
        let marker = self.marker()?;
        marker.lock().map_err(|error| self.cannot_lock(error))?;
        Ok(marker)
    }

    /// Takes the shared lock, under which several processes may add parts at once.
    pub(crate) fn lock_shared(&self) -> Result<File> {
        let marker = self.marker()?;
        marker.lock_shared().map_err(|error| self.cannot_lock(error))?;
        Ok(marker)
    }

    /// The path of something in the folder that is to be written in or removed from. The folder
    /// may be a stranger's, so a link, which could lead anywhere, is refused.
    pub fn inner(&self, name: &str) -> Result<PathBuf> {
        let path = self.path.join(name);
        refuse_link(&path)?;
        Ok(path)
    }

    /// As `inner`, for a subfolder, which is created if it does not exist.
    pub fn subfolder(&self, name: &str) -> Result<PathBuf> {
        let path = self.inner(name)?;
        fs::create_dir_all(&path).map_err(cannot("create", &path))?;
        Ok(path)
    }

    /// Writes a new file with this extension among the parts.
    pub(crate) fn add_to_parts(&self, extension: &str, bytes: &[u8]) -> Result<()> {
        // Names sort by age, and differ among processes and hosts.
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
        let name = format!("{now:020}-{}.{extension}", random_hex());
        let _lock = self.lock_shared()?;
        let path = self.subfolder(PARTS)?.join(name);
        Staged::write(path, |file| file.write_all(bytes))?.commit()
    }

    /// The paths of the files with this extension among the parts, from the oldest.
    pub(crate) fn among_parts(&self, extension: &str) -> Result<Vec<PathBuf>> {
        let mut paths = files::entries(&self.path.join(PARTS))?;
        paths.retain(|path| path.extension().is_some_and(|own| own == extension));
        Ok(paths)
    }

    /// The files that killed processes left half written. The caller must hold the lock.
    pub(crate) fn dead_files(&self) -> Result<Vec<PathBuf>> {
        let mut paths = files::entries(&self.path)?;
        paths.extend(files::entries(&self.inner(PARTS)?)?);
        paths.retain(|path| files::is_temporary(path));
        Ok(paths)
    }

    fn marker(&self) -> Result<File> {
        let path = self.inner(MARKER)?;
        // Windows locks only a file that is open for reading or writing, not one for appending.
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        options.open(&path).map_err(cannot("write", &path))
    }

    fn cannot_lock(&self, error: std::io::Error) -> Error {
        cannot("lock", &self.path)(error)
            .advise("choose an --out on a file system that supports flock")
    }
}

pub(crate) fn refuse_link(path: &Path) -> Result<()> {
    require!(
        !path.is_symlink(),
        "{} is a symbolic link, and gridsweep writes through none in a results folder; remove it",
        path.display()
    );
    Ok(())
}
