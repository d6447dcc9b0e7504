//! The names of dependencies, which are shown to users, stored, and read back on other machines.

use std::fmt;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::files::ABSENT;

/// Something that a function can depend on.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Name {
    /// The interpreter and its standard library.
    Python,
    /// The code of an installed package or module.
    Package(String),
    /// A data file, by its path from a folder on Python's search path.
    Installed(PathBuf),
    /// Any other file, be it data or code.
    File(Place),
}

impl Name {
    /// Reads what `to_string` gives. Results of 0.2.0 may also name an environment variable or a
    /// folder, which give `None`.
    pub fn parse(text: &str) -> Option<Self> {
        Some(match text.split_once(' ') {
            None if text == "Python" => Self::Python,
            Some(("package", package)) => Self::Package(package.to_owned()),
            Some(("installed", path)) => Self::Installed(path.into()),
            Some(("variable" | "folder", _)) => return None,
            _ => Self::File(Place::parse(text)),
        })
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Python => write!(f, "Python"),
            Self::Package(package) => write!(f, "package {package}"),
            Self::Installed(path) => write!(f, "installed {}", with_slashes(path)),
            Self::File(place) => match Self::parse(&place.to_string()) {
                Some(Self::File(_)) => write!(f, "{place}"),
                // A file may well be called `package list.txt`.
                _ => write!(f, "./{place}"),
            },
        }
    }
}

/// Where a file is.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Place {
    /// Its path from the experiment's folder.
    relative: PathBuf,
    /// Its full path, if it is outside that folder and was opened by that path. Nothing shows
    /// whether such a path is fixed or was made from `__file__`, so after a move either may hold.
    absolute: Option<PathBuf>,
}

impl Place {
    /// The place of a full path, for an experiment in `folder`.
    pub fn of(path: &Path, folder: &Path) -> Self {
        if let Ok(relative) = path.strip_prefix(folder) {
            return Self { relative: relative.to_owned(), absolute: None };
        }
        let relative = pathdiff::diff_paths(path, folder).unwrap_or_else(|| path.to_owned());
        Self { relative, absolute: Some(path.to_owned()) }
    }

    fn parse(text: &str) -> Self {
        if let Some((relative, absolute)) =
            text.strip_suffix(')').and_then(|text| text.split_once(" (at "))
            && Path::new(absolute).is_absolute()
        {
            return Self { relative: relative.into(), absolute: Some(absolute.into()) };
        }
        Self { relative: text.into(), absolute: None }
    }

    /// The `hash` of what is there. If its two paths lead to different things, it has both hashes.
    pub fn state(&self, folder: &Path, mut hash: impl FnMut(&Path) -> String) -> String {
        let by_relative = hash(&folder.join(&self.relative));
        let Some(absolute) = &self.absolute else {
            return by_relative;
        };
        let by_absolute = hash(absolute);
        if by_absolute == ABSENT || by_absolute == by_relative {
            by_relative
        } else if by_relative == ABSENT {
            by_absolute
        } else {
            format!("{by_relative} {by_absolute}")
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let relative = with_slashes(&self.relative);
        match &self.absolute {
            Some(absolute) => write!(f, "{relative} (at {})", absolute.display()),
            None => write!(f, "{relative}"),
        }
    }
}

/// A relative path with forward slashes, which every system can read.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_read_back_as_the_same_kind_of_thing() {
        let place = |path: &str| Place::of(Path::new(path), Path::new("/home/sweep"));
        for (name, text) in [
            (Name::Python, "Python"),
            (Name::Package("numpy".into()), "package numpy"),
            (Name::Installed("solver/table.csv".into()), "installed solver/table.csv"),
            (Name::File(place("/home/sweep/w (at noon)")), "w (at noon)"),
            (Name::File(place("/home/sweep/../w.npy")), "../w.npy"),
            (Name::File(place("/home/w.npy")), "../w.npy (at /home/w.npy)"),
        ] {
            assert_eq!(name.to_string(), text);
            assert_eq!(Name::parse(text), Some(name));
        }
        let awkward = Name::File(place("/home/sweep/package list")).to_string();
        assert!(matches!(Name::parse(&awkward), Some(Name::File(_))));
    }
}
