//! What there is to choose from: studies, algorithms, keys, metrics and built-in experiments.

use gridsweep_analysis::{Cell, Table};
use gridsweep_core::formula::Variable;
use gridsweep_core::{Declaration, Description, Direction, Metric, Result};

use crate::Library;

/// Things that a user can name, gathered by kind. A parameter follows its algorithm.
#[derive(Debug, Clone)]
pub struct Catalog {
    /// The items, in the order in which they are to be shown.
    pub items: Vec<Item>,
}

/// One thing that a user can name.
#[derive(Debug, Clone)]
pub struct Item {
    /// What sort of thing it is.
    pub kind: ItemKind,
    /// What users call it.
    pub name: String,
    /// What it is, in a line.
    pub summary: String,
    /// The algorithm that it belongs to, if it is a parameter.
    pub owner: Option<String>,
    /// Its default, if it is a key or a parameter that has one.
    pub default: Option<String>,
    /// Its source, cost, range or unit, as far as those apply.
    pub details: Vec<String>,
}

/// The sorts of things in a [`Catalog`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ItemKind {
    /// A study.
    Study,
    /// A built-in experiment.
    Experiment,
    /// An algorithm.
    Algorithm,
    /// A parameter of one algorithm.
    Parameter,
    /// Something that a parameter's formulas may use.
    Variable,
    /// A parameter of all of a study's algorithms.
    SharedParameter,
    /// A key of a `[[scenarios]]` block.
    ScenarioKey,
    /// A study's own key at the top of an experiment.
    Option,
    /// A metric.
    Metric,
}

impl Library {
    /// The studies, and the built-in experiments.
    pub fn overview(&self) -> Catalog {
        let mut items = Vec::new();
        for study in self.studies.iter() {
            let names: Vec<&str> = study.algorithms().iter().map(|it| it.name.as_str()).collect();
            let item = Item::new(ItemKind::Study, study.about().name, study.about().summary);
            items.push(item.with_details([names.join(", ").as_str()]));
        }
        for (_, builtin) in self.builtins() {
            items.push(Item::new(ItemKind::Experiment, builtin.name, builtin.summary()));
        }
        Catalog { items }
    }

    /// One study's algorithms, parameters, scenario keys, options and metrics.
    pub fn catalog(&self, study: &str) -> Result<Catalog> {
        let study = self.study(study)?;
        let about = study.about();
        let mut items = Vec::new();
        for algorithm in study.algorithms() {
            items.push(Item::of_algorithm(algorithm));
            for key in &algorithm.parameters {
                let owner = Some(algorithm.name.clone());
                items.push(Item { owner, ..Item::of_key(ItemKind::Parameter, key) });
                for Variable { name, help } in key.variables {
                    let owner = Some(format!("{}({})", algorithm.name, key.name));
                    items.push(Item { owner, ..Item::new(ItemKind::Variable, name, help) });
                }
            }
        }
        for (kind, keys) in [
            (ItemKind::SharedParameter, about.shared_parameters),
            (ItemKind::ScenarioKey, about.scenario_keys),
            (ItemKind::Option, about.options),
        ] {
            items.extend(keys.iter().map(|key| Item::of_key(kind, key)));
        }
        items.extend(about.metrics.iter().chain([&Metric::ELAPSED]).map(Item::of_metric));
        Ok(Catalog { items })
    }
}

impl Catalog {
    /// A row for each item.
    pub fn table(&self) -> Table {
        let mut table = Table::new(["kind", "name", "of", "default", "summary", "details"]);
        for item in self.items.iter().cloned() {
            let details = (!item.details.is_empty()).then(|| item.details.join("; "));
            table.push([
                Cell::from(item.kind.word()),
                item.name.into(),
                item.owner.into(),
                item.default.into(),
                item.summary.into(),
                details.into(),
            ]);
        }
        table
    }
}

impl ItemKind {
    /// What one such thing is called.
    pub fn word(self) -> &'static str {
        match self {
            Self::Study => "study",
            Self::Experiment => "experiment",
            Self::Algorithm => "algorithm",
            Self::Parameter => "parameter",
            Self::Variable => "variable",
            Self::SharedParameter => "shared parameter",
            Self::ScenarioKey => "scenario key",
            Self::Option => "option",
            Self::Metric => "metric",
        }
    }
}

impl Item {
    fn new(kind: ItemKind, name: &str, summary: &str) -> Self {
        Self {
            kind,
            name: name.to_owned(),
            summary: summary.to_owned(),
            owner: None,
            default: None,
            details: Vec::new(),
        }
    }

    /// Adds those of the details that are not empty.
    fn with_details<'a>(mut self, details: impl IntoIterator<Item = &'a str>) -> Self {
        self.details.extend(details.into_iter().filter(|it| !it.is_empty()).map(str::to_owned));
        self
    }

    fn of_key(kind: ItemKind, key: &Declaration) -> Self {
        let default = key.default().map(|value| value.to_string());
        let treatment = match key.treatment_beside {
            Some(source) => format!("a treatment beside `{}`", source.name),
            None if key.is_treatment => "a treatment".to_owned(),
            None => String::new(),
        };
        Self { default, ..Self::new(kind, key.name, key.help) }
            .with_details([&*key.kind.to_string(), &treatment])
    }

    fn of_algorithm(algorithm: &Description) -> Self {
        let reconstruction = if algorithm.reconstruction { "a reconstruction" } else { "" };
        let random = if algorithm.random { "random" } else { "" };
        Self::new(ItemKind::Algorithm, &algorithm.name, algorithm.summary).with_details([
            algorithm.citation,
            algorithm.cost,
            reconstruction,
            random,
        ])
    }

    fn of_metric(metric: &Metric) -> Self {
        let direction = match metric.direction {
            Direction::Lower => "lower is better",
            Direction::Higher => "higher is better",
            Direction::Neither => "",
        };
        Self::new(ItemKind::Metric, &metric.name, &metric.help)
            .with_details([&metric.unit, direction])
    }
}
