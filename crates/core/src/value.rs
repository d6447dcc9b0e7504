//! The value of a scenario key or an algorithm's parameter.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A value as a user gives it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    /// True or false.
    Flag(bool),
    /// A number written without a point.
    Whole(i64),
    /// Any other number.
    Number(f64),
    /// A word, a path, an algorithm or other text.
    Text(String),
    /// Python's `None`, which only a parameter of a user's program can be.
    Nothing,
}

impl Value {
    /// Reads an unquoted word as the narrowest type that it spells.
    pub fn parse(word: &str) -> Self {
        match word {
            "true" | "True" => return Self::Flag(true),
            "false" | "False" => return Self::Flag(false),
            "None" => return Self::Nothing,
            _ => {}
        }
        if let Ok(whole) = word.parse() {
            return Self::Whole(whole);
        }
        match word.parse::<f64>() {
            // Adding zero turns -0 into 0, so that one value has one label.
            Ok(number) if number.is_finite() => Self::Number(number + 0.0),
            _ => Self::Text(word.to_owned()),
        }
    }

    /// The value, if it is a number of either kind.
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Whole(whole) => Some(whole as f64),
            Self::Number(number) => Some(number),
            Self::Flag(_) | Self::Text(_) | Self::Nothing => None,
        }
    }

    /// The value, if it is [`Self::Whole`].
    pub fn as_whole(&self) -> Option<i64> {
        if let Self::Whole(whole) = *self { Some(whole) } else { None }
    }

    /// The value, if it is [`Self::Text`].
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Whole(whole) => whole.fmt(f),
            Self::Number(x) if *x == 0.0 || (1e-6..1e16).contains(&x.abs()) => x.fmt(f),
            Self::Number(x) => write!(f, "{x:e}"),
            Self::Text(text) => text.fmt(f),
            Self::Nothing => "None".fmt(f),
        }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<i32> for Value {
    fn from(whole: i32) -> Self {
        Self::Whole(whole.into())
    }
}

impl From<i64> for Value {
    fn from(whole: i64) -> Self {
        Self::Whole(whole)
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Whole(count as i64)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}
