//! Scenarios and algorithms as the plain data that results record, and back again.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use gridsweep_core::{Algorithm, Declaration, Outline, Result, Scenario, Settings, Variety};
use gridsweep_input::hash_file;
use gridsweep_store::{AlgorithmRecord, ScenarioRecord, Values};

/// The hashes of input files, so that one that many scenarios read is hashed once.
#[derive(Default)]
pub(crate) struct FileHashes(HashMap<PathBuf, String>);

impl FileHashes {
    /// The hash of each file that the settings name, by key.
    pub fn of(&mut self, settings: &Settings) -> Result<BTreeMap<String, String>> {
        settings.files().map(|(key, path)| Ok((key.name.to_owned(), self.hash(path)?))).collect()
    }

    /// The same for a scenario that has been read, with each file that those files include.
    pub fn of_all(&mut self, outline: &Outline) -> Result<BTreeMap<String, String>> {
        let mut hashes = self.of(&outline.values)?;
        for (path, number) in outline.included.iter().zip(1..) {
            hashes.insert(format!("included file {number}"), self.hash(path.clone())?);
        }
        Ok(hashes)
    }

    fn hash(&mut self, path: PathBuf) -> Result<String> {
        if !self.0.contains_key(&path) {
            self.0.insert(path.clone(), hash_file(&path)?);
        }
        Ok(self.0[&path].clone())
    }
}

/// The value of each key that applies.
pub(crate) fn values(settings: &Settings) -> Values {
    settings.iter().filter_map(|(key, value)| Some((key.name.to_owned(), value?.clone()))).collect()
}

/// Settings for `keys` that have these recorded values. A value that is its key's default is left
/// unset, since some keys refuse to be given beside others.
pub fn settings(values: &Values, keys: &'static [Declaration], folder: &Path) -> Result<Settings> {
    let mut settings = Settings::new(keys).relative_to(folder);
    for (name, value) in values {
        let key = settings.key("key", name)?;
        if key.default() != Some(key.check(value)?) {
            settings.set(key, value)?;
        }
    }
    Ok(settings)
}

/// A scenario's record. `inputs` has the hash of each of its files.
pub(crate) fn of_scenario(scenario: &Scenario, inputs: BTreeMap<String, String>) -> ScenarioRecord {
    let outline = &scenario.outline;
    let items_file = outline.values.files().find(|(key, _)| key.holds_items);
    ScenarioRecord {
        label: outline.label.clone(),
        identity: scenario.identity.clone(),
        workload: scenario.workload.clone(),
        values: values(&outline.values),
        derived: outline.values.derived().map(|key| key.name.to_owned()).collect(),
        source: items_file.and_then(|(key, _)| inputs.get(key.name).cloned()),
        inputs,
        repeats: (outline.variety == Variety::Fixed).then_some(1),
        most_instances: outline.most_instances,
        instance_names: Vec::new(),
        copies: outline.variety == Variety::Copies,
        overlapping: false,
        unmodelled: outline.unmodelled.clone(),
        alterations: outline.alterations.clone(),
        revision: outline.revision,
        stops: None,
    }
}

/// An algorithm's record. Each of its programs is started, to check it and to hash its source.
pub fn of_algorithm(algorithm: &Algorithm) -> Result<AlgorithmRecord> {
    let mut sources = Vec::new();
    let mut random = algorithm.is_random();
    let mut are_all_python = true;
    let mut defaults = BTreeMap::new();
    for custom in algorithm.own_programs() {
        let inspection = custom.program.inspect(&custom.parameters);
        let inspection =
            inspection.map_err(|error| error.at(format_args!("`{}`", algorithm.label)))?;
        sources.push(inspection.source);
        defaults.extend(inspection.defaults);
        random |= inspection.random;
        are_all_python &= inspection.in_python;
    }
    let mut parameters = values(&algorithm.parameters);
    if let Some(custom) = &algorithm.custom {
        parameters.extend(custom.parameters.clone());
    }
    Ok(AlgorithmRecord {
        label: algorithm.label.clone(),
        name: algorithm.description.name.clone(),
        identity: algorithm.identity.clone(),
        parameters,
        defaults,
        random,
        unrepeatable: false,
        in_python: are_all_python && !sources.is_empty(),
        source: (!sources.is_empty()).then(|| sources.join("+")),
        summary: algorithm.description.summary.to_owned(),
        citation: algorithm.description.citation.to_owned(),
        reconstruction: algorithm.is_reconstruction(),
        revision: algorithm.revision(),
    })
}
