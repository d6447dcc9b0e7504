//! A user's file of the best values that are known for some scenarios.

use std::collections::HashMap;
use std::path::Path;

use gridsweep_core::{Result, require};
use gridsweep_input::{Column, ColumnChoices, Record, Source, TableFormat, excerpt, read_table};
use gridsweep_store::ScenarioRecord;

use crate::document::{Fault, Outcome};
use crate::subject::Subject;

const NAME: Column = Column::required("scenario").or(&["instance", "file", "name"]);
const VALUE: Column = Column::required("best_known").or(&[
    "best",
    "value",
    "optimum",
    "published",
    "bks",
    "upper_bound",
]);
const FORMAT: TableFormat = TableFormat { noun: "value", columns: &[NAME, VALUE], limit: 1 << 20 };

pub struct BestKnown {
    /// Each value by its row's name, in lower case.
    by_name: HashMap<String, f64>,
    /// The same by the names without their folders. It is `None` where two rows share such a name.
    by_file_name: HashMap<String, Option<f64>>,
}

impl BestKnown {
    pub fn read(path: &Path) -> Result<Self> {
        let mut known = Self { by_name: HashMap::new(), by_file_name: HashMap::new() };
        Source::from(path).read(|content| {
            let choices = ColumnChoices::default();
            read_table(content.into_rows()?, FORMAT, &choices, |record| known.add(record))
        })?;
        Ok(known)
    }

    fn add(&mut self, record: &mut Record) -> Result<()> {
        let value = record.number(VALUE)?.expect("the column is required");
        let name = record.text(NAME).unwrap_or_default().to_lowercase();
        let file_name = name.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        self.by_file_name.entry(file_name).and_modify(|it| *it = None).or_insert(Some(value));
        let is_new = self.by_name.insert(name.clone(), value).is_none();
        require!(is_new, "line {}: {} has a value already", record.line(), excerpt(&name));
        Ok(())
    }

    /// The value for each of the subject's scenarios, of which at least one must have one.
    pub fn of_each(&self, subject: &Subject) -> Outcome<Vec<Option<f64>>> {
        let records = subject.scenarios.iter().map(|&it| &subject.design.scenarios[it]);
        let values: Vec<Option<f64>> = records.map(|record| self.of(record)).collect();
        if values.iter().all(Option::is_none) {
            let example = &subject.design.scenarios[subject.scenarios[0]].label;
            let cause =
                format!("none of its rows names a scenario of the table, such as {example}");
            return Err(Fault::new("best_known", cause));
        }
        Ok(values)
    }

    /// A row names a scenario by its label, or by its file with or without the ending.
    fn of(&self, scenario: &ScenarioRecord) -> Option<f64> {
        let label = scenario.label.to_lowercase();
        let mut names = vec![label];
        let holds_items = |(_, hash): &(&String, &String)| scenario.source.as_ref() == Some(hash);
        for (key, _) in scenario.inputs.iter().filter(holds_items) {
            let path = scenario.values.get(key)?.to_string().to_lowercase();
            names.push(path.clone());
            let path = Path::new(&path);
            for part in [path.file_name(), path.file_stem()].into_iter().flatten() {
                names.push(part.to_string_lossy().into_owned());
            }
        }
        let exact = names.iter().find_map(|name| self.by_name.get(name).copied());
        exact.or_else(|| names.iter().find_map(|name| *self.by_file_name.get(name)?))
    }
}
