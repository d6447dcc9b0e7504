//! The keys of a share scenario, and the checked scenario that is built from them.

use std::path::PathBuf;
use std::sync::Arc;

use gridsweep_core::family::{Family, List, Span};
use gridsweep_core::tables::TABLES;
use gridsweep_core::{
    Choice, Declaration, Error, Inputs, Key, Kind, Outline, Result, Seed, Settings, Size, Sketched,
    Value, Variety, keys, require,
};
use gridsweep_input::{Remarks, SHEET, Source};

use crate::{Change, MAX_CLIENTS, MAX_WEIGHT, Spread, Workload, script};

pub(crate) const MAX_PICKS: u64 = 1 << 40;
const MEAN_WEIGHT: usize = 32;
/// A scenario's label shows at most this many listed weights.
const WEIGHTS_IN_A_LABEL: usize = 8;

pub(crate) const CLIENTS: Key<usize> =
    Key::new("clients", Kind::Whole(1, MAX_CLIENTS as i64), "How many compete").or("100");
const TOTAL_WEIGHT: Key<Option<u64>> = Key::new(
    "total_weight",
    Kind::Whole(1, 1 << 56),
    "The sum of the weights; 32 a client unless given",
);
const WEIGHTS: Key<Spread> =
    Key::word("weights", "How the total is divided. In `skewed`, client 0 holds a tenth")
        .or("uniform");
const WEIGHT_LIST: Key<Option<String>> = Key::new(
    "weight_list",
    Kind::Text,
    "The weights themselves, as \"3,2,1\", in place of drawn ones",
);
const PERIODS: Key<u64> = Key::new(
    "periods",
    Kind::Whole(1, MAX_PICKS as i64),
    "The length of a run, in picks over total weight",
)
.or("1")
.treatment();
const PICKS: Key<Option<u64>> = Key::new(
    "picks",
    Kind::Whole(1, MAX_PICKS as i64),
    "Its length in picks, in place of `periods`",
)
.treatment();
const CHURN: Key<f64> =
    Key::new("churn", Kind::Number(0.0, 1.0), "The chance of a join, leave or reweight at a pick")
        .or("0")
        .treatment();
const CHANGES_FILE: Key<Option<PathBuf>> = Key::new(
    "changes_file",
    Kind::File,
    "A table with pick, client and weight, in place of drawn changes",
)
.treatment();

pub(crate) const KEYS: &[Declaration] = keys![
    CLIENTS,
    TOTAL_WEIGHT,
    WEIGHTS,
    WEIGHT_LIST,
    PERIODS,
    PICKS,
    CHURN,
    CHANGES_FILE,
    SHEET,
    TABLES
];

/// A checked recipe for workloads.
pub struct Scenario {
    weights: Weights,
    picks: u64,
    /// The length of a run in periods, unless it was given in picks.
    periods: Option<u64>,
    churn: f64,
    script: Arc<[(u64, Change)]>,
}

/// Where the first weights come from.
enum Weights {
    Drawn { spread: Spread, clients: usize, total: u64 },
    Listed(Arc<[u64]>),
}

impl Scenario {
    pub(crate) fn new(mut values: Settings, inputs: &Inputs) -> Result<(Self, Outline)> {
        let weights = Weights::read(&mut values)?;
        let clients = weights.clients();
        let total = weights.total();
        let periods = (!values.is_given(&PICKS)).then(|| values.get(&PERIODS));
        let picks = read_picks(&mut values, total)?;
        let in_stem = keys![CLIENTS, TOTAL_WEIGHT, WEIGHTS, WEIGHT_LIST];
        let label = values.label(&weights.label_stem(), in_stem);
        values.derive(&CLIENTS, clients);
        values.derive(&TOTAL_WEIGHT, Value::Whole(total as i64));
        values.derive(&PICKS, Value::Whole(picks as i64));
        let mut remarks = Remarks::default();
        let mut script = Arc::default();
        if let Some(source) = Source::of(&CHANGES_FILE, &values, inputs) {
            values.exclude(keys![CHURN], "beside `changes_file`")?;
            script = script::read(&source, clients, picks, &mut remarks)?;
        }
        let scenario = Self { weights, picks, periods, churn: values.get(&CHURN), script };
        let mut outline = Outline::new(label, values, scenario.variety(), Size::new(clients, 1));
        remarks.put_in(&mut outline);
        Ok((scenario, outline))
    }

    pub(crate) fn has_churn(&self) -> bool {
        self.churn > 0.0
    }

    pub(crate) fn workload(&self, seed: Seed) -> Workload {
        let weights = match &self.weights {
            Weights::Drawn { spread, clients, total } => spread.draw(*clients, *total, seed).into(),
            Weights::Listed(weights) => weights.clone(),
        };
        Workload {
            weights,
            picks: self.picks,
            churn: self.churn,
            seed: seed.named("churn"),
            script: self.script.clone(),
        }
    }

    /// Uniform and skewed weights are a list. The others follow from a count and a total.
    pub(crate) fn family(&self) -> Option<Family> {
        let &Weights::Drawn { spread, clients, total } = &self.weights else { return None };
        let list = match spread {
            Spread::Uniform | Spread::Skewed => {
                List::up_to(clients, &[Span::whole(1, total.min(MAX_WEIGHT) as usize)])
            }
            Spread::Zipf | Spread::Equal => {
                List::of(1, &[Span::whole(1, clients), Span::whole(1, total as usize)])
            }
        };
        // A script names clients that a smaller instance would lack.
        self.script.is_empty().then(|| Family::Lists(vec![list]))
    }

    pub(crate) fn sketched(&self, Sketched { sketch, seed, .. }: Sketched) -> Workload {
        let Weights::Drawn { spread, total: most, .. } = self.weights else {
            unreachable!("it has no family")
        };
        let first = &sketch[0][0];
        let weights = match spread {
            Spread::Uniform | Spread::Skewed => {
                let total: f64 = first.iter().sum();
                let shares = Vec::from_iter(first.iter().map(|weight| weight / total));
                spread.fit(&shares, most.min(total as u64))
            }
            Spread::Zipf | Spread::Equal => {
                let clients = first[0] as u64;
                let total = (sketch[0][1][0] as u64).clamp(clients, clients * MAX_WEIGHT);
                spread.draw(clients as usize, total, seed)
            }
        };
        let picks = self.periods.map_or(self.picks, |it| it * weights.iter().sum::<u64>());
        Workload { weights: weights.into(), picks, churn: self.churn, seed, script: Arc::default() }
    }

    fn variety(&self) -> Variety {
        if self.has_churn() {
            return Variety::Random;
        }
        match self.weights {
            Weights::Listed(_) => Variety::Fixed,
            Weights::Drawn { spread: Spread::Zipf | Spread::Equal, .. } => Variety::Copies,
            Weights::Drawn { spread: Spread::Uniform | Spread::Skewed, .. } => Variety::Random,
        }
    }
}

impl Weights {
    fn read(values: &mut Settings) -> Result<Self> {
        if let Some(text) = values.get(&WEIGHT_LIST) {
            let weights = parse_weights(&text)?;
            values.exclude(keys![CLIENTS, TOTAL_WEIGHT, WEIGHTS], "beside `weight_list`")?;
            return Ok(Self::Listed(weights.into()));
        }
        let clients = values.get(&CLIENTS);
        values.imply(&TOTAL_WEIGHT, MEAN_WEIGHT * clients);
        let total = values.get(&TOTAL_WEIGHT).unwrap_or_default();
        require!(
            (clients as u64..=clients as u64 * MAX_WEIGHT).contains(&total),
            "a `total_weight` of {total} cannot give {clients} clients a weight from 1 to 2^32 each"
        );
        Ok(Self::Drawn { spread: values.get(&WEIGHTS), clients, total })
    }

    fn clients(&self) -> usize {
        match self {
            Self::Drawn { clients, .. } => *clients,
            Self::Listed(weights) => weights.len(),
        }
    }

    fn total(&self) -> u64 {
        match self {
            Self::Drawn { total, .. } => *total,
            Self::Listed(weights) => weights.iter().sum(),
        }
    }

    fn label_stem(&self) -> String {
        match self {
            Self::Drawn { spread, clients, total } => {
                format!("{}-n{clients}-w{total}", spread.word())
            }
            Self::Listed(weights) => {
                let shown = weights.iter().take(WEIGHTS_IN_A_LABEL).map(u64::to_string);
                format!("weights-{}", shown.collect::<Vec<_>>().join("-"))
            }
        }
    }
}

/// Works out the length of a run, from either `picks` or `periods`.
fn read_picks(values: &mut Settings, total_weight: u64) -> Result<u64> {
    if let Some(picks) = values.get(&PICKS) {
        values.exclude(keys![PERIODS], "beside `picks`")?;
        return Ok(picks);
    }
    let picks = total_weight.saturating_mul(values.get(&PERIODS));
    require!(
        picks <= MAX_PICKS,
        "periods of {total_weight} picks go past the limit of 2^40 a run; shorten it with `picks` \
         (--picks)"
    );
    Ok(picks)
}

/// Reads weights that are separated by commas, semicolons, colons or spaces.
fn parse_weights(text: &str) -> Result<Vec<u64>> {
    let text = text.trim().trim_end_matches([',', ';']);
    require!(!text.is_empty(), "there are no clients; give at least one weight, as 3,2,1");
    let mut weights = Vec::new();
    for item in text.split([',', ';', ':']) {
        if item.trim().is_empty() {
            return Err(bad_weight(weights.len(), ""));
        }
        for word in item.split_whitespace() {
            let client = weights.len();
            require!(client < MAX_CLIENTS, "the weights are past the limit of 2^24 clients");
            weights.push(parse_weight(word).ok_or_else(|| bad_weight(client, word))?);
        }
    }
    Ok(weights)
}

/// Reads a whole number within the limits, which may be written as `3.0` or `1e6`.
fn parse_weight(word: &str) -> Option<u64> {
    let number: f64 = word.parse().ok()?;
    let is_weight = number.fract() == 0.0 && (1.0..=MAX_WEIGHT as f64).contains(&number);
    is_weight.then_some(number as u64)
}

fn bad_weight(client: usize, word: &str) -> Error {
    Error::new(format!(
        "client {client} has the weight `{word}`; a weight is a whole number from 1 to 2^32"
    ))
}
