//! What a search found, and its table of trials.

use std::io::{self, Write};

use gridsweep_core::{Metric, Value};
use gridsweep_store::{Entries, TableWriter};
use gridsweep_sweep::Experiment;

use crate::cut::Score;
use crate::split::Stage;
use crate::{Domain, Parameter};

const OWN_COLUMNS: [&str; 6] =
    ["candidate", "algorithm", "round", "scenario", "instance", "failed"];

/// What a search found.
pub struct Training {
    /// The metric that was optimised.
    pub metric: Metric,
    /// The parameters that were tuned.
    pub parameters: Vec<Parameter>,
    /// Every candidate that was tried, in the order that they were drawn.
    pub candidates: Vec<Candidate>,
    /// How many of the candidates' runs had to be computed, because they were not stored already.
    pub computed: u64,
    /// The scenarios or instances that they ran on, in words.
    pub trained_on: Vec<String>,
    /// Those that were held out, in words.
    pub held_out: Vec<String>,
    /// Whether those are all of one file, which is no sample of files.
    pub holds_out_one_file: bool,
    /// The experiment that is to judge the winner on the held-out instances. Its algorithms are the
    /// winner, the defaults and the baseline, in that order and without duplicates.
    pub judging: Experiment,
    /// The position in `judging` of the algorithm with the tuned parameters left at their defaults,
    /// if they all have one.
    pub defaults: Option<usize>,
    pub(crate) course: Vec<Stage>,
    pub(crate) scenario_labels: Vec<String>,
}

/// One setting of the parameters, and how it did in training.
#[derive(Debug, Clone)]
pub struct Candidate {
    /// The algorithm with these values, as an experiment would name it.
    pub label: String,
    /// Each parameter's value.
    pub values: Vec<Value>,
    /// The round that it was drawn in, from 0.
    pub round: usize,
    /// Its mean ratio to the winner, or difference from it, on the instances that both ran on.
    /// The winner was chosen for looking good on those, so this is no measure of a gain.
    pub against_winner: Option<f64>,
    /// How far it got.
    pub fate: Fate,
    /// Its score on each training instance that it met, in the order of `Training::course`.
    pub(crate) scores: Vec<Score>,
}

/// How far a candidate got.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// It was cut before the final race.
    Dropped,
    /// It lost the final race.
    Finalist,
    /// It won.
    Winner,
}

impl Training {
    /// How many runs the candidates had in all.
    pub fn runs(&self) -> u64 {
        self.candidates.iter().map(|candidate| candidate.scores.len() as u64).sum()
    }

    /// Writes a Parquet table with a row for each of those runs.
    pub fn write_trials(&self, file: &mut dyn Write) -> io::Result<()> {
        let names: Vec<String> = self.parameters.iter().map(|it| self.column_name(it)).collect();
        let mut table = TableWriter::new(file);
        for (number, candidate) in (0..).zip(&self.candidates) {
            let texts: Vec<String> = candidate.values.iter().map(Value::to_string).collect();
            let mut settings = Vec::new();
            for (at, parameter) in self.parameters.iter().enumerate() {
                settings.push((&*names[at], entry(parameter, &candidate.values[at], &texts[at])));
            }
            for (stage, score) in self.course.iter().zip(&candidate.scores) {
                let own = [
                    Entries::Whole(Some(number)),
                    Entries::Text(Some(&candidate.label)),
                    Entries::Whole(Some(candidate.round as i64)),
                    Entries::Text(Some(&self.scenario_labels[stage.scenario])),
                    Entries::Whole(Some(stage.index as i64)),
                    Entries::Flag(Some(score.has_failed)),
                ];
                let mut row: Vec<_> = OWN_COLUMNS.into_iter().zip(own).collect();
                row.extend(&settings);
                row.push((&self.metric.name, Entries::Number(Some(score.value))));
                table.push_row(&row)?;
            }
        }
        table.finish()
    }

    /// The name of a parameter's column. It gets a prefix if another column has that name, as may
    /// happen with the parameters of a user's program.
    fn column_name(&self, Parameter { name, .. }: &Parameter) -> String {
        let is_taken = OWN_COLUMNS.contains(&name.as_str()) || *name == self.metric.name;
        if is_taken { format!("parameter_{name}") } else { name.clone() }
    }
}

fn entry<'a>(parameter: &Parameter, value: &Value, text: &'a str) -> Entries<'a> {
    match &parameter.domain {
        Domain::Range { is_whole: true, .. } => Entries::Whole(value.as_whole()),
        Domain::Choices(choices) if choices.iter().any(|it| it.as_number().is_none()) => {
            Entries::Text(Some(text))
        }
        Domain::Range { .. } | Domain::Choices(_) => Entries::Number(value.as_number()),
    }
}
