//! The grid study as the runner sees it.

use std::sync::Arc;

use gridsweep_core::family::Family;
use gridsweep_core::tables::Tables;
use gridsweep_core::{
    About, Builtin, Custom, Draw, Error, Failure, Inputs, Interface, MetricSet, Outcome, Outline,
    Result, Seed, Settings, SimdLevel, Size, Sketched, Study, Template, Trial, Vocabulary,
    experiments, timed,
};

use crate::custom::{self, ByRole};
use crate::instance::Instance;
use crate::plan::{Recital, Start};
use crate::scenario::{self, Scenario};
use crate::score::score;
use crate::{Metrics, Policy, Schedule, Solution, check, simulate};

/// The study itself, for a [`Registry`](gridsweep_core::Registry).
pub struct GridStudy;

impl Study for GridStudy {
    type Scenario = Scenario;
    type Instance = Arc<Instance>;
    type Algorithm = dyn Policy;
    type Workspace = SimdLevel;
    type Metrics = Metrics;
    type Detail = Solution;

    const CUSTOM: Option<fn(Custom) -> Box<dyn Policy>> =
        Some(|custom| Box::new(ByRole::new(custom)));
    const INTERFACE: Interface = custom::INTERFACE;
    const EXPERIMENTS: &'static [Builtin] =
        experiments!["backfilling", "grid-architectures", "grid-failures"];
    const TEMPLATE: Option<Template> = Some(Template {
        script: include_str!("../grid_template.py"),
        callable: "priority",
        algorithm: "easy(order=mine)",
        most_instances: 30,
    });

    fn about() -> &'static About {
        &About {
            name: "grid",
            summary: "Jobs over time on sites that fail, generated or from real traces",
            scenario_keys: scenario::keys::ALL,
            options: &[],
            shared_parameters: &[],
            metrics: Metrics::ALL,
            size_key: &scenario::keys::JOB_COUNT.declaration,
            operation: "simulation",
            has_quantum: false,
            effort: "",
        }
    }

    fn vocabulary() -> Vocabulary {
        Vocabulary::default()
            .methods(crate::methods::TEXTS)
            .phrases(&[
                ("job_count", "jobs"),
                ("done", "jobs done"),
                ("failed", "jobs failed"),
                ("rejected", "jobs rejected"),
                ("cancelled", "jobs cancelled"),
            ])
            .sizes(&["processors"])
            .turned_away(&["rejected", "dropped", "timed_out"])
            .recorded(
                [("mean_wait", "recorded_mean_wait"), ("p95_wait", "recorded_p95_wait")],
                "wait_correlation",
            )
            .what_ifs(&["node_scale", "max_time"])
            .load("load", &["processors", "speed_ratio", "sites_file", "slurm_conf", "nodes_file"])
    }

    fn scenario(
        settings: Settings,
        _: &Settings,
        inputs: &mut Inputs,
    ) -> Result<(Scenario, Outline)> {
        Scenario::new(settings, inputs)
    }

    fn memory(scenario: &Scenario, size: Size) -> u64 {
        // The jobs, the engine's state, the schedule, and the check of it.
        size.items * if scenario.has_nodes() { 400 } else { 256 }
    }

    fn workspace(simd: SimdLevel) -> SimdLevel {
        simd
    }

    fn instance(scenario: &Scenario, draw: Draw, _: &mut SimdLevel) -> Arc<Instance> {
        Arc::new(scenario.instance(draw, None))
    }

    fn family(scenario: &Scenario) -> Option<Family> {
        scenario.family()
    }

    fn sketched(scenario: &Scenario, sketched: Sketched, _: &mut SimdLevel) -> Arc<Instance> {
        let draw = Draw { seed: sketched.seed, index: 0, scenario_seed: sketched.seed };
        Arc::new(scenario.instance(draw, Some(sketched.sketch)))
    }

    fn to_tables(instance: &Arc<Instance>) -> Result<Tables> {
        Ok(crate::tables::of(instance))
    }

    fn from_tables(
        tables: &Tables,
        _: &Settings,
        _: &mut SimdLevel,
    ) -> Result<(Arc<Instance>, Size)> {
        let instance = crate::tables::read(tables)?;
        let size = Size::new(instance.world.jobs.len(), instance.world.sites.len());
        Ok((Arc::new(instance), size))
    }

    fn score(instance: &Arc<Instance>, plan: &Tables, simd: &mut SimdLevel) -> Result<Metrics> {
        let mut recital = Recital::read(plan, &instance.world)?;
        let schedule =
            simulate(&instance.world, &mut recital, Seed(0), *simd).map_err(Failure::into_error)?;
        let Recital { starts, messages, migrations, .. } = recital;
        if let Some(Start { job, time, .. }) = starts.front() {
            return Err(Error::new(format!("job {job} starts at {time}, when it is not waiting")));
        }
        Ok(score(instance, &Schedule { messages, migrations, ..schedule }))
    }

    fn run(
        instance: &Arc<Instance>,
        policy: &mut Self::Algorithm,
        trial: &Trial,
        simd: &mut SimdLevel,
    ) -> Result<Outcome<Metrics, Solution>, Failure> {
        let world = &instance.world;
        // The whole simulation is timed, since control passes between the policy and the engine too
        // often for them to be timed apart.
        let (schedule, elapsed) = timed(|| simulate(world, policy, trial.seed, *simd));
        let schedule = schedule?;
        check(world, &schedule).map_err(Failure::invalid_plan)?;
        let metrics = score(instance, &schedule);
        let detail = trial.wants.any().then(|| Box::new(Solution::new(instance.clone(), schedule)));
        Ok(Outcome { metrics, elapsed, curve: Vec::new(), detail })
    }
}
