//! Times a study's operation against its size, for any experiment. Only one thread is used, so that
//! no other work disturbs the timings.

mod forecast;
mod sampling;
mod series;

use std::path::{Path, PathBuf};
use std::time::Duration;

use forecast::Forecast;
use gridsweep_core::{Failure, Inputs, Result, Scenario, Value};
use gridsweep_store::overhead::{EMPTY, Overhead, Times, Timing};
use gridsweep_store::{Folder, Provenance};
use sampling::Sampler;
use series::Step;

use crate::experiment::records;
use crate::memory::Need;
use crate::single::settle;
use crate::{Experiment, Host};

/// Before a series' first size is timed, pilot scenarios that are this many times smaller are run,
/// so that its cost can be forecast like that of any later size.
const PILOT_DIVISORS: [u64; 3] = [64, 16, 4];
/// Smaller sizes than this say little about growth.
const LEAST_PILOT_SIZE: u64 = 32;

/// Timings that have been stored.
pub struct Measured {
    /// The timings.
    pub overhead: Overhead,
    /// Where the folder's earlier timings were moved to, if it had any.
    pub archive: Option<PathBuf>,
}

/// Times every algorithm in every scenario on this thread, each within about `budget`, and writes
/// the table into the folder at `path`.
pub fn measure(
    experiment: &Experiment,
    path: &Path,
    budget: Duration,
    host: &Host,
) -> Result<Measured> {
    let folder = Folder::claim(path)?;
    let design = &experiment.design;
    let mut need = Need::default();
    for cell in design.cell_ids() {
        need.include(&experiment.scenarios[cell.scenario], &experiment.algorithms[cell.algorithm]);
    }
    need.threads_that_fit(1, host)?;

    let mut timer = Timer {
        experiment,
        host,
        sampler: Sampler { worker: experiment.worker(host.simd), budget },
        timings: Vec::new(),
    };
    for (name, steps) in series::of(experiment) {
        let pilots = pilots(experiment, steps[0]);
        for algorithm in 0..design.algorithms.len() {
            host.monitor
                .interruptible(|| timer.time_algorithm(algorithm, &name, &steps, &pilots))?;
        }
        for &step in &steps {
            let times = timer.sampler.sample_nothing();
            timer.record(EMPTY, &name, step, times)?;
        }
    }

    let program = host.executable.hash()?;
    let mut provenance = Provenance::new(&experiment.source, design, program, &folder)?;
    provenance.machines = vec![host.machine(1)];
    let mut overhead = Overhead { provenance, timings: timer.timings };
    let archive = overhead.publish(&folder)?;
    Ok(Measured { overhead, archive })
}

/// A smaller copy of a scenario.
struct Pilot {
    size: u64,
    scenario: Scenario,
}

/// Smaller copies of the step's scenario, from the smallest. One read from a file has none.
fn pilots(experiment: &Experiment, step: Step) -> Vec<Pilot> {
    let about = experiment.study.about();
    let folder = &experiment.source.folder;
    let record = &experiment.design.scenarios[step.scenario];
    let resized = |size: u64| {
        let mut values = record.chosen_values();
        *values.get_mut(about.size_key.name)? = Value::Whole(size as i64);
        let settings = records::settings(&values, about.scenario_keys, folder).ok()?;
        let options = records::settings(&experiment.design.options, about.options, folder).ok()?;
        let scenario =
            experiment.study.scenario(settings, &options, &mut Inputs::default()).ok()?;
        Some(Pilot { size, scenario })
    };
    let sizes = PILOT_DIVISORS.into_iter().map(|divisor| step.size / divisor);
    sizes.filter(|&size| size >= LEAST_PILOT_SIZE).filter_map(resized).collect()
}

struct Timer<'a> {
    experiment: &'a Experiment,
    host: &'a Host,
    sampler: Sampler<'a>,
    timings: Vec<Timing>,
}

impl Timer<'_> {
    fn time_algorithm(
        &mut self,
        algorithm: usize,
        series: &str,
        steps: &[Step],
        pilots: &[Pilot],
    ) -> Result<()> {
        let experiment = self.experiment;
        if experiment.design.algorithms[algorithm].in_python {
            let smallest = pilots.first().map(|pilot| &pilot.scenario);
            let scenario = smallest.unwrap_or(&experiment.scenarios[steps[0].scenario]);
            self.sampler.warm_up(scenario, algorithm);
        }
        let mut forecast = Forecast::default();
        for pilot in pilots {
            if self.sampler.admit(forecast.at(pilot.size)).is_ok()
                && let Ok(time) = self.sampler.time_once(&pilot.scenario, algorithm)
            {
                forecast.learn(pilot.size, time);
            }
        }
        for &step in steps {
            let scenario = &experiment.scenarios[step.scenario];
            let times = self
                .sampler
                .admit(forecast.at(step.size))
                .and_then(|()| self.sampler.sample(scenario, algorithm));
            match &times {
                Ok(times) => forecast.learn(step.size, times.mean.value),
                Err(failure) if sampling::is_skip(failure) => forecast.give_up(),
                Err(_) => {}
            }
            self.record(&experiment.design.algorithms[algorithm].label, series, step, times)?;
        }
        settle(&[&experiment.algorithms[algorithm]])?;
        Ok(())
    }

    fn record(
        &mut self,
        algorithm: &str,
        series: &str,
        step: Step,
        result: Result<Times, Failure>,
    ) -> Result<()> {
        let design = &self.experiment.design;
        self.timings.push(Timing {
            scenario: design.scenarios[step.scenario].label.clone(),
            series: series.to_owned(),
            algorithm: algorithm.to_owned(),
            size: step.size,
            result,
        });
        let total = design.scenarios.len() * (design.algorithms.len() + 1);
        self.host.monitor.progress("timings", self.timings.len() as u64, total as u64)
    }
}
