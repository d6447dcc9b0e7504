//! Builds an experiment in memory. It becomes the same TOML that a file would hold, so that its
//! results record it as they record any other.

use gridsweep_core::Value;
use toml::Table;

use super::Specification;

/// An experiment that is being put together. Nothing is checked until it is used.
///
/// ```
/// use gridsweep_sweep::{ExperimentBuilder, Scenarios};
///
/// let specification = ExperimentBuilder::new("sizes", "mapping")
///     .instances(200)
///     .algorithms(["min-min", "kpb(percent=[20, 50])"])
///     .scenarios(Scenarios::new().with("tasks", [128, 512]).with("machines", [16]))
///     .build();
/// assert!(specification.source.text.contains("tasks = [128, 512]"));
/// ```
#[derive(Debug, Clone)]
pub struct ExperimentBuilder {
    name: String,
    table: Table,
    blocks: Vec<Table>,
    instances: Option<u64>,
}

/// What one `[[scenarios]]` block holds: a scenario for each combination of its keys' values.
#[derive(Debug, Clone, Default)]
pub struct Scenarios(Table);

impl ExperimentBuilder {
    /// An experiment called `name`, in the study called `study`.
    pub fn new(name: &str, study: &str) -> Self {
        let table = Table::new();
        Self { name: name.to_owned(), table, blocks: Vec::new(), instances: None }
            .set("study", study)
    }

    /// Sets how many instances each scenario has.
    pub fn instances(self, count: u64) -> Self {
        Self { instances: Some(count), ..self }
    }

    /// Sets the algorithms, each as `name` or `name(key=value, ...)`.
    pub fn algorithms(mut self, texts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let texts: Vec<String> = texts.into_iter().map(Into::into).collect();
        self.table.insert("algorithms".to_owned(), texts.into());
        self
    }

    /// Sets `seed`, `baseline`, or one of the study's options.
    pub fn set(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.table.insert(key.to_owned(), toml_value(value.into()));
        self
    }

    /// Adds a block of scenarios.
    pub fn scenarios(mut self, scenarios: Scenarios) -> Self {
        self.blocks.push(scenarios.0);
        self
    }

    /// The finished experiment.
    pub fn build(mut self) -> Specification {
        if !self.blocks.is_empty() {
            self.table.insert("scenarios".to_owned(), self.blocks.into());
        }
        let specification = Specification::from_table(&self.name, &self.table)
            .expect("plain values can be written as TOML");
        Specification { instances: self.instances, ..specification }
    }
}

impl Scenarios {
    /// One scenario, with every key at its default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives a scenario key each of these values in turn.
    pub fn with(mut self, key: &str, values: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        let values: Vec<toml::Value> = values.into_iter().map(|it| toml_value(it.into())).collect();
        self.0.insert(key.to_owned(), values.into());
        self
    }
}

fn toml_value(value: Value) -> toml::Value {
    match value {
        Value::Flag(flag) => flag.into(),
        Value::Whole(whole) => whole.into(),
        Value::Number(number) => number.into(),
        Value::Text(_) | Value::Nothing => value.to_string().into(),
    }
}
