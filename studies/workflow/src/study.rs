//! The workflow study as the runner sees it.

use gridsweep_core::family::Family;
use gridsweep_core::tables::Tables;
use gridsweep_core::{
    About, Builtin, Custom, Draw, Failure, Inputs, Interface, MetricSet, Outcome, Outline, Result,
    Settings, SimdLevel, Size, Sketched, Study, Template, Trial, Vocabulary, experiments, keys,
    timed,
};
use gridsweep_mapping::{BOUND, Bounding};

use crate::scenario::{self, Scenario};
use crate::{Context, Instance, Metrics, Planner, Solution};

/// The study itself, for a [`Registry`](gridsweep_core::Registry).
pub struct Workflow;

impl Study for Workflow {
    type Scenario = Scenario;
    type Instance = Instance;
    type Algorithm = dyn Planner;
    type Workspace = SimdLevel;
    type Metrics = Metrics;
    type Detail = Solution;

    const CUSTOM: Option<fn(Custom) -> Box<dyn Planner>> = Some(|custom| Box::new(custom));
    const INTERFACE: Interface = crate::custom::INTERFACE;
    const EXPERIMENTS: &'static [Builtin] =
        experiments!["workflows", "workflow-robustness", "workflow-overhead"];
    const TEMPLATE: Option<Template> = Some(Template {
        script: include_str!("../workflow_template.py"),
        callable: "schedule",
        algorithm: "mine",
        most_instances: 20,
    });

    fn about() -> &'static About {
        &About {
            name: "workflow",
            summary: "Tasks that depend on each other, on heterogeneous machines",
            scenario_keys: scenario::keys::ALL,
            options: keys![BOUND],
            shared_parameters: &[],
            metrics: Metrics::ALL,
            size_key: &scenario::keys::TASKS.declaration,
            operation: "plan",
            has_quantum: false,
            effort: "tasks and edges visited",
        }
    }

    fn vocabulary() -> Vocabulary {
        Vocabulary::default()
            .methods(crate::methods::TEXTS)
            .sizes(&["machines"])
            .bound("lower_bound", "gap")
            .proved("proved")
            .phrases(&[("slr", "schedule length ratio"), ("ccr", "CCR")])
    }

    fn scenario(
        settings: Settings,
        options: &Settings,
        inputs: &mut Inputs,
    ) -> Result<(Scenario, Outline)> {
        Scenario::new(settings, options, inputs)
    }

    fn memory(scenario: &Scenario, size: Size) -> u64 {
        // The matrices are the times, the estimates and two for the bound. An edge is listed three
        // times while the graph is built.
        32 * size.cells() + 200 * size.items + 48 * scenario.generated_edges()
    }

    fn workspace(simd: SimdLevel) -> SimdLevel {
        simd
    }

    fn instance(scenario: &Scenario, draw: Draw, simd: &mut SimdLevel) -> Instance {
        scenario.instance(draw.seed, None).bounded(scenario.bounding, *simd)
    }

    fn family(scenario: &Scenario) -> Option<Family> {
        scenario.family()
    }

    fn sketched(scenario: &Scenario, sketched: Sketched, simd: &mut SimdLevel) -> Instance {
        let bounding = if sketched.has_bound { scenario.bounding } else { Bounding::None };
        scenario.instance(sketched.seed, Some(sketched.sketch)).bounded(bounding, *simd)
    }

    fn to_tables(instance: &Instance) -> Result<Tables> {
        Ok(crate::tables::of(instance))
    }

    fn from_tables(
        tables: &Tables,
        options: &Settings,
        simd: &mut SimdLevel,
    ) -> Result<(Instance, Size)> {
        let instance = crate::tables::read(tables)?.bounded(Bounding::of(options), *simd);
        let size = Size::new(instance.problem.tasks(), instance.problem.machines());
        Ok((instance, size))
    }

    fn score(instance: &Instance, plan: &Tables, _: &mut SimdLevel) -> Result<Metrics> {
        let plan = crate::detail::read_plan(plan, instance.seen())?;
        Ok(instance.score(&plan, instance.bound)?.0)
    }

    fn run(
        instance: &Instance,
        planner: &mut Self::Algorithm,
        trial: &Trial,
        simd: &mut SimdLevel,
    ) -> Result<Outcome<Metrics, Solution>, Failure> {
        let mut context = Context::new(trial.seed, *simd);
        let (plan, elapsed) = timed(|| planner.plan(instance.seen(), &mut context));
        let plan = plan?;
        // A proof is of the times that the algorithm saw, so on wrong ones it says nothing.
        let proof = context.proof.filter(|_| instance.estimated.is_none());
        let bound = match instance.bound {
            Some(known) if known.is_optimum == Some(true) => Some(known),
            known => proof.map(|proof| instance.trusted(proof)).or(known),
        };
        let (metrics, replayed) = instance.score(&plan, bound).map_err(Failure::invalid_plan)?;
        let curve = if replayed.is_none() { context.curve } else { Vec::new() };
        let detail = trial.wants.any().then(|| {
            Box::new(Solution {
                plan,
                replayed,
                problem: instance.problem.clone(),
                names: instance.names.clone(),
                lower_bound: metrics.lower_bound,
            })
        });
        Ok(Outcome { metrics, elapsed, curve, detail })
    }
}
