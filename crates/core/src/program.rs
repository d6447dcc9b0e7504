//! An algorithm that runs outside this process.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Failure, Result, Seed, Value};

pub type Parameters = BTreeMap<String, Value>;

/// Part of an instance, as a program is given it.
pub enum Argument<'a> {
    Number(f64),
    Vector(Cow<'a, [f64]>),
    /// Row by row.
    Matrix {
        values: &'a [f64],
        columns: usize,
    },
    Table(Vec<(&'a str, Argument<'a>)>),
}

/// Each thread that calls it has a worker of its own.
pub trait Program: Send + Sync {
    /// That it can start and takes these parameters. Gives a hash of all that its results depend on.
    fn check(&self, parameters: &Parameters) -> Result<String>;

    /// Starts this thread's worker if need be, so that no call's time includes that.
    fn warm_up(&self) -> Result<()>;

    /// Gives the plan, unchecked.
    fn call(
        &self,
        arguments: &[(&str, Argument)],
        parameters: &Parameters,
        seed: Seed,
    ) -> Result<serde_json::Value, Failure>;

    /// Ends this thread's worker.
    fn restart(&self);
}

/// A program with its parameters, which a study wraps as one of its algorithms.
#[derive(Clone)]
pub struct Custom {
    pub program: Arc<dyn Program>,
    pub parameters: Parameters,
}

impl Custom {
    pub fn call(
        &self,
        arguments: &[(&str, Argument)],
        seed: Seed,
    ) -> Result<serde_json::Value, Failure> {
        self.program.call(arguments, &self.parameters, seed)
    }

    /// A number in a plan. It may be written as 3.0, as an array of floats would give it.
    pub fn index(value: &serde_json::Value, noun: &str) -> Result<u32, Failure> {
        let index =
            value.as_f64().filter(|it| it.fract() == 0.0 && (0.0..=u32::MAX.into()).contains(it));
        index
            .map(|index| index as u32)
            .ok_or_else(|| Self::refuse(value, &format!("the number of a {noun}")))
    }

    pub fn indices(value: &serde_json::Value, noun: &str) -> Result<Vec<u32>, Failure> {
        let items =
            value.as_array().ok_or_else(|| Self::refuse(value, &format!("a list of {noun}s")))?;
        items.iter().map(|item| Self::index(item, noun)).collect()
    }

    pub fn refuse(value: &serde_json::Value, expected: &str) -> Failure {
        Failure::invalid_plan(format!("expected {expected}, not {:.60}", value.to_string()))
    }
}

impl std::fmt::Debug for Custom {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.parameters.fmt(f)
    }
}
