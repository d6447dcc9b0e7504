//! The mapping study as the runner sees it.

use std::sync::Arc;

use gridsweep_core::family::Family;
use gridsweep_core::tables::Tables;
use gridsweep_core::{
    About, Builtin, Custom, Draw, Failure, Inputs, Interface, Key, MetricSet, Outcome, Outline,
    Result, Seed, Settings, SimdLevel, Size, Sketched, Study, Template, Trial, Vocabulary, choices,
    experiments, keys, timed,
};

use crate::generate::{with_delays, with_estimate_error};
use crate::kernels::{DemandTable, Scratch};
use crate::magnify::factor_for;
use crate::scenario::keys::Bounding;
use crate::scenario::{self, Scenario};
use crate::score::{self, Facts};
use crate::search::{memory_to_prove, prove};
use crate::shared::SharedSteps;
use crate::{Bound, Context, Mapper, Metrics, Problem, Proved, Solution, lower_bound};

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
    /// What `exact` proves, if the experiment asks for that.
    proved: Option<Proved>,
    facts: Facts,
}

impl Instance {
    fn new(problems: [Arc<Problem>; 3], bounding: Bounding, context: &mut Context) -> Self {
        let [problem, estimated, without_delays] = problems;
        let bound =
            (bounding != Bounding::None).then(|| lower_bound(&problem, &mut context.scratch));
        context.scratch.trim();
        let bound_value = bound.as_ref().map(|bound| bound.value);
        let facts = Facts::measure(&problem, bound_value, context.scratch.simd());
        let mut proved = None;
        if bounding == Bounding::Exact {
            proved = prove(&problem, context.scratch.simd());
        }
        Self { problem, estimated, without_delays, bound, proved, facts }
    }

    fn score(&self, assignment: &[usize], simd: SimdLevel) -> Result<Metrics> {
        let mut metrics = score::score(&self.problem, &self.facts, assignment, simd)?;
        if let Some(proved) = self.proved {
            metrics.take_in(proved);
        }
        Ok(metrics)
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
        Vocabulary::default()
            .methods(crate::methods::TEXTS)
            .sizes(&["machines"])
            .bound("lower_bound", "gap")
            .proved("proved")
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
        let bound = match scenario.bound {
            Bounding::None => 0,
            Bounding::Priced => DemandTable::memory(size),
            Bounding::Exact => memory_to_prove(size),
        };
        8 * size.cells() * matrices
            + BYTES_A_TASK * size.items
            + bound.max(Scratch::kept_memory(size))
    }

    fn workspace(simd: SimdLevel) -> Context {
        Context::new(simd)
    }

    fn instance(scenario: &Scenario, draw: Draw, context: &mut Context) -> Instance {
        let without_delays = scenario.problem(draw.seed, &context.scratch);
        Instance::new(treated(without_delays, scenario, draw.seed), scenario.bound, context)
    }

    fn family(scenario: &Scenario) -> Option<Family> {
        scenario.family()
    }

    fn sketched(scenario: &Scenario, sketched: Sketched, context: &mut Context) -> Instance {
        let without_delays = Arc::new(scenario.sketched(sketched.sketch, &context.scratch));
        let bounding = if sketched.has_bound { scenario.bound } else { Bounding::None };
        Instance::new(treated(without_delays, scenario, sketched.seed), bounding, context)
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
        Ok((Instance::new(problems, Bounding::of(options), context), size))
    }

    fn score(instance: &Instance, plan: &Tables, context: &mut Context) -> Result<Metrics> {
        let problem = &instance.problem;
        let assignment = plan.positions("assignment", problem.tasks(), problem.machines())?;
        instance.score(&assignment, context.scratch.simd())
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
        let mut curve = std::mem::take(&mut context.curve);
        let proved = context.proved.take();
        let assignment = assignment?;
        let mut metrics =
            instance.score(&assignment, context.scratch.simd()).map_err(Failure::invalid_plan)?;
        // A search's curve and its proof are of the times that it saw. Unless those were the true
        // times, they say nothing of the `makespan` metric, so they are dropped.
        if !Arc::ptr_eq(seen, &instance.problem) {
            curve.clear();
        } else if let Some(proved) = proved {
            metrics.take_in(proved);
        }
        let detail = trial.wants.any().then(|| {
            let problem = instance.problem.clone();
            Box::new(Solution { problem, assignment, bound: instance.bound.clone() })
        });
        Ok(Outcome { metrics, elapsed, curve, detail })
    }
}

/// An [`Instance`]'s three matrices, under the scenario's delays and errors.
fn treated(without_delays: Arc<Problem>, scenario: &Scenario, seed: Seed) -> [Arc<Problem>; 3] {
    let problem = if scenario.delay_packets > 0.0 {
        let mut rng = seed.named("delays").rng();
        Arc::new(with_delays(&without_delays, scenario.delay_packets, &mut rng))
    } else {
        without_delays.clone()
    };
    let estimate = |times: &Arc<Problem>| {
        if scenario.estimate_error == 0.0 {
            return times.clone();
        }
        let mut rng = seed.named("estimates").rng();
        Arc::new(with_estimate_error(times, scenario.estimate_error, &mut rng))
    };
    let estimated = estimate(&problem);
    let without_delays =
        if scenario.delay_packets > 0.0 { estimate(&without_delays) } else { estimated.clone() };
    [problem, estimated, without_delays]
}

#[cfg(test)]
mod tests {
    use gridsweep_core::Value;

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
