//! One instance as tables, with an experiment that runs it again.

use std::path::{self, Path};

use gridsweep_core::tables::{TABLES, Tables};
use gridsweep_core::{AnyStudy, Error, Result};
use gridsweep_store::{Design, Values};
use toml::{Table, Value};

/// What goes into the folder of an exported instance.
pub struct Export {
    /// The instance.
    pub tables: Tables,
    /// The text of an experiment that finds the tables beside it.
    pub experiment: String,
}

/// An experiment of one instance, which is otherwise like a larger one.
pub struct OneInstance<'a> {
    /// The larger experiment's design.
    pub design: &'a Design,
    /// Its study.
    pub study: &'a dyn AnyStudy,
    /// Its text.
    pub text: &'a str,
    /// Where its paths start.
    pub folder: &'a Path,
    /// The algorithms' labels.
    pub algorithms: &'a [String],
    /// The label of the baseline, which may be none of those.
    pub baseline: &'a str,
    /// Whether any of the algorithms is or uses a user's program.
    pub has_programs: bool,
}

impl OneInstance<'_> {
    /// The scenario of the tables that lie beside an experiment.
    pub fn tables_beside() -> Values {
        Values::from([(TABLES.name.to_owned(), ".".into())])
    }

    /// The experiment's text, with this `scenario` and a comment of one line.
    pub fn write(&self, scenario: &Values, comment: &str) -> Result<String> {
        let design = self.design;
        let mut experiment = Table::new();
        experiment.insert("study".into(), design.study.as_str().into());
        experiment.insert("seed".into(), Value::try_from(design.seed).map_err(Error::new)?);
        experiment.extend(Table::try_from(&design.options).map_err(Error::new)?);
        experiment.insert("algorithms".into(), self.algorithms.to_vec().into());
        if self.algorithms.iter().any(|label| label == self.baseline) {
            experiment.insert("baseline".into(), self.baseline.into());
        }
        experiment.insert("scenarios".into(), Value::try_from([scenario]).map_err(Error::new)?);

        let original: Table = self.text.parse().map_err(Error::new)?;
        let folder = path::absolute(self.folder.join(".")).map_err(Error::new)?;
        let referees = self.study.referees();
        let sections = [
            ("study", referees.generator.is_some()),
            ("metrics", !referees.scorers.is_empty()),
            ("custom", self.has_programs),
        ];
        for (name, is_used) in sections {
            if is_used && let Some(mut section) = original.get(name).cloned() {
                anchor(&mut section, &folder);
                experiment.insert(name.into(), section);
            }
        }
        let text = toml::to_string(&experiment).map_err(Error::new)?;
        Ok(format!("# {}\n{text}", comment.replace(char::is_control, " ")))
    }
}

/// Makes the paths of users' programs start from `folder`, since the programs stay there.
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
