//! One value of a table.

use gridsweep_core::Metric;
use gridsweep_stats::SignedRank;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::number::{duration, significant};

/// A value that knows how to show itself to people and to programs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Cell {
    /// No value.
    Null,
    /// Words, which may be a user's own.
    Text(String),
    /// A count.
    Whole(i64),
    /// Any other finite number.
    Number(f64),
    /// A time, which people see in a fitting unit.
    Nanoseconds(f64),
    /// A p-value, which people see with two digits.
    PValue(f64),
}

impl Cell {
    /// A value of this metric.
    pub fn of(metric: &Metric, value: Option<f64>) -> Self {
        match value {
            Some(value) if metric.name == Metric::ELAPSED.name => Self::Nanoseconds(value),
            Some(value) if metric.whole && value.fract() == 0.0 => Self::Whole(value as i64),
            _ => value.into(),
        }
    }

    /// Rounded, for people.
    pub fn shown(&self) -> String {
        match self {
            Self::Null => "-".to_owned(),
            Self::Text(text) => text.clone(),
            Self::Whole(whole) => whole.to_string(),
            Self::Number(number) => significant(*number, 6),
            Self::Nanoseconds(time) => duration(*time),
            Self::PValue(p) if *p <= SignedRank::LEAST_P => format!("<{:e}", SignedRank::LEAST_P),
            Self::PValue(p) => significant(*p, 2),
        }
    }

    /// With every digit, as text. A null has none.
    pub(super) fn into_exact_text(self) -> Option<String> {
        match self.into_exact() {
            Value::Null => None,
            Value::String(text) => Some(text),
            number => Some(number.to_string()),
        }
    }

    /// With every digit, for programs.
    pub(super) fn into_exact(self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Text(text) => text.into(),
            Self::Whole(whole) => whole.into(),
            Self::Nanoseconds(time) if time.fract() == 0.0 => (time as u64).into(),
            Self::Number(number) | Self::Nanoseconds(number) | Self::PValue(number) => {
                number.into()
            }
        }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Whole(count as i64)
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        if number.is_finite() { Self::Number(number) } else { Self::Null }
    }
}

impl From<&gridsweep_core::Value> for Cell {
    fn from(value: &gridsweep_core::Value) -> Self {
        match value {
            gridsweep_core::Value::Whole(whole) => Self::Whole(*whole),
            gridsweep_core::Value::Number(number) => Self::from(*number),
            other => Self::Text(other.to_string()),
        }
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_p_value_is_shown_as_a_bound() {
        assert_eq!(Cell::PValue(SignedRank::LEAST_P).shown(), "<1e-300");
    }
}
