//! The grouping study as the runner sees it.

use std::sync::Arc;

use gridsweep_core::{
    About, Custom, Failure, Outcome, Profile, Result, Seed, Settings, SimdLevel, Study, Trial,
    timed,
};

use crate::detail::detail;
use crate::scenario::{self, Scenario};
use crate::score::{METRICS, score};
use crate::{Availability, Broker, Grouper, Problem, lower_bound};

pub struct Grouping;

pub struct Instance {
    problem: Problem,
    availability: Availability,
    job_names: Arc<[String]>,
    lower_bound: Option<f64>,
}

impl Study for Grouping {
    type Scenario = Scenario;
    type Instance = Instance;
    type Algorithm = dyn Grouper;
    type Workspace = ();

    const CUSTOM: Option<fn(Custom) -> Box<dyn Grouper>> = Some(|custom| Box::new(custom));

    fn about() -> &'static About {
        &About {
            name: "grouping",
            summary: "Small jobs sent to resources in batches",
            scenario_keys: scenario::KEYS,
            options: &[scenario::BOUND],
            shared_parameters: &[],
            metrics: METRICS,
            size_key: &scenario::JOBS,
            operation: "plan",
        }
    }

    fn scenario(settings: Settings, options: &Settings) -> Result<(Scenario, Profile)> {
        Scenario::new(settings, options)
    }

    fn workspace(_: SimdLevel) {}

    fn instance(scenario: &Scenario, seed: Seed, (): &mut ()) -> Instance {
        let (problem, availability) = scenario.instance(seed);
        let lower_bound = scenario.bound.then(|| lower_bound(&problem));
        Instance { problem, availability, job_names: scenario.job_names.clone(), lower_bound }
    }

    fn run(
        instance: &Instance,
        grouper: &mut Self::Algorithm,
        trial: &Trial,
        (): &mut (),
    ) -> Result<Outcome, Failure> {
        let Instance { problem, availability, job_names, lower_bound } = instance;
        let mut broker = Broker::new(problem, availability, trial.seed);
        let (result, elapsed) = timed(|| grouper.group(problem, &mut broker));
        let plan = result.and_then(|()| broker.finish())?;
        let detail = detail(&plan, job_names, *lower_bound, trial.wants);
        Ok(Outcome { metrics: score(&plan, *lower_bound), elapsed, detail, ..Outcome::default() })
    }
}
