//! Why something that a user asked for could not be done.

use std::fmt::Display;

/// An error: the place, the cause and, where there is one, the fix.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What went wrong, for callers that treat some errors differently.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A name, a value or a file's content is wrong.
    Input,
    /// A file or folder could not be read or written.
    Io,
    /// Stored results are not as they were written.
    Damaged,
    /// Stored results cannot be recomputed, because a rule or an input has changed since.
    Outdated,
    /// An algorithm failed.
    Algorithm,
    /// The work needs more memory than this process may have.
    Memory,
    /// The work would run code that came with somebody's results.
    Untrusted,
    /// The caller asked to stop.
    Cancelled,
}

/// A result whose error is an [`Error`] unless another is named.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error of the kind [`ErrorKind::Input`].
    pub fn new(cause: impl Display) -> Self {
        Self { kind: ErrorKind::Input, message: cause.to_string() }
    }

    /// The same error, as one of another kind.
    pub fn with_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// Puts the place where it happened in front.
    pub fn at(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// Adds what the user can do about it.
    pub fn advise(self, advice: impl Display) -> Self {
        Self { message: format!("{}; {advice}", self.message), ..self }
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

/// Returns early with a formatted [`Error`] unless the condition holds.
#[macro_export]
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::new(format_args!($($message)+)).into());
        }
    };
}

/// Longer input is cut to this many characters, since the edit distance takes quadratic time.
const LONGEST_NAME: usize = 200;
const MOST_CHOICES_LISTED: usize = 40;

/// The error for a name that must be exactly one of those `known`, and is not. It suggests the
/// nearest, even where [`find_named`] would accept that as another spelling.
pub fn unknown_name(noun: &str, name: &str, known: &[impl AsRef<str>]) -> Error {
    match find_named(noun, name, known.iter().map(AsRef::as_ref)) {
        Ok(position) => {
            let meant = known[position].as_ref();
            Error::new(format!("unknown {noun} `{name}`; did you mean `{meant}`?"))
        }
        Err(error) => error,
    }
}

/// The position of `name` among `known`, ignoring case and treating `_` as `-`. The error
/// suggests the nearest spelling; `noun` says what kind of name it is.
pub fn find_named<'a>(
    noun: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Result<usize> {
    let known: Vec<&str> = known.into_iter().collect();
    if let Some(index) = known.iter().position(|&candidate| candidate == name) {
        return Ok(index);
    }
    let name: String = name.chars().take(LONGEST_NAME).collect();
    if let Some(index) = position_of(&name, known.iter().copied()) {
        return Ok(index);
    }
    let advice = match nearest(&folded(&name), &known) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if known.is_empty() => "there are none".to_owned(),
        None if known.len() > MOST_CHOICES_LISTED => {
            format!("the choices start with {}", known[..MOST_CHOICES_LISTED].join(", "))
        }
        None => format!("the choices are {}", known.join(", ")),
    };
    Err(Error::new(format!("unknown {noun} `{name}`; {advice}")))
}

/// Like [`find_named`], but gives `None` for an unknown name, and works out no suggestion.
pub(crate) fn position_of<'a>(
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<usize> {
    let wanted = folded(name);
    known.into_iter().position(|candidate| folded(candidate) == wanted)
}

/// The form in which names are compared: lower case, with `-` for `_`.
fn folded(name: &str) -> String {
    name.to_lowercase().replace('_', "-")
}

/// The first of the names that are most like `wanted`, if any is at least half alike.
fn nearest<'a>(wanted: &str, known: &[&'a str]) -> Option<&'a str> {
    let mut nearest = None;
    let mut best_likeness = 0.0;
    for &candidate in known {
        let likeness = strsim::normalized_damerau_levenshtein(wanted, &folded(candidate));
        if likeness >= 0.5 && likeness > best_likeness {
            nearest = Some(candidate);
            best_likeness = likeness;
        }
    }
    nearest
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [&str; 3] = ["min-min", "max-min", "olb"];

    #[test]
    fn case_and_underscores_do_not_matter() {
        assert_eq!(find_named("algorithm", "Max_Min", NAMES), Ok(1));
    }

    #[test]
    fn a_near_miss_gets_a_suggestion_and_a_far_one_the_list() {
        let message = |name| find_named("algorithm", name, NAMES).unwrap_err().to_string();
        assert_eq!(message("minmin"), "unknown algorithm `minmin`; did you mean `min-min`?");
        assert!(message("zzz").ends_with("the choices are min-min, max-min, olb"));
    }
}
