//! One stored instance as tables, with an experiment that runs it again.

use std::path::{self, Path};

use gridsweep_core::tables::{TABLES, Tables};
use gridsweep_core::{Error, Result, Seed};
use toml::{Table, Value};

use super::Replay;
use crate::require_memory;

/// What goes into the folder of an exported instance.
pub struct Export {
    /// The instance.
    pub tables: Tables,
    /// The text of an experiment that finds the tables beside it.
    pub experiment: String,
}

impl Replay<'_> {
    /// A stored instance, for the algorithms with these labels.
    pub fn export(&mut self, scenario: usize, instance: u64, labels: &[String]) -> Result<Export> {
        let design = self.results.design();
        let rebuilt = self.rebuilder.scenario(scenario)?.required()?;
        require_memory(rebuilt.memory, &rebuilt.outline.label)?;
        let tables = self.study().tables(&rebuilt, Seed(design.seed), instance)?;

        let mut experiment = Table::new();
        experiment.insert("study".into(), design.study.as_str().into());
        experiment.insert("seed".into(), Value::try_from(design.seed).map_err(Error::new)?);
        experiment.extend(Table::try_from(&design.options).map_err(Error::new)?);
        experiment.insert("algorithms".into(), labels.to_vec().into());
        if labels.contains(&design.baseline) {
            experiment.insert("baseline".into(), design.baseline.as_str().into());
        }
        let block = Table::from_iter([(TABLES.name.to_owned(), ".".into())]);
        experiment.insert("scenarios".into(), vec![block].into());
        let stored: Table = self.results.provenance.source.text.parse().map_err(Error::new)?;
        let has_programs =
            design.algorithms.iter().any(|it| it.source.is_some() && labels.contains(&it.label));
        let has_metrics = !self.study().referees().scorers.is_empty();
        for (name, is_used) in [("custom", has_programs), ("metrics", has_metrics)] {
            if is_used && let Some(mut sections) = stored.get(name).cloned() {
                anchor(&mut sections, &path::absolute(&self.rebuilder.folder).map_err(Error::new)?);
                experiment.insert(name.into(), sections);
            }
        }
        let label = &design.scenarios[scenario].label;
        let text = toml::to_string(&experiment).map_err(Error::new)?;
        Ok(Export { tables, experiment: format!("# Instance {instance} of {label:?}.\n{text}") })
    }
}

/// Makes the paths in `[custom]` sections start from `folder`, since the programs stay there.
fn anchor(value: &mut Value, folder: &Path) {
    match value {
        Value::Table(table) => {
            for (_, value) in table.iter_mut() {
                anchor(value, folder);
            }
        }
        Value::Array(items) => {
            for item in items {
                anchor(item, folder);
            }
        }
        Value::String(text) => {
            // A Python target is FILE:FUNCTION, and `depends` may hold patterns.
            let file = text.rsplit_once(':').map_or(text.as_str(), |(file, _)| file);
            if folder.join(file).is_file() || file.contains('*') {
                *text = folder.join(&text).to_string_lossy().into_owned();
            }
        }
        _ => {}
    }
}
