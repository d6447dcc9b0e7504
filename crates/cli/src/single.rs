//! What the commands that solve one instance have in common.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use gridsweep_core::{Algorithm, AnyStudy, Metric, Outcome, Seed, Settings, Value, Wants};
use gridsweep_report::{Cell, Table};
use gridsweep_sweep::resolve_algorithms;

use crate::commands::Environment;
use crate::output::{Format, Output, note, print_json};

#[derive(clap::Args)]
pub struct Single {
    /// `name` or `name(key=value, ...)`; `gridsweep list STUDY` has them all
    #[arg(short, long = "algorithm", value_name = "ALG", required = true, num_args = 1..)]
    algorithms: Vec<String>,
    /// The seed of the random algorithms
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    output: Output,
}

/// Algorithms with what each did on one instance.
pub struct Solved {
    pub metrics: &'static [Metric],
    pub outcomes: Vec<(Algorithm, Outcome)>,
}

pub fn path_value(path: &Path) -> Result<Value> {
    Ok(path.to_str().with_context(|| format!("{} is not a Unicode path", path.display()))?.into())
}

impl Single {
    /// Solves the scenario that has these values for its keys.
    pub fn solve(
        &self,
        environment: &Environment,
        study: &str,
        values: &[(&str, Option<Value>)],
        wants: Wants,
    ) -> Result<Solved> {
        let study: &dyn AnyStudy = environment.study(study)?;
        let algorithms = resolve_algorithms(&self.algorithms, study)?;
        let about = study.about();
        let mut settings = Settings::new(about.scenario_keys);
        for (name, value) in values {
            if let Some(value) = value {
                settings.set(settings.key("key", name)?, value)?;
            }
        }
        let scenario = study.scenario(settings, &Settings::new(about.options))?;
        scenario.profile.notes.iter().for_each(|text| note(format_args!("note: {text}")));
        let wants = Wants { plan: self.output.format == Format::Json, ..wants };
        let mut worker = study.worker(&algorithms, Seed(self.seed), environment.simd);
        let solve = |(at, algorithm): (usize, &Algorithm)| {
            let outcome = worker.run(&scenario, 0, at, wants);
            Ok((
                algorithm.clone(),
                outcome.map_err(|it| anyhow!("`{}` failed: {it}", algorithm.label))?,
            ))
        };
        let outcomes = algorithms.iter().enumerate().map(solve).collect::<Result<_>>()?;
        Ok(Solved { metrics: about.metrics, outcomes })
    }

    pub fn present(&self, solved: &Solved) -> Result<()> {
        solved.print(&self.output)
    }
}

impl Solved {
    pub fn print(&self, output: &Output) -> Result<()> {
        let elapsed = Metric::ELAPSED;
        let metrics = || self.metrics.iter().chain([&elapsed]);
        let mut table =
            Table::new(["algorithm"].into_iter().chain(metrics().map(|metric| &*metric.name)));
        for (algorithm, outcome) in &self.outcomes {
            let values =
                outcome.metrics.iter().copied().chain([Some(outcome.elapsed.as_nanos() as f64)]);
            let cells = metrics().zip(values).map(|(metric, value)| Cell::of(metric, value));
            table.push([algorithm.label.as_str().into()].into_iter().chain(cells));
        }
        if output.format != Format::Json {
            return output.table(&table);
        }
        let mut objects = table.to_json();
        for (object, (_, outcome)) in objects.iter_mut().zip(&self.outcomes) {
            object.extend(
                outcome.detail.plan.iter().map(|(name, plan)| (name.to_string(), plan.clone())),
            );
        }
        print_json(&objects)
    }
}
