//! The grid study as the runner sees it.

use gridsweep_core::{
    About, Failure, Outcome, Profile, Result, Seed, Settings, SimdLevel, Study, Trial, timed,
};

use crate::detail::detail;
use crate::scenario::{self, Instance, Scenario};
use crate::score::{METRICS, score};
use crate::{Policy, check, simulate};

pub struct GridStudy;

impl Study for GridStudy {
    type Scenario = Scenario;
    type Instance = Instance;
    type Algorithm = dyn Policy;
    type Workspace = SimdLevel;

    fn about() -> &'static About {
        &About {
            name: "grid",
            summary: "Jobs over time on sites that fail, generated or from real traces",
            scenario_keys: scenario::keys::ALL,
            options: &[],
            shared_parameters: &[],
            metrics: METRICS,
            size_key: &scenario::keys::JOB_COUNT,
            operation: "simulation",
        }
    }

    fn scenario(settings: Settings, _: &Settings) -> Result<(Scenario, Profile)> {
        Scenario::new(settings)
    }

    fn workspace(simd: SimdLevel) -> SimdLevel {
        simd
    }

    fn instance(scenario: &Scenario, seed: Seed, _: &mut SimdLevel) -> Instance {
        scenario.instance(seed)
    }

    fn run(
        instance: &Instance,
        policy: &mut Self::Algorithm,
        trial: &Trial,
        simd: &mut SimdLevel,
    ) -> Result<Outcome, Failure> {
        let Instance { world, ids, dropped } = instance;
        // A policy and the engine take turns too finely to be timed apart.
        let (schedule, elapsed) = timed(|| simulate(world, policy, trial.seed, *simd));
        let schedule = schedule?;
        check(world, &schedule).map_err(Failure::invalid_plan)?;
        let (metrics, detail) =
            (score(world, *dropped, &schedule), detail(world, ids, &schedule, trial.wants));
        Ok(Outcome { metrics, elapsed, detail, ..Outcome::default() })
    }
}
