//! What a study must provide.

use std::time::{Duration, Instant};

use crate::{Custom, Detail, Failure, Key, Metric, Result, Seed, Settings, SimdLevel, Wants};

/// A family of scheduling problems. Algorithms only decide; the study checks their decisions and
/// computes every metric.
pub trait Study: 'static {
    /// A checked recipe for instances.
    type Scenario: Send + Sync + 'static;
    type Instance;
    /// The study's own algorithm trait, as `dyn Trait`.
    type Algorithm: ?Sized + 'static;
    /// One thread's scratch space, kept from instance to instance.
    type Workspace;

    fn about() -> &'static About;

    /// Checks a scenario and reads its files, so that bad input is found before any work.
    fn scenario(settings: Settings, options: &Settings) -> Result<(Self::Scenario, Profile)>;

    fn workspace(simd: SimdLevel) -> Self::Workspace;

    /// The instance may depend on the scenario and the seed, and on nothing else.
    fn instance(
        scenario: &Self::Scenario,
        seed: Seed,
        workspace: &mut Self::Workspace,
    ) -> Self::Instance;

    fn run(
        instance: &Self::Instance,
        algorithm: &mut Self::Algorithm,
        trial: &Trial,
        workspace: &mut Self::Workspace,
    ) -> Result<Outcome, Failure>;

    /// How a user's program becomes an algorithm, if plans here are made in one call.
    const CUSTOM: Option<Wrap<Self::Algorithm>> = None;

    /// What `overhead` times, if that is not a whole run.
    fn operation<'a>(
        _instance: &Self::Instance,
        _algorithm: &'a mut Self::Algorithm,
        _seed: Seed,
    ) -> Option<Box<dyn Operation + 'a>> {
        None
    }
}

type Wrap<A> = fn(Custom) -> Box<A>;

/// Something that an algorithm can do again and again.
pub trait Operation {
    /// Does it `count` times, and gives the time that the algorithm took.
    fn time(&mut self, count: u64) -> Result<Duration, Failure>;

    /// After how many its pattern of costs repeats.
    fn period(&self) -> u64 {
        1
    }
}

/// A study's declarations.
#[derive(Debug)]
pub struct About {
    pub name: &'static str,
    pub summary: &'static str,
    pub scenario_keys: &'static [Key],
    /// Keys at the top of an experiment. They may change what is measured, never an instance.
    pub options: &'static [Key],
    /// Parameters that every algorithm takes, and that the study itself acts on.
    pub shared_parameters: &'static [Key],
    /// The first is the primary metric.
    pub metrics: &'static [Metric],
    /// For `overhead`: the key that cost grows with, and the name of what is timed.
    pub size_key: &'static Key,
    pub operation: &'static str,
}

/// How a scenario appears in results.
#[derive(Debug, Clone)]
pub struct Profile {
    /// Short, and made from the scenario's own values alone.
    pub label: String,
    /// The values in force, for the scenario's columns.
    pub values: Settings,
    pub variety: Variety,
    /// What was assumed or left out in reading it, for the user to see.
    pub notes: Vec<String>,
}

/// Whether a scenario's instances differ, which decides what counts as a sample.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Variety {
    Random,
    /// It has as many as any generated scenario, but nothing in them is random.
    Copies,
    /// It has a single instance, as a file has.
    Fixed,
}

/// One run of one algorithm.
#[derive(Debug, Clone, Copy)]
pub struct Trial<'a> {
    /// The algorithm's own random stream.
    pub seed: Seed,
    pub parameters: &'a Settings,
    pub wants: Wants,
}

#[derive(Debug, Clone, Default)]
pub struct Outcome {
    /// In the order of [`About::metrics`].
    pub metrics: Vec<Option<f64>>,
    /// The algorithm alone: its set-up included, generation and scoring left out.
    pub elapsed: Duration,
    /// For a search, the primary metric's best value after each amount of effort.
    pub curve: Vec<(u64, f64)>,
    pub detail: Detail,
}

/// Runs `work`, and also gives the time that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    let result = work();
    (result, start.elapsed())
}
