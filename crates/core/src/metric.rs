//! What a study measures, and how two measurements are compared.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// Stored with every run, so that results can be read without their study.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Metric {
    pub name: Cow<'static, str>,
    /// Empty for a pure number.
    pub unit: Cow<'static, str>,
    pub help: Cow<'static, str>,
    pub direction: Direction,
    pub scale: Scale,
    /// A count, stored and shown as an integer.
    pub whole: bool,
    /// The metric that counts what this one covers, if an algorithm can leave some of that out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub among: Option<Cow<'static, str>>,
}

/// Which way is better.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Lower,
    Higher,
    /// A fact about the instance, the same for every algorithm.
    Neither,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    /// Positive, and compared as a ratio.
    Ratio,
    /// May be zero or negative, and is compared as a difference.
    Difference { negligible: f64 },
}

impl Metric {
    /// The time that the algorithm took, which every study records.
    pub const ELAPSED: Self =
        Self::new("elapsed_ns", "ns", "Time that the algorithm alone took").whole();

    /// A ratio-scale metric on which lower is better.
    pub const fn new(name: &'static str, unit: &'static str, help: &'static str) -> Self {
        Self {
            name: Cow::Borrowed(name),
            unit: Cow::Borrowed(unit),
            help: Cow::Borrowed(help),
            direction: Direction::Lower,
            scale: Scale::Ratio,
            whole: false,
            among: None,
        }
    }

    pub const fn better(mut self, direction: Direction) -> Self {
        self.direction = direction;
        self
    }

    /// Compares by difference; one within `negligible` does not matter in practice.
    pub const fn by_difference(mut self, negligible: f64) -> Self {
        self.scale = Scale::Difference { negligible };
        self
    }

    pub const fn among(mut self, count: &'static str) -> Self {
        // A constant function cannot run a destructor, and a borrowed name needs none.
        std::mem::forget(self.among.replace(Cow::Borrowed(count)));
        self
    }

    pub const fn whole(mut self) -> Self {
        self.whole = true;
        self
    }
}

/// A quotient as a metric's value: null where there is none, as for a divisor of zero.
pub fn quotient(dividend: f64, divisor: f64) -> Option<f64> {
    Some(dividend / divisor).filter(|quotient| quotient.is_finite())
}
