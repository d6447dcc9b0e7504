//! Turns the `[[scenarios]]` blocks into scenarios. Each key's list of values is an axis, and there
//! is a scenario for each combination. A file pattern stands for the list of files that it matches.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use gridsweep_core::tables::TABLES;
use gridsweep_core::{
    AnyStudy, Declaration, Error, Inputs, Key, Kind, Result, Scenario, Settings, Value,
    combinations, find_named, require,
};
use gridsweep_input::{Field, read_tables};
use gridsweep_store::ScenarioRecord;

use super::MAX_INSTANCES;
use super::patterns::matching_files;
use super::records::{self, FileHashes};

const MAX_SCENARIOS: usize = 100_000;
const REPEATS: Key<Option<u64>> = Key::new("repeats", Kind::Whole(1, MAX_INSTANCES as i64), "");
const TOP_LEVEL_KEYS: [&str; 5] = ["study", "seed", "instances", "algorithms", "baseline"];

/// An experiment's distinct scenarios, each with its record.
#[derive(Default)]
pub(super) struct Expansion {
    pub scenarios: Vec<Scenario>,
    pub records: Vec<ScenarioRecord>,
    /// Each scenario's position, by its identity.
    positions: HashMap<String, usize>,
    hashes: FileHashes,
    inputs: Inputs,
}

/// One `[[scenarios]]` block.
#[derive(Default)]
struct Block<'a> {
    place: Option<Field<'a>>,
    /// For each key that it has, that key with each of its values.
    axes: Vec<Vec<(&'static Declaration, Value)>>,
    repeats: Option<u64>,
}

pub(super) fn expand(
    section: Option<Field>,
    study: &dyn AnyStudy,
    options: &Settings,
    folder: &Path,
) -> Result<Expansion> {
    let keys = study.about().scenario_keys;
    let blocks = read_blocks(section, keys, folder)?;
    refuse_too_many(&blocks)?;
    let mut expansion = Expansion::default();
    for block in &blocks {
        for values in combinations(&block.axes, MAX_SCENARIOS).expect("a counted block") {
            let mut settings = Settings::new(keys).relative_to(folder);
            for (key, value) in &values {
                block.locate(settings.set(key, value))?;
            }
            block.locate(expansion.add(study, settings, options, block.repeats))?;
        }
    }
    expansion.tell_labels_apart();
    Ok(expansion)
}

/// Checks a scenario of any study, and reads its files.
pub fn check_scenario(
    study: &dyn AnyStudy,
    settings: Settings,
    options: &Settings,
    inputs: &mut Inputs,
) -> Result<Scenario> {
    let folder = if settings.declares(&TABLES) { settings.get(&TABLES) } else { None };
    let Some(folder) = folder else { return study.scenario(settings, options, inputs) };
    let tables = match inputs.tables.take() {
        Some(tables) => tables,
        None => read_tables(&folder)?,
    };
    study.scenario_of_tables(settings, options, tables).map_err(|it| it.at(folder.display()))
}

fn read_blocks<'a>(
    section: Option<Field<'a>>,
    keys: &'static [Declaration],
    folder: &Path,
) -> Result<Vec<Block<'a>>> {
    let Some(section) = section else { return Ok(vec![Block::default()]) };
    section.items()?.into_iter().map(|item| Block::read(item, keys, folder)).collect()
}

/// The scenarios are counted first, so that a mistake is refused before it takes memory.
fn refuse_too_many(blocks: &[Block]) -> Result<()> {
    let total = blocks.iter().map(Block::size).fold(0, usize::saturating_add);
    let mut so_far = 0_usize;
    for block in blocks {
        so_far = so_far.saturating_add(block.size());
        if so_far > MAX_SCENARIOS {
            let cause = format!("the lists make {total} scenarios, past the limit of 100,000");
            return block.locate(Err(Error::new(cause)));
        }
    }
    Ok(())
}

impl<'a> Block<'a> {
    fn read(place: Field<'a>, keys: &'static [Declaration], folder: &Path) -> Result<Self> {
        let mut block = Self { place: Some(place), ..Self::default() };
        for field in place.fields()? {
            field.locate(refuse_top_level_key(field.name))?;
            let names = keys.iter().map(|key| key.name).chain([REPEATS.name]);
            let position = field.locate(find_named("scenario key", field.name, names))?;
            if let Some(key) = keys.get(position) {
                block.axes.push(read_axis(&field, key, folder)?);
            } else {
                let repeats = field.locate(REPEATS.check(&field.value()?))?;
                block.repeats = repeats.as_whole().map(|count| count as u64);
            }
        }
        Ok(block)
    }

    fn size(&self) -> usize {
        self.axes.iter().map(Vec::len).fold(1, usize::saturating_mul)
    }

    fn locate<T>(&self, result: Result<T>) -> Result<T> {
        match &self.place {
            Some(place) => place.locate(result),
            None => result,
        }
    }
}

fn read_axis(
    field: &Field,
    key: &'static Declaration,
    folder: &Path,
) -> Result<Vec<(&'static Declaration, Value)>> {
    let mut axis = Vec::new();
    for item in field.items()? {
        let value = item.value()?;
        let key = key.taking(&value);
        item.locate(require_quotes(key, &value))?;
        match item.locate(key.check(&value))? {
            Value::Text(pattern) if key.is_file() && key.name != TABLES.name => {
                let paths = item.locate(matching_files(&pattern, folder))?;
                axis.extend(paths.into_iter().map(|path| (key, Value::Text(path))));
            }
            value => axis.push((key, value)),
        }
    }
    Ok(axis)
}

/// Checks that a key which takes text is given text. A list is an axis, so without quotes
/// `weight_list = [3, 2, 1]` would be three scenarios of one client each.
fn require_quotes(key: &Declaration, value: &Value) -> Result<()> {
    require!(
        !matches!(key.kind, Kind::Text) || matches!(value, Value::Text(_)),
        "`{}` takes text in quotes, not {value}. {}",
        key.name,
        key.help
    );
    Ok(())
}

/// In TOML, a key typed at the end of the file falls into the last block.
fn refuse_top_level_key(name: &str) -> Result<()> {
    require!(
        !TOP_LEVEL_KEYS.contains(&name),
        "`{name}` is for the whole experiment; move it above the first [[scenarios]]"
    );
    Ok(())
}

impl Expansion {
    /// Adds a scenario, unless an equal one is there already.
    fn add(
        &mut self,
        study: &dyn AnyStudy,
        settings: Settings,
        options: &Settings,
        repeats: Option<u64>,
    ) -> Result<()> {
        // A file is hashed before it is read, so that an edit in between is found by the next run.
        self.hashes.of(&settings)?;
        let scenario = check_scenario(study, settings, options, &mut self.inputs)?;
        let hashes = self.hashes.of_all(&scenario.outline)?;
        let next = self.records.len();
        let position = *self.positions.entry(scenario.identity.clone()).or_insert(next);
        if position == next {
            self.records.push(records::of_scenario(&scenario, hashes));
            self.scenarios.push(scenario);
        }
        let record = &mut self.records[position];
        require!(
            record.repeats.is_some() || repeats.is_none(),
            "`repeats` is for a scenario of one instance, such as a file; `instances` counts these"
        );
        record.repeats = record.repeats.max(repeats);
        Ok(())
    }

    /// Scenarios that would share a label, such as two files of one name, go by their identity.
    fn tell_labels_apart(&mut self) {
        let mut seen = HashSet::new();
        let labels = self.scenarios.iter().map(|scenario| &scenario.outline.label);
        let shared: HashSet<&String> = labels.filter(|&label| !seen.insert(label)).collect();
        for record in &mut self.records {
            if shared.contains(&record.label) && !record.identity.is_empty() {
                record.label.clone_from(&record.identity);
            }
        }
    }
}
