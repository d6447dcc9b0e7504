//! Checked values for a set of keys.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Algorithm, Declaration, Key, KeyType, Result, Stored, Value, find_named, require};

/// The values of a scenario, of a study's options or of an algorithm's parameters.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    slots: Vec<Slot>,
    /// Where relative paths start.
    folder: PathBuf,
}

#[derive(Debug, Clone)]
struct Slot {
    key: &'static Declaration,
    value: Option<Value>,
    origin: Origin,
    /// The algorithm that the value names, if the key takes one.
    algorithm: Option<Arc<Algorithm>>,
}

/// Where a slot's value came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Origin {
    Default,
    /// The study worked it out from the other values.
    Derived,
    Given,
    /// The user gave the very value that the other keys imply.
    GivenAsImplied,
    /// The key has no meaning beside the other values.
    Excluded,
}

impl Slot {
    fn is_given(&self) -> bool {
        matches!(self.origin, Origin::Given | Origin::GivenAsImplied)
    }

    fn value_in_force(&self) -> Option<&Value> {
        self.value.as_ref().filter(|_| self.origin != Origin::Excluded)
    }

    /// The value in its canonical spelling. It is `None` unless the user gave a value that differs
    /// from the default, whether that default is declared or implied.
    fn canonical_value(&self) -> Option<Value> {
        if self.origin != Origin::Given {
            return None;
        }
        let value = match &self.algorithm {
            Some(algorithm) => Value::Text(algorithm.shortest_spelling()),
            None => self.value.clone()?,
        };
        (self.key.default().as_ref() != Some(&value)).then_some(value)
    }
}

impl Settings {
    /// Every key at its default.
    pub fn new(keys: impl IntoIterator<Item = &'static Declaration>) -> Self {
        let slots = keys.into_iter().map(|key| Slot {
            key,
            value: key.default(),
            origin: Origin::Default,
            algorithm: None,
        });
        Self { slots: slots.collect(), folder: PathBuf::new() }
    }

    /// Sets the folder that relative paths start from.
    pub fn relative_to(mut self, folder: &Path) -> Self {
        self.folder = folder.to_owned();
        self
    }

    /// The key that a user means by `name`. An error calls it a `noun`.
    pub fn key(&self, noun: &str, name: &str) -> Result<&'static Declaration> {
        let index = find_named(noun, name, self.slots.iter().map(|slot| slot.key.name))?;
        Ok(self.slots[index].key)
    }

    /// Checks and stores a value that a user gave.
    pub fn set(&mut self, key: &Declaration, value: &Value) -> Result<()> {
        let slot = self.slot_mut(key);
        require!(!slot.is_given(), "`{}` is given twice", key.name);
        slot.value = Some(key.check(value)?);
        slot.origin = Origin::Given;
        Ok(())
    }

    /// Stores the algorithm that a key's value names.
    pub(crate) fn bind(&mut self, key: &Declaration, algorithm: Algorithm) {
        let slot = self.slot_mut(key);
        slot.value = Some(Value::Text(algorithm.label.clone()));
        slot.algorithm = Some(Arc::new(algorithm));
    }

    /// Records a value that follows from the others, such as the size of a file's matrix.
    pub fn derive(&mut self, key: &Declaration, value: impl Into<Value>) {
        let slot = self.slot_mut(key);
        slot.value = Some(value.into());
        if !slot.is_given() {
            slot.origin = Origin::Derived;
        }
    }

    /// Gives a key a default that depends on the other keys. If the user gave that same value, it
    /// is left out of the canonical form like any default, so writing it out changes no seed.
    pub fn imply(&mut self, key: &Declaration, default: impl Into<Value>) {
        let default = default.into();
        let slot = self.slot_mut(key);
        if !slot.is_given() {
            self.derive(key, default);
        } else if slot.value == Some(default) {
            slot.origin = Origin::GivenAsImplied;
        }
    }

    /// Sets aside keys that have no meaning in some `context`, such as "on a trace", and refuses
    /// a value given for any of them.
    pub fn exclude(&mut self, keys: &[Declaration], context: &str) -> Result<()> {
        for key in keys {
            let slot = self.slot_mut(key);
            require!(!slot.is_given(), "`{}` has no effect {context}; remove it", key.name);
            slot.origin = Origin::Excluded;
        }
        Ok(())
    }

    /// The key's value, or its default.
    ///
    /// # Panics
    /// If these settings were not made with that key.
    pub fn get<T: KeyType>(&self, key: &Key<T>) -> T {
        let slot = self.slot(key);
        let stored = Stored {
            value: slot.value.as_ref(),
            folder: &self.folder,
            algorithm: slot.algorithm.as_ref(),
            variables: slot.key.variables,
        };
        T::read(stored).expect("a key that is not optional has a default")
    }

    /// The key's value without its type, if it has one in force.
    pub fn value(&self, key: &Declaration) -> Option<&Value> {
        self.slot(key).value_in_force()
    }

    /// Whether these settings were made with a key of this name.
    pub fn declares(&self, key: &Declaration) -> bool {
        self.slots.iter().any(|slot| slot.key.name == key.name)
    }

    /// Whether the user gave the key a value, even its default.
    pub fn is_given(&self, key: &Declaration) -> bool {
        self.slot(key).is_given()
    }

    /// Each input file that the values name, with its key.
    pub fn files(&self) -> impl Iterator<Item = (&'static Declaration, PathBuf)> {
        let file_values = self.given().filter(|(key, _)| key.is_file());
        file_values.map(|(key, path)| (key, self.folder.join(path.to_string())))
    }

    /// The last part of the path that a key names.
    pub fn file_name(&self, key: &Declaration) -> Option<String> {
        let path = Path::new(self.value(key)?.as_text()?);
        Some(path.file_name()?.to_string_lossy().into_owned())
    }

    /// Every key with the value in force, in the order declared.
    pub fn iter(&self) -> impl Iterator<Item = (&'static Declaration, Option<&Value>)> {
        self.slots.iter().map(|slot| (slot.key, slot.value_in_force()))
    }

    /// The values that the user gave, defaults or not.
    pub fn given(&self) -> impl Iterator<Item = (&'static Declaration, &Value)> {
        let given = self.slots.iter().filter(|slot| slot.is_given());
        given.filter_map(|slot| Some((slot.key, slot.value.as_ref()?)))
    }

    /// The given values that differ from their defaults.
    pub fn changed(&self) -> impl Iterator<Item = (&'static Declaration, &Value)> {
        self.given().filter(|(key, value)| key.default().as_ref() != Some(value))
    }

    /// The keys that [`Self::derive`] gave a value.
    pub fn derived(&self) -> impl Iterator<Item = &'static Declaration> {
        self.slots.iter().filter(|slot| slot.origin == Origin::Derived).map(|slot| slot.key)
    }

    /// The algorithms that are values here.
    pub(crate) fn algorithms(&self) -> impl Iterator<Item = &Algorithm> {
        self.slots.iter().filter_map(|slot| slot.algorithm.as_deref())
    }

    /// One spelling for all settings that mean the same. It leaves out defaults and sorts by name,
    /// so that a key added in a later release changes no seed.
    pub fn canonical(&self) -> String {
        self.canonical_where(|_| true)
    }

    /// The canonical spelling without the treatments. An instance's seed depends on no other keys.
    pub fn canonical_workload(&self) -> String {
        let has_source =
            |key: &Declaration| key.treatment_beside.is_some_and(|it| self.is_given(it));
        self.canonical_where(|key| !key.is_treatment && !has_source(key))
    }

    fn canonical_where(&self, includes: impl Fn(&Declaration) -> bool) -> String {
        let mut pairs = Vec::new();
        for slot in self.slots.iter().filter(|slot| includes(slot.key)) {
            if let Some(value) = slot.canonical_value() {
                pairs.push(format!("{}={value}", slot.key.name));
            }
        }
        pairs.sort();
        pairs.join(", ")
    }

    /// A scenario's label: `stem`, then each changed value that the stem does not already show.
    pub fn label(&self, stem: &str, shown_in_stem: &[Declaration]) -> String {
        let mut label = stem.to_owned();
        for (key, value) in self.changed() {
            if shown_in_stem.iter().any(|shown| shown.name == key.name) {
                continue;
            }
            let text = match self.file_name(key) {
                Some(file_name) if key.is_file() => file_name,
                _ => value.to_string(),
            };
            label += &format!("-{}={text}", key.name);
        }
        label
    }

    fn slot(&self, key: &Declaration) -> &Slot {
        &self.slots[self.position(key)]
    }

    fn slot_mut(&mut self, key: &Declaration) -> &mut Slot {
        let position = self.position(key);
        &mut self.slots[position]
    }

    fn position(&self, key: &Declaration) -> usize {
        let found = self.slots.iter().position(|slot| slot.key.name == key.name);
        found.unwrap_or_else(|| panic!("`{}` is not declared", key.name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Kind, choices, keys};

    choices! {
        enum Order {
            Up = "up",
            Down = "down",
        }
    }

    const TASKS: Key<usize> = Key::new("tasks", Kind::Whole(1, 1000), "").or("512");
    const LOAD: Key<f64> = Key::new("load", Kind::Number(0.0, 2.0), "").or("1").treatment();
    const ORDER: Key<Order> = Key::word("order", "").or("up").alias("falling", "down");

    fn settings(pairs: &[(&str, &str)]) -> Result<Settings> {
        let mut settings = Settings::new(keys![TASKS, LOAD, ORDER]);
        for (name, word) in pairs {
            settings.set(settings.key("key", name)?, &Value::parse(word))?;
        }
        Ok(settings)
    }

    #[test]
    fn spellings_of_one_scenario_have_one_canonical_form() {
        let plain = settings(&[("order", "down"), ("load", "2")]).unwrap();
        let wordy = settings(&[("tasks", "5.12e2"), ("load", "2.0"), ("ORDER", "Falling")]);
        assert_eq!(plain.canonical(), "load=2, order=down");
        assert_eq!(wordy.unwrap().canonical(), plain.canonical());
        assert_eq!(plain.label("stem", keys![LOAD]), "stem-order=down");
        assert_eq!(plain.get(&ORDER), Order::Down);
    }

    #[test]
    fn a_treatment_is_no_part_of_the_workload() {
        let treated = settings(&[("order", "down"), ("load", "2")]).unwrap();
        assert_eq!(treated.canonical_workload(), "order=down");
    }

    #[test]
    fn bad_values_name_the_key_and_what_it_takes() {
        let message = |pairs| settings(pairs).unwrap_err().to_string();
        let range = "`tasks` must be a whole number from 1 to 1000, not";
        assert_eq!(message(&[("tasks", "0")]), format!("{range} 0"));
        assert_eq!(message(&[("tasks", "1.5")]), format!("{range} 1.5"));
        assert!(message(&[("load", "NaN")]).starts_with("`load` must be a number from 0 to 2"));
        assert!(message(&[("order", "dwon")]).ends_with("did you mean `down`?"));
        assert_eq!(message(&[("load", "1"), ("load", "2")]), "`load` is given twice");
    }
}
