//! The mapping study as the runner sees it.

use std::sync::Arc;

use gridsweep_core::tables::Tables;
use gridsweep_core::{
    About, Builtin, Custom, Draw, Failure, Inputs, Interface, Key, MetricSet, Outcome, Outline,
    Result, Settings, SimdLevel, Size, Study, Template, Trial, Vocabulary, choices, experiments,
    keys, timed,
};

use crate::generate::{with_delays, with_estimate_error};
use crate::kernels::{DemandTable, Scratch};
use crate::magnify::factor_for;
use crate::scenario::{self, Scenario};
use crate::score::{self, Facts};
use crate::shared::SharedSteps;
use crate::{Bound, Context, Mapper, Metrics, Problem, Solution, lower_bound};

choices! {
    /// Whether an algorithm is shown the delays.
    enum Delays {
        Include = "include",
        Ignore = "ignore",
    }
}

const DELAYS: Key<Delays> = Key::word(
    "delays",
    "Whether the algorithm sees the delays. Its plan is always scored with them",
)
.or("include");

/// The bytes that a plan, its scoring and the shared steps take for each task.
const BYTES_A_TASK: u64 = 32 + SharedSteps::BYTES_A_TASK;

/// The study itself, for a [`Registry`](gridsweep_core::Registry).
pub struct Mapping;

/// One matrix, with what is known of it before any algorithm runs.
pub struct Instance {
    /// The times that plans are scored on.
    problem: Arc<Problem>,
    /// The times that algorithms see: the same matrix, unless its estimates are wrong.
    estimated: Arc<Problem>,
    /// The times that an algorithm with `delays=ignore` sees. They are the same as `estimated`
    /// unless there are delays.
    without_delays: Arc<Problem>,
    bound: Option<Bound>,
    facts: Facts,
}

impl Instance {
    fn new(problems: [Arc<Problem>; 3], has_bound: bool, context: &mut Context) -> Self {
        let [problem, estimated, without_delays] = problems;
        let bound = has_bound.then(|| lower_bound(&problem, &mut context.scratch));
        context.scratch.trim();
        let bound_value = bound.as_ref().map(|bound| bound.value);
        let facts = Facts::measure(&problem, bound_value, context.scratch.simd());
        Self { problem, estimated, without_delays, bound, facts }
    }

    /// The true times, which plans are scored on.
    pub fn problem(&self) -> &Arc<Problem> {
        &self.problem
    }

    /// The times that algorithms are shown.
    pub fn estimates(&self) -> &Arc<Problem> {
        &self.estimated
    }
}

impl Study for Mapping {
    type Scenario = Scenario;
    type Instance = Instance;
    type Algorithm = dyn Mapper;
    type Workspace = Context;
    type Metrics = Metrics;
    type Detail = Solution;

    const CUSTOM: Option<fn(Custom) -> Box<dyn Mapper>> = Some(|custom| Box::new(custom));
    const INTERFACE: Interface = crate::custom::INTERFACE;
    const EXPERIMENTS: &'static [Builtin] =
        experiments!["braun", "bpisg", "search", "cloud", "robustness", "mapping-overhead"];
    const TEMPLATE: Option<Template> = Some(Template {
        script: include_str!("../mapping_template.py"),
        callable: "schedule",
        algorithm: "mine",
        most_instances: 100,
    });

    fn about() -> &'static About {
        &About {
            name: "mapping",
            summary: "Independent tasks on heterogeneous machines",
            scenario_keys: scenario::keys::ALL,
            options: keys![scenario::keys::BOUND],
            shared_parameters: keys![DELAYS],
            metrics: Metrics::ALL,
            size_key: &scenario::keys::TASKS.declaration,
            operation: "plan",
            has_quantum: false,
            effort: "matrix entries read",
        }
    }

    fn vocabulary() -> Vocabulary {
        Vocabulary::default().sizes(&["machines"]).bound("lower_bound", "gap")
    }

    fn scenario(
        settings: Settings,
        options: &Settings,
        inputs: &mut Inputs,
    ) -> Result<(Scenario, Outline)> {
        Scenario::new(settings, options, inputs)
    }

    fn memory(scenario: &Scenario, size: Size) -> u64 {
        // A file's matrix belongs to the scenario, but tiny times are magnified in a copy.
        let has_own_matrix = scenario.fixed_problem().is_none_or(|it| factor_for(it) > 1.0);
        let has_delays = scenario.delay_packets > 0.0;
        let estimates = if scenario.estimate_error > 0.0 { 1 + u64::from(has_delays) } else { 0 };
        let matrices = u64::from(has_own_matrix) + u64::from(has_delays) + estimates;
        let bound = if scenario.bound { DemandTable::memory(size) } else { 0 };
        8 * size.cells() * matrices
            + BYTES_A_TASK * size.items
            + bound.max(Scratch::kept_memory(size))
    }

    fn workspace(simd: SimdLevel) -> Context {
        Context::new(simd)
    }

    fn instance(scenario: &Scenario, draw: Draw, context: &mut Context) -> Instance {
        let without_delays = scenario.problem(draw.seed, &context.scratch);
        let problem = if scenario.delay_packets > 0.0 {
            let mut rng = draw.seed.named("delays").rng();
            Arc::new(with_delays(&without_delays, scenario.delay_packets, &mut rng))
        } else {
            without_delays.clone()
        };
        let estimate = |times: &Arc<Problem>| {
            if scenario.estimate_error == 0.0 {
                return times.clone();
            }
            let mut rng = draw.seed.named("estimates").rng();
            Arc::new(with_estimate_error(times, scenario.estimate_error, &mut rng))
        };
        let estimated = estimate(&problem);
        let without_delays = if scenario.delay_packets > 0.0 {
            estimate(&without_delays)
        } else {
            estimated.clone()
        };
        Instance::new([problem, estimated, without_delays], scenario.bound, context)
    }

    fn to_tables(instance: &Instance) -> Result<Tables> {
        Ok(crate::tables::of([&instance.problem, &instance.estimated, &instance.without_delays]))
    }

    fn from_tables(
        tables: &Tables,
        options: &Settings,
        context: &mut Context,
    ) -> Result<(Instance, Size)> {
        let problems = crate::tables::read(tables)?;
        let size = Size::new(problems[0].tasks(), problems[0].machines());
        Ok((Instance::new(problems, options.get(&scenario::keys::BOUND), context), size))
    }

    fn score(instance: &Instance, plan: &Tables, context: &mut Context) -> Result<Metrics> {
        let Instance { problem, facts, .. } = instance;
        let assignment = plan.positions("assignment", problem.tasks(), problem.machines())?;
        score::score(problem, facts, &assignment, context.scratch.simd())
    }

    fn run(
        instance: &Instance,
        mapper: &mut Self::Algorithm,
        trial: &Trial,
        context: &mut Context,
    ) -> Result<Outcome<Metrics, Solution>, Failure> {
        let seen = match trial.parameters.get(&DELAYS) {
            Delays::Include => &instance.estimated,
            Delays::Ignore => &instance.without_delays,
        };
        context.seed = trial.seed;
        context.shared.begin(seen, trial.algorithm);
        let (assignment, own_time) = timed(|| mapper.map(seen, context));
        let elapsed = own_time + context.shared.borrowed;
        context.scratch.trim();
        let curve = std::mem::take(&mut context.curve);
        let assignment = assignment?;
        // A search's curve holds makespans on the times that it saw. Unless those were the true
        // times, the curve does not show the `makespan` metric, so it is dropped.
        let curve = if Arc::ptr_eq(seen, &instance.problem) { curve } else { Vec::new() };
        let metrics =
            score::score(&instance.problem, &instance.facts, &assignment, context.scratch.simd())
                .map_err(Failure::invalid_plan)?;
        let detail = trial.wants.any().then(|| {
            let problem = instance.problem.clone();
            Box::new(Solution { problem, assignment, bound: instance.bound.clone() })
        });
        Ok(Outcome { metrics, elapsed, curve, detail })
    }
}

#[cfg(test)]
mod tests {
    use gridsweep_core::{Seed, Value};

    use super::*;

    fn instance(estimate_error: f64) -> Instance {
        let about = Mapping::about();
        let mut settings = Settings::new(about.scenario_keys);
        settings.set(&scenario::keys::ESTIMATE_ERROR, &Value::Number(estimate_error)).unwrap();
        let options = Settings::new(about.options);
        let (scenario, _) = Mapping::scenario(settings, &options, &mut Inputs::default()).unwrap();
        let draw = Draw { seed: Seed(1), index: 0, scenario_seed: Seed(0) };
        Mapping::instance(&scenario, draw, &mut Context::new(SimdLevel::OFF))
    }

    #[test]
    fn an_error_in_the_estimates_changes_only_the_times_that_are_shown() {
        let exact = instance(0.0);
        let noisy = instance(0.3);
        assert!(exact.estimates() == exact.problem());
        assert!(noisy.problem() == exact.problem());
        assert!(noisy.estimates() != noisy.problem());
    }
}
