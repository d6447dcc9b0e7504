//! One instance of any study: read from files, given in memory, or generated.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gridsweep_core::tables::{TABLES, Tables};
use gridsweep_core::{
    About, AnyStudy, Inputs, Outline, Result, Scenario, Seed, Settings, Study, Value, Variety,
    Wants, require,
};
use gridsweep_store::path_text;
use gridsweep_sweep::{
    AddedProgram, Attempt, Launch, add_program, check_scenario, require_memory, resolve_algorithms,
    solve,
};

use crate::{Library, Solved};

/// The scenario keys that describe one instance. Each is checked as it is set.
pub struct InstanceKeys {
    study: Arc<dyn AnyStudy>,
    settings: Settings,
    inputs: Inputs,
}

/// A checked instance, ready to be solved.
#[derive(Clone)]
pub struct Instance {
    pub(crate) study: Arc<dyn AnyStudy>,
    pub(crate) scenario: Arc<Scenario>,
    pub(crate) seed: Seed,
    pub(crate) index: u64,
}

impl InstanceKeys {
    /// Sets a scenario key.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> Result<&mut Self> {
        let value = value.into();
        self.settings.set(self.settings.key("scenario key", key)?.taking(&value), &value)?;
        Ok(self)
    }

    /// Sets a scenario key, if there is a value for it.
    pub fn set_if_given(
        &mut self,
        key: &str,
        value: Option<impl Into<Value>>,
    ) -> Result<&mut Self> {
        match value {
            Some(value) => self.set(key, value),
            None => Ok(self),
        }
    }

    /// Sets a scenario key that names a file.
    pub fn set_path(&mut self, key: &str, path: &Path) -> Result<&mut Self> {
        self.set(key, path_text(path)?)
    }

    /// Gives a table, as CSV, in place of the file that a key would name. It is read by the rules
    /// for that file, and messages call it `name`.
    pub fn provide(
        &mut self,
        key: &str,
        name: &str,
        csv: impl Into<Arc<[u8]>>,
    ) -> Result<&mut Self> {
        let declaration = self.settings.key("scenario key", key)?.taking(&name.into());
        require!(declaration.is_file(), "`{key}` takes no table");
        self.inputs.provide(declaration, csv.into());
        self.set(key, name)
    }

    /// Gives the whole instance, in place of a folder of tables.
    pub fn provide_tables(&mut self, tables: Tables) -> Result<&mut Self> {
        self.inputs.tables = Some(tables);
        self.set(TABLES.name, TABLES.name)
    }

    /// The same keys without those that ask a what-if, and those as text, if there are any.
    pub(crate) fn without_what_ifs(&self) -> Result<Option<(Self, String)>> {
        let what_ifs = self.study.vocabulary().what_ifs;
        let mut settings = Settings::new(self.study.about().scenario_keys);
        let mut changes = Vec::new();
        for (key, value) in self.settings.changed() {
            if what_ifs.iter().any(|name| name == key.name) {
                changes.push(format!("{}={value}", key.name));
            } else {
                settings.set(key, value)?;
            }
        }
        let keys =
            Self { study: self.study.clone(), settings, inputs: self.inputs.without_caches() };
        Ok((!changes.is_empty()).then(|| (keys, changes.join(" and "))))
    }

    /// The files that the keys name.
    pub fn files(&self) -> Vec<PathBuf> {
        self.settings.files().map(|(_, path)| path).collect()
    }
}

impl Instance {
    /// Its study's keys and metrics.
    pub fn about(&self) -> &'static About {
        self.study.about()
    }

    /// Its label, its size and the values of its keys.
    pub fn outline(&self) -> &Outline {
        &self.scenario.outline
    }

    /// The seed that its algorithms' random numbers follow from.
    pub fn seed(&self) -> u64 {
        self.seed.0
    }

    /// How many different instances its scenario has, unless there is no end to them.
    pub fn siblings(&self) -> Option<u64> {
        let outline = self.outline();
        outline.most_instances.or((outline.variety != Variety::Random).then_some(1))
    }

    /// The instance at another index of the same scenario, for which no file is read again.
    pub fn sibling(&self, index: u64) -> Result<Self> {
        if let Some(most) = self.outline().most_instances {
            require!(index < most, "there is no instance {index}; they run from 0 to {}", most - 1);
        }
        Ok(Self { index, ..self.clone() })
    }
}

impl Library {
    /// Starts to describe an instance of the study called `study`.
    pub fn keys(&self, study: &str) -> Result<InstanceKeys> {
        let study = self.study(study)?.clone();
        let settings = Settings::new(study.about().scenario_keys);
        Ok(InstanceKeys { study, settings, inputs: Inputs::default() })
    }

    /// The very instance that a sweep with this `seed` has at `index`, in the scenario with these
    /// keys. Random algorithms, too, then do on it what they do in the sweep.
    pub fn generate(&self, keys: InstanceKeys, seed: u64, index: u64) -> Result<Instance> {
        let InstanceKeys { study, settings, mut inputs } = keys;
        let options = Settings::new(study.about().options);
        let scenario = check_scenario(&*study, settings, &options, &mut inputs)?;
        let first = Instance { study, scenario: Arc::new(scenario), seed: Seed(seed), index: 0 };
        let instance = first.sibling(index)?;
        if let Some(reading) = &instance.outline().reading {
            self.monitor().note(format_args!("Read {reading}"));
        }
        for note in &instance.outline().notes {
            self.monitor().note(format_args!("note: {note}"));
        }
        Ok(instance)
    }

    /// The instance that is in the files that `keys` name, or in the data provided for them. Any
    /// randomness in solving it depends on `seed` alone, and not on how a path was typed.
    pub fn read(&self, keys: InstanceKeys, seed: u64) -> Result<Instance> {
        let instance = self.generate(keys, seed, 0)?;
        Ok(Instance {
            scenario: Arc::new(Scenario::clone(&instance.scenario).standing_alone()),
            ..instance
        })
    }

    /// A copy of the instance whose study also has a user's program, as the algorithm called
    /// `name`.
    pub fn with_program(
        &self,
        instance: &Instance,
        name: &str,
        launch: Launch,
    ) -> Result<Instance> {
        let program = AddedProgram { name: name.to_owned(), launch, depends: Vec::new() };
        let study = add_program(&*instance.study, &program, &self.host.programs)?;
        Ok(Instance { study, ..instance.clone() })
    }

    /// The instance in its study's own type.
    ///
    /// # Panics
    /// If it is not an instance of the study `S`.
    pub fn problem<S: Study>(&self, instance: &Instance) -> Result<S::Instance> {
        let scenario = &instance.scenario;
        require_memory(scenario.memory, &scenario.outline.label)?;
        let draw = scenario.draw(instance.seed, instance.index);
        Ok(scenario.instance::<S>(draw, &mut S::workspace(self.host.simd)))
    }

    /// The instance as data, which [`InstanceKeys::provide_tables`] takes back.
    pub fn tables(&self, instance: &Instance) -> Result<Tables> {
        let Instance { study, scenario, seed, index } = instance;
        require_memory(scenario.memory, &scenario.outline.label)?;
        study.tables(scenario, *seed, *index)
    }

    /// Checks and scores a plan that is given as tables. The metrics are in the study's order.
    pub fn score(&self, instance: &Instance, plan: &Tables) -> Result<Vec<Option<f64>>> {
        let Instance { study, scenario, seed, index } = instance;
        require_memory(scenario.memory, &scenario.outline.label)?;
        study.score(scenario, scenario.draw(*seed, *index), plan).map_err(|it| it.at("the plan"))
    }

    /// Runs algorithms on an instance, in parallel. Each is `name` or `name(key=value, ...)`.
    ///
    /// ```
    /// use gridsweep_library::{Library, Wants};
    /// use gridsweep_mapping::Mapping;
    ///
    /// let library = Library::new();
    /// let mut keys = library.keys("mapping")?;
    /// keys.set("tasks", 64)?.set("machines", 4)?;
    /// let instance = library.generate(keys, 1, 0)?;
    /// let solved = library.solve(&instance, &["olb", "min-min"], Wants::default())?;
    /// assert_eq!(solved.best().algorithm, "min-min");
    /// assert!(solved.best().metrics::<Mapping>().makespan > 0.0);
    /// # Ok::<(), gridsweep_library::Error>(())
    /// ```
    pub fn solve(
        &self,
        instance: &Instance,
        algorithms: &[impl AsRef<str>],
        wants: Wants,
    ) -> Result<Solved> {
        let study = &*instance.study;
        let algorithms = resolve_algorithms(algorithms, study)?;
        require!(!algorithms.is_empty(), "no algorithm is given");
        let attempt = |algorithm| Attempt {
            scenario: &instance.scenario,
            instance: instance.index,
            algorithm,
        };
        let attempts: Vec<Attempt> = (0..algorithms.len()).map(attempt).collect();
        let outcomes = solve(study, &algorithms, &attempts, instance.seed, wants, &self.host)?;
        let labels = algorithms.into_iter().map(|algorithm| algorithm.label);
        Solved::new(study, labels, outcomes)
    }
}
