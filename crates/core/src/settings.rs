//! Checked values for a set of keys.

use std::path::{Path, PathBuf};

use crate::{FromValue, Key, Kind, Result, Value, find_named, require};

/// The values of a scenario, of a study's options or of an algorithm's parameters.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Settings {
    slots: Vec<Slot>,
    folder: PathBuf,
}

#[derive(Debug, Clone, PartialEq)]
struct Slot {
    key: &'static Key,
    value: Option<Value>,
    given: bool,
    derived: bool,
    /// A default that depends on other keys.
    implied: Option<Value>,
}

impl Settings {
    /// Every key at its default.
    pub fn new(keys: impl IntoIterator<Item = &'static Key>) -> Self {
        let slot = |key: &'static Key| Slot {
            key,
            value: key.default(),
            given: false,
            derived: false,
            implied: None,
        };
        Self { slots: keys.into_iter().map(slot).collect(), folder: PathBuf::new() }
    }

    /// Sets the folder that relative paths start from.
    pub fn relative_to(mut self, folder: &Path) -> Self {
        self.folder = folder.to_owned();
        self
    }

    /// The key that a user means by `name`. `noun` is what an error calls it.
    pub fn key(&self, noun: &str, name: &str) -> Result<&'static Key> {
        let index = find_named(noun, name, self.slots.iter().map(|slot| slot.key.name))?;
        Ok(self.slots[index].key)
    }

    /// Checks and stores a value that a user gave.
    pub fn set(&mut self, key: &Key, value: &Value) -> Result<()> {
        let index = self.position(key);
        let slot = &mut self.slots[index];
        require!(!slot.given, "`{}` is given twice", key.name);
        slot.value = Some(key.check(value)?);
        slot.given = true;
        Ok(())
    }

    /// Records a value that follows from the others, such as the size of a file's matrix.
    pub fn derive(&mut self, key: &Key, value: impl Into<Value>) {
        let index = self.position(key);
        self.slots[index].value = Some(value.into());
        self.slots[index].derived = !self.slots[index].given;
    }

    /// Gives a key the default that the other keys imply, so that spelling it out changes no seed.
    pub fn imply(&mut self, key: &Key, default: impl Into<Value>) {
        let (index, default) = (self.position(key), default.into());
        if !self.slots[index].given {
            self.derive(key, default.clone());
        }
        self.slots[index].implied = Some(default);
    }

    /// Clears keys that have no meaning `context`, and refuses a value given for any of them.
    pub fn exclude(&mut self, keys: &[Key], context: &str) -> Result<()> {
        for key in keys {
            let index = self.position(key);
            require!(!self.slots[index].given, "`{}` has no effect {context}; remove it", key.name);
            self.slots[index].value = None;
        }
        Ok(())
    }

    /// The value of a key that has a default.
    pub fn get<'a, T: FromValue<'a>>(&'a self, key: &Key) -> T {
        self.optional(key).unwrap_or_else(|| panic!("`{}` has no value of that type", key.name))
    }

    /// The value of a key, if it has one of type `T`.
    pub fn optional<'a, T: FromValue<'a>>(&'a self, key: &Key) -> Option<T> {
        T::from_value(self.value(key)?)
    }

    pub fn value(&self, key: &Key) -> Option<&Value> {
        self.slots[self.position(key)].value.as_ref()
    }

    pub fn is_given(&self, key: &Key) -> bool {
        self.slots[self.position(key)].given
    }

    /// The meaning of a key's word. `meanings` are in the order of the key's words.
    pub fn choice<T: Copy, const N: usize>(&self, key: &Key, meanings: [T; N]) -> T {
        let (Kind::Word(words) | Kind::WordOrNumber(words, ..)) = key.kind else {
            panic!("`{}` takes no words", key.name)
        };
        assert_eq!(words.len(), N, "one meaning for each word of `{}`", key.name);
        let word: &str = self.get(key);
        meanings[words.iter().position(|&known| known == word).expect("a checked word")]
    }

    pub fn path(&self, key: &Key) -> Option<PathBuf> {
        self.optional::<&str>(key).map(|path| self.folder.join(path))
    }

    /// The input files that it names.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.iter().filter(|(key, _)| key.kind == Kind::File).filter_map(|(key, _)| self.path(key))
    }

    /// Every key with its value, in the order declared.
    pub fn iter(&self) -> impl Iterator<Item = (&'static Key, Option<&Value>)> {
        self.slots.iter().map(|slot| (slot.key, slot.value.as_ref()))
    }

    /// The values that the user gave, defaults or not.
    pub fn given(&self) -> impl Iterator<Item = (&'static Key, &Value)> {
        let given = self.slots.iter().filter(|slot| slot.given);
        given.filter_map(|slot| Some((slot.key, slot.value.as_ref()?)))
    }

    /// The keys that [`Self::derive`] gave a value.
    pub fn derived(&self) -> impl Iterator<Item = &'static Key> {
        self.slots.iter().filter(|slot| slot.derived).map(|slot| slot.key)
    }

    /// The given values that differ from their defaults.
    pub fn changed(&self) -> impl Iterator<Item = (&'static Key, &Value)> {
        self.given().filter(|(key, value)| key.default().as_ref() != Some(value))
    }

    /// One spelling for all settings that mean the same. Seeds derive from it, so it leaves out
    /// defaults and sorts by name: a key added later changes no instance.
    pub fn canonical(&self) -> String {
        let is_implied = |key: &Key, value: &Value| {
            self.slots[self.position(key)].implied.as_ref() == Some(value)
        };
        let mut pairs: Vec<String> = self
            .changed()
            .filter(|(key, value)| !is_implied(key, value))
            .map(|(key, value)| format!("{}={value}", key.name))
            .collect();
        pairs.sort();
        pairs.join(", ")
    }

    /// `stem`, then each changed value whose key is not among those that the stem `shows`.
    pub fn label(&self, stem: &str, shows: &[Key]) -> String {
        let rest = self.changed().filter(|(key, _)| !shows.contains(key)).map(|(key, value)| {
            let file_name = self.file_name(key).filter(|_| key.kind == Kind::File);
            format!("{}={}", key.name, file_name.unwrap_or_else(|| value.to_string()))
        });
        std::iter::once(stem.to_owned()).chain(rest).collect::<Vec<_>>().join("-")
    }

    pub fn file_name(&self, key: &Key) -> Option<String> {
        Some(self.path(key)?.file_name()?.to_string_lossy().into_owned())
    }

    fn position(&self, key: &Key) -> usize {
        let found = self.slots.iter().position(|slot| slot.key.name == key.name);
        found.unwrap_or_else(|| panic!("`{}` is not declared", key.name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TASKS: Key = Key::new("tasks", Kind::Whole(1, 1000), "").or("512");
    const LOAD: Key = Key::new("load", Kind::Number(0.0, 2.0), "").or("1");
    const ORDER: Key =
        Key::new("order", Kind::Word(&["up", "down"]), "").or("up").alias("falling", "down");

    fn settings(pairs: &[(&str, &str)]) -> Result<Settings> {
        let mut settings = Settings::new(&[TASKS, LOAD, ORDER]);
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
        assert_eq!(plain.label("stem", &[LOAD]), "stem-order=down");
        assert_eq!(plain.choice(&ORDER, [1, -1]), -1);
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
