//! Where in a file each key stands, so that an error can name its line.

use std::collections::BTreeMap;
use std::fmt::Display;

use gridsweep_core::{Error, Result};
use gridsweep_input::Field;

use super::kind::canonical_key;

/// Why an entry cannot be made. `Place::explain` turns it into an error that names the line.
#[derive(Debug)]
pub struct Fault {
    /// The key to blame, such as `x` or `where.tasks`. It is empty for the entry as a whole.
    key: String,
    error: Error,
    /// Whether the entry is sound, and its results merely hold nothing that it could show.
    pub is_lack_of_data: bool,
}

/// The result of a step in making an entry.
pub type Outcome<T> = Result<T, Fault>;

impl Fault {
    pub fn new(key: &str, cause: impl Display) -> Self {
        Self { key: key.to_owned(), error: Error::new(cause), is_lack_of_data: false }
    }

    pub fn lack_of_data(cause: impl Display) -> Self {
        Self {
            is_lack_of_data: true,
            ..Self::new("", format!("there is nothing to show: {cause}"))
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { key: String::new(), error, is_lack_of_data: false }
    }
}

/// Turns an error into a fault of one key, so that the message can name that key's line.
pub trait Blame<T> {
    fn blame(self, key: &str) -> Outcome<T>;
}

impl<T> Blame<T> for Result<T> {
    fn blame(self, key: &str) -> Outcome<T> {
        self.map_err(|error| Fault { key: key.to_owned(), ..error.into() })
    }
}

/// The lines of an entry, or of the top of a file.
#[derive(Debug, Clone, Default)]
pub struct Place {
    origin: Option<String>,
    line: usize,
    /// The line of each key. A key of an inner table is stored as `table.key`, and a string in a
    /// list as `list.text`.
    own: BTreeMap<String, usize>,
    /// The same for the keys at the top of the file, from which an entry has its defaults.
    inherited: BTreeMap<String, usize>,
}

impl Place {
    /// A place that starts on `line`, and has these `fields`.
    pub fn new(origin: Option<&str>, line: usize, fields: &[Field]) -> Self {
        let origin = origin.map(str::to_owned);
        Self { origin, line, own: lines_of(fields), inherited: BTreeMap::new() }
    }

    /// The place of an entry of the file whose top this is.
    pub fn of_entry(&self, entry: Field) -> Self {
        let fields = entry.fields().unwrap_or_default();
        let place = Self::new(self.origin.as_deref(), entry.line(), &fields);
        Self { inherited: self.own.clone(), ..place }
    }

    /// The keys that are written in the entry itself.
    pub fn own_keys(&self) -> impl Iterator<Item = &str> {
        self.own.keys().map(String::as_str).filter(|key| !key.contains('.'))
    }

    /// Puts the place of `key` in front of an error.
    pub fn locate(&self, key: &str, error: Error) -> Error {
        let outer_key = key.split('.').next().unwrap_or(key);
        let lines = [&self.own, &self.inherited];
        let line =
            lines.iter().find_map(|it| it.get(key).or(it.get(outer_key))).unwrap_or(&self.line);
        match &self.origin {
            Some(origin) => error.at(format_args!("{origin}: line {line}")),
            None if outer_key.is_empty() => error,
            None => error.at(format_args!("`{outer_key}`")),
        }
    }

    /// Turns a fault into an error that says where the key to blame is.
    pub fn explain<T>(&self, outcome: Outcome<T>) -> Result<T> {
        outcome.map_err(|fault| self.locate(&fault.key, fault.error))
    }
}

fn lines_of(fields: &[Field]) -> BTreeMap<String, usize> {
    let mut lines = BTreeMap::new();
    for field in fields {
        let name = canonical_key(field.name);
        lines.insert(name.to_owned(), field.line());
        for inner in field.fields().unwrap_or_default() {
            lines.insert(format!("{name}.{}", inner.name), inner.line());
        }
        for item in field.items_if_any() {
            if let Ok(text) = item.text() {
                lines.insert(format!("{name}.{text}"), item.line());
            }
        }
    }
    lines
}
