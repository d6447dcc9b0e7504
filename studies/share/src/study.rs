//! The share study as the runner sees it.

use gridsweep_core::family::Family;
use gridsweep_core::tables::Tables;
use gridsweep_core::{
    About, Builtin, Custom, Draw, Failure, Inputs, Interface, MetricSet, Operation, Outcome,
    Outline, Result, Seed, Settings, SimdLevel, Size, Sketched, Study, Template, Trial, Vocabulary,
    Wants, experiments,
};

use crate::chart::ErrorChart;
use crate::custom::{self, CustomScheduler};
use crate::driver::{Driver, batch_lengths};
use crate::scenario::{self, Scenario};
use crate::score::score;
use crate::{Ledger, MAX_CLIENTS, Metrics, Scheduler, Solution, Workload};

/// The most picks that a run may have if its order of picks is to be printed.
const MAX_LISTED_PICKS: u64 = 1 << 24;

/// The study itself, for a [`Registry`](gridsweep_core::Registry).
pub struct Share;

impl Study for Share {
    type Scenario = Scenario;
    type Instance = Workload;
    type Algorithm = dyn Scheduler;
    type Workspace = ();
    type Metrics = Metrics;
    type Detail = Solution;

    const CUSTOM: Option<fn(Custom) -> Box<dyn Scheduler>> =
        Some(|custom| Box::new(CustomScheduler::new(custom)));
    const INTERFACE: Interface = custom::INTERFACE;
    const EXPERIMENTS: &'static [Builtin] =
        experiments!["fair-share", "fair-share-churn", "share-overhead"];
    const TEMPLATE: Option<Template> = Some(Template {
        script: include_str!("../share_template.py"),
        callable: "Scheduler",
        algorithm: "mine",
        most_instances: 20,
    });

    fn about() -> &'static About {
        &About {
            name: "share",
            summary: "Proportional-share schedulers and their service error",
            scenario_keys: scenario::KEYS,
            options: &[],
            shared_parameters: &[],
            metrics: Metrics::ALL,
            size_key: &scenario::CLIENTS.declaration,
            operation: "pick",
            has_quantum: true,
            effort: "",
        }
    }

    fn vocabulary() -> Vocabulary {
        Vocabulary::default()
            .methods(crate::methods::TEXTS)
            .phrases(&[("max_abs_error", "maximum service error")])
    }

    fn scenario(
        settings: Settings,
        _: &Settings,
        inputs: &mut Inputs,
    ) -> Result<(Scenario, Outline)> {
        Scenario::new(settings, inputs)
    }

    fn memory(scenario: &Scenario, size: Size) -> u64 {
        // A client has a weight and an account in the ledger. Churn keeps a second weight, and
        // lists of the present and the absent.
        let bytes_a_client = if scenario.has_churn() { 88 } else { 56 };
        let batch_bytes = 1 << 19;
        bytes_a_client * size.items + batch_bytes
    }

    fn workspace(_: SimdLevel) {}

    fn instance(scenario: &Scenario, draw: Draw, (): &mut ()) -> Workload {
        scenario.workload(draw.seed)
    }

    fn family(scenario: &Scenario) -> Option<Family> {
        scenario.family()
    }

    fn sketched(scenario: &Scenario, sketched: Sketched, (): &mut ()) -> Workload {
        scenario.sketched(sketched)
    }

    fn to_tables(workload: &Workload) -> Result<Tables> {
        crate::tables::of(workload)
    }

    fn from_tables(tables: &Tables, _: &Settings, (): &mut ()) -> Result<(Workload, Size)> {
        let workload = crate::tables::read(tables)?;
        let size = Size::new(workload.weights.len(), 1);
        Ok((workload, size))
    }

    fn score(workload: &Workload, plan: &Tables, (): &mut ()) -> Result<Metrics> {
        let order = plan.positions("order", workload.picks as usize, MAX_CLIENTS)?;
        let outcome = run(workload, &mut Recital(order.into_iter()), Seed(0), Wants::default());
        Ok(outcome.map_err(Failure::into_error)?.metrics)
    }

    fn run(
        workload: &Workload,
        scheduler: &mut Self::Algorithm,
        trial: &Trial,
        (): &mut (),
    ) -> Result<Outcome<Metrics, Solution>, Failure> {
        run(workload, scheduler, trial.seed, trial.wants)
    }

    fn operation<'a>(
        workload: &Workload,
        scheduler: &'a mut Self::Algorithm,
        seed: Seed,
    ) -> Option<Box<dyn Operation + 'a>> {
        Some(Box::new(Driver::start(workload, scheduler, seed)))
    }
}

fn run(
    workload: &Workload,
    scheduler: &mut dyn Scheduler,
    seed: Seed,
    wants: Wants,
) -> Result<Outcome<Metrics, Solution>, Failure> {
    if wants.plan && workload.picks > MAX_LISTED_PICKS {
        let cause = format!(
            "{} picks are past the limit of 2^24 for a plan that is printed or scored; use \
                 --picks, or another --format",
            workload.picks
        );
        return Err(Failure::new("too-large", cause));
    }
    let mut driver = Driver::start(workload, scheduler, seed);
    let mut ledger = Ledger::new(&workload.weights);
    let mut chart = wants.chart.then(|| ErrorChart::new(workload));
    let mut order = Vec::new();
    for length in batch_lengths(workload.picks) {
        driver.run_batch(length)?;
        record_batch(&driver, &mut ledger, &mut chart)?;
        if wants.plan {
            order.extend_from_slice(&driver.picks);
        }
    }
    let chart = chart.map(ErrorChart::finish);
    let detail = wants.any().then(|| Box::new(Solution { order, chart }));
    Ok(Outcome { metrics: score(&ledger), elapsed: driver.elapsed, curve: Vec::new(), detail })
}

/// A scheduler that makes the picks which it was given.
struct Recital(std::vec::IntoIter<usize>);

impl Scheduler for Recital {
    fn start(&mut self, _: &[u64], _: Seed) {}

    fn pick(&mut self) -> usize {
        self.0.next().expect("there is one for each pick")
    }

    fn join(&mut self, _: usize, _: u64) {}

    fn leave(&mut self, _: usize) {}
}

/// Enters the driver's last batch in the ledger, and in the chart if there is one.
fn record_batch(
    driver: &Driver,
    ledger: &mut Ledger,
    chart: &mut Option<ErrorChart>,
) -> Result<(), Failure> {
    let mut done = 0;
    for timed in &driver.changes {
        record_picks(&driver.picks[done..timed.before_pick], ledger, chart)?;
        ledger.apply(timed.change);
        done = timed.before_pick;
    }
    record_picks(&driver.picks[done..], ledger, chart)
}

#[inline]
fn record_picks(
    picks: &[usize],
    ledger: &mut Ledger,
    chart: &mut Option<ErrorChart>,
) -> Result<(), Failure> {
    for &client in picks {
        match chart {
            Some(chart) => chart.record(ledger, client)?,
            None => ledger.record(client)?,
        }
    }
    Ok(())
}
