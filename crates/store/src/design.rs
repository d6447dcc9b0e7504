//! An experiment as plain data: what `provenance.json` records, and all that readers need.

use std::collections::BTreeMap;
use std::ops::Not;

use gridsweep_core::{Call, Metric, Result, Value, Vocabulary, find_named};
use serde::{Deserialize, Serialize};

/// Keys or parameters with their values.
pub type Values = BTreeMap<String, Value>;

/// Which rows an experiment has, and what each of them depends on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Design {
    /// The experiment's name.
    pub name: String,
    /// Its study's name.
    pub study: String,
    /// What made its rows.
    #[serde(default)]
    pub maker: Maker,
    /// A hash of the users' programs that make its instances or score its plans, if any do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub referees: Option<String>,
    /// For imported rows, what the user said of their instances.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pairing: Option<Pairing>,
    /// The root of every random stream.
    pub seed: u64,
    /// How many instances were asked for in each scenario that is not fixed.
    pub instances: u64,
    /// The study's options.
    pub options: Values,
    /// The label of the algorithm that the others are compared with.
    pub baseline: String,
    /// The metrics, of which the first is the primary one. The last is `elapsed_ns`, unless the
    /// rows were imported.
    pub metrics: Vec<Metric>,
    /// The names of the study's scenario keys.
    pub scenario_keys: Vec<String>,
    /// The name of what `overhead` times.
    pub operation: String,
    /// The key that an operation's cost grows with.
    pub size_key: String,
    /// Whether each operation hands out a quantum of time, against which its cost can be set.
    #[serde(default)]
    pub has_quantum: bool,
    /// The unit in which a search's curve counts effort, such as evaluations.
    #[serde(default)]
    pub effort: String,
    /// What the study's keys and metrics mean to a reader.
    #[serde(default)]
    pub vocabulary: Vocabulary,
    /// The algorithms, in the order of the tables.
    pub algorithms: Vec<AlgorithmRecord>,
    /// The scenarios, in the order of the tables.
    pub scenarios: Vec<ScenarioRecord>,
}

/// What made a design's rows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Maker {
    /// A study in Rust.
    #[default]
    Rust,
    /// A user's study in Python.
    Python,
    /// Another program, whose results were imported. Nothing is known of how it made them.
    Elsewhere,
}

/// The columns of an imported table that say which rows are of one instance.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pairing {
    /// The column that names the instances.
    pub instance: String,
    /// The scenario columns whose values each have instances of their own, whatever their names.
    pub independent: Vec<String>,
}

/// One of a design's algorithms.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct AlgorithmRecord {
    /// Its name in the tables, with the parameters that the experiment gave.
    pub label: String,
    /// Its name alone.
    pub name: String,
    /// A text that identifies the algorithm, and is the same however the experiment writes it.
    pub identity: String,
    /// Its parameters, with the defaults of those that are built in.
    pub parameters: Values,
    /// The defaults of the parameters that a user's function was not given, as it spells them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub defaults: BTreeMap<String, String>,
    /// Whether its result depends on chance.
    pub random: bool,
    /// Whether it was seen to give two results for one instance and seed.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub unrepeatable: bool,
    /// If it is or uses a user's program, a hash of the source.
    pub source: Option<String>,
    /// Whether each of its programs is in Python, and was timed inside its worker.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub in_python: bool,
    /// Its rule, in a line. It is empty for a user's program.
    #[serde(default)]
    pub summary: String,
    /// Where it comes from, if that is known.
    #[serde(default)]
    pub citation: String,
    /// Whether it is a reconstruction: one interpretation of a paper that leaves parts of the rule
    /// open.
    #[serde(default)]
    pub reconstruction: bool,
    /// A number that rises whenever a release changes its results.
    #[serde(default)]
    pub revision: u32,
}

/// What the rows of a user's program have shown of its randomness, whatever it says of itself.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Chance {
    /// Nothing.
    #[default]
    NotSeen,
    /// It drew from a generator that is seeded from the row.
    Seeded,
    /// It gave two results for one instance and seed.
    Unrepeatable,
}

/// One of a design's scenarios.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ScenarioRecord {
    /// Its name in the tables.
    pub label: String,
    /// A text that identifies the scenario, and is the same however the experiment writes it.
    pub identity: String,
    /// The text that its seeds were derived from. Scenarios that share it differ only in their
    /// treatments (keys that must not change the workload), so their instances with the same index
    /// have the same workload.
    #[serde(default)]
    pub workload: String,
    /// The value of each key that applies.
    pub values: Values,
    /// The keys whose values follow from the others, as a file's size does.
    pub derived: Vec<String>,
    /// The hash of each file that it reads, by key.
    pub inputs: BTreeMap<String, String>,
    /// The hash of the file whose tasks or jobs its instances are, or are cut from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// For a fixed scenario, which has a single instance, how often each random algorithm is run.
    pub repeats: Option<u64>,
    /// How many instances it can have, if they are cut from something finite.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub most_instances: Option<u64>,
    /// If its rows were imported, what their table calls each instance. Scenarios of one workload
    /// then share the instances that have the same name, and not those with the same index.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub instance_names: Vec<String>,
    /// Whether its instances are all alike, so that statistics must take them for one.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub copies: bool,
    /// Whether its instances may share jobs, so that they are not independent samples.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub overlapping: bool,
    /// What its files ask for that the study does not model.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unmodelled: Vec<String>,
    /// Sentences on what was dropped from its files, or changed in them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alterations: Vec<String>,
    /// A number that rises whenever a release changes its instances.
    #[serde(default)]
    pub revision: u32,
    /// How many instances each algorithm ran on, if the run went on until its verdicts were
    /// settled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stops: Option<Stops>,
}

/// How many instances, or repeats, each algorithm ran on before its verdict was settled.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stops {
    /// How many every algorithm ran on before the results were first looked at.
    pub first_look: u64,
    /// The least of `by_algorithm`.
    shared: u64,
    by_algorithm: Vec<u64>,
}

/// A scenario with an algorithm, each by its position in the design.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct CellId {
    /// The scenario's position.
    pub scenario: usize,
    /// The algorithm's position.
    pub algorithm: usize,
}

/// One row of `runs.parquet`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RowId {
    /// The scenario's position.
    pub scenario: usize,
    /// The algorithm's position.
    pub algorithm: usize,
    /// The instance, or on a fixed scenario the repeat.
    pub instance: u64,
}

impl ScenarioRecord {
    /// Its value of a key, unless that is derived.
    pub fn chosen(&self, key: &str) -> Option<&Value> {
        self.values.get(key).filter(|_| !self.derived.iter().any(|derived| derived == key))
    }

    /// Its values but for the derived ones.
    pub fn chosen_values(&self) -> Values {
        self.values.clone().into_iter().filter(|(key, _)| !self.derived.contains(key)).collect()
    }
}

impl Stops {
    /// The stops of this many `algorithms`, none of which has yet gone beyond `first_look`.
    pub fn new(first_look: u64, algorithms: usize) -> Self {
        Self { first_look, shared: first_look, by_algorithm: vec![first_look; algorithms] }
    }

    /// Lets the algorithms at these positions go on to this many rows.
    pub fn extend(&mut self, algorithms: impl IntoIterator<Item = usize>, rows: u64) {
        for algorithm in algorithms {
            self.by_algorithm[algorithm] = rows;
        }
        self.shared = self.by_algorithm.iter().copied().fold(rows, u64::min);
    }

    /// The most instances, or repeats, that any algorithm ran on.
    pub fn longest(&self) -> u64 {
        self.by_algorithm.iter().copied().fold(self.shared, u64::max)
    }
}

impl AlgorithmRecord {
    /// Whether its times include the calls to another process, and so cannot be compared with those
    /// of an algorithm that was timed alone.
    pub fn is_timed_with_a_pipe(&self) -> bool {
        self.source.is_some() && !self.in_python
    }

    /// Takes in what its rows have shown, and says whether that was news.
    pub fn learn(&mut self, chance: Chance) -> bool {
        let before = [self.random, self.unrepeatable];
        self.random |= chance >= Chance::Seeded;
        self.unrepeatable |= chance == Chance::Unrepeatable;
        before != [self.random, self.unrepeatable]
    }

    /// Whether it has the call's name, and each of the values that the call gives.
    fn fits(&self, call: &Call) -> bool {
        self.name == call.name
            && call.arguments.iter().all(|(key, value)| {
                self.parameters.get(key).is_some_and(|own| own.to_string() == value.to_string())
            })
    }
}

impl Design {
    /// If a scenario has one distinct instance, how often each random algorithm ran on it.
    pub fn runs_on_one_instance(&self, scenario: usize) -> Option<u64> {
        let record = &self.scenarios[scenario];
        record.repeats.or(record.copies.then(|| self.most_rows(scenario)))
    }

    /// How many rows a scenario has for an algorithm.
    pub fn rows(&self, scenario: usize, algorithm: usize) -> u64 {
        let is_fixed = self.scenarios[scenario].repeats.is_some();
        if is_fixed && !self.algorithms[algorithm].random {
            1
        } else {
            self.stop(scenario, algorithm)
        }
    }

    /// How many of a scenario's instances, or repeats, an algorithm's rows stand for.
    pub fn stop(&self, scenario: usize, algorithm: usize) -> u64 {
        let stops = self.scenarios[scenario].stops.as_ref();
        let stop = stops.and_then(|stops| stops.by_algorithm.get(algorithm).copied());
        stop.unwrap_or_else(|| self.most_rows(scenario))
    }

    /// How many of a scenario's instances, or repeats, two algorithms both have.
    pub fn paired_rows(&self, scenario: usize, algorithm: usize, other: usize) -> u64 {
        self.stop(scenario, algorithm).min(self.stop(scenario, other))
    }

    /// How many of a scenario's instances, or repeats, every algorithm has.
    pub fn shared_rows(&self, scenario: usize) -> u64 {
        let stops = self.scenarios[scenario].stops.as_ref();
        stops.map_or_else(|| self.most_rows(scenario), |stops| stops.shared)
    }

    /// How many of a scenario's instances, or repeats, were to be run whatever the results.
    pub fn planned_rows(&self, scenario: usize) -> u64 {
        let stops = self.scenarios[scenario].stops.as_ref();
        stops.map_or_else(|| self.most_rows(scenario), |stops| stops.first_look.min(stops.shared))
    }

    /// Whether the results decided how many rows some scenario has.
    pub fn has_stops(&self) -> bool {
        self.scenarios.iter().any(|scenario| scenario.stops.is_some())
    }

    /// The most instances, or repeats, that an algorithm can have in a scenario.
    pub fn most_rows(&self, scenario: usize) -> u64 {
        let record = &self.scenarios[scenario];
        let instances = self.instances.min(record.most_instances.unwrap_or(u64::MAX));
        record.repeats.unwrap_or(instances)
    }

    /// Each scenario with each algorithm, in the order of the tables.
    pub fn cell_ids(&self) -> impl Iterator<Item = CellId> + use<> {
        let algorithms = self.algorithms.len();
        (0..self.scenarios.len()).flat_map(move |scenario| {
            (0..algorithms).map(move |algorithm| CellId { scenario, algorithm })
        })
    }

    /// A cell's position among [`Self::cell_ids`].
    pub fn position(&self, cell: CellId) -> usize {
        cell.scenario * self.algorithms.len() + cell.algorithm
    }

    /// Whether a user's program takes part in any row.
    pub fn has_programs(&self) -> bool {
        (0..self.algorithms.len()).any(|algorithm| self.needs_programs(algorithm))
    }

    /// Whether a user's program takes part in the rows of the algorithm at this position.
    pub fn needs_programs(&self, algorithm: usize) -> bool {
        self.referees.is_some() || self.algorithms[algorithm].source.is_some()
    }

    /// Whether another program made its rows.
    pub fn is_imported(&self) -> bool {
        self.maker == Maker::Elsewhere
    }

    /// Whether its rows have times. Imported ones may have none.
    pub fn is_timed(&self) -> bool {
        self.metrics.iter().any(|metric| metric.name == Metric::ELAPSED.name)
    }

    /// How many rows `runs.parquet` has.
    pub fn total_rows(&self) -> u64 {
        self.cell_ids().map(|cell| self.rows(cell.scenario, cell.algorithm)).sum()
    }

    /// The metric that a user means by `name`.
    pub fn find_metric(&self, name: &str) -> Result<&Metric> {
        let names = self.metrics.iter().map(|metric| &*metric.name);
        Ok(&self.metrics[find_named("metric", name, names)?])
    }

    /// The position of the scenario that a user means by `label`.
    pub fn find_scenario(&self, label: &str) -> Result<usize> {
        let labels = self.scenarios.iter().map(|scenario| scenario.label.as_str());
        find_named("scenario", label, labels)
    }

    /// The position of the algorithm that a user means by its label, or by its name with enough
    /// of its parameters to tell it from the rest.
    pub fn find_algorithm(&self, text: &str) -> Result<usize> {
        let labels = self.algorithms.iter().map(|algorithm| algorithm.label.as_str());
        if self.is_imported() {
            // Such a label is any text, and no call.
            return find_named("algorithm", text, labels);
        }
        let call = Call::parse(text)?;
        let fitting: Vec<usize> =
            (0..self.algorithms.len()).filter(|&at| self.algorithms[at].fits(&call)).collect();
        if let [only] = fitting[..] {
            return Ok(only);
        }
        find_named("algorithm", &call.to_string(), labels)
    }
}
