//! Computing stored rows again: a sample to check them, or one instance to look at its plans.

use std::path::PathBuf;

use gridsweep_analysis::{Comparison, Question, worst_instance};
use gridsweep_core::{Error, Result, Seed, Wants, require};
use gridsweep_store::{Results, replace_file};
use gridsweep_sweep::{Replay, ReplayOptions, Replayed, Verification};

use crate::exports::{require_unused, write_matrix};
use crate::{Library, Solved, write_tables};

const IMPORTED: &str = "these rows were imported, so gridsweep cannot compute them again";

/// Which stored instance to run again, and with which algorithms.
#[derive(Debug, Clone, Default)]
pub struct Choice {
    /// The scenario's label. It may be left out if there is only one, or with `worst`.
    pub scenario: Option<String>,
    /// The instance's index.
    pub instance: u64,
    /// Take instead the instance on which this algorithm did worst against the baseline.
    pub worst: Option<String>,
    /// The algorithms to run. If this is empty, all that can be run are; or, with `worst`, only
    /// that algorithm and the one that it was judged against.
    pub algorithms: Vec<String>,
    /// A new folder for the instance's tables, and for an experiment that runs them.
    pub export: Option<PathBuf>,
    /// A file for the instance's matrix, if its study has one.
    pub matrix: Option<PathBuf>,
}

/// A choice, as positions in the design.
struct Chosen {
    scenario: usize,
    instance: u64,
    /// `None` stands for every algorithm that can be run.
    algorithms: Option<Vec<usize>>,
}

impl Library {
    /// Recomputes `sample` rows, spread evenly over the table, and compares them bit for bit.
    /// Another `seed` takes another sample.
    pub fn verify(
        &self,
        results: &Results,
        sample: u64,
        seed: u64,
        options: &ReplayOptions,
    ) -> Result<Verification> {
        if results.design().is_imported() {
            return Ok(Verification { left_out: vec![IMPORTED.to_owned()], ..Default::default() });
        }
        Replay::new(results, &self.studies, options, &self.host)?.verify(sample, Seed(seed))
    }

    /// Runs one stored instance again. It fails if that is no longer the same instance.
    pub fn replay(
        &self,
        results: &Results,
        choice: &Choice,
        options: &ReplayOptions,
        wants: Wants,
    ) -> Result<Solved> {
        require!(!results.design().is_imported(), "{IMPORTED}");
        if let Some(folder) = &choice.export {
            require_unused(folder)?;
        }
        let design = results.design();
        let Chosen { scenario, instance, algorithms } = self.choose(results, choice)?;
        let label = &design.scenarios[scenario].label;
        self.monitor().note(format_args!("Instance {instance} of {label}"));
        let mut replay = Replay::new(results, &self.studies, options, &self.host)?;
        let Replayed { labels, outcomes } =
            replay.instance(scenario, instance, algorithms.as_deref(), wants)?;
        // An instance on which an algorithm fails is the most worth exporting, so this comes first.
        if let Some(folder) = &choice.export {
            let export = replay.export(scenario, instance, &labels)?;
            write_tables(&export.tables, folder)?;
            let path = folder.join("experiment.toml");
            replace_file(&path, |file| file.write_all(export.experiment.as_bytes()))?;
            self.monitor().note(format_args!("Wrote its tables, and {}", path.display()));
        }
        if let Some(path) = &choice.matrix {
            write_matrix(&replay.export(scenario, instance, &[])?.tables, path)?;
        }
        Solved::new(&**replay.study(), labels, outcomes)
    }

    fn choose(&self, results: &Results, choice: &Choice) -> Result<Chosen> {
        let design = results.design();
        let scenario = choice.scenario.as_ref().map(|it| design.find_scenario(it)).transpose()?;
        let mut chosen = match &choice.worst {
            Some(algorithm) => self.choose_worst(results, algorithm, scenario)?,
            None => {
                let only = (design.scenarios.len() == 1).then_some(0);
                let scenario = scenario.or(only).ok_or_else(|| {
                    let example = &design.scenarios[0].label;
                    Error::new(format!("give --scenario, such as {example}, or --worst ALG"))
                })?;
                let instance = choice.instance;
                let stops = (0..design.algorithms.len()).map(|it| design.stop(scenario, it));
                let last = stops.fold(1, u64::max) - 1;
                require!(
                    instance <= last,
                    "there is no instance {instance}; they run from 0 to {last}"
                );
                Chosen { scenario, instance, algorithms: None }
            }
        };
        if !choice.algorithms.is_empty() {
            let named = choice.algorithms.iter().map(|text| design.find_algorithm(text));
            chosen.algorithms = Some(named.collect::<Result<_>>()?);
        }
        Ok(chosen)
    }

    fn choose_worst(
        &self,
        results: &Results,
        algorithm: &str,
        within: Option<usize>,
    ) -> Result<Chosen> {
        let algorithm = results.design().find_algorithm(algorithm)?;
        let comparison = Comparison::monitored(results, &Question::default(), self.monitor())?;
        let worst = worst_instance(results, &comparison, algorithm, within)?;
        let algorithms = [algorithm].into_iter().chain(worst.rival).collect();
        Ok(Chosen {
            scenario: worst.scenario,
            instance: worst.instance,
            algorithms: Some(algorithms),
        })
    }
}
