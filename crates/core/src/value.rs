//! The value of a scenario key or an algorithm's parameter.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Flag(bool),
    Whole(i64),
    Number(f64),
    Text(String),
}

impl Value {
    /// Reads an unquoted word as the narrowest type that it spells.
    pub fn parse(word: &str) -> Self {
        let finite = word.parse().ok().filter(|number: &f64| number.is_finite());
        (word.parse().ok().map(Self::Flag))
            .or(word.parse().ok().map(Self::Whole))
            // Adding zero turns -0 into 0, so that one value has one label.
            .or(finite.map(|number| Self::Number(number + 0.0)))
            .unwrap_or_else(|| Self::Text(word.to_owned()))
    }

    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Whole(whole) => Some(whole as f64),
            Self::Number(number) => Some(number),
            Self::Flag(_) | Self::Text(_) => None,
        }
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
        }
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Whole(count as i64)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// A Rust type that a checked [`Value`] can be read as.
pub trait FromValue<'a>: Sized {
    fn from_value(value: &'a Value) -> Option<Self>;
}

impl FromValue<'_> for bool {
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Flag(flag) = *value { Some(flag) } else { None }
    }
}

impl FromValue<'_> for u64 {
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Whole(whole) = *value { whole.try_into().ok() } else { None }
    }
}

impl FromValue<'_> for usize {
    fn from_value(value: &Value) -> Option<Self> {
        u64::from_value(value)?.try_into().ok()
    }
}

impl FromValue<'_> for f64 {
    fn from_value(value: &Value) -> Option<Self> {
        value.as_number()
    }
}

impl<'a> FromValue<'a> for &'a str {
    fn from_value(value: &'a Value) -> Option<Self> {
        if let Value::Text(text) = value { Some(text) } else { None }
    }
}
