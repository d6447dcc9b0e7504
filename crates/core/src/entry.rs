//! One algorithm as its study registers it.

use std::sync::Arc;

use crate::{Declaration, Result, Settings, Size};

/// What `list`, validation, reports and the docs know of an algorithm.
#[derive(Debug, Clone, Default)]
pub struct Description {
    /// What users call it.
    pub name: String,
    /// Its rule, in a line.
    pub summary: &'static str,
    /// The parameters that it takes.
    pub parameters: Vec<&'static Declaration>,
    /// Where it comes from.
    pub citation: &'static str,
    /// Its running time, in big-O form.
    pub cost: &'static str,
    /// Whether this is one reading of a source that leaves parts of the rule open.
    pub reconstruction: bool,
    /// Whether its result depends on its seed.
    pub random: bool,
    /// Whether it finds the optimum. Its seed then matters little, and its time grows steeply.
    pub exact: bool,
    /// How many releases have changed its results, given its parameters.
    pub revision: Option<fn(&Settings) -> u32>,
    /// The most bytes that it takes, given its parameters and the instance's size.
    pub memory: Option<fn(&Settings, Size) -> u64>,
}

pub(crate) type Build<A> = Arc<dyn Fn(&Settings) -> Result<Box<A>> + Send + Sync>;

/// An algorithm's description, and how to make it from its parameters. `A` is its study's trait,
/// as `dyn Trait`.
pub struct Entry<A: ?Sized> {
    /// What is known of it.
    pub description: Description,
    pub(crate) build: Build<A>,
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

    /// Adds parameters: `&[A, B]` if they have one type, and `keys![A, B]` otherwise.
    pub fn parameters(mut self, parameters: &'static [impl AsRef<Declaration>]) -> Self {
        self.description.parameters.extend(parameters.iter().map(AsRef::as_ref));
        self
    }

    /// Marks it as one that finds the optimum.
    pub fn exact(mut self) -> Self {
        self.description.exact = true;
        self
    }

    /// Says where the algorithm comes from.
    pub fn citation(mut self, citation: &'static str) -> Self {
        self.description.citation = citation;
        self
    }

    /// Gives its running time, in big-O form.
    pub fn cost(mut self, cost: &'static str) -> Self {
        self.description.cost = cost;
        self
    }

    /// Marks it as one reading of a source that leaves parts of the rule open.
    pub fn reconstruction(mut self) -> Self {
        self.description.reconstruction = true;
        self
    }

    /// Marks it as using its seed, so that it is run `repeats` times on a fixed instance.
    pub fn random(mut self) -> Self {
        self.description.random = true;
        self
    }

    /// Raise this in any release that changes the algorithm's results, so that `verify` can tell
    /// a changed rule from a damaged row. It is given the parameters, since a change may touch
    /// only some of their values.
    pub fn revision(mut self, revision: fn(&Settings) -> u32) -> Self {
        self.description.revision = Some(revision);
        self
    }

    /// Estimates the most bytes that it takes, so that a run that cannot fit is refused in time.
    pub fn memory(mut self, estimate: fn(&Settings, Size) -> u64) -> Self {
        self.description.memory = Some(estimate);
        self
    }
}
