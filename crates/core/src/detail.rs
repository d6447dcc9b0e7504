//! The decisions behind an outcome. Each study has its own type for them.

use std::any::Any;
use std::fmt::Debug;

use serde::Serialize;
use serde_json::value::RawValue;

use crate::tables::Tables;
use crate::{Chart, Error, Metric, Result};

/// What a trial asks for beside the metrics. A sweep asks for nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Wants {
    /// The decisions themselves.
    pub plan: bool,
    /// The data that is needed to draw a chart of the decisions.
    pub chart: bool,
}

impl Wants {
    /// Whether the outcome needs a [`Detail`] at all.
    pub fn any(self) -> bool {
        self.plan || self.chart
    }
}

/// What can be shown of any study's decisions.
pub trait Detail: Any + Debug + Send + Sync {
    /// The plan as data, which [`Study::score`](crate::Study::score) takes back.
    fn tables(&self) -> Tables;

    /// The plan for JSON output, unless that leaves it out.
    fn json(&self) -> Option<PlanJson> {
        None
    }

    /// An array with an object for each job, for a file that people read.
    fn records(&self) -> Option<PlanJson> {
        None
    }

    /// An object with which anybody can check the plan and its lower bound.
    fn certificate(&self) -> Option<PlanJson> {
        None
    }

    /// A picture of the plan, if the trial wanted one.
    fn chart(&self) -> Option<Chart> {
        None
    }

    /// Some metrics for each group of jobs that are alike in what `by` names.
    fn breakdown(&self, _by: &str) -> Result<Breakdown> {
        Err(Error::new("this study has no groups of jobs"))
    }
}

/// What a plan achieves for each group of jobs.
#[derive(Debug)]
pub struct Breakdown {
    /// What the jobs of a group share, such as `user`.
    pub by: &'static str,
    /// What is measured. Plans are compared by the first.
    pub metrics: Vec<&'static Metric>,
    /// The groups, which are the same for every plan of one instance.
    pub groups: Vec<Group>,
}

/// One group of a [`Breakdown`].
#[derive(Debug)]
pub struct Group {
    /// What its jobs share.
    pub name: String,
    /// Its value of each metric.
    pub values: Vec<Option<f64>>,
}

/// Some form of a plan, as JSON text. A tree of values would take many times its memory.
#[derive(Debug)]
pub struct PlanJson {
    /// The name of its field, such as `assignment`.
    pub name: &'static str,
    /// The field's value.
    pub value: Box<RawValue>,
}

impl PlanJson {
    /// The field `name` with the value `plan`.
    pub fn new(name: &'static str, plan: &impl Serialize) -> Self {
        let value = serde_json::value::to_raw_value(plan).expect("a plan is plain data");
        Self { name, value }
    }
}
