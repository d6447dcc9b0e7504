//! The keys of one figure or table. docs/paper.md says what each does.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use gridsweep_core::Value;
use serde::Deserialize;

use super::{Fault, Outcome};

/// The widths and heights that a figure may have, in inches.
const INCHES: RangeInclusive<f64> = 1.0..=20.0;
const DIGITS: RangeInclusive<usize> = 1..=15;
const MAX_NAME_LENGTH: usize = 150;
const USUAL_QUANTUM: Duration = Duration::from_millis(1);

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    pub name: String,
    pub kind: Option<String>,
    pub results: Option<List<String>>,

    pub algorithms: Option<List<String>>,
    pub scenarios: Option<List<String>>,
    #[serde(rename = "where")]
    pub filters: BTreeMap<String, List<Value>>,
    pub metric: Option<String>,
    pub across: Option<String>,
    pub(super) baseline: Option<Value>,
    pub negligible: Option<f64>,
    pub quantum: Option<String>,

    pub x: Option<String>,
    pub y: Option<String>,
    pub panels: Option<List<String>>,
    pub relative: Option<bool>,
    pub statistics: Option<Vec<Statistic>>,
    pub digits: Option<usize>,
    pub bold: Bolding,
    pub best_known: Option<String>,
    #[serde(alias = "emphasise")]
    pub emphasize: Option<String>,
    /// The file's `emphasize`, which need not be among every entry's algorithms.
    #[serde(skip)]
    pub default_emphasis: Option<String>,

    #[serde(alias = "y_scale")]
    pub scale: Option<AxisScale>,
    #[serde(alias = "y_limits")]
    pub limits: Option<Vec<f64>>,
    pub x_scale: Option<AxisScale>,
    pub x_limits: Option<Vec<f64>>,
    pub x_label: Option<String>,
    pub y_label: Option<String>,

    pub width: Option<Width>,
    pub height: Option<f64>,
    pub caption: Option<String>,
    pub latex_caption: Option<String>,
    pub label: Option<String>,
    pub note: Option<String>,
}

/// A list, which may be written without brackets if it has one item.
#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "expected a value or a list of values, with any text in quotes")]
pub enum List<T> {
    One(T),
    Many(Vec<T>),
}

impl<T> List<T> {
    pub fn items(&self) -> &[T] {
        match self {
            Self::One(item) => std::slice::from_ref(item),
            Self::Many(items) => items,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AxisScale {
    Linear,
    Log,
    Stretched,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Statistic {
    Best,
    Mean,
    Deviation,
}

/// Which entries of a row are in bold.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Bolding {
    #[default]
    Best,
    /// The best, and each that is not shown to be worse than it.
    NotWorse,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub enum Width {
    Column,
    Page,
    Inches(f64),
}

impl TryFrom<Value> for Width {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match (value.as_text(), value.as_number()) {
            (Some("column"), _) => Ok(Self::Column),
            (Some("page"), _) => Ok(Self::Page),
            (_, Some(inches)) if (2.0..=*INCHES.end()).contains(&inches) => {
                Ok(Self::Inches(inches))
            }
            _ => Err(format!(
                "`width` must be \"column\", \"page\" or 2 to {} inches, not {value}",
                INCHES.end()
            )),
        }
    }
}

impl Request {
    /// The folders that it is made from.
    pub fn folders(&self) -> &[String] {
        self.results.as_ref().map_or(&[], List::items)
    }

    /// The algorithm, or with `across` the value, that the rest are held against.
    pub fn baseline(&self) -> Option<String> {
        self.baseline.as_ref().map(Value::to_string)
    }

    /// The time that an operation's cost is set against.
    pub fn quantum(&self) -> Outcome<Duration> {
        let Some(text) = &self.quantum else { return Ok(USUAL_QUANTUM) };
        let quantum = humantime::parse_duration(text).ok().filter(|time| !time.is_zero());
        quantum.ok_or_else(|| Fault::new("quantum", format!("`{text}` is not a time, such as 1ms")))
    }

    /// Checks what can be checked without the results.
    pub(super) fn check(&self) -> Outcome<()> {
        let is_name_character = |it: char| it.is_alphanumeric() || "-_.+ ".contains(it);
        let is_name = |part: &str| {
            !part.is_empty() && !part.starts_with('.') && part.chars().all(is_name_character)
        };
        if !self.name.split('/').all(is_name) || self.name.len() > MAX_NAME_LENGTH {
            let cause = "`name` must be a short file name of letters, digits, - and _, which may \
                         start with folders, as in figures/scaling";
            return Err(Fault::new("name", cause));
        }
        if self.folders().is_empty() {
            let cause =
                "give `results`, a folder or a list of them, here or at the top of the file";
            return Err(Fault::new("results", cause));
        }
        let is_label_character = |it: char| it.is_ascii_alphanumeric() || ":-_./".contains(it);
        if self
            .label
            .as_ref()
            .is_some_and(|it| it.is_empty() || !it.chars().all(is_label_character))
        {
            return Err(Fault::new("label", "a label has only letters, digits and : - _ . /"));
        }
        if self.caption.is_some() && self.latex_caption.is_some() {
            return Err(Fault::new("latex_caption", "give `caption` or `latex_caption`, not both"));
        }
        // In TOML's double quotes, `\times` starts with a tab and `\beta` with a backspace.
        let is_swallowed = |it: char| it.is_control() && it != '\n';
        if self.latex_caption.as_ref().is_some_and(|it| it.contains(is_swallowed)) {
            let cause = "a backslash has become a control character; put LaTeX in single quotes";
            return Err(Fault::new("latex_caption", cause));
        }
        if self.height.is_some_and(|height| !INCHES.contains(&height)) {
            let cause =
                format!("`height` is in inches, from {} to {}", INCHES.start(), INCHES.end());
            return Err(Fault::new("height", cause));
        }
        if self.digits.is_some_and(|digits| !DIGITS.contains(&digits)) {
            let cause = format!("`digits` is from {} to {}", DIGITS.start(), DIGITS.end());
            return Err(Fault::new("digits", cause));
        }
        if self.statistics.as_ref().is_some_and(Vec::is_empty) {
            return Err(Fault::new("statistics", "choose from best, mean and deviation"));
        }
        for (key, limits) in [("limits", &self.limits), ("x_limits", &self.x_limits)] {
            match limits.as_deref() {
                None => {}
                Some(&[low, high]) if low < high && (high - low).is_finite() => {}
                Some(_) => return Err(Fault::new(key, "limits are two numbers, the lower first")),
            }
        }
        self.quantum().map(drop)
    }
}
