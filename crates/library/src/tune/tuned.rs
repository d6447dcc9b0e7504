//! What tuning found, and what the held-out instances say of it.

use gridsweep_analysis::number::counted;
use gridsweep_analysis::{
    Comparison, Naming, Omission, Question, Ranking, Table, Verdict, VerdictRecord,
};
use gridsweep_core::{Monitor, Result, Value};
use gridsweep_store::Results;
use gridsweep_tune::{Fate, Training};
use serde_json::{Map, json};

use crate::Run;

/// The winner's position among the algorithms that are judged.
const WINNER: usize = 0;

/// The outcome of [`Library::tune`](crate::Library::tune).
#[derive(Debug, Clone)]
pub struct Tuned {
    /// The winner, as an experiment's `algorithms` would name it.
    pub best: String,
    /// Each tuned parameter's name, with the winner's value.
    pub parameters: Vec<(String, Value)>,
    /// The name of the metric that was tuned for.
    pub metric: String,
    /// By how much the winner beats the algorithm's defaults on the held-out instances: a fraction
    /// if they are compared by ratio, and an amount if by difference. It is 0 unless the verdict is
    /// `better`, and `None` if the algorithm has no defaults.
    pub gain: Option<f64>,
    /// The winner against the defaults and against the baseline, but not against itself, with the
    /// columns of `compare --overall`.
    pub verdicts: Table,
    /// The verdicts, in sentences.
    pub findings: Vec<String>,
    /// The scenarios or instances that the search ran on, in words.
    pub trained_on: Vec<String>,
    /// The held-out scenarios or instances that the verdicts come from, in words.
    pub judged_on: Vec<String>,
    /// How many settings were tried.
    pub candidates: usize,
    /// How many runs the search took.
    pub training_runs: u64,
    /// How many runs it took to judge the winner on the held-out instances.
    pub judging_runs: u64,
    /// The judging, which is a run like any other. Its folder has the search's files too.
    pub run: Run,
}

/// The winner against one other algorithm, over all held-out instances.
struct Judgement<'a> {
    record: VerdictRecord<'a>,
    /// The verdict as the end of a sentence, such as "the winner is better on 40 unseen pairs:
    /// makespan is 4.3% lower".
    outcome: String,
}

impl Tuned {
    pub(super) fn new(
        training: &Training,
        results: &Results,
        run: Run,
        monitor: &Monitor,
    ) -> Result<Self> {
        let design = results.design();
        let judge = |rival, role| Judgement::new(training, results, rival, role, monitor);
        let mut findings = Vec::new();
        let mut records = Vec::new();
        let mut gain = None;
        match training.defaults {
            None => findings.push("The algorithm has no defaults to gain over.".to_owned()),
            Some(WINNER) => {
                gain = Some(0.0);
                findings.push("No gain: the defaults won.".to_owned());
            }
            Some(defaults) => {
                let judgement = judge(defaults, "the defaults")?;
                gain = Some(judgement.gain());
                findings.push(judgement.on_the_gain());
                records.push(judgement.record);
            }
        }
        let baseline = design.find_algorithm(&design.baseline)?;
        if baseline != WINNER && Some(baseline) != training.defaults {
            let judgement = judge(baseline, "the baseline")?;
            findings.push(judgement.sentence("the baseline"));
            records.push(judgement.record);
        }

        let winner = training.candidates.iter().find(|candidate| candidate.fate == Fate::Winner);
        let winner = winner.expect("a search has a winner");
        let names = training.parameters.iter().map(|parameter| parameter.name.clone());
        Ok(Self {
            best: winner.label.clone(),
            parameters: names.zip(winner.values.clone()).collect(),
            metric: training.metric.name.to_string(),
            gain,
            verdicts: Table::of_records(records),
            findings,
            trained_on: training.trained_on.clone(),
            judged_on: training.held_out.clone(),
            candidates: training.candidates.len(),
            training_runs: training.runs(),
            judging_runs: design.total_rows(),
            run,
        })
    }

    /// Every field but `run` as a JSON object, which is what `tuning.json` holds.
    pub fn to_json(&self) -> serde_json::Value {
        let parameters = self.parameters.iter().map(|(name, value)| (name.clone(), json!(value)));
        json!({
            "best": self.best,
            "parameters": Map::from_iter(parameters),
            "metric": self.metric,
            "gain": self.gain,
            "verdicts": self.verdicts.to_json(),
            "findings": self.findings,
            "trained_on": self.trained_on,
            "judged_on": self.judged_on,
            "candidates": self.candidates,
            "training_runs": self.training_runs,
            "judging_runs": self.judging_runs,
        })
    }
}

impl<'a> Judgement<'a> {
    /// `role` is what a sentence calls the `rival`.
    fn new(
        training: &Training,
        results: &'a Results,
        rival: usize,
        role: &str,
        monitor: &Monitor,
    ) -> Result<Self> {
        let question = Question {
            baseline: Some(results.design().algorithms[rival].label.clone()),
            metric: Some(training.metric.name.to_string()),
            algorithms: Some(vec![WINNER]),
            ..Question::default()
        };
        let comparison = Comparison::monitored(results, &question, monitor)?;
        let ranking = Ranking::new(&comparison, monitor)?;
        let row = ranking.standings.iter().find_map(|standing| standing.overall.as_ref());
        let row = row.expect("the winner is not its own rival");
        let mut record = comparison.record(row);
        let VerdictRecord { metric, verdict, .. } = record;
        let pairs = counted(record.pairs as u64, "unseen pair");
        let outcome = match verdict {
            Verdict::Incomplete => {
                format!("there is no verdict: {}", omissions(&comparison, &ranking, role))
            }
            // Out of many candidates, the winner may suit any one instance by chance.
            _ if training.holds_out_one_file || row.is_plain() => {
                record.verdict = Verdict::Unresolved;
                record.instances_needed = None;
                "the winner is unresolved: only one workload was held out, and that says nothing \
                 of others"
                    .to_owned()
            }
            Verdict::Better | Verdict::Worse => {
                let change = comparison.change_in_words(row).unwrap_or_default();
                format!("the winner is {verdict} on {pairs}: {metric} is {change}")
            }
            _ => format!("the winner is {verdict} on {pairs}"),
        };
        Ok(Self { record, outcome })
    }

    fn gain(&self) -> f64 {
        let VerdictRecord { ratio, difference, verdict, .. } = self.record;
        let change = ratio.value.map(|ratio| ratio - 1.0).or(difference.value);
        change.filter(|_| verdict == Verdict::Better).map_or(0.0, f64::abs)
    }

    fn on_the_gain(&self) -> String {
        let lead =
            if self.record.verdict == Verdict::Better { "A gain" } else { "No gain is shown" };
        format!("{lead}. {}", self.sentence("the defaults"))
    }

    fn sentence(&self, role: &str) -> String {
        format!("Against {role}, `{}`, {}.", self.record.baseline, self.outcome)
    }
}

/// Names each side that failed or left work out: `the defaults failed in 20 runs`.
fn omissions(comparison: &Comparison, ranking: &Ranking, role: &str) -> String {
    let mut clauses = Vec::new();
    for standing in &ranking.standings {
        let side = if standing.algorithm == WINNER { "the winner" } else { role };
        clauses.extend(standing.omission.map(|omission| match omission {
            Omission::Failures { runs } => {
                format!("{side} failed in {}", counted(runs as u64, "run"))
            }
            Omission::Work { .. } => {
                format!("{side} left work out ({})", omission.describe(comparison.metric))
            }
        }));
    }
    clauses.join(", and ")
}
