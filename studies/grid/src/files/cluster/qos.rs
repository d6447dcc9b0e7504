//! The output of `sacctmgr show qos`: a row for each QOS, with or without `--parsable2`.

use std::path::Path;

use gridsweep_core::{Error, Result, require};
use gridsweep_input::{excerpt, read_text};

use crate::cluster::{Definition, Place, Subject};

const ADVICE: &str = "the QOS come from `sacctmgr --parsable2 show qos`";

pub fn read_qos(path: &Path) -> Result<Vec<Definition>> {
    let text = read_text(path)?;
    let mut lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()).peekable();
    let is_name = |word: &str| word.eq_ignore_ascii_case("name");
    let is_heading = |line: &str| {
        let words = || line.split(|it: char| !it.is_ascii_alphanumeric());
        words().any(is_name) && words().any(|word| word.eq_ignore_ascii_case("priority"))
    };
    let Some((heading, _)) = lines.find(|(line, _)| is_heading(line)) else {
        let cause = format!("{}: no heading has Name and Priority", path.display());
        return Err(Error::new(cause).advise(ADVICE));
    };
    let layout = match lines.next_if(|(line, _)| line.trim_start().starts_with("--")) {
        Some((rule, _)) => Layout::Aligned(rule),
        None => Layout::Delimited(heading.chars().find(|it| "|;\t,".contains(*it)).unwrap_or('|')),
    };
    let keys = layout.cells(heading);
    let mut place = Place::named(&path.display().to_string());
    let mut definitions = Vec::new();
    for (line, number) in lines {
        place.line = number;
        let cells = layout.cells(line);
        if cells.iter().all(|cell| cell.is_empty()) {
            continue;
        }
        let [found, expected] = [cells.len(), keys.len()];
        require!(
            found == expected,
            "{place}: it has {found} fields, and the heading has {expected}; {ADVICE}"
        );
        let mut definition = Definition::new(Subject::Qos, "", place.clone());
        for (key, cell) in keys.iter().zip(cells).filter(|(_, cell)| !cell.is_empty()) {
            require!(!cell.ends_with('+'), "{place}: {} is cut short; {ADVICE}", excerpt(cell));
            if is_name(key) {
                cell.clone_into(&mut definition.name);
            } else {
                definition.set(key, cell);
            }
        }
        definitions.push(definition);
    }
    Ok(definitions)
}

enum Layout<'a> {
    Delimited(char),
    /// The line of dashes that shows where the columns are.
    Aligned(&'a str),
}

impl Layout<'_> {
    fn cells<'a>(&self, line: &'a str) -> Vec<&'a str> {
        let rule = match self {
            Self::Delimited(delimiter) => {
                return line.split(*delimiter).map(super::unquoted).collect();
            }
            Self::Aligned(rule) => rule,
        };
        let mut rest = line;
        let next_cell = |dashes: &str| {
            let (cell, after) = rest.split_at(rest.floor_char_boundary(dashes.len()));
            rest = after;
            cell.trim()
        };
        rule.split_inclusive(' ').map(next_cell).collect()
    }
}
