//! The grouping study as the runner sees it.

use std::sync::Arc;

use gridsweep_core::family::Family;
use gridsweep_core::tables::Tables;
use gridsweep_core::{
    About, Builtin, Custom, Draw, Failure, Inputs, Interface, MetricSet, Outcome, Outline, Result,
    Seed, Settings, SimdLevel, Size, Sketched, Study, Template, Trial, Vocabulary, experiments,
    keys, timed,
};

use crate::bound::{JobSample, lower_bound_on};
use crate::scenario::{self, Scenario};
use crate::score::score;
use crate::{Availability, Broker, Grouper, Metrics, Problem, Solution};

/// The study itself, for a [`Registry`](gridsweep_core::Registry).
pub struct Grouping;

/// A problem, with what is hidden from a rule or only needed to report on it.
pub struct Instance {
    pub(crate) problem: Problem,
    pub(crate) availability: Availability,
    pub(crate) job_names: Arc<[String]>,
    pub(crate) lower_bound: Option<f64>,
}

impl Instance {
    /// The jobs and the resources, as a rule is given them.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }
}

impl Study for Grouping {
    type Scenario = Scenario;
    type Instance = Instance;
    type Algorithm = dyn Grouper;
    type Workspace = SimdLevel;
    type Metrics = Metrics;
    type Detail = Solution;

    const CUSTOM: Option<fn(Custom) -> Box<dyn Grouper>> = Some(|custom| Box::new(custom));
    const INTERFACE: Interface = crate::custom::INTERFACE;
    const EXPERIMENTS: &'static [Builtin] = experiments!["grouping", "granularity"];
    const TEMPLATE: Option<Template> = Some(Template {
        script: include_str!("../grouping_template.py"),
        callable: "schedule",
        algorithm: "mine",
        most_instances: 100,
    });

    fn about() -> &'static About {
        &About {
            name: "grouping",
            summary: "Small jobs sent to resources in batches",
            scenario_keys: scenario::KEYS,
            options: keys![scenario::BOUND],
            shared_parameters: &[],
            metrics: Metrics::ALL,
            size_key: &scenario::JOBS.declaration,
            operation: "plan",
            has_quantum: false,
            effort: "",
        }
    }

    fn vocabulary() -> Vocabulary {
        Vocabulary::default()
            .methods(crate::methods::TEXTS)
            .sizes(&["resources"])
            .bound("lower_bound", "gap")
    }

    fn scenario(
        settings: Settings,
        options: &Settings,
        inputs: &mut Inputs,
    ) -> Result<(Scenario, Outline)> {
        Scenario::new(settings, options, inputs)
    }

    fn memory(scenario: &Scenario, size: Size) -> u64 {
        // A job takes 32 bytes, and its place in a plan 5. At worst each is a dispatch of its own,
        // which takes 24 in a list that may be half full.
        let jobs = 88 * size.items;
        let resources = 2304 * size.resources;
        let bound = if scenario.bound { JobSample::bytes(size) } else { 0 };
        jobs + resources + bound
    }

    fn workspace(simd: SimdLevel) -> SimdLevel {
        simd
    }

    fn instance(scenario: &Scenario, draw: Draw, simd: &mut SimdLevel) -> Instance {
        let (problem, availability) = scenario.instance(draw.seed, None);
        let lower_bound = scenario.bound.then(|| lower_bound_on(&problem, *simd));
        Instance { problem, availability, job_names: scenario.job_names.clone(), lower_bound }
    }

    fn family(scenario: &Scenario) -> Option<Family> {
        scenario.family()
    }

    fn sketched(scenario: &Scenario, sketched: Sketched, simd: &mut SimdLevel) -> Instance {
        let (problem, availability) = scenario.instance(sketched.seed, Some(sketched.sketch));
        let has_bound = scenario.bound && sketched.has_bound;
        let lower_bound = has_bound.then(|| lower_bound_on(&problem, *simd));
        Instance { problem, availability, job_names: scenario.job_names.clone(), lower_bound }
    }

    fn to_tables(instance: &Instance) -> Result<Tables> {
        Ok(crate::tables::of(instance))
    }

    fn from_tables(
        tables: &Tables,
        options: &Settings,
        simd: &mut SimdLevel,
    ) -> Result<(Instance, Size)> {
        let mut instance = crate::tables::read(tables)?;
        let problem = &instance.problem;
        let size = Size::new(problem.jobs.len(), problem.resources.len());
        instance.lower_bound =
            options.get(&scenario::BOUND).then(|| lower_bound_on(problem, *simd));
        Ok((instance, size))
    }

    fn score(instance: &Instance, plan: &Tables, _: &mut SimdLevel) -> Result<Metrics> {
        let mut broker = Broker::new(&instance.problem, &instance.availability, Seed(0));
        crate::detail::follow(plan, &instance.problem, &mut broker)?;
        Ok(score(&broker.finish().map_err(Failure::into_error)?, instance.lower_bound))
    }

    fn run(
        instance: &Instance,
        grouper: &mut Self::Algorithm,
        trial: &Trial,
        simd: &mut SimdLevel,
    ) -> Result<Outcome<Metrics, Solution>, Failure> {
        let Instance { problem, availability, job_names, lower_bound } = instance;
        let mut broker = Broker::new(problem, availability, trial.seed);
        broker.simd = *simd;
        let (result, elapsed) = timed(|| grouper.group(problem, &mut broker));
        let plan = result.and_then(|()| broker.finish())?;
        let detail = trial
            .wants
            .any()
            .then(|| Box::new(Solution::new(&plan, job_names.clone(), *lower_bound)));
        Ok(Outcome { metrics: score(&plan, *lower_bound), elapsed, curve: Vec::new(), detail })
    }
}
