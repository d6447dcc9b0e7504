//! The decisions behind an outcome, in forms that any study can fill and any command can show.

use crate::Value;

/// Which parts of a [`Detail`] to fill in. A sweep asks for none.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Wants {
    pub plan: bool,
    pub chart: bool,
    pub records: bool,
    pub instance: bool,
    pub certificate: bool,
}

/// A study leaves out whatever it has no form for.
#[derive(Debug, Clone, Default)]
pub struct Detail {
    /// The plan's name and form in JSON output.
    pub plan: Option<(&'static str, serde_json::Value)>,
    pub chart: Option<Chart>,
    /// The plan with a row for each job.
    pub records: Option<Records>,
    /// The instance, as the study's own command reads it.
    pub instance: Option<Records>,
    /// What anyone needs to check the result without this program.
    pub certificate: Option<serde_json::Value>,
}

#[derive(Debug, Clone, Default)]
pub struct Records {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Option<Value>>>,
}

impl Records {
    pub fn new(columns: &[&str], rows: impl IntoIterator<Item = Vec<Option<Value>>>) -> Self {
        Self {
            columns: columns.iter().map(|&name| name.to_owned()).collect(),
            rows: rows.into_iter().collect(),
        }
    }
}

#[derive(Debug, Clone)]
pub enum Chart {
    Gantt(Gantt),
    /// Panels above each other, over one axis of time.
    Lines {
        time: &'static str,
        panels: Vec<Panel>,
    },
}

#[derive(Debug, Clone)]
pub struct Gantt {
    /// What a lane is, such as `machine`.
    pub lane: &'static str,
    /// The label of the axis of time.
    pub time: &'static str,
    pub lanes: Vec<Lane>,
    pub lower_bound: Option<f64>,
}

#[derive(Debug, Clone)]
pub struct Lane {
    pub name: String,
    /// Each start and end, in order.
    pub bars: Vec<(f64, f64)>,
}

#[derive(Debug, Clone)]
pub struct Panel {
    pub label: &'static str,
    pub series: Vec<Series>,
}

#[derive(Debug, Clone)]
pub struct Series {
    pub name: String,
    pub points: Vec<(f64, f64)>,
}
