//! Where in a file each key stands, so that an error can name its line.

use std::collections::BTreeMap;
use std::fmt::Display;

use gridsweep_core::{Error, Result};
use toml::de::{DeTable, DeValue};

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

/// A file's keys with their positions.
pub struct Outline<'a> {
    origin: Option<&'a str>,
    /// The position of each line's end.
    line_ends: Vec<usize>,
    table: DeTable<'a>,
}

impl<'a> Outline<'a> {
    pub fn read(text: &'a str, origin: Option<&'a str>) -> Result<Self> {
        let line_ends = text.match_indices('\n').map(|(position, _)| position).collect();
        let mut outline = Self { origin, line_ends, table: DeTable::new() };
        outline.table = DeTable::parse(text).map_err(|error| outline.locate(&error))?.into_inner();
        Ok(outline)
    }

    /// The parser's own error, with its line.
    pub fn locate(&self, error: &toml::de::Error) -> Error {
        let line = self.line(error.span().unwrap_or_default().start);
        self.place(line).locate("", Error::new(error.message().trim_end()))
    }

    pub fn top(&self) -> Place {
        Place { own: self.lines_of(&self.table), ..self.place(1) }
    }

    /// The entry of `[[section]]` at this position, which the file must have.
    pub fn entry(&self, section: &str, position: usize) -> Place {
        let entry = self.table.get(section).and_then(|it| it.get_ref().get(position));
        let entry = entry.expect("an entry that was read from this file");
        Place {
            own: entry.get_ref().as_table().map(|it| self.lines_of(it)).unwrap_or_default(),
            inherited: self.lines_of(&self.table),
            ..self.place(self.line(entry.span().start))
        }
    }

    fn place(&self, line: usize) -> Place {
        Place { origin: self.origin.map(str::to_owned), line, ..Place::default() }
    }

    fn line(&self, position: usize) -> usize {
        self.line_ends.partition_point(|&end| end < position) + 1
    }

    fn lines_of(&self, table: &DeTable) -> BTreeMap<String, usize> {
        let mut lines = BTreeMap::new();
        for (key, value) in table {
            let name = canonical_key(key.get_ref());
            lines.insert(name.to_owned(), self.line(key.span().start));
            match value.get_ref() {
                DeValue::Table(inner) => {
                    for inner_key in inner.keys() {
                        let line = self.line(inner_key.span().start);
                        lines.insert(format!("{name}.{}", inner_key.get_ref()), line);
                    }
                }
                DeValue::Array(items) => {
                    for item in items {
                        if let Some(text) = item.get_ref().as_str() {
                            lines.insert(format!("{name}.{text}"), self.line(item.span().start));
                        }
                    }
                }
                _ => {}
            }
        }
        lines
    }
}
