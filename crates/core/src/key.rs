//! The declaration of a scenario key, a study option or an algorithm's parameter.

use std::fmt;

use crate::{Error, Result, Value, find_named};

/// Declared once as a constant, a key feeds validation, `list` and the docs, and is the handle
/// that code reads its value by.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Key {
    pub name: &'static str,
    pub kind: Kind,
    pub help: &'static str,
    default: Option<&'static str>,
    alias: Option<(&'static str, &'static str)>,
}

/// What a key accepts. Ranges include both ends.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Flag,
    Whole(i64, i64),
    Number(f64, f64),
    Word(&'static [&'static str]),
    WordOrNumber(&'static [&'static str], f64, f64),
    Text,
    /// A path, which an experiment may give as a pattern. The file's content is part of what a
    /// stored row depends on.
    File,
}

impl Key {
    pub const fn new(name: &'static str, kind: Kind, help: &'static str) -> Self {
        Self { name, kind, help, default: None, alias: None }
    }

    /// Sets the default, spelt as a user would type it.
    pub const fn or(mut self, default: &'static str) -> Self {
        self.default = Some(default);
        self
    }

    /// Accepts `alias` as another spelling of `word`.
    pub const fn alias(mut self, alias: &'static str, word: &'static str) -> Self {
        self.alias = Some((alias, word));
        self
    }

    pub fn default(&self) -> Option<Value> {
        let default = Value::parse(self.default?);
        Some(self.check(&default).expect("a key's default is one of its values"))
    }

    /// The one canonical form of `value`, if this key accepts it.
    pub fn check(&self, value: &Value) -> Result<Value> {
        let number_within = |low: f64, high: f64| {
            // Adding zero turns -0 into 0.
            value.as_number().filter(|x| (low..=high).contains(x)).map(|x| x + 0.0)
        };
        let checked = match (self.kind, value) {
            (Kind::Flag, Value::Flag(_)) | (Kind::File, Value::Text(_)) => Some(value.clone()),
            (Kind::Text, _) => Some(Value::Text(value.to_string())),
            (Kind::Whole(low, high), Value::Whole(whole)) => {
                (low..=high).contains(whole).then(|| value.clone())
            }
            (Kind::Whole(low, high), _) => number_within(low as f64, high as f64)
                .filter(|number| number.fract() == 0.0)
                .map(|number| Value::Whole(number as i64)),
            (Kind::Word(words) | Kind::WordOrNumber(words, ..), Value::Text(word)) => {
                Some(self.canonical_word(words, word)?.into())
            }
            (Kind::Number(low, high) | Kind::WordOrNumber(_, low, high), _) => {
                number_within(low, high).map(Value::Number)
            }
            _ => None,
        };
        checked.ok_or_else(|| {
            let quote = if matches!(value, Value::Text(_)) { "\"" } else { "" };
            Error::new(format!("`{}` must be {}, not {quote}{value}{quote}", self.name, self.kind))
        })
    }

    fn canonical_word(&self, words: &[&'static str], word: &str) -> Result<&'static str> {
        let spellings = words.iter().copied().chain(self.alias.map(|(alias, _)| alias));
        let index = find_named(&format!("`{}` value", self.name), word, spellings)?;
        Ok(words.get(index).copied().or(self.alias.map(|(_, word)| word)).unwrap_or_default())
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Flag => f.write_str("true or false"),
            Self::Whole(low, high) => write!(f, "a whole number from {low} to {high}"),
            Self::Number(low, high) => {
                write!(f, "a number from {} to {}", Value::Number(low), Value::Number(high))
            }
            Self::Word(words) => write!(f, "one of {}", words.join(", ")),
            Self::WordOrNumber(words, low, high) => {
                write!(f, "{} or {}", words.join(", "), Self::Number(low, high))
            }
            Self::Text => f.write_str("text"),
            Self::File => f.write_str("a path"),
        }
    }
}
