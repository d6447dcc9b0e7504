//! A study's algorithms, by name.

use std::sync::Arc;

use crate::algorithm::name_with_own_parameters;
use crate::entry::Build;
use crate::error::position_of;
use crate::{
    About, Algorithm, AnyStudy, Call, Custom, Declaration, Description, Entry, Error, Kind,
    Parameters, Program, Referees, Result, Settings, Study, Value, find_named, require,
};

/// The algorithms of the study `S`: the built-in ones, and any that a user has added.
pub struct Registry<S: Study> {
    /// The study's own, with any metrics that referees add.
    pub(crate) about: &'static About,
    pub(crate) referees: Arc<Referees>,
    members: Vec<Member<S>>,
    /// Other studies whose algorithms these may take as parameters.
    pub(crate) links: Vec<Arc<dyn AnyStudy>>,
}

struct Member<S: Study> {
    description: Arc<Description>,
    code: Code<S>,
}

enum Code<S: Study> {
    Rust(Build<S::Algorithm>),
    Program(Arc<dyn Program>),
}

impl<S: Study> Registry<S> {
    /// A registry of these entries, which `list` shows in this order.
    pub fn new(entries: impl IntoIterator<Item = Entry<S::Algorithm>>) -> Self {
        let mut registry = Self {
            about: S::about(),
            referees: Arc::default(),
            members: Vec::new(),
            links: Vec::new(),
        };
        for entry in entries {
            registry.add(entry);
        }
        registry
    }

    /// The same algorithms, in a study that has these referees and is described by `about`.
    pub fn refereed(self, about: About, referees: Referees) -> Result<Self> {
        Ok(Self { about: about.keep()?, referees: Arc::new(referees), ..self })
    }

    /// Registers one more algorithm. It takes the place of any other of its name, so that a user's
    /// own `pso` stays theirs when a release adds one.
    ///
    /// # Panics
    /// If another algorithm needs the one of that name as a default.
    pub fn add(&mut self, entry: Entry<S::Algorithm>) {
        let member =
            Member { description: Arc::new(entry.description), code: Code::Rust(entry.build) };
        self.insert(member).unwrap_or_else(|error| panic!("{error}"));
    }

    /// Registers a user's program as [`Self::add`] does an algorithm. This does not start it.
    pub fn add_program(&mut self, name: &str, program: Arc<dyn Program>) -> Result<()> {
        require!(
            S::CUSTOM.is_some(),
            "algorithms of the {} study must be in Rust",
            S::about().name
        );
        require!(
            Call::parse(name).is_ok_and(|call| call.name == name),
            "`{name}` cannot be a name: leave out spaces, quotes, commas, = and brackets"
        );
        let is_reserved = position_of(name, self.reserved_words()).is_some();
        require!(!is_reserved, "the name `{name}` is taken");
        let description = Arc::new(Description { name: name.to_owned(), ..Description::default() });
        self.insert(Member { description, code: Code::Program(program) })
    }

    /// Makes `study` the place to look up parameters that are algorithms of that study.
    pub fn link(&mut self, study: Arc<dyn AnyStudy>) {
        self.links.retain(|linked| linked.about().name != study.about().name);
        self.links.push(study);
    }

    /// Whether any parameter takes an algorithm of that study.
    pub(crate) fn takes_algorithms_of(&self, other: &About) -> bool {
        let mut keys = self.descriptions().flat_map(|description| &description.parameters);
        keys.any(|key| matches!(key.kind, Kind::Algorithm(about) if about().name == other.name))
    }

    /// What is known of each algorithm.
    pub fn descriptions(&self) -> impl Iterator<Item = &Description> {
        self.members.iter().map(|member| &*member.description)
    }

    /// Looks up a call's name and checks its parameters. It starts no program.
    pub fn resolve(&self, call: &Call) -> Result<Algorithm> {
        require!(
            !call.is_formula(),
            "a formula is a parameter of an algorithm; `gridsweep list {}` has those that take one",
            self.about.name
        );
        let noun = format!("{} algorithm", self.about.name);
        let position = find_named(&noun, &call.name, self.names()).map_err(|error| {
            if call.name.contains(".py") {
                error.advise("your own goes in a [custom.NAME] section of an experiment, for `run`")
            } else {
                error
            }
        })?;
        let member = &self.members[position];
        self.configure(member, call).map_err(|error| error.at(format_args!("`{call}`")))
    }

    /// The algorithm that `text` names, ready to run.
    pub fn build_named(&self, text: &str) -> Result<Box<S::Algorithm>> {
        self.resolve(&Call::parse(text)?)?.build::<S>()
    }

    /// Adds a member, or replaces the one of its name. It refuses to replace an algorithm that is
    /// the default of some parameter.
    fn insert(&mut self, member: Member<S>) -> Result<()> {
        let name = &member.description.name;
        let Some(position) = position_of(name, self.names()) else {
            self.members.push(member);
            return Ok(());
        };
        let replaced = Value::Text(self.members[position].description.name.clone());
        for other in self.descriptions() {
            require!(
                other.parameters.iter().all(|key| key.default().as_ref() != Some(&replaced)),
                "the name `{name}` is taken, and `{}` needs that algorithm; choose another",
                other.name
            );
        }
        self.members[position] = member;
        Ok(())
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.descriptions().map(|description| description.name.as_str())
    }

    /// The names that a program may not have. Some parameters take either a fixed word or a
    /// program's name, so `easy(order=shortest)` could never mean a program called `shortest`.
    fn reserved_words(&self) -> Vec<&str> {
        let mut all_words = Vec::new();
        for key in self.descriptions().flat_map(|description| &description.parameters) {
            if key.takes_program
                && let Kind::Word(words) = key.kind
            {
                all_words.extend(words);
            }
        }
        all_words
    }

    /// Checks the call's arguments against the member's parameters, and makes the [`Algorithm`].
    fn configure(&self, member: &Member<S>, call: &Call) -> Result<Algorithm> {
        let description = member.description.clone();
        let shared = S::about().shared_parameters;
        let mut parameters = Settings::new(description.parameters.iter().copied().chain(shared));
        // Only a program knows its own parameters, so they are passed on unchecked.
        let mut own = Parameters::new();
        let is_program = matches!(member.code, Code::Program(_));
        for (name, value) in &call.arguments {
            if is_program && shared.iter().all(|key| key.name != name) {
                let earlier = own.insert(name.clone(), value.clone());
                require!(earlier.is_none(), "`{name}` is given twice");
            } else {
                parameters.set(parameters.key("parameter", name)?, value)?;
            }
        }
        for key in &description.parameters {
            self.bind_algorithm(&mut parameters, key)?;
            self.bind_program(&mut parameters, key)?;
        }

        let given = parameters.given().map(|(key, value)| (key.name.to_owned(), value.clone()));
        let arguments = own.clone().into_iter().chain(given).collect();
        let label = Call { name: description.name.clone(), arguments }.to_string();
        let (build, custom) = match &member.code {
            Code::Rust(build) => (build.clone(), None),
            Code::Program(program) => {
                let custom = Custom { program: program.clone(), parameters: own };
                (wrap_program::<S>(custom.clone()), Some(custom))
            }
        };
        let stem = name_with_own_parameters(&description.name, custom.as_ref());
        let identity = format!("{stem}({})", parameters.canonical());
        let referees = self.referees.clone();
        let algorithm = Algorithm {
            description,
            label,
            identity,
            parameters,
            custom,
            referees,
            build: Arc::new(build),
        };
        // It is built once, only to check the parameters against each other. That is skipped if
        // it uses a program, which building would start.
        if algorithm.own_programs().is_empty() {
            algorithm.build::<S>()?;
        }
        Ok(algorithm)
    }

    /// If the parameter's value is an algorithm, looks that up in its own study.
    fn bind_algorithm(&self, parameters: &mut Settings, key: &Declaration) -> Result<()> {
        let (Kind::Algorithm(about), Some(text)) = (key.kind, parameters.value(key)) else {
            return Ok(());
        };
        let study = self.study_of(about())?;
        let call = Call::parse(&text.to_string())?;
        let nested = study.algorithm(&call)?;
        parameters.bind(key, nested);
        Ok(())
    }

    /// If the parameter's value names a user's program and not a fixed word, looks the program up.
    fn bind_program(&self, parameters: &mut Settings, key: &Declaration) -> Result<()> {
        let (Kind::Word(words), Some(value)) = (key.kind, parameters.value(key)) else {
            return Ok(());
        };
        let text = value.to_string();
        if !key.takes_program || words.contains(&text.as_str()) {
            return Ok(());
        }
        let call = Call::parse(&text)?;
        if call.is_formula() {
            require!(!key.variables.is_empty(), "`{}` takes no formula", key.name);
            return Ok(());
        }
        let programs = self.members.iter().filter(|it| matches!(it.code, Code::Program(_)));
        let names = programs.map(|member| member.description.name.as_str());
        let noun = format!("`{}` value", key.name);
        let position = find_named(&noun, &call.name, words.iter().copied().chain(names))?;
        // A plain word returned above, so a word here came with arguments, as in `shortest(x=1)`.
        require!(position >= words.len(), "`{}` takes no parameters", call.name);
        parameters.bind(key, self.resolve(&call)?);
        Ok(())
    }

    fn study_of(&self, about: &About) -> Result<&dyn AnyStudy> {
        if about.name == S::about().name {
            return Ok(self);
        }
        match self.links.iter().find(|linked| linked.about().name == about.name) {
            Some(linked) => Ok(&**linked),
            None => Err(Error::new(format!("the {} study is not linked to this one", about.name))),
        }
    }
}

fn wrap_program<S: Study>(custom: Custom) -> Build<S::Algorithm> {
    let wrap = S::CUSTOM.expect("only a study that takes programs registers one");
    Arc::new(move |_| Ok(wrap(custom.clone())))
}

// Deriving this would ask that the study's own marker type be `Clone`.
impl<S: Study> Clone for Registry<S> {
    fn clone(&self) -> Self {
        let members = self.members.iter().map(|member| Member {
            description: member.description.clone(),
            code: match &member.code {
                Code::Rust(build) => Code::Rust(build.clone()),
                Code::Program(program) => Code::Program(program.clone()),
            },
        });
        Self {
            about: self.about,
            referees: self.referees.clone(),
            members: members.collect(),
            links: self.links.clone(),
        }
    }
}
