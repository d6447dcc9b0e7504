//! A user's study in Python.
//!
//! Its instances may be any object, so they never leave the worker. A row takes three calls there:
//! the study makes the instance unless it is at hand, the algorithm plans, and the study scores.

use std::sync::Arc;

use gridsweep_core::tables::{TABLES, Table, Tables};
use gridsweep_core::{
    About, AnyStudy, Custom, Declaration, Detail, Direction, Draw, Failure, Inputs, Interface, Key,
    Kind, Metric, MetricSet, Outcome, Outline, Parameters, Referee, Referees, Registry, Result,
    Seed, Settings, SimdLevel, Size, Study, Trial, Value, Variety, require, timed,
};
use serde::Deserialize;

/// An experiment has its own use for these keys.
const RESERVED_KEYS: [&str; 7] =
    ["study", "seed", "instances", "algorithms", "baseline", "repeats", TABLES.declaration.name];
/// It stands in for the size of a study that has no key whose default is a whole number.
const NO_SIZE: Key<Option<u64>> = Key::new("size", Kind::Whole(0, 0), "");

/// What a study in Python says of itself.
#[derive(Debug, Clone, Deserialize)]
pub struct Blueprint {
    /// Its scenario keys, each with its default if that is a plain value.
    pub keys: Vec<(String, Option<Value>)>,
    /// The keys that must not change the workload.
    pub treatments: Vec<String>,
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
struct Recipe {
    keys: Arc<Parameters>,
    seed: Seed,
}

/// The plan stays in the worker, and every metric comes from the scorer.
#[derive(Debug)]
struct Held;

impl Detail for Held {
    fn tables(&self) -> Tables {
        Tables::default()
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
    type Scenario = Arc<Parameters>;
    type Instance = Recipe;
    type Algorithm = Custom;
    type Workspace = ();
    type Metrics = Held;
    type Detail = Held;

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

    fn scenario(
        values: Settings,
        _: &Settings,
        _: &mut Inputs,
    ) -> Result<(Self::Scenario, Outline)> {
        let keys = values.changed().map(|(key, value)| (key.name.to_owned(), value.clone()));
        let keys = Arc::new(keys.collect());
        let given =
            Vec::from_iter(values.given().map(|(key, value)| format!("{}={value}", key.name)));
        let label = if given.is_empty() { "default".to_owned() } else { given.join("-") };
        Ok((keys, Outline::new(label, values, Variety::Random, Size::new(1, 1))))
    }

    fn memory(_: &Self::Scenario, _: Size) -> u64 {
        0
    }

    fn workspace(_: SimdLevel) {}

    fn instance(keys: &Self::Scenario, draw: Draw, (): &mut ()) -> Recipe {
        Recipe { keys: keys.clone(), seed: draw.seed }
    }

    fn run(
        Recipe { keys, seed }: &Recipe,
        algorithm: &mut Custom,
        trial: &Trial,
        (): &mut (),
    ) -> Result<Outcome<Held, Held>, Failure> {
        let generator = trial.referees.generator.as_ref().expect("the study has its code");
        // A call's own seed has only 32 bits, with which some of many instances would be alike.
        generator.call(Tables(vec![Table::whole("seed", seed.0 as i64)]), keys, *seed)?;
        let (planned, elapsed) = timed(|| algorithm.call(Tables::default(), trial.seed));
        planned.map(|_| Outcome { metrics: Held, elapsed, curve: Vec::new(), detail: None })
    }
}
