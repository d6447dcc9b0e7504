//! A registered algorithm with its parameters checked.

use std::any::Any;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use crate::entry::Build;
use crate::{
    Call, Custom, Description, Form, KeyType, Referees, Result, Settings, Size, Stored, Study,
};

/// What a text such as `kpb(percent=50)` stands for. A [`Registry`](crate::Registry) makes one.
#[derive(Debug, Clone)]
pub struct Algorithm {
    /// What its study knows of it, whatever its parameters.
    pub description: Arc<Description>,
    /// Its name in results: the parameters that the user gave, in one spelling.
    pub label: String,
    /// A text that is the same however the user wrote this algorithm. Its seeds derive from this
    /// text, and its stored rows are matched by it.
    pub identity: String,
    /// The values of the parameters that its study declares.
    pub parameters: Settings,
    /// The user's program and its own parameters, if this algorithm is a program.
    pub custom: Option<Custom>,
    /// The programs that make its instances or score its plans.
    pub referees: Arc<Referees>,
    /// A [`Build`] for its study's trait.
    pub(crate) build: Arc<dyn Any + Send + Sync>,
}

impl Algorithm {
    /// This algorithm, and every one that is a parameter of it at any depth.
    pub fn parts(&self) -> Vec<&Self> {
        let mut parts = vec![self];
        for nested in self.parameters.algorithms() {
            parts.extend(nested.parts());
        }
        parts
    }

    /// The users' programs among its parts.
    pub fn own_programs(&self) -> Vec<&Custom> {
        self.parts().into_iter().filter_map(|part| part.custom.as_ref()).collect()
    }

    /// Every program that takes part in its rows.
    pub fn programs(&self) -> Vec<&Custom> {
        self.referees.programs().chain(self.own_programs()).collect()
    }

    /// Whether any part that is written in Rust uses its seed. Users' programs are not counted,
    /// since they must be started and asked.
    pub fn is_random(&self) -> bool {
        self.parts().iter().any(|part| part.description.random)
    }

    /// Whether any part is one reading of a source that leaves its rule open.
    pub fn is_reconstruction(&self) -> bool {
        self.parts().iter().any(|part| part.description.reconstruction)
    }

    /// A number that rises whenever a release changes the results of any part.
    pub fn revision(&self) -> u32 {
        let of_part = |part: &Self| Some(part.description.revision?(&part.parameters));
        self.parts().into_iter().filter_map(of_part).sum()
    }

    /// Whether a second run gives the same result, which it does unless a part stops by the clock.
    pub fn is_repeatable(&self) -> bool {
        let uses_clock = |part: &&Self| {
            part.parameters.given().any(|(key, _)| key.uses_clock)
                || part
                    .custom
                    .as_ref()
                    .is_some_and(|it| it.parameters.contains_key(Custom::SECONDS))
        };
        !self.parts().iter().any(uses_clock)
    }

    /// About the most bytes that it takes on an instance of this size.
    pub fn memory(&self, size: Size) -> u64 {
        self.description.memory.map_or(0, |estimate| estimate(&self.parameters, size))
    }

    /// Makes the algorithm, ready to run. This starts any users' programs among its parts.
    ///
    /// # Panics
    /// If it is not an algorithm of the study `S`.
    pub fn build<S: Study>(&self) -> Result<Box<S::Algorithm>> {
        for custom in self.own_programs() {
            custom.program.warm_up()?;
        }
        let build: &Build<S::Algorithm> =
            self.build.downcast_ref().expect("an algorithm of this study");
        build(&self.parameters)
    }

    /// Its name, with only the parameters that differ from their defaults.
    pub(crate) fn shortest_spelling(&self) -> String {
        let stem = name_with_own_parameters(&self.description.name, self.custom.as_ref());
        match self.parameters.canonical().as_str() {
            "" => stem,
            changed => format!("{stem}({changed})"),
        }
    }
}

/// A name, with the parameters that only a user's program knows.
pub(crate) fn name_with_own_parameters(name: &str, custom: Option<&Custom>) -> String {
    let arguments = custom.iter().flat_map(|custom| custom.parameters.clone()).collect();
    Call { name: name.to_owned(), arguments }.to_string()
}

/// The value of a parameter that is itself an algorithm, of the study `S`.
pub struct Nested<S> {
    algorithm: Arc<Algorithm>,
    study: PhantomData<fn() -> S>,
}

impl<S: Study> Nested<S> {
    /// Makes the algorithm, ready to run.
    pub fn build(&self) -> Result<Box<S::Algorithm>> {
        self.algorithm.build::<S>()
    }
}

impl<S> Deref for Nested<S> {
    type Target = Algorithm;

    fn deref(&self) -> &Algorithm {
        &self.algorithm
    }
}

impl<S: Study> KeyType for Nested<S> {
    const FORM: Form = Form::Algorithm;

    fn read(stored: Stored) -> Option<Self> {
        Some(Self { algorithm: stored.algorithm?.clone(), study: PhantomData })
    }
}
