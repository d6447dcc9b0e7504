//! What every kind of program says of itself, and the hash of its source.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;

use gridsweep_core::{Parameters, Result, Seed, require, unknown_name};
use serde::Deserialize;

use crate::dependencies::{Files, hash_of_texts};
use crate::lock;

/// Where the error of a program that cannot be loaded is said to be.
pub const CANNOT_START: &str = "its worker cannot start";

/// What a program takes, beside the instance.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Signature {
    /// Whether it uses its seed. If it does not say, it is assumed to.
    random: Option<bool>,
    /// The parameters that it takes. If it does not say, any are accepted.
    parameters: Option<Vec<String>>,
    /// The parameters that it must have.
    required: Vec<String>,
    /// The values of the others, unless they are given.
    defaults: BTreeMap<String, String>,
    /// The study's extra arguments that it wants.
    extras: Vec<String>,
}

impl Signature {
    /// Whether it uses its seed.
    pub fn is_random(&self) -> bool {
        self.random.unwrap_or(true)
    }

    /// Whether it is to be given the argument of this name, in a study with these `extras`.
    pub fn wants(&self, argument: &str, extras: &[&str]) -> bool {
        !extras.contains(&argument) || self.extras.iter().any(|wanted| wanted == argument)
    }

    /// The defaults that hold when it is given these parameters.
    pub fn defaults_beside(&self, parameters: &Parameters) -> BTreeMap<String, String> {
        let mut defaults = self.defaults.clone();
        defaults.retain(|name, _| !parameters.contains_key(name));
        defaults
    }

    /// Checks that it accepts these parameters, and needs no others.
    pub fn check(&self, parameters: &Parameters) -> Result<()> {
        if let Some(known) = &self.parameters
            && let Some(name) = parameters.keys().find(|name| !known.contains(name))
        {
            return Err(unknown_name("parameter", name, known));
        }
        for name in &self.required {
            require!(parameters.contains_key(name), "it needs the parameter `{name}`");
        }
        Ok(())
    }
}

/// A seed of 32 bits, which every language and library takes.
pub fn short_seed(seed: Seed) -> u32 {
    seed.0 as u32
}

/// A program's source, as it was when the program was first started.
pub struct Source {
    /// It is of the files' contents and not their paths, which may differ on another machine.
    pub hash: String,
    words: String,
    paths: Vec<PathBuf>,
    files: Mutex<Files>,
}

impl Source {
    /// Hashes the `words` that say what is run, and the files at these `paths`.
    pub fn new(words: &[String], paths: Vec<PathBuf>) -> Result<Self> {
        let words = format!("{words:?}");
        let mut source = Self { hash: String::new(), words, paths, files: Mutex::default() };
        source.hash = source.hash_now()?;
        Ok(source)
    }

    /// Checks that the files are still as they were.
    pub fn require_unchanged(&self) -> Result<()> {
        require!(self.hash_now()? == self.hash, "its source changed during the run; run again");
        Ok(())
    }

    fn hash_now(&self) -> Result<String> {
        let mut texts = vec![self.words.clone()];
        for path in &self.paths {
            texts.push(lock(&self.files).hash_of_present(path)?);
        }
        Ok(hash_of_texts(&texts))
    }
}
