//! Users' programs that make a study's instances or score its plans.

use std::sync::Arc;

use serde_json::Value;

use crate::tables::Tables;
use crate::{Custom, Failure, Parameters, Program, Seed};

/// A plan's tables have this before their names, when they are sent with those of its instance.
const PLAN_PREFIX: &str = "plan/";

/// The programs that take part in every row of a study, whatever the algorithm.
#[derive(Debug, Clone, Default)]
pub struct Referees {
    /// It makes each instance in its worker, where the instance and its plans then stay.
    pub generator: Option<Referee>,
    /// They give the metrics that follow the study's own, in order.
    pub scorers: Vec<Referee>,
}

/// One of them. No row can be made without it, so its failure stops a run.
#[derive(Debug, Clone)]
pub struct Referee {
    /// What messages call it.
    title: String,
    /// The names of the metrics that it gives.
    metrics: Vec<String>,
    custom: Custom,
}

impl Referees {
    /// Their programs, in the order in which a worker must load them.
    pub fn programs(&self) -> impl Iterator<Item = &Custom> {
        self.generator.iter().chain(&self.scorers).map(|referee| &referee.custom)
    }

    /// Starts each of them once, and gives a hash of their sources and of what they measure.
    pub fn source(&self) -> crate::Result<Option<String>> {
        let mut sources = Vec::new();
        for Referee { title, metrics, custom } in self.generator.iter().chain(&self.scorers) {
            let inspection = custom.program.inspect(&custom.parameters);
            let source = inspection.map_err(|error| error.at(title))?.source;
            sources.push(format!("{source}({})", metrics.join(",")));
        }
        Ok((!sources.is_empty()).then(|| sources.join("+")))
    }

    /// Whether scorers must be sent instances and plans, which are not in their worker already.
    pub(crate) fn need_tables(&self) -> bool {
        self.generator.is_none() && !self.scorers.is_empty()
    }

    /// An instance's tables and a plan's, as scorers are given them.
    pub(crate) fn evidence(instance: &Tables, plan: Tables) -> Tables {
        let mut tables = instance.clone();
        for mut table in plan.0 {
            table.name.insert_str(0, PLAN_PREFIX);
            tables.0.push(table);
        }
        tables
    }
}

impl Referee {
    /// A referee that gives these metrics.
    pub fn new(title: String, metrics: Vec<String>, program: Arc<dyn Program>) -> Self {
        Self { title, metrics, custom: Custom { program, parameters: Parameters::new() } }
    }

    /// Calls its program.
    pub fn call(&self, tables: Tables, keys: &Parameters, seed: Seed) -> Result<Value, Failure> {
        self.custom.program.call(tables, keys, seed).map_err(|failure| self.fault(failure.message))
    }

    /// Has it score a plan. It replies with the `value` that the user's function returned, or with
    /// why the plan is `invalid`.
    pub(crate) fn score(&self, evidence: Tables, seed: Seed) -> Result<Vec<f64>, Failure> {
        let reply = self.call(evidence, &self.custom.parameters, seed)?;
        if let Some(cause) = reply["invalid"].as_str() {
            return Err(Failure::invalid_plan(cause));
        }
        self.metrics.iter().map(|name| self.metric_in(&reply["value"], name)).collect()
    }

    fn metric_in(&self, returned: &Value, name: &str) -> Result<f64, Failure> {
        let value = match returned {
            Value::Object(values) => values.get(name).ok_or_else(|| {
                let given = Vec::from_iter(values.keys().map(String::as_str)).join(", ");
                self.fault(format!("`{name}` is missing from what it returned: {{{given:.200}}}"))
            })?,
            _ if self.metrics.len() == 1 => returned,
            _ => return Err(self.fault(Custom::unexpected_value(returned, "a dict").message)),
        };
        value.as_f64().or(value.as_bool().map(f64::from)).ok_or_else(|| {
            self.fault(Custom::unexpected_value(value, &format!("a number for `{name}`")).message)
        })
    }

    fn fault(&self, cause: String) -> Failure {
        Failure::fatal(format!("{} failed: {cause}", self.title))
    }
}
