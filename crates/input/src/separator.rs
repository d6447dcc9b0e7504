//! Works out which character separates the cells of a text file.

use crate::{is_missing, looks_numeric};

/// What separates one cell from the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Separator {
    /// A semicolon, which spreadsheets write in countries where the comma is the decimal mark.
    Semicolon,
    /// One tab.
    Tab,
    /// A comma.
    Comma,
    /// A vertical bar.
    Bar,
    /// Any run of white space, so that no cell can be empty.
    Spaces,
}

impl Separator {
    pub(crate) fn character(self) -> char {
        match self {
            Self::Semicolon => ';',
            Self::Tab => '\t',
            Self::Comma => ',',
            Self::Bar => '|',
            Self::Spaces => ' ',
        }
    }

    /// The separator that is used by the most lines, counting only those that hold a number. Later
    /// lines win a tie, because the first lines may be titles or headings.
    pub(crate) fn most_used<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let votes: Vec<Self> = lines.filter_map(Self::of_line).collect();
        let support = |choice: &Self| votes.iter().filter(|&vote| vote == choice).count();
        votes.iter().copied().max_by_key(support).unwrap_or(Self::Comma)
    }

    fn of_line(line: &str) -> Option<Self> {
        let unquoted: String = line.split('"').step_by(2).collect();
        let separates = |separator: &Self| match separator {
            Self::Tab => unquoted.contains('\t') && !unquoted.split('\t').any(is_spaced_numbers),
            Self::Comma => unquoted.contains(',') && !is_spaced_numbers(&unquoted),
            other => unquoted.contains(other.character()),
        };
        let marks = [Self::Semicolon, Self::Tab, Self::Comma, Self::Bar];
        let separator = marks.into_iter().find(separates).unwrap_or(Self::Spaces);
        let ends_cell = |c: char| c == separator.character() || c == '"' || c.is_whitespace();
        line.split(ends_cell).any(looks_numeric).then_some(separator)
    }
}

/// Whether this is like `1,5 2,5`, where the spaces separate and any commas are decimal marks.
fn is_spaced_numbers(text: &str) -> bool {
    let mut words = text.split_whitespace();
    words.clone().nth(1).is_some() && words.all(|word| looks_numeric(word) || is_missing(word))
}
