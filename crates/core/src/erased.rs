//! A study with its types erased, so that the runner needs to know none by name.

use std::sync::Arc;

use crate::worker::TypedWorker;
use crate::{
    About, Algorithm, Call, Description, Inputs, Interface, Program, Registry, Result, Scenario,
    Seed, Settings, SimdLevel, Study, Worker,
};

/// Any study, with its algorithms. Every [`Registry`] is one.
pub trait AnyStudy: Send + Sync {
    /// The study's keys and metrics.
    fn about(&self) -> &'static About;

    /// What is known of each of its algorithms.
    fn algorithms(&self) -> Vec<&Description>;

    /// Looks up a call's name and checks its parameters. It starts no program.
    fn algorithm(&self, call: &Call) -> Result<Algorithm>;

    /// How a user's program is called.
    fn interface(&self) -> Interface;

    /// The same study, with a user's program as one more algorithm.
    fn with_program(&self, name: &str, program: Arc<dyn Program>) -> Result<Arc<dyn AnyStudy>>;

    /// Checks a scenario, and reads its files.
    fn scenario(
        &self,
        settings: Settings,
        options: &Settings,
        inputs: &mut Inputs,
    ) -> Result<Scenario>;

    /// Makes a worker, with which one thread runs `algorithms`. All of its seeds derive from
    /// `root`.
    fn worker<'a>(
        &self,
        algorithms: &'a [Algorithm],
        root: Seed,
        simd: SimdLevel,
    ) -> Box<dyn Worker + 'a>;
}

impl<S: Study> AnyStudy for Registry<S> {
    fn about(&self) -> &'static About {
        S::about()
    }

    fn algorithms(&self) -> Vec<&Description> {
        self.descriptions().collect()
    }

    fn algorithm(&self, call: &Call) -> Result<Algorithm> {
        self.resolve(call)
    }

    fn interface(&self) -> Interface {
        S::INTERFACE
    }

    fn with_program(&self, name: &str, program: Arc<dyn Program>) -> Result<Arc<dyn AnyStudy>> {
        let mut registry = self.clone();
        registry.add_program(name, program)?;
        Ok(Arc::new(registry))
    }

    fn scenario(
        &self,
        settings: Settings,
        options: &Settings,
        inputs: &mut Inputs,
    ) -> Result<Scenario> {
        let (recipe, outline) = S::scenario(settings, options, inputs)?;
        Ok(Scenario::new::<S>(recipe, outline))
    }

    fn worker<'a>(
        &self,
        algorithms: &'a [Algorithm],
        root: Seed,
        simd: SimdLevel,
    ) -> Box<dyn Worker + 'a> {
        Box::new(TypedWorker::<S>::new(algorithms, root, simd))
    }
}
