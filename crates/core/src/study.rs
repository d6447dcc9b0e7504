//! What a study must provide.

use std::time::Duration;

use crate::family::{Family, Sketch};
use crate::tables::Tables;
use crate::{
    Builtin, Custom, Declaration, Detail, Error, Failure, Inputs, Interface, Metric, MetricSet,
    Outline, Referees, Result, Seed, Settings, SimdLevel, Size, Template, Vocabulary, Wants,
    require,
};

/// A family of scheduling problems. Algorithms only decide; the study checks their decisions and
/// computes every metric.
pub trait Study: 'static {
    /// A checked recipe for instances.
    type Scenario: Send + Sync + 'static;
    /// One problem to solve.
    type Instance;
    /// The study's own algorithm trait, as `dyn Trait`.
    type Algorithm: ?Sized + 'static;
    /// One thread's scratch space, kept from instance to instance.
    type Workspace;
    /// What it measures.
    type Metrics: MetricSet;
    /// An algorithm's decisions on one instance.
    type Detail: Detail;

    /// How a user's program becomes an algorithm, if one can.
    const CUSTOM: Option<Wrap<Self::Algorithm>> = None;

    /// How a user's program is called.
    const INTERFACE: Interface = Interface::Plan { arguments: &[], extras: &[], searches: false };

    /// The experiments that it comes with. [`experiments!`](crate::experiments) embeds them.
    const EXPERIMENTS: &'static [Builtin] = &[];

    /// A first algorithm in Python, if it takes users' programs.
    const TEMPLATE: Option<Template> = None;

    /// The study's keys and metrics.
    fn about() -> &'static About;

    /// What they mean to a reader of results.
    fn vocabulary() -> Vocabulary {
        Vocabulary::default()
    }

    /// Checks a scenario and reads its files, so that bad input is found before any work.
    fn scenario(
        settings: Settings,
        options: &Settings,
        inputs: &mut Inputs,
    ) -> Result<(Self::Scenario, Outline)>;

    /// About how many bytes a thread needs to make one instance and score a plan for it, beyond
    /// what the scenario itself holds.
    fn memory(scenario: &Self::Scenario, size: Size) -> u64;

    /// Fresh scratch space.
    fn workspace(simd: SimdLevel) -> Self::Workspace;

    /// Makes an instance, which may depend on the scenario and the draw and on nothing else.
    fn instance(
        scenario: &Self::Scenario,
        draw: Draw,
        workspace: &mut Self::Workspace,
    ) -> Self::Instance;

    /// An instance as data, from which [`Self::from_tables`] makes one with the very same metrics.
    fn to_tables(_instance: &Self::Instance) -> Result<Tables> {
        Err(Error::new(format!("the {} study has no tables", Self::about().name)))
    }

    /// Makes an instance from tables, with every check, and gives its size.
    fn from_tables(
        _tables: &Tables,
        _options: &Settings,
        _workspace: &mut Self::Workspace,
    ) -> Result<(Self::Instance, Size)> {
        Err(Error::new(format!("the {} study has no tables", Self::about().name)))
    }

    /// Checks and scores a plan that is given as tables, as [`Detail::tables`] gives them.
    fn score(
        _instance: &Self::Instance,
        _plan: &Tables,
        _workspace: &mut Self::Workspace,
    ) -> Result<Self::Metrics> {
        Err(Error::new(format!("the {} study has no tables", Self::about().name)))
    }

    /// What may differ between a scenario's instances, if a counterexample can be sought there.
    fn family(_scenario: &Self::Scenario) -> Option<Family> {
        None
    }

    /// The instance of a scenario's family that a sketch stands for.
    fn sketched(
        _scenario: &Self::Scenario,
        _sketched: Sketched,
        _workspace: &mut Self::Workspace,
    ) -> Self::Instance {
        unreachable!("the study has no families")
    }

    /// Runs an algorithm on an instance, and checks and scores what it decides.
    fn run(
        instance: &Self::Instance,
        algorithm: &mut Self::Algorithm,
        trial: &Trial,
        workspace: &mut Self::Workspace,
    ) -> Result<Outcome<Self::Metrics, Self::Detail>, Failure>;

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

    /// The number of operations after which its pattern of costs repeats.
    fn period(&self) -> u64 {
        1
    }
}

/// A study's declarations.
#[derive(Debug, Clone)]
pub struct About {
    /// What experiments call it.
    pub name: &'static str,
    /// Its problem, in a line.
    pub summary: &'static str,
    /// The keys of a `[[scenarios]]` block.
    pub scenario_keys: &'static [Declaration],
    /// Keys at the top of an experiment. They may change what is measured, never an instance.
    pub options: &'static [Declaration],
    /// Parameters that every algorithm takes, and that the study itself acts on.
    pub shared_parameters: &'static [Declaration],
    /// What it measures. The first is the primary metric.
    pub metrics: &'static [Metric],
    /// The key that an operation's cost grows with.
    pub size_key: &'static Declaration,
    /// The name of what `overhead` times, such as "pick".
    pub operation: &'static str,
    /// Whether each operation hands out a quantum: a slice of time, with which the operation's own
    /// cost can be compared.
    pub has_quantum: bool,
    /// The unit in which a search's curve measures effort. It is empty if the study has no
    /// searches.
    pub effort: &'static str,
}

impl About {
    /// Checks the names of a study that is put together at run time, and keeps it for good. That
    /// costs some hundred bytes for each experiment, and lets all studies have one type.
    pub fn keep(self) -> Result<&'static Self> {
        let mut taken = RESERVED_NAMES.to_vec();
        let keys = self.scenario_keys.iter().map(|key| key.name);
        for name in keys.chain(self.metrics.iter().map(|metric| &*metric.name)) {
            require!(!name.trim().is_empty(), "a metric needs a name");
            require!(
                !taken.iter().any(|other| other.eq_ignore_ascii_case(name)),
                "the name `{name}` is taken, by a key, a metric or a column of the results; choose \
                 another"
            );
            taken.push(name);
        }
        Ok(Box::leak(Box::new(self)))
    }
}

/// The columns that all results have.
const RESERVED_NAMES: [&str; 6] =
    ["scenario", "instance", "algorithm", "status", "message", "elapsed_ns"];

/// What sets one instance of a scenario apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Draw {
    /// The instance's own random stream.
    pub seed: Seed,
    /// Its position among the scenario's instances.
    pub index: u64,
    /// A stream that all of the scenario's instances share. It lets them agree on how to divide
    /// something finite, such as a trace that is cut into windows.
    pub scenario_seed: Seed,
}

/// One instance of a scenario's [`Family`].
#[derive(Debug, Clone, Copy)]
pub struct Sketched<'a> {
    /// Its numbers.
    pub sketch: &'a Sketch,
    /// The stream for all that those leave open, such as failures.
    pub seed: Seed,
    /// Whether its lower bound is needed, which may cost far more than a run.
    pub has_bound: bool,
}

/// One run of one algorithm.
#[derive(Debug, Clone, Copy)]
pub struct Trial<'a> {
    /// The algorithm's position among those that are being run.
    pub algorithm: usize,
    /// Its own random stream.
    pub seed: Seed,
    /// Its parameters, with the study's shared ones.
    pub parameters: &'a Settings,
    /// The programs that make the instances or score the plans.
    pub referees: &'a Referees,
    /// What is asked for beside the metrics.
    pub wants: Wants,
}

/// What one algorithm did on one instance. The default type parameters give the form that serves
/// for any study, whose metrics are in the order of [`About::metrics`].
#[derive(Debug)]
pub struct Outcome<M = Vec<Option<f64>>, D: ?Sized = dyn Detail> {
    /// The study's measurements.
    pub metrics: M,
    /// The time that the algorithm took, including its set-up. Generating the instance and scoring
    /// the plan are not counted.
    pub elapsed: Duration,
    /// For a search, how the primary metric improved.
    pub curve: Vec<CurvePoint>,
    /// The decisions themselves, if the trial wanted them.
    pub detail: Option<Box<D>>,
}

impl<M: MetricSet, D: Detail> Outcome<M, D> {
    pub(crate) fn erased(self) -> Outcome {
        Outcome {
            metrics: self.metrics.values(),
            elapsed: self.elapsed,
            curve: self.curve,
            detail: self.detail.map(|detail| detail as Box<dyn Detail>),
        }
    }
}

/// A search's best value after some effort.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CurvePoint {
    /// In the unit of [`About::effort`]. It is not known of a user's program.
    pub effort: Option<u64>,
    /// The time since the search began.
    pub elapsed: Duration,
    /// The primary metric of the best plan so far.
    pub best: f64,
}
