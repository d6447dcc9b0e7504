//! Where a Python finds its packages, and what they hold.
//!
//! A package is hashed by its code and not by its version. That also notices an edit in place, or
//! a new build under the old number, and needs no metadata, which a folder on `PYTHONPATH` lacks.

use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;

use super::files::{ABSENT, Files, hash_of_texts};
use super::name::{Name, Place, with_slashes};

const CODE_EXTENSIONS: [&str; 4] = ["py", "pyc", "so", "pyd"];

/// The Python that a worker runs in, as the worker describes it.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Installation {
    /// Its implementation and minor version, which stand for the standard library.
    pub version: String,
    /// The experiment's folder.
    pub folder: PathBuf,
    /// The folder of the function's file, where an import looks first.
    script_folder: PathBuf,
    /// Where an import looks next, leaving out the standard library.
    pub search_path: Vec<PathBuf>,
}

impl Installation {
    /// The name under which a file that was read is recorded.
    pub(super) fn name_of(&self, path: &Path) -> Name {
        self.installed_name_of(path).unwrap_or_else(|| Name::File(Place::of(path, &self.folder)))
    }

    /// A name that leads back to the file by way of the search path, if there is one.
    fn installed_name_of(&self, path: &Path) -> Option<Name> {
        let roots = self.search_path.iter().filter(|root| path.starts_with(root));
        let root = roots.max_by_key(|root| root.as_os_str().len())?;
        // The user's own files are not installed, even if the search path takes them in.
        for own in [&self.folder, &self.script_folder] {
            if path.starts_with(own) && own.starts_with(root) {
                return None;
            }
        }
        let inside = path.strip_prefix(root).ok()?;
        if inside.components().any(|part| part == Component::ParentDir) {
            return None;
        }
        if !is_code(path) {
            let leads_back = self.find_installed(inside)? == path;
            return leads_back.then(|| Name::Installed(inside.to_owned()));
        }
        let first = inside.iter().next()?.to_str()?;
        let package = module_name(first);
        let leads_back = self.locate(package).contains(&root.join(first));
        leads_back.then(|| Name::Package(package.to_owned()))
    }

    /// The first file on the search path with this relative path.
    pub(super) fn find_installed(&self, inside: &Path) -> Option<PathBuf> {
        self.search_path.iter().map(|root| root.join(inside)).find(|path| path.is_file())
    }

    /// Hashes all the code of the package or module that this name would import.
    pub(super) fn hash_package(&self, package: &str, files: &mut Files) -> String {
        let mut texts = Vec::new();
        for location in self.locate(package) {
            let root = location.parent().unwrap_or(&location);
            for path in code_files(&location) {
                texts.push(with_slashes(path.strip_prefix(root).unwrap_or(&path)));
                texts.push(files.hash(&path));
            }
        }
        if texts.is_empty() { ABSENT.to_owned() } else { hash_of_texts(&texts) }
    }

    /// What an import of this name finds: the first package or module, or failing that every
    /// plain folder of the name, which together make a namespace package.
    fn locate(&self, package: &str) -> Vec<PathBuf> {
        let mut namespace = Vec::new();
        for root in [&self.script_folder].into_iter().chain(&self.search_path) {
            let folder = root.join(package);
            if folder.join("__init__.py").is_file() {
                return vec![folder];
            }
            let mut modules = entries(root);
            modules.retain(|path| is_code(path) && module_name(file_name(path)) == package);
            if !modules.is_empty() {
                return modules;
            }
            if folder.is_dir() {
                namespace.push(folder);
            }
        }
        namespace
    }
}

/// The code at or under a path, in order.
fn code_files(path: &Path) -> Vec<PathBuf> {
    if is_code(path) {
        return vec![path.to_owned()];
    }
    let mut files = Vec::new();
    for entry in entries(path) {
        if is_code(&entry) {
            files.push(entry);
        } else if may_be_subpackage(&entry) {
            files.extend(code_files(&entry));
        }
    }
    files
}

fn may_be_subpackage(path: &Path) -> bool {
    if !path.is_dir() || file_name(path) == "__pycache__" {
        return false;
    }
    // A link back to a folder above it would be followed for ever.
    !path.is_symlink() || !leads_up(path)
}

fn leads_up(link: &Path) -> bool {
    let target = link.canonicalize().ok();
    link.ancestors().skip(1).any(|above| above.canonicalize().ok() == target)
}

/// What a folder holds, sorted. An unreadable folder counts as empty, as it does for Python.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn is_code(path: &Path) -> bool {
    path.extension().is_some_and(|extension| CODE_EXTENSIONS.iter().any(|&it| extension == it))
}

fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// The name by which a file such as `fast.cpython-311-x86_64-linux-gnu.so` is imported.
fn module_name(file_name: &str) -> &str {
    file_name.split_once('.').map_or(file_name, |(name, _)| name)
}
