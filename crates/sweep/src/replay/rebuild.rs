//! Makes stored scenarios and algorithms again from their records, unless they have changed.

use std::path::PathBuf;
use std::sync::Arc;

use gridsweep_core::{
    Algorithm, AnyStudy, Call, Error, ErrorKind, Inputs, Result, Scenario, Settings, Value, require,
};
use gridsweep_store::{AlgorithmRecord, Maker, Provenance, ScenarioRecord};

use crate::experiment::algorithms::is_current;
use crate::experiment::check_scenario;
use crate::experiment::records::{self, FileHashes};

pub(super) const INPUTS_ADVICE: &str =
    "if the experiment or the results have moved, --inputs names the experiment's folder";

/// What came of making a stored scenario or algorithm again.
pub(super) enum Rebuilt<T> {
    /// It is as it was.
    Same(T),
    /// It cannot be run as it was, though nothing is wrong with the results or their inputs.
    Unavailable(Error),
}

impl<T> Rebuilt<T> {
    /// Makes `Unavailable` an error, for something that was asked for and so cannot be left out.
    pub fn required(self) -> Result<T> {
        match self {
            Self::Same(rebuilt) => Ok(rebuilt),
            Self::Unavailable(cause) => Err(cause),
        }
    }
}

pub(super) struct Rebuilder<'a> {
    pub study: Arc<dyn AnyStudy>,
    provenance: &'a Provenance,
    /// Where relative paths start.
    pub folder: PathBuf,
    is_trusted: bool,
    options: Settings,
    hashes: FileHashes,
    inputs: Inputs,
}

impl<'a> Rebuilder<'a> {
    pub fn new(
        provenance: &'a Provenance,
        study: Arc<dyn AnyStudy>,
        folder: PathBuf,
        is_trusted: bool,
    ) -> Result<Self> {
        let options =
            records::settings(&provenance.experiment.options, study.about().options, &folder)?;
        let hashes = FileHashes::default();
        Ok(Self {
            study,
            provenance,
            folder,
            is_trusted,
            options,
            hashes,
            inputs: Inputs::default(),
        })
    }

    /// The scenario at this position. It is an error if one of its files is missing or changed.
    /// If it [`is_revised`](Self::is_revised), only its rows can show that it is as it was.
    pub fn scenario(&mut self, position: usize) -> Result<Rebuilt<Scenario>> {
        let record = &self.provenance.experiment.scenarios[position];
        let keys = self.study.about().scenario_keys;
        let changed = self.changed_scenario(position);
        let Ok(settings) = records::settings(&record.chosen_values(), keys, &self.folder) else {
            return Ok(Rebuilt::Unavailable(changed));
        };
        // A stranger's record could name a device or a pipe, which would never end.
        let are_files = settings.files().all(|(_, path)| path.is_file() || path.is_dir());
        let has_changed = || {
            let label = &record.label;
            format!("an input of {label} is missing or has changed since the run; {INPUTS_ADVICE}")
        };
        let is_recorded = |(key, hash): (&String, &String)| record.inputs.get(key) == Some(hash);
        require!(
            are_files && self.hashes.of(&settings)?.iter().all(is_recorded),
            "{}",
            has_changed()
        );
        let scenario = check_scenario(&*self.study, settings, &self.options, &mut self.inputs);
        if let Ok(scenario) = &scenario {
            require!(self.hashes.of_all(&scenario.outline)? == record.inputs, "{}", has_changed());
        }
        Ok(match scenario {
            Ok(mut scenario) if has_same_outline(&scenario, record) => {
                // A key may have become a treatment since, and so have left the seeds.
                scenario.workload.clone_from(&record.workload);
                Rebuilt::Same(scenario)
            }
            Ok(_) => Rebuilt::Unavailable(changed),
            Err(refusal) => {
                Rebuilt::Unavailable(changed.advise(format_args!("it is now refused: {refusal}")))
            }
        })
    }

    /// Whether another revision made the stored instances of the scenario at this position. Most
    /// revisions change few scenarios, so its rows are recomputed, and only a mismatch is a change.
    pub fn is_revised(&self, position: usize, scenario: &Scenario) -> bool {
        scenario.outline.revision != self.provenance.experiment.scenarios[position].revision
    }

    /// The error that says that the scenario at this position has other instances by now.
    pub fn changed_scenario(&self, position: usize) -> Error {
        let label = &self.provenance.experiment.scenarios[position].label;
        self.outdated(format_args!("the instances of {label} have changed"))
    }

    /// The algorithm at this position. It is an error if a trusted program is missing or changed.
    pub fn algorithm(&self, position: usize) -> Result<Rebuilt<Algorithm>> {
        let record = &self.provenance.experiment.algorithms[position];
        let label = &record.label;
        let algorithm = match self.study.algorithm(&Call::parse(label)?) {
            Ok(found) if record.source.is_none() || !found.own_programs().is_empty() => found,
            // A built-in of the same name is no stand-in for a user's program.
            _ if record.source.is_some() => {
                let cause = format!("`{label}` was given in memory, so the results lack its code");
                return Ok(Rebuilt::Unavailable(Error::new(cause).with_kind(ErrorKind::Outdated)));
            }
            _ => {
                let cause = format!("this program has no algorithm `{label}`");
                return Ok(Rebuilt::Unavailable(Error::new(cause).with_kind(ErrorKind::Outdated)));
            }
        };
        if self.provenance.experiment.maker == Maker::Python
            && algorithm.referees.generator.is_none()
        {
            let cause = "the study was given in memory, so the results lack its code";
            return Ok(Rebuilt::Unavailable(Error::new(cause).with_kind(ErrorKind::Outdated)));
        }
        // A stranger's record could deny that it uses a program, so the algorithm itself is asked.
        if !algorithm.programs().is_empty() && !self.is_trusted {
            return Ok(Rebuilt::Unavailable(untrusted(&algorithm)));
        }
        let has_same_seeds = !record.random || algorithm.identity == record.identity;
        if algorithm.revision() != record.revision || !has_same_seeds {
            return Ok(Rebuilt::Unavailable(
                self.outdated(format_args!("the rule of `{label}` has changed")),
            ));
        }
        if !algorithm.programs().is_empty() {
            self.require_same_programs(&algorithm, record)?;
        }
        Ok(Rebuilt::Same(algorithm))
    }

    fn require_same_programs(&self, algorithm: &Algorithm, record: &AlgorithmRecord) -> Result<()> {
        let label = &record.label;
        let now = records::of_algorithm(algorithm).map_err(|error| error.advise(INPUTS_ADVICE))?;
        require!(
            !self.provenance.has_comparable_sources() || now.source == record.source,
            "the source of `{label}` has changed since the run"
        );
        // What a metric in memory has read cannot be told from what the others have.
        if self.study.referees().source()? != self.provenance.experiment.referees {
            return Ok(());
        }
        for dependency in self.provenance.dependencies.get(label).into_iter().flatten() {
            require!(
                is_current(algorithm, dependency)?,
                "{}, which `{label}` uses, has changed since the run",
                dependency.name
            );
        }
        Ok(())
    }

    fn outdated(&self, change: impl std::fmt::Display) -> Error {
        let version = &self.provenance.program_version;
        Error::new(format!("{change} since gridsweep {version}, which stored these results"))
            .with_kind(ErrorKind::Outdated)
    }
}

/// Whether the scenario's keys have the values that they had, and it has as many instances.
fn has_same_outline(scenario: &Scenario, record: &ScenarioRecord) -> bool {
    let values = records::values(&scenario.outline.values);
    let is_same = |(key, stored): (&String, &Value)| {
        values.get(key).is_none_or(|now| now.to_string() == stored.to_string())
    };
    scenario.outline.most_instances == record.most_instances && record.values.iter().all(is_same)
}

fn untrusted(algorithm: &Algorithm) -> Error {
    let programs = algorithm.programs();
    let mut commands: Vec<String> = programs.iter().map(|it| it.program.command_line()).collect();
    commands.dedup();
    let cause = format!("`{}` would run {}", algorithm.label, commands.join(" and "));
    Error::new(cause).with_kind(ErrorKind::Untrusted).advise("give --trust if you trust that code")
}
