//! A study's algorithms, by name.

use std::sync::Arc;

use crate::{Call, Error, Key, Result, Settings, Study, find_named};

/// What `list`, validation and the docs know of an algorithm.
#[derive(Debug, Clone, Default)]
pub struct Description {
    pub name: String,
    pub summary: &'static str,
    pub parameters: Vec<&'static Key>,
    /// Where it comes from.
    pub citation: &'static str,
    /// Its running time, in big-O form.
    pub cost: &'static str,
    /// The source leaves parts of the rule open, and this is one reading of it.
    pub reconstruction: bool,
    /// Its result depends on its seed.
    pub random: bool,
}

type Build<A> = Arc<dyn Fn(&Settings) -> Result<Box<A>> + Send + Sync>;

/// An algorithm's description, and how to make it from its parameters.
pub struct Entry<A: ?Sized> {
    pub description: Description,
    build: Build<A>,
}

impl<A: ?Sized> Entry<A> {
    /// `build` is called once to check the parameters, and then once on each thread.
    pub fn new(
        name: &str,
        summary: &'static str,
        build: impl Fn(&Settings) -> Result<Box<A>> + Send + Sync + 'static,
    ) -> Self {
        let description = Description { name: name.to_owned(), summary, ..Description::default() };
        Self { description, build: Arc::new(build) }
    }

    /// Adds to any that it has.
    pub fn parameters(mut self, parameters: &'static [Key]) -> Self {
        self.description.parameters.extend(parameters);
        self
    }

    pub fn citation(mut self, citation: &'static str) -> Self {
        self.description.citation = citation;
        self
    }

    pub fn cost(mut self, cost: &'static str) -> Self {
        self.description.cost = cost;
        self
    }

    pub fn reconstruction(mut self) -> Self {
        self.description.reconstruction = true;
        self
    }

    pub fn random(mut self) -> Self {
        self.description.random = true;
        self
    }
}

/// A registered algorithm with checked parameters.
#[derive(Debug, Clone)]
pub struct Algorithm {
    pub name: String,
    /// Its name in results: the parameters that the user gave, in one spelling.
    pub label: String,
    /// The same for every way to write this algorithm. Seeds and stored rows go by it.
    pub identity: String,
    pub parameters: Settings,
    pub random: bool,
    entry: usize,
}

impl Algorithm {
    /// Whether a second run gives the same result: by convention, unless it or an algorithm that
    /// it is given has a budget of `seconds`.
    pub fn is_repeatable(&self) -> bool {
        fn is_clocked(text: &str) -> bool {
            let arguments = Call::parse(text).map(|call| call.arguments).unwrap_or_default();
            arguments.iter().any(|(key, value)| {
                key.eq_ignore_ascii_case("seconds") || is_clocked(&value.to_string())
            })
        }
        !is_clocked(&self.label)
    }
}

pub struct Registry<S: Study> {
    entries: Vec<Entry<S::Algorithm>>,
}

impl<S: Study> Registry<S> {
    pub fn new(entries: impl IntoIterator<Item = Entry<S::Algorithm>>) -> Self {
        let mut registry = Self { entries: Vec::new() };
        entries.into_iter().for_each(|entry| registry.add(entry));
        registry
    }

    /// # Panics
    /// If the name is taken.
    pub fn add(&mut self, entry: Entry<S::Algorithm>) {
        let name = &entry.description.name;
        assert!(self.descriptions().all(|known| known.name != *name), "`{name}` is taken");
        self.entries.push(entry);
    }

    pub fn descriptions(&self) -> impl Iterator<Item = &Description> {
        self.entries.iter().map(|entry| &entry.description)
    }

    /// Looks up a call's name and checks its parameters.
    pub fn resolve(&self, call: &Call) -> Result<Algorithm> {
        let names = self.descriptions().map(|description| description.name.as_str());
        let entry = find_named(&format!("{} algorithm", S::about().name), &call.name, names)?;
        let Description { name, parameters: keys, random, .. } = &self.entries[entry].description;
        let in_call = |error: Error| error.at(format_args!("`{call}`"));

        let mut parameters =
            Settings::new(keys.iter().copied().chain(S::about().shared_parameters));
        for (key, value) in &call.arguments {
            let key = parameters.key("parameter", key).map_err(in_call)?;
            parameters.set(key, value).map_err(in_call)?;
        }
        let given = parameters.given().map(|(key, value)| (key.name.to_owned(), value.clone()));
        let algorithm = Algorithm {
            name: name.clone(),
            label: Call { name: name.clone(), arguments: given.collect() }.to_string(),
            identity: format!("{name}({})", parameters.canonical()),
            parameters,
            random: *random,
            entry,
        };
        self.build(&algorithm).map_err(in_call)?;
        Ok(algorithm)
    }

    pub fn build(&self, algorithm: &Algorithm) -> Result<Box<S::Algorithm>> {
        (self.entries[algorithm.entry].build)(&algorithm.parameters)
    }

    /// The algorithm that `text` names, ready to run.
    pub fn build_named(&self, text: &str) -> Result<Box<S::Algorithm>> {
        self.build(&self.resolve(&Call::parse(text)?)?)
    }
}
