//! Writing files so that a crash or a full disk leaves no half of one.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use gridsweep_core::{Error, ErrorKind, Result};

/// A temporary file's name repeats only this much of its destination's, so that it is never too
/// long where the destination's is not.
const NAME_CHARACTERS_KEPT: usize = 48;

/// Turns a failure to do `action`, such as "read", to `path` into an error for the user.
pub fn cannot(action: &str, path: &Path) -> impl Fn(io::Error) -> Error {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    move |error| {
        let advice = match error.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => {
                ". The disk is full: free some space and run again. What was there is kept"
            }
            _ => "",
        };
        Error::new(format!("cannot {action} {}: {error}{advice}", path.display()))
            .with_kind(ErrorKind::Io)
    }
}

/// A path as text, for a setting or a script.
pub fn path_text(path: &Path) -> Result<&str> {
    path.to_str().ok_or_else(|| Error::new(format!("{} is not a Unicode path", path.display())))
}

/// A path as it must be typed in a shell, for a command that a message suggests.
pub fn quoted(path: impl AsRef<Path>) -> String {
    let text = path.as_ref().to_string_lossy().replace('\0', "");
    shlex::try_quote(&text).expect("only a NUL cannot be quoted").into_owned()
}

/// Writes a file that a user named, whole or not at all.
pub fn replace_file(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let earlier = fs::metadata(path).ok();
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
        // A pipe or a device, such as /dev/stdout, has no content to replace.
        let mut stream = BufWriter::new(File::create(path).map_err(cannot("write", path))?);
        return fill(&mut stream).and_then(|()| stream.flush()).map_err(cannot("write", path));
    }
    // A user who names a link means the file behind it.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    fs::create_dir_all(target.parent().unwrap_or(&target)).map_err(cannot("write", path))?;
    let staged = Staged::write(target, fill)?;
    if let Some(earlier) = earlier {
        staged.set_permissions(earlier.permissions())?;
    }
    staged.commit()
}

/// A file that takes its name only once it is whole and on disk. Dropped before that, it vanishes.
///
/// It replaces a symbolic link of that name, and never writes through one.
pub struct Staged {
    path: PathBuf,
    temporary: PathBuf,
}

impl Staged {
    /// Has `fill` write the content that `path` is to have.
    pub fn write(
        path: PathBuf,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let stem: String = name.chars().take(NAME_CHARACTERS_KEPT).collect();
        let temporary = path.with_file_name(format!(".{stem}.{}.tmp", random_hex()));
        let file = File::create_new(&temporary).map_err(cannot("write", &path))?;
        let staged = Self { path, temporary };
        fill_and_sync(file, fill).map_err(cannot("write", &staged.path))?;
        Ok(staged)
    }

    /// Says who may read, write and run the file.
    pub fn set_permissions(&self, permissions: fs::Permissions) -> Result<()> {
        fs::set_permissions(&self.temporary, permissions).map_err(cannot("write", &self.path))
    }

    /// Gives the file its name.
    pub fn commit(self) -> Result<()> {
        fs::rename(&self.temporary, &self.path).map_err(cannot("write", &self.path))
    }

    pub(crate) fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(crate) fn temporary(&self) -> &Path {
        &self.temporary
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        // After a commit there is nothing left to remove.
        let _ = fs::remove_file(&self.temporary);
    }
}

fn fill_and_sync(
    file: File,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(1 << 16, Witness { file, cause: None });
    let filled = fill(&mut writer).and_then(|()| writer.flush());
    let (witness, _) = writer.into_parts();
    match witness.cause {
        Some(cause) => Err(cause),
        None => filled.and_then(|()| witness.file.sync_all()),
    }
}

/// A file that remembers why a write failed, since polars turns the reason into mere text.
struct Witness {
    file: File,
    cause: Option<io::Error>,
}

impl Write for Witness {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.file.write(bytes) {
            Err(error) if error.kind() != io::ErrorKind::Interrupted => {
                Err(self.cause.insert(error).kind().into())
            }
            written => written,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Sixteen digits that differ among calls, processes and hosts.
pub(crate) fn random_hex() -> String {
    format!("{:016x}", RandomState::new().hash_one(std::process::id()))
}

/// Whether a file's name is one that gridsweep gives to a file that it has not finished.
pub(crate) fn is_temporary(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let Some(inner) = name.strip_prefix('.').and_then(|rest| rest.strip_suffix(".tmp")) else {
        return false;
    };
    let ending = inner.rsplit('.').next().unwrap_or_default();
    let is_random = ending.len() == 16 && ending.bytes().all(|digit| digit.is_ascii_hexdigit());
    // A folder of format 1 may hold such files named `.NAME.tmp`, with no random part.
    is_random || ["parquet", "json", "part"].contains(&ending)
}

/// What a folder holds, in order of name. A folder that does not exist holds nothing.
pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        listing => listing.map_err(cannot("read", folder))?,
    };
    let mut paths = Vec::new();
    for entry in listing {
        paths.push(entry.map_err(cannot("read", folder))?.path());
    }
    paths.sort();
    Ok(paths)
}

/// The last part of a path.
pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether `path` is itself a folder, and not a link to one.
pub(crate) fn is_real_folder(path: &Path) -> bool {
    path.is_dir() && !path.is_symlink()
}

/// Every file and link under `path`, or `path` itself if it is not a folder. It follows no link.
pub(crate) fn files_under(path: &Path) -> Result<Vec<PathBuf>> {
    if !is_real_folder(path) {
        let exists = path.symlink_metadata().is_ok();
        return Ok(if exists { vec![path.to_owned()] } else { Vec::new() });
    }
    let mut files = Vec::new();
    for entry in entries(path)? {
        files.extend(files_under(&entry)?);
    }
    Ok(files)
}

/// Removes a file, a link or a whole folder, and gives the bytes that this frees.
pub(crate) fn remove(path: &Path) -> Result<u64> {
    let mut bytes = 0;
    for file in files_under(path)? {
        bytes += file.symlink_metadata().map_err(cannot("read", &file))?.len();
    }
    let removed =
        if is_real_folder(path) { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    match removed {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(cannot("remove", path)(error)),
        _ => Ok(bytes),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_fails_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("plan.csv");
        fs::write(&path, "old").unwrap();
        let error = replace_file(&path, |file| {
            file.write_all(&[b'x'; 1 << 20])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(error.unwrap_err().to_string().contains("disk is full"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(entries(folder.path()).unwrap(), [path]);
    }
}
