//! A user's study in Python.
//!
//! Its instances may be any object, so they never leave the worker. A row takes three calls there:
//! the study makes the instance unless it is at hand, the algorithm plans, and the study scores.

use std::sync::Arc;

use gridsweep_core::family::{Family, MUTATIONS, read_mutations};
use gridsweep_core::tables::{Column, TABLES, Table, Tables};
use gridsweep_core::{
    About, AnyStudy, Custom, Declaration, Detail, Direction, Draw, Error, Failure, Inputs,
    Interface, Key, Kind, Metric, MetricSet, Outcome, Outline, Parameters, PlanJson, Referee,
    Referees, Registry, Result, Seed, Settings, SimdLevel, Size, Sketched, Study, Trial, Value,
    Variety, require, timed,
};
use serde::Deserialize;

/// An experiment has its own use for these keys.
const RESERVED_KEYS: [&str; 8] = [
    "study",
    "seed",
    "instances",
    "algorithms",
    "baseline",
    "repeats",
    TABLES.declaration.name,
    MUTATIONS.declaration.name,
];
/// It stands in for the size of a study that has no key whose default is a whole number.
const NO_SIZE: Key<Option<u64>> = Key::new("size", Kind::Whole(0, 0), "");

/// What a study in Python says of itself.
#[derive(Debug, Clone, Deserialize)]
pub struct Blueprint {
    /// Its scenario keys, each with its default if that is a plain value.
    pub keys: Vec<(String, Option<Value>)>,
    /// The keys that must not change the workload.
    pub treatments: Vec<String>,
    /// Whether it can change an instance a little.
    pub mutates: bool,
    /// Its metrics, from the primary one, each with the way that is better.
    pub metrics: Vec<(String, Direction)>,
}

impl Blueprint {
    /// The study of this name, with no algorithms yet.
    pub fn study(&self, name: &str, referees: Referees) -> Result<Arc<dyn AnyStudy>> {
        let mut keys = Vec::new();
        for (key, default) in &self.keys {
            require!(
                !RESERVED_KEYS.contains(&key.as_str()),
                "`generate` cannot take `{key}`, which experiments use; choose another name"
            );
            keys.push(Declaration::of_any_kind(
                key,
                default.as_ref(),
                self.treatments.contains(key),
            ));
        }
        if self.mutates {
            keys.push(MUTATIONS.declaration);
        }
        let keys = &*keys.leak();
        let size =
            self.keys.iter().position(|(_, default)| matches!(default, Some(Value::Whole(_))));
        let metrics = self.metrics.iter().map(|(name, better)| Metric::named(name, *better));
        let about = About {
            name: name.to_owned().leak(),
            scenario_keys: keys,
            metrics: Vec::from_iter(metrics).leak(),
            size_key: size.map_or(&NO_SIZE.declaration, |position| &keys[position]),
            ..*PythonStudy::about()
        };
        Ok(Arc::new(Registry::<PythonStudy>::new([]).refereed(about, referees)?))
    }

    /// The study's `score` as a referee.
    pub(crate) fn scorer(&self, program: Arc<dyn gridsweep_core::Program>) -> Referee {
        let names = self.metrics.iter().map(|(name, _)| name.clone());
        Referee::new("the study's `score`".to_owned(), names.collect(), program)
    }
}

struct PythonStudy;

/// What a worker makes an instance from.
#[derive(Clone)]
struct Recipe {
    keys: Arc<Parameters>,
    seed: Seed,
    /// The seed of each change that is then made to it.
    mutations: Vec<u32>,
}

struct Scenario {
    /// Its seed counts only if the scenario is fixed.
    recipe: Recipe,
    is_fixed: bool,
    mutates: bool,
}

/// The plan stays in the worker, and every metric comes from the scorer.
struct Held;

/// An instance, as far as JSON can show it.
#[derive(Debug)]
struct Portrait(serde_json::Value);

impl Detail for Portrait {
    fn tables(&self) -> Tables {
        Tables::default()
    }

    fn json(&self) -> Option<PlanJson> {
        Some(PlanJson::new("instance", &self.0))
    }
}

impl MetricSet for Held {
    const ALL: &'static [Metric] = &[];

    fn values(&self) -> Vec<Option<f64>> {
        Vec::new()
    }

    fn from_values(_: &[Option<f64>]) -> Self {
        Self
    }
}

impl Study for PythonStudy {
    type Scenario = Scenario;
    type Instance = Recipe;
    type Algorithm = Custom;
    type Workspace = ();
    type Metrics = Held;
    type Detail = Portrait;

    const CUSTOM: Option<fn(Custom) -> Box<Custom>> = Some(Box::new);
    const INTERFACE: Interface = Interface::Solve;

    fn about() -> &'static About {
        &About {
            name: "Python",
            summary: "",
            scenario_keys: &[],
            options: &[],
            shared_parameters: &[],
            metrics: &[],
            size_key: &NO_SIZE.declaration,
            operation: "plan",
            has_quantum: false,
            effort: "",
        }
    }

    fn scenario(values: Settings, _: &Settings, _: &mut Inputs) -> Result<(Scenario, Outline)> {
        let is_own = |&(key, _): &(&Declaration, _)| key.name != MUTATIONS.name;
        let keys = values
            .changed()
            .filter(is_own)
            .map(|(key, value)| (key.name.to_owned(), value.clone()));
        let mut recipe =
            Recipe { keys: Arc::new(keys.collect()), seed: Seed(0), mutations: Vec::new() };
        let given =
            values.given().filter(is_own).map(|(key, value)| format!("{}={value}", key.name));
        let mut words = Vec::from_iter(given);

        let mutates = values.declares(&MUTATIONS);
        let mut variety = Variety::Random;
        if mutates && let Some(text) = values.get(&MUTATIONS) {
            (recipe.seed, recipe.mutations) = read_mutations(&text)
                .ok_or_else(|| Error::new("`mutations` is as `counterexample` writes it"))?;
            variety = Variety::Fixed;
            words.push("mutated".to_owned());
        }
        let label = if words.is_empty() { "default".to_owned() } else { words.join("-") };
        let scenario = Scenario { recipe, is_fixed: variety == Variety::Fixed, mutates };
        Ok((scenario, Outline::new(label, values, variety, Size::new(1, 1))))
    }

    fn memory(_: &Scenario, _: Size) -> u64 {
        0
    }

    fn workspace(_: SimdLevel) {}

    fn instance(scenario: &Scenario, draw: Draw, (): &mut ()) -> Recipe {
        let seed = if scenario.is_fixed { scenario.recipe.seed } else { draw.seed };
        Recipe { seed, ..scenario.recipe.clone() }
    }

    fn family(scenario: &Scenario) -> Option<Family> {
        scenario.mutates.then_some(Family::Mutations)
    }

    fn sketched(
        scenario: &Scenario,
        Sketched { sketch, seed, .. }: Sketched,
        (): &mut (),
    ) -> Recipe {
        let mutations = sketch[0][0].iter().map(|&mutation| mutation as u32).collect();
        Recipe { keys: scenario.recipe.keys.clone(), seed, mutations }
    }

    fn run(
        Recipe { keys, seed, mutations }: &Recipe,
        algorithm: &mut Custom,
        trial: &Trial,
        (): &mut (),
    ) -> Result<Outcome<Held, Portrait>, Failure> {
        let generator = trial.referees.generator.as_ref().expect("the study has its code");
        // A call's own seed has only 32 bits, with which some of many instances would be alike.
        let seeds = [seed.0 as i64].into_iter().chain(mutations.iter().map(|&it| it.into()));
        let mut request = vec![Table::list("seeds", Column::Wholes(seeds.collect()))];
        if trial.wants.plan {
            request.push(Table::whole("portrait", 1));
        }
        let portrait = generator.call(Tables(request), keys, *seed)?;
        let (planned, elapsed) = timed(|| algorithm.call(Tables::default(), trial.seed));
        let detail = trial.wants.plan.then(|| Box::new(Portrait(portrait)));
        planned.map(|_| Outcome { metrics: Held, elapsed, curve: Vec::new(), detail })
    }
}
