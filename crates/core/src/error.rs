//! Errors in what a user asked for.

use std::fmt::Display;

/// Bad input: the place, the cause and, where there is one, the fix.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }

    /// Puts the place where it happened in front.
    pub fn at(self, place: impl Display) -> Self {
        Self(format!("{place}: {}", self.0))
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

/// The position of `name` among `known`, in any letter case and with `_` for `-`. The error
/// suggests the nearest spelling; `noun` says what kind of name it is.
pub fn find_named<'a>(
    noun: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Result<usize> {
    let fold = |text: &str| text.to_lowercase().replace('_', "-");
    let known: Vec<&str> = known.into_iter().collect();
    // No name is this long, and the edit distance is quadratic.
    let name: String = name.chars().take(200).collect();
    let wanted = fold(&name);
    let exact = known.iter().position(|&candidate| candidate == name);
    if let Some(index) = exact.or_else(|| known.iter().position(|&known| fold(known) == wanted)) {
        return Ok(index);
    }
    let nearest = known
        .iter()
        .map(|&known| (strsim::normalized_damerau_levenshtein(&wanted, &fold(known)), known))
        .filter(|&(likeness, _)| likeness >= 0.5)
        .reduce(|best, next| if next.0 > best.0 { next } else { best });
    let advice = match nearest {
        Some((_, nearest)) => format!("did you mean `{nearest}`?"),
        None if known.is_empty() => "there are none".to_owned(),
        None if known.len() > 40 => format!("the choices start with {}", known[..40].join(", ")),
        None => format!("the choices are {}", known.join(", ")),
    };
    Err(Error(format!("unknown {noun} `{name}`; {advice}")))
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
