//! Checks all of an experiment, its input files and its users' programs included.

pub(crate) mod algorithms;
mod builder;
mod custom;
mod patterns;
pub(crate) mod records;
mod scenarios;
mod specification;
mod study;

use std::sync::Arc;

pub use algorithms::resolve_algorithms;
pub use builder::{ExperimentBuilder, Scenarios};
pub use custom::{ProgramDefaults, add_program};
pub(crate) use custom::{Purpose, Surroundings};
use gridsweep_core::{
    Algorithm, AnyStudy, Declaration, Dependency, Key, Kind, Metric, Result, Scenario, Seed,
    Settings, SimdLevel, Value, Worker, find_named, keys, require,
};
use gridsweep_external::Workers;
use gridsweep_input::Document;
use gridsweep_store::{Design, Maker, Source};
pub use scenarios::check_scenario;
pub use specification::{AddedProgram, Specification};
pub(crate) use study::stored_study;
pub use study::{Studies, direction_named, find_study};

/// The most instances in a scenario.
pub const MAX_INSTANCES: u64 = 1_000_000_000;
const MAX_CELLS: usize = 10_000_000;

const SEED: Key<u64> = Key::new("seed", Kind::Whole(0, i64::MAX), "").or("1");
const INSTANCES: Key<u64> =
    Key::new("instances", Kind::Whole(1, MAX_INSTANCES as i64), "").or("100");
const COMMON_KEYS: &[Declaration] = keys![SEED, INSTANCES];
const SECTIONS: [&str; 6] = ["study", "algorithms", "baseline", "scenarios", "custom", "metrics"];

/// A checked experiment. Its scenarios and algorithms are in the order of its design's.
#[derive(Clone)]
pub struct Experiment {
    /// What it was made from.
    pub source: Source,
    /// Its rows, as plain data.
    pub design: Design,
    /// Its study, with its users' programs among the algorithms.
    pub study: Arc<dyn AnyStudy>,
    /// Its scenarios, with their files read.
    pub scenarios: Vec<Scenario>,
    /// Its algorithms, with their parameters checked.
    pub algorithms: Vec<Algorithm>,
    /// The names of the `[custom]` sections that none of those uses.
    pub unused_programs: Vec<String>,
}

impl Experiment {
    /// Checks a specification. Each user's program that it names is started once.
    pub fn new(
        specification: &Specification,
        studies: &Studies,
        defaults: &ProgramDefaults,
    ) -> Result<Self> {
        let origin = &specification.source.origin;
        Self::check(specification, studies, defaults).map_err(|error| error.at(origin))
    }

    /// A worker with which one thread can compute the experiment's rows.
    pub fn worker(&self, simd: SimdLevel) -> Box<dyn Worker + '_> {
        self.study.worker(&self.algorithms, Seed(self.design.seed), simd)
    }

    /// What users should know of how it was read, with each thing said once.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for (record, scenario) in self.design.scenarios.iter().zip(&self.scenarios) {
            notes.extend(scenario.outline.notes.iter().cloned());
            if let Some(most) = record.most_instances
                && record.repeats.is_none()
                && most < self.design.instances
            {
                notes.push(format!(
                    "{} has {most} of the {} instances asked for, since no more windows fit in \
                     its trace without sharing jobs",
                    record.label, self.design.instances
                ));
            }
        }
        notes.sort();
        notes.dedup();
        notes
    }

    /// Whether something that the algorithm at this position once read is still as it was.
    pub(crate) fn is_current(&self, algorithm: usize, dependency: &Dependency) -> Result<bool> {
        algorithms::is_current(&self.algorithms[algorithm], dependency)
    }

    fn check(
        specification: &Specification,
        studies: &Studies,
        defaults: &ProgramDefaults,
    ) -> Result<Self> {
        let source = &specification.source;
        let document = Document::parse(&source.text, specification.has_lines)?;
        let workers = &Workers::default();
        let surroundings =
            Surroundings { folder: &source.folder, defaults, workers, purpose: Purpose::Run };
        let study = study::specified(specification, &document, studies, surroundings)?;
        let about = study.about();
        let top = TopKeys::read(&document, about.options)?;
        let instances = specification.instances.unwrap_or(top.common.get(&INSTANCES));
        INSTANCES.check(&Value::Number(instances as f64))?;

        let added: Vec<&str> = specification.programs.iter().map(|it| &*it.name).collect();
        let algorithms = algorithms::read(document.field("algorithms"), &added, &*study)?;
        let baseline = algorithms::baseline(document.field("baseline"), &algorithms, &*study)?;
        let expansion =
            scenarios::expand(document.field("scenarios"), &*study, &top.options, &source.folder)?;
        require!(
            expansion.scenarios.len() * algorithms.len() <= MAX_CELLS,
            "{} scenarios x {} algorithms is past the limit of {MAX_CELLS} combinations",
            expansion.scenarios.len(),
            algorithms.len()
        );
        let referees = study.referees();
        let design = Design {
            name: source.name(),
            study: about.name.to_owned(),
            maker: if referees.generator.is_some() { Maker::Python } else { Maker::Rust },
            referees: referees.source()?,
            pairing: None,
            seed: top.common.get(&SEED),
            instances,
            options: records::values(&top.options),
            baseline: baseline.label.clone(),
            metrics: about.metrics.iter().cloned().chain([Metric::ELAPSED]).collect(),
            scenario_keys: about.scenario_keys.iter().map(|key| key.name.to_owned()).collect(),
            operation: about.operation.to_owned(),
            size_key: about.size_key.name.to_owned(),
            has_quantum: about.has_quantum,
            effort: about.effort.to_owned(),
            vocabulary: study.vocabulary(),
            algorithms: algorithms::records(&algorithms, document.field("algorithms"), &*study)?,
            scenarios: expansion.records,
        };
        let scenarios = expansion.scenarios;
        let mut unused_programs = Vec::new();
        if let Some(sections) = document.field("custom") {
            let names = sections.fields()?.into_iter().map(|section| section.name.to_owned());
            unused_programs.extend(names.filter(|name| !algorithms::any_uses(&algorithms, name)));
        }
        Ok(Self { source: source.clone(), design, study, scenarios, algorithms, unused_programs })
    }
}

/// The values at the top of an experiment.
struct TopKeys {
    /// Those that every study has.
    common: Settings,
    /// The study's own.
    options: Settings,
}

impl TopKeys {
    fn read(document: &Document, options: &'static [Declaration]) -> Result<Self> {
        let mut top = Self { common: Settings::new(COMMON_KEYS), options: Settings::new(options) };
        let keys: Vec<&Declaration> = COMMON_KEYS.iter().chain(options).collect();
        for field in document.fields() {
            let names = keys.iter().map(|key| key.name).chain(SECTIONS);
            let position = field.locate(find_named("key", field.name, names))?;
            let Some(key) = keys.get(position) else { continue };
            let settings =
                if top.common.declares(key) { &mut top.common } else { &mut top.options };
            field.locate(settings.set(key, &field.value()?))?;
        }
        Ok(top)
    }
}
