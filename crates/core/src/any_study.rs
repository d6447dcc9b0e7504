//! A study with its types erased, so that the runner needs to know none by name.

use std::any::Any;
use std::sync::Arc;

use crate::{
    About, Algorithm, Call, Description, Failure, Operation, Outcome, Profile, Program, Registry,
    Result, Seed, Settings, SimdLevel, Study, Trial, Wants,
};

const RESTARTS_IN_A_ROW: u64 = 8;

pub trait AnyStudy: Send + Sync {
    fn about(&self) -> &'static About;

    fn algorithms(&self) -> Vec<&Description>;

    fn algorithm(&self, call: &Call) -> Result<Algorithm>;

    /// The same study, with a user's program as one more algorithm.
    fn with_program(&self, name: &str, program: Arc<dyn Program>) -> Result<Arc<dyn AnyStudy>>;

    fn scenario(&self, settings: Settings, options: &Settings) -> Result<Scenario>;

    /// One thread's means to run `algorithms`, on the random streams under `root`.
    fn worker<'a>(
        &'a self,
        algorithms: &'a [Algorithm],
        root: Seed,
        simd: SimdLevel,
    ) -> Box<dyn Worker + 'a>;
}

/// A checked scenario of some study.
#[derive(Clone)]
pub struct Scenario {
    pub profile: Profile,
    /// The same for every way to write this scenario. Seeds and stored rows go by it.
    pub identity: String,
    recipe: Arc<dyn Any + Send + Sync>,
}

pub trait Worker {
    /// Runs the algorithm at position `algorithm` on one instance, which is made only if it is
    /// not the one that the last call used. For a fixed scenario, `index` counts repeats.
    fn run(
        &mut self,
        scenario: &Scenario,
        index: u64,
        algorithm: usize,
        wants: Wants,
    ) -> Result<Outcome, Failure>;

    /// The study's own operation on the first instance, if it has one. This may panic.
    fn operation(
        &mut self,
        scenario: &Scenario,
        algorithm: usize,
    ) -> Result<Option<Box<dyn Operation + '_>>, Failure>;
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

    fn with_program(&self, name: &str, program: Arc<dyn Program>) -> Result<Arc<dyn AnyStudy>> {
        Ok(Arc::new(Registry::with_program(self, name, program)?))
    }

    fn scenario(&self, settings: Settings, options: &Settings) -> Result<Scenario> {
        let (recipe, profile) = S::scenario(settings, options)?;
        let identity = profile.values.canonical();
        Ok(Scenario { profile, identity, recipe: Arc::new(recipe) })
    }

    fn worker<'a>(
        &'a self,
        algorithms: &'a [Algorithm],
        root: Seed,
        simd: SimdLevel,
    ) -> Box<dyn Worker + 'a> {
        Box::new(TypedWorker {
            registry: self,
            algorithms,
            built: algorithms.iter().map(|_| None).collect(),
            failures_in_a_row: vec![0; algorithms.len()],
            root,
            simd,
            workspace: S::workspace(simd),
            loaded: None,
        })
    }
}

struct TypedWorker<'a, S: Study> {
    registry: &'a Registry<S>,
    algorithms: &'a [Algorithm],
    /// Built on first use.
    built: Vec<Option<Box<S::Algorithm>>>,
    failures_in_a_row: Vec<u64>,
    root: Seed,
    simd: SimdLevel,
    workspace: S::Workspace,
    loaded: Option<Loaded<S>>,
}

struct Loaded<S: Study> {
    recipe: Arc<dyn Any + Send + Sync>,
    seed: Seed,
    instance: S::Instance,
}

impl<S: Study> TypedWorker<'_, S> {
    /// Makes the instance and the algorithm, unless they are at hand.
    fn prepare(
        &mut self,
        scenario: &Scenario,
        index: u64,
        algorithm: usize,
    ) -> Result<Prepared<'_, S>, Failure> {
        let streams = self.root.named(&scenario.identity);
        let seed = streams.numbered(if scenario.profile.variety == crate::Variety::Fixed {
            0
        } else {
            index
        });
        // Drop an old instance first, so that two never take memory at once.
        self.loaded.take_if(|it| it.seed != seed || !Arc::ptr_eq(&it.recipe, &scenario.recipe));
        let loaded = self.loaded.get_or_insert_with(|| {
            let recipe = scenario.recipe.downcast_ref().expect("a scenario of this study");
            Loaded {
                recipe: scenario.recipe.clone(),
                seed,
                instance: S::instance(recipe, seed, &mut self.workspace),
            }
        });
        let built = match &mut self.built[algorithm] {
            Some(built) => built,
            unbuilt => {
                let built = self.registry.build(&self.algorithms[algorithm]);
                unbuilt.insert(built.map_err(Failure::fatal)?)
            }
        };
        let seed = streams.numbered(index).named(&self.algorithms[algorithm].identity);
        Ok(Prepared {
            instance: &loaded.instance,
            algorithm: built,
            seed,
            workspace: &mut self.workspace,
        })
    }
}

struct Prepared<'a, S: Study> {
    instance: &'a S::Instance,
    algorithm: &'a mut S::Algorithm,
    /// The algorithm's own random stream.
    seed: Seed,
    workspace: &'a mut S::Workspace,
}

impl<S: Study> Worker for TypedWorker<'_, S> {
    fn run(
        &mut self,
        scenario: &Scenario,
        index: u64,
        algorithm: usize,
        wants: Wants,
    ) -> Result<Outcome, Failure> {
        let parameters = &self.algorithms[algorithm].parameters;
        let result = Failure::catch(|| {
            let Prepared { instance, algorithm, seed, workspace } =
                self.prepare(scenario, index, algorithm)?;
            let outcome =
                S::run(instance, algorithm, &Trial { seed, parameters, wants }, workspace)?;
            assert_eq!(outcome.metrics.len(), S::about().metrics.len(), "a value for each metric");
            Ok(outcome)
        })
        .flatten();
        let streak = &mut self.failures_in_a_row[algorithm];
        *streak = if result.is_ok() { 0 } else { *streak + 1 };
        if result.is_err() {
            // A failure may leave anything half updated, and later rows must not depend on it.
            (self.built[algorithm], self.workspace) = (None, S::workspace(self.simd));
            // A program that fails however fresh it is would spend all its time starting.
            let is_worth_it = *streak <= RESTARTS_IN_A_ROW || streak.is_power_of_two();
            self.algorithms[algorithm]
                .custom
                .iter()
                .filter(|_| is_worth_it)
                .for_each(|custom| custom.program.restart());
        }
        result
    }

    fn operation(
        &mut self,
        scenario: &Scenario,
        algorithm: usize,
    ) -> Result<Option<Box<dyn Operation + '_>>, Failure> {
        let Prepared { instance, algorithm, seed, .. } = self.prepare(scenario, 0, algorithm)?;
        Ok(S::operation(instance, algorithm, seed))
    }
}
