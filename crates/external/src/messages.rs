//! Keeps this machine's paths out of stored messages, which travel with the results.

use std::cmp::Reverse;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use gridsweep_core::Failure;

/// A path in a message starts and ends at one of these, or at white space.
const DELIMITERS: &str = "\"'`()[]{}<>,;=";

/// The failure of a program that runs in `folder` and imports from `search_path`, as it is stored.
pub fn portable(failure: Failure, folder: &Path, search_path: &[PathBuf]) -> Failure {
    let mut folders = search_path.to_vec();
    folders.push(folder.to_owned());
    // A worker sees its folder with the links resolved.
    folders.extend(folder.canonicalize());
    Failure { message: without_absolute_paths(&failure.message, &folders), ..failure }
}

/// Makes each path in one of `folders` relative to it, and cuts any other down to its last part.
fn without_absolute_paths(message: &str, folders: &[PathBuf]) -> String {
    let mut folders: Vec<&str> = folders.iter().filter_map(|it| it.to_str()).collect();
    // The innermost folder gives the shortest path.
    folders.sort_by_key(|folder| Reverse(folder.len()));
    let mut portable = String::new();
    let mut rest = message;
    while !rest.is_empty() {
        if let Some(inside) = folders.iter().find_map(|folder| strip_folder(rest, folder)) {
            rest = inside;
            if rest.is_empty() || rest.starts_with(is_delimiter) {
                portable.push('.');
            }
        }
        let (word, after) = rest.split_at(rest.find(is_delimiter).unwrap_or(rest.len()));
        let path = Path::new(word);
        match path.file_name() {
            // A lone `/2` is more likely arithmetic than a path.
            Some(name) if path.is_absolute() && path.components().count() > 2 => {
                portable += &format!(".../{}", name.display());
            }
            _ => portable += word,
        }
        let next_word = after.find(|it| !is_delimiter(it)).unwrap_or(after.len());
        portable += &after[..next_word];
        rest = &after[next_word..];
    }
    portable
}

fn is_delimiter(character: char) -> bool {
    character.is_whitespace() || DELIMITERS.contains(character)
}

/// What follows the folder's path, if the text starts with that.
fn strip_folder<'a>(text: &'a str, folder: &str) -> Option<&'a str> {
    let folder = folder.trim_end_matches(MAIN_SEPARATOR);
    if folder.is_empty() {
        return None;
    }
    let rest = text.strip_prefix(folder)?;
    if rest.is_empty() || rest.starts_with(is_delimiter) {
        return Some(rest);
    }
    rest.strip_prefix(MAIN_SEPARATOR)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn paths_are_shortened_and_all_else_stays() {
        let folders = ["/home/a b/".into(), "/home/a b/venv/lib".into()];
        for (message, portable) in [
            ("File \"/home/a b/mine.py\", line 5", "File \"mine.py\", line 5"),
            ("in /home/a b/venv/lib/numpy/é.py:3", "in numpy/é.py:3"),
            ("no file: '/scratch/me/w.npy' in /home/a b", "no file: '.../w.npy' in ."),
            ("  return a / b /2 + c/d/e\n", "  return a / b /2 + c/d/e\n"),
        ] {
            assert_eq!(without_absolute_paths(message, &folders), portable);
        }
    }
}
