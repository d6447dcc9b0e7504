//! The mapping study as the runner sees it.

use std::sync::Arc;

use gridsweep_core::{
    About, Custom, Failure, Key, Kind, Outcome, Profile, Result, Seed, Settings, SimdLevel, Study,
    Trial, timed,
};

use crate::detail::detail;
use crate::generate::with_delays;
use crate::scenario::{self, Scenario, Source};
use crate::score::{self, Facts};
use crate::{Bound, Context, Mapper, Problem, lower_bound};

const DELAYS: Key = Key::new(
    "delays",
    Kind::Word(&["include", "ignore"]),
    "Whether the algorithm sees the delays. Its plan is always scored with them",
)
.or("include");

pub struct Mapping;

pub struct Instance {
    problem: Arc<Problem>,
    without_delays: Arc<Problem>,
    bound: Option<Bound>,
    facts: Facts,
}

impl Study for Mapping {
    type Scenario = Scenario;
    type Instance = Instance;
    type Algorithm = dyn Mapper;
    type Workspace = Context;

    const CUSTOM: Option<fn(Custom) -> Box<dyn Mapper>> = Some(|custom| Box::new(custom));

    fn about() -> &'static About {
        &About {
            name: "mapping",
            summary: "Independent tasks on heterogeneous machines",
            scenario_keys: scenario::KEYS,
            options: &[scenario::BOUND],
            shared_parameters: &[DELAYS],
            metrics: score::METRICS,
            size_key: &scenario::TASKS,
            operation: "plan",
        }
    }

    fn scenario(settings: Settings, options: &Settings) -> Result<(Scenario, Profile)> {
        Scenario::new(settings, options)
    }

    fn workspace(simd: SimdLevel) -> Context {
        Context::new(simd)
    }

    fn instance(scenario: &Scenario, seed: Seed, context: &mut Context) -> Instance {
        let without_delays = match &scenario.source {
            Source::Generated(recipe) => Arc::new(recipe.generate(seed, &context.scratch)),
            Source::File(problem) => problem.clone(),
        };
        let problem = if scenario.delay_packets > 0.0 {
            let mut rng = seed.named("delays").rng();
            Arc::new(with_delays(&without_delays, scenario.delay_packets, &mut rng))
        } else {
            without_delays.clone()
        };
        let bound = scenario.bound.then(|| lower_bound(&problem, &mut context.scratch));
        let facts = Facts::measure(&problem, bound.as_ref().map(|bound| bound.value));
        Instance { problem, without_delays, bound, facts }
    }

    fn run(
        instance: &Instance,
        mapper: &mut Self::Algorithm,
        trial: &Trial,
        context: &mut Context,
    ) -> Result<Outcome, Failure> {
        let seen = trial.parameters.choice(&DELAYS, [&instance.problem, &instance.without_delays]);
        context.seed = trial.seed;
        let (assignment, elapsed) = timed(|| mapper.map(seen, context));
        let curve = std::mem::take(&mut context.curve);
        let assignment = assignment?;
        // A curve of makespans without the delays would not be of the metric.
        let curve = if Arc::ptr_eq(seen, &instance.problem) { curve } else { Vec::new() };
        let metrics = score::score(&instance.problem, &instance.facts, &assignment)?;
        let detail = detail(&instance.problem, &assignment, instance.bound.as_ref(), trial.wants);
        Ok(Outcome { metrics, elapsed, curve, detail })
    }
}
