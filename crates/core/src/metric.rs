//! What a study measures, and how two measurements are compared.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// One thing that is measured. It is stored with every run, so that results can be read without
/// their study.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Metric {
    /// Its column.
    pub name: Cow<'static, str>,
    /// Its unit, which is empty for a pure number.
    pub unit: Cow<'static, str>,
    /// Its definition, in a line.
    pub help: Cow<'static, str>,
    /// Which way is better.
    pub direction: Direction,
    /// How two values are compared.
    pub scale: Scale,
    /// Whether it is a count, stored and shown as an integer.
    pub whole: bool,
    /// If an algorithm could improve this metric by leaving work out, the name of the metric that
    /// counts the work done. For example, a mean wait is among the jobs that are `done`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub among: Option<Cow<'static, str>>,
    /// How many releases have changed its definition.
    #[serde(default)]
    pub revision: u32,
}

/// Which way is better.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// Less is better.
    Lower,
    /// More is better.
    Higher,
    /// A fact about the instance, the same for every algorithm.
    Neither,
}

/// How two values of a metric are compared.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    /// Positive, and compared as a ratio.
    Ratio,
    /// May be zero or negative, and is compared as a difference.
    Difference {
        /// The largest difference that does not matter in practice.
        negligible: f64,
    },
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
            revision: 0,
        }
    }

    /// A metric of which only this is known.
    pub fn named(name: &str, better: Direction) -> Self {
        Self { name: Cow::Owned(name.to_owned()), ..Self::new("", "", "").better(better) }
    }

    /// Says which way is better.
    pub const fn better(mut self, direction: Direction) -> Self {
        self.direction = direction;
        self
    }

    /// Compares by difference; one within `negligible` does not matter in practice.
    pub const fn by_difference(mut self, negligible: f64) -> Self {
        self.scale = Scale::Difference { negligible };
        self
    }

    /// Says that an algorithm could gain on this by leaving work out, and which metric counts the
    /// work that it did.
    pub const fn among(mut self, count: &'static str) -> Self {
        // A constant function cannot drop the old value, so it is forgotten. That leaks nothing,
        // since a borrowed name owns no memory.
        std::mem::forget(self.among.replace(Cow::Borrowed(count)));
        self
    }

    /// Marks it as a count.
    pub const fn whole(mut self) -> Self {
        self.whole = true;
        self
    }

    /// Raise this in any release that changes the metric's values, so that `verify` can tell a
    /// changed definition from a damaged row.
    pub const fn revision(mut self, revision: u32) -> Self {
        self.revision = revision;
        self
    }

    /// A doc comment as a line of help, which has no full stop.
    #[doc(hidden)]
    pub const fn help_from_doc(doc: &'static str) -> &'static str {
        let sentence = doc.trim_ascii();
        sentence.split_at(sentence.len() - 1).0
    }
}

/// A study's measurements of one run, as named fields. [`metrics!`](crate::metrics) declares one.
pub trait MetricSet: Sized {
    /// What each field is. The first is the primary metric.
    const ALL: &'static [Metric];

    /// The fields, in the order of [`Self::ALL`].
    fn values(&self) -> Vec<Option<f64>>;

    /// The reverse of [`Self::values`].
    fn from_values(values: &[Option<f64>]) -> Self;
}

/// The type of a field of a [`MetricSet`]: `f64`, or `Option<f64>` if it can be null.
pub trait MetricValue: Into<Option<f64>> {
    /// The field that holds `value`.
    fn from_value(value: Option<f64>) -> Self;
}

impl MetricValue for f64 {
    fn from_value(value: Option<f64>) -> Self {
        value.unwrap_or(Self::NAN)
    }
}

impl MetricValue for Option<f64> {
    fn from_value(value: Option<f64>) -> Self {
        value
    }
}

/// Declares a [`MetricSet`]. A field's name is its column, and its doc comment, which is one
/// sentence, is its help. After its unit may come any of [`Metric`]'s builder methods.
///
/// ```
/// use gridsweep_core::{Direction, MetricSet};
///
/// gridsweep_core::metrics! {
///     /// What a plan achieves.
///     pub struct Metrics {
///         /// The greatest load.
///         makespan: f64 = unit("s"),
///         /// Mean load over makespan.
///         utilization: Option<f64> = unit("").better(Direction::Higher),
///     }
/// }
/// assert_eq!(Metrics::ALL[0].help, "The greatest load");
/// ```
#[macro_export]
macro_rules! metrics {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident {
            $(
                $(#[doc = $doc:literal])+
                $field:ident: $type:ty = unit($unit:expr) $(.$method:ident($($argument:expr),*))*
            ),+ $(,)?
        }
    ) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, PartialEq)]
        pub struct $name {
            $($(#[doc = $doc])+ pub $field: $type),+
        }

        impl $crate::MetricSet for $name {
            const ALL: &'static [$crate::Metric] = &[$(
                $crate::Metric::new(
                    stringify!($field),
                    $unit,
                    $crate::Metric::help_from_doc(concat!($($doc),+)),
                )
                $(.$method($($argument),*))*
            ),+];

            fn values(&self) -> Vec<Option<f64>> {
                vec![$(self.$field.into()),+]
            }

            fn from_values(values: &[Option<f64>]) -> Self {
                let mut values = values.iter().copied();
                Self { $($field: $crate::MetricValue::from_value(values.next().flatten())),+ }
            }
        }
    };
}

/// A quotient as a metric's value: null where there is none, as for a divisor of zero.
pub fn quotient(dividend: f64, divisor: f64) -> Option<f64> {
    Some(dividend / divisor).filter(|quotient| quotient.is_finite())
}
