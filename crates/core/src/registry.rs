//! A study's algorithms, by name.

use std::sync::Arc;

use crate::{Call, Custom, Key, Parameters, Program, Result, Settings, Study, find_named, require};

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
    /// If it is a user's program, that with its own parameters.
    pub custom: Option<Custom>,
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
    entries: Vec<Arc<Entry<S::Algorithm>>>,
    programs: Vec<(String, Arc<dyn Program>)>,
}

impl<S: Study> Registry<S> {
    pub fn new(entries: impl IntoIterator<Item = Entry<S::Algorithm>>) -> Self {
        let mut registry = Self { entries: Vec::new(), programs: Vec::new() };
        entries.into_iter().for_each(|entry| registry.add(entry));
        registry
    }

    /// # Panics
    /// If the name is taken.
    pub fn add(&mut self, entry: Entry<S::Algorithm>) {
        let name = &entry.description.name;
        assert!(self.descriptions().all(|known| known.name != *name), "`{name}` is taken");
        self.entries.push(Arc::new(entry));
    }

    /// A copy that also has a user's program.
    pub(crate) fn with_program(&self, name: &str, program: Arc<dyn Program>) -> Result<Self> {
        require!(
            S::CUSTOM.is_some(),
            "algorithms of the {} study decide step by step, so yours must be in Rust",
            S::about().name
        );
        require!(
            Call::parse(name).is_ok_and(|call| call.name == name),
            "`{name}` cannot be a name: leave out spaces, quotes, commas, = and brackets"
        );
        require!(find_named("name", name, self.names()).is_err(), "the name `{name}` is taken");
        let programs = self.programs.iter().cloned().chain([(name.to_owned(), program)]).collect();
        Ok(Self { entries: self.entries.clone(), programs })
    }

    /// The entries', and then the programs'.
    fn names(&self) -> impl Iterator<Item = &str> {
        self.descriptions()
            .map(|it| it.name.as_str())
            .chain(self.programs.iter().map(|(name, _)| name.as_str()))
    }

    pub fn descriptions(&self) -> impl Iterator<Item = &Description> {
        self.entries.iter().map(|entry| &entry.description)
    }

    /// Looks up a call's name and checks its parameters. It starts no program.
    pub fn resolve(&self, call: &Call) -> Result<Algorithm> {
        let entry =
            find_named(&format!("{} algorithm", S::about().name), &call.name, self.names())?;
        self.configure(entry, call).map_err(|error| error.at(format_args!("`{call}`")))
    }

    fn configure(&self, entry: usize, call: &Call) -> Result<Algorithm> {
        let name = self.names().nth(entry).unwrap_or_default().to_owned();
        let description = self.entries.get(entry).map(|entry| &entry.description);
        let keys = description.iter().flat_map(|it| it.parameters.iter().copied());
        let (mut parameters, mut own) =
            (Settings::new(keys.chain(S::about().shared_parameters)), Parameters::new());
        for (key, value) in &call.arguments {
            // Only a program knows its own parameters.
            if description.is_some()
                || S::about().shared_parameters.iter().any(|shared| shared.name == key)
            {
                parameters.set(parameters.key("parameter", key)?, value)?;
            } else {
                require!(
                    own.insert(key.clone(), value.clone()).is_none(),
                    "`{key}` is given twice"
                );
            }
        }
        let given = parameters.given().map(|(key, value)| (key.name.to_owned(), value.clone()));
        let label =
            Call { name: name.clone(), arguments: own.clone().into_iter().chain(given).collect() }
                .to_string();
        let identity = format!(
            "{}({})",
            Call { name: name.clone(), arguments: own.clone().into_iter().collect() },
            parameters.canonical()
        );
        let program = entry.checked_sub(self.entries.len()).map(|at| self.programs[at].1.clone());
        let custom = program.map(|program| Custom { program, parameters: own });
        let algorithm = Algorithm {
            name,
            label,
            identity,
            parameters,
            random: description.is_none_or(|it| it.random),
            custom,
            entry,
        };
        if algorithm.custom.is_none() {
            self.build(&algorithm)?;
        }
        Ok(algorithm)
    }

    pub fn build(&self, algorithm: &Algorithm) -> Result<Box<S::Algorithm>> {
        match algorithm.custom.as_ref().zip(S::CUSTOM) {
            Some((custom, wrap)) => custom.program.warm_up().map(|()| wrap(custom.clone())),
            None => (self.entries[algorithm.entry].build)(&algorithm.parameters),
        }
    }

    /// The algorithm that `text` names, ready to run.
    pub fn build_named(&self, text: &str) -> Result<Box<S::Algorithm>> {
        self.build(&self.resolve(&Call::parse(text)?)?)
    }
}
