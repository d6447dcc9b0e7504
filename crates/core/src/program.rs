//! The contract with a user's algorithm that runs outside this process.
//!
//! A study hands a [`Program`] an instance as [`Tables`], and reads the plan that
//! comes back. A study of online algorithms opens a [`Dialogue`] instead. The runner first calls
//! [`Program::inspect`], and stores no row until [`Program::settle`] has confirmed that the
//! replies behind it can be trusted.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::BitOrAssign;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::tables::Tables;
use crate::{CurvePoint, Dialogue, Failure, Result, Seed, Value};

/// What an experiment sets for a program, as `alpha` in `mine(alpha=2)`.
pub type Parameters = BTreeMap<String, Value>;

/// How a study calls a user's program.
#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Interface {
    /// A function is given a whole instance, and returns a plan.
    Plan {
        /// The names of the arguments that hold the instance.
        arguments: &'static [&'static str],
        /// The names of further arguments, which only a program that asks for them is given.
        extras: &'static [&'static str],
        /// Whether a function may yield better and better plans. Its reply then has the `plans`,
        /// each after its time in nanoseconds.
        searches: bool,
    },
    /// The program is asked for one decision at a time, in a [`Dialogue`].
    Steps {
        /// The names of the arguments that the class's constructor is given.
        class_arguments: &'static [&'static str],
        /// The method that the class must have.
        method: &'static str,
        /// If the study also takes a function that gives scores, the names of its arguments.
        function_arguments: Option<&'static [&'static str]>,
    },
    /// A study in Python makes an instance, which its worker then holds.
    Generate,
    /// A function is given the instance that its worker holds, and leaves its plan there.
    Solve,
    /// A study in Python scores the plan that its worker holds.
    Score,
    /// A function is given an instance and a plan as tables, and returns a metric.
    Measure,
}

/// What is known of a program before it has seen an instance.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Inspection {
    /// A hash of its source, which is the same wherever that source is kept.
    pub source: String,
    /// Whether it takes a seed. If not, a fixed instance needs only one run, unless the program is
    /// seen to be random all the same.
    pub random: bool,
    /// Whether it is a Python function or class, whose worker times it from within.
    pub in_python: bool,
    /// The defaults of the parameters that it was not given, as far as it tells them.
    pub defaults: BTreeMap<String, String>,
}

/// What a program was seen to do in one run, beside deciding.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
pub struct Conduct {
    /// Whether its time includes work that is done only once, such as importing or compiling.
    pub was_cold: bool,
    /// Whether it drew from a global random generator.
    pub drew: bool,
}

impl BitOrAssign for Conduct {
    fn bitor_assign(&mut self, other: Self) {
        self.was_cold |= other.was_cold;
        self.drew |= other.drew;
    }
}

/// Something beyond its source that a program turned out to use, such as a data file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Dependency {
    /// What users are shown, as `weights.npy` or `package numpy`. It names the same thing after
    /// the experiment's folder has moved, or on another machine.
    pub name: String,
    /// A hash of its state when it was used, which shows later whether it has changed.
    pub hash: String,
}

/// A user's algorithm. Each thread that calls it has a worker of its own, which here means a
/// process that runs the user's code. Several programs may share a thread's worker.
pub trait Program: Send + Sync {
    /// Checks that the program starts, and that it accepts these parameters.
    fn inspect(&self, parameters: &Parameters) -> Result<Inspection>;

    /// Starts this thread's worker if need be, so that no call's time includes the start.
    fn warm_up(&self) -> Result<()>;

    /// Asks this thread's worker for a plan, which the study has still to check. Each table is an
    /// argument of its name.
    fn call(
        &self,
        arguments: Tables,
        parameters: &Parameters,
        seed: Seed,
    ) -> Result<serde_json::Value, Failure>;

    /// Begins a run on this thread's worker. If the program is a class, `arguments` go to its
    /// constructor.
    fn open(
        self: Arc<Self>,
        arguments: &Tables,
        parameters: &Parameters,
        seed: Seed,
    ) -> Result<Box<dyn Dialogue>, Failure>;

    /// Says what this thread's worker has been seen to do since this was last asked.
    fn review(&self) -> Result<Conduct, Failure>;

    /// Leaves this thread's worker to whichever thread next needs one.
    fn release(&self);

    /// Ends this thread's worker, so that the next call meets a fresh one.
    fn restart(&self);

    /// Checks that every reply that this thread has received since its last `settle` answered the
    /// request that it was matched with, even if the worker has been restarted since. Gives the
    /// files, packages and so on that those calls may have read.
    ///
    /// The check may have to end the worker. If it fails, none of those replies may be kept.
    fn settle(&self) -> Result<Vec<Dependency>>;

    /// Whether a dependency is still as it was. If not, the rows that name it are out of date.
    /// This may run the user's code.
    fn is_current(&self, dependency: &Dependency) -> Result<bool>;

    /// What would be run, for a user who must decide whether to trust it. This starts nothing.
    fn command_line(&self) -> String;
}

/// A program with its parameters, which a study wraps as one of its algorithms.
#[derive(Clone)]
pub struct Custom {
    /// The program, which all of its variants share.
    pub program: Arc<dyn Program>,
    /// The parameters of this variant.
    pub parameters: Parameters,
}

impl Custom {
    /// The parameter that limits a search by the clock.
    pub const SECONDS: &str = "seconds";

    /// Asks the program for a plan with these parameters.
    pub fn call(&self, arguments: Tables, seed: Seed) -> Result<serde_json::Value, Failure> {
        self.program.call(arguments, &self.parameters, seed)
    }

    /// Reads the plan in a reply. A search's reply has all that it yielded, of which the last
    /// counts. Each of those adds its `value` to the curve, unless it is not valid and has none.
    pub fn last_plan<P>(
        reply: &serde_json::Value,
        curve: &mut Vec<CurvePoint>,
        read: impl Fn(&serde_json::Value) -> Result<P, Failure>,
        value: impl Fn(&P) -> Option<f64>,
    ) -> Result<P, Failure> {
        let Some(yielded) = reply.get("plans").and_then(serde_json::Value::as_array) else {
            return read(reply);
        };
        let mut last = Err(Failure::invalid_plan("it yielded no plan in time"));
        for timed_plan in yielded {
            last = read(&timed_plan[1]);
            if let Some(best) = last.as_ref().ok().and_then(&value) {
                let elapsed = Duration::from_nanos(timed_plan[0].as_u64().unwrap_or_default());
                curve.push(CurvePoint { effort: None, elapsed, best });
            }
        }
        last
    }

    /// Begins a run with these parameters.
    pub fn open(&self, arguments: &Tables, seed: Seed) -> Result<Box<dyn Dialogue>, Failure> {
        self.program.clone().open(arguments, &self.parameters, seed)
    }

    /// Reads the number of a machine, job or other `noun` in a plan. It may be written as 3.0,
    /// as an array of floats would give it.
    pub fn index(value: &serde_json::Value, noun: &str) -> Result<u32, Failure> {
        if let Some(number) = value.as_f64()
            && number.fract() == 0.0
            && (0.0..=f64::from(u32::MAX)).contains(&number)
        {
            return Ok(number as u32);
        }
        Err(Self::unexpected_value(value, &format!("the number of a {noun}")))
    }

    /// Reads a list of what [`Custom::index`] reads.
    pub fn indices(value: &serde_json::Value, noun: &str) -> Result<Vec<u32>, Failure> {
        let Some(items) = value.as_array() else {
            return Err(Self::unexpected_value(value, &format!("a list of {noun}s")));
        };
        items.iter().map(|item| Self::index(item, noun)).collect()
    }

    /// The failure for a plan that holds `value` in place of what was `expected`.
    pub fn unexpected_value(value: &serde_json::Value, expected: &str) -> Failure {
        const LONGEST_SHOWN: usize = 60;
        let text = if value.is_null() { "None or null".to_owned() } else { value.to_string() };
        let rest = if text.chars().count() > LONGEST_SHOWN { "..." } else { "" };
        Failure::invalid_plan(format!("expected {expected}, not {text:.LONGEST_SHOWN$}{rest}"))
    }
}

impl fmt::Debug for Custom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parameters.fmt(f)
    }
}
