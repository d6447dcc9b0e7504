//! One search, from a user's text to the experiment that is to judge its winner.

use std::path::Path;

use gridsweep_core::{
    AnyStudy, Error, ErrorKind, Failure, Metric, Result, Rng, Scale, Seed, require,
};
use gridsweep_stats::{Contrast, Paired, Rounding};
use gridsweep_store::{Chance, Design, RowId};
use gridsweep_sweep::{Experiment, Host};

use crate::bench::{Bench, Checked, Progress, for_training, set_algorithms};
use crate::race::{Entrant, Finish, Search};
use crate::space::{Point, Space, anywhere};
use crate::split::{Share, Split, describe};
use crate::{Candidate, Domain, Fate, Parameter, Training};

/// The least budget, which leaves a few runs for training once the judging has had its own.
const LEAST_RUNS: u64 = 40;
/// The greatest budget.
const MAX_RUNS: u64 = 10_000_000;
const MAX_TEXT_BYTES: usize = 1 << 12;

/// The winner, the algorithm's defaults and the baseline.
const JUDGED_ALGORITHMS: usize = 3;
/// One run in this many is kept for the judging.
const RUNS_FOR_ONE_JUDGED: usize = 5;
/// The judging is allowed at least this many instances, since fewer could hardly show a gain.
const LEAST_JUDGED_INSTANCES: usize = 8;
/// How many points are tried before a space, or one of its choices, is taken to have no valid one.
const DRAWS_FOR_A_VALID_POINT: usize = 200;

/// A search that has been checked, and has run nothing yet.
pub struct Tuner<'a> {
    experiment: &'a Experiment,
    metric: &'a Metric,
    space: Space,
    valid_point: Point,
    split: Split,
    training_runs: usize,
    rng: Rng,
}

impl<'a> Tuner<'a> {
    /// Checks a search for the best `metric`, over the ranges and lists in `text`. `runs` is the
    /// most that the training and the judging may take together.
    pub fn new(
        experiment: &'a Experiment,
        text: &str,
        metric: &'a Metric,
        runs: u64,
        host: &Host,
    ) -> Result<Self> {
        require!(
            (LEAST_RUNS..=MAX_RUNS).contains(&runs),
            "--runs must be from {LEAST_RUNS} to {MAX_RUNS}, not {runs}"
        );
        let runs = runs as usize;
        let mut rng = Seed(experiment.design.seed).named("tune").rng();
        require!(
            text.len() <= MAX_TEXT_BYTES,
            "the text of an algorithm to tune is limited to {MAX_TEXT_BYTES} bytes"
        );
        let space = Space::parse(text, &*experiment.study)?;
        let (valid_point, example) = find_valid(&space, None, &*experiment.study, &mut rng)?;
        let examples = example_of_each_choice(&space, &*experiment.study, &mut rng)?;
        let mut is_random = false;
        for Checked { algorithm, record } in examples.iter().chain([&example]) {
            is_random = is_random
                || record.random
                || experiment.rehearse(algorithm, host)? != Chance::NotSeen;
        }

        let mut split = Split::new(&experiment.design, is_random, &mut rng)?;
        let affordable = runs / RUNS_FOR_ONE_JUDGED / JUDGED_ALGORITHMS;
        split.hold_out_at_most(affordable.max(LEAST_JUDGED_INSTANCES));
        let judged: u64 = split.held_out.iter().map(|share| share.indices.end).sum();
        let training_runs = runs - JUDGED_ALGORITHMS * judged as usize;
        Ok(Self { experiment, metric, space, valid_point, split, training_runs, rng })
    }

    /// What it trains on, in words.
    pub fn trains_on(&self) -> Vec<String> {
        describe(&self.split.training, &self.experiment.design)
    }

    /// What it holds out, in words.
    pub fn holds_out(&self) -> Vec<String> {
        describe(&self.split.held_out, &self.experiment.design)
    }

    /// Searches. The runs are kept in `folder`, and any that it has already are not run again.
    pub fn train(
        self,
        folder: &Path,
        host: &Host,
        mut on_failure: impl FnMut(&Design, RowId, &Failure),
    ) -> Result<Training> {
        let Self { experiment, metric, ref space, .. } = self;
        let parameters = &space.parameters;
        let course = self.split.course(self.training_runs / 2);
        let mut bench = Bench {
            experiment: for_training(experiment),
            space,
            metric,
            course: &course,
            lap: self.split.training.len(),
            folder,
            host,
            on_failure: &mut on_failure,
            progress: Progress::new(self.training_runs),
        };
        let search =
            Search::new(&mut bench, parameters, metric, self.training_runs, self.rng.clone());
        let finish = search.run(&self.valid_point)?;
        let progress = bench.progress;
        self.require_a_value(&finish.entrants[finish.winner])?;

        let defaults = space.defaults.clone().and_then(|defaults| Checked::new(defaults).ok());
        let judging = self.judging(&progress.candidates[finish.winner], defaults.as_ref())?;
        let defaults = defaults.and_then(|defaults| {
            judging.algorithms.iter().position(|it| it.identity == defaults.algorithm.identity)
        });
        Ok(Training {
            metric: metric.clone(),
            parameters: parameters.clone(),
            candidates: self.candidates(&finish, &progress.candidates),
            computed: progress.computed,
            trained_on: self.trains_on(),
            held_out: self.holds_out(),
            holds_out_one_file: self.split.holds_out_one_file(&experiment.design),
            judging,
            defaults,
            course,
            scenario_labels: experiment
                .design
                .scenarios
                .iter()
                .map(|it| it.label.clone())
                .collect(),
        })
    }

    fn require_a_value(&self, winner: &Entrant) -> Result<()> {
        if winner.scores.iter().all(|score| score.has_failed) {
            return Err(Error::new("every candidate failed").with_kind(ErrorKind::Algorithm));
        }
        require!(
            winner.scores.iter().any(|score| !score.value.is_nan()),
            "`{}` has no value in this experiment; choose another with --metric",
            self.metric.name
        );
        Ok(())
    }

    fn candidates(&self, finish: &Finish, checked: &[Checked]) -> Vec<Candidate> {
        let contrast = match self.metric.scale {
            Scale::Ratio => Contrast::Ratio,
            Scale::Difference { .. } => Contrast::Difference,
        };
        let winner = &finish.entrants[finish.winner];
        let mut candidates = Vec::new();
        for (number, entrant) in finish.entrants.iter().enumerate() {
            let both = entrant.scores.iter().zip(&winner.scores);
            let (own, best): (Vec<f64>, Vec<f64>) = both.map(|(a, b)| (a.value, b.value)).unzip();
            let paired = Paired::compare(&own, &best, contrast, Rounding::RELATIVE);
            candidates.push(Candidate {
                label: checked[number].record.label.clone(),
                values: self.space.values(&entrant.point),
                round: entrant.round,
                scores: entrant.scores.clone(),
                against_winner: paired.estimate().filter(|_| paired.contrast == contrast),
                fate: if number == finish.winner {
                    Fate::Winner
                } else if finish.finalists.contains(&number) {
                    Fate::Finalist
                } else {
                    Fate::Dropped
                },
            });
        }
        candidates
    }

    fn judging(&self, winner: &Checked, defaults: Option<&Checked>) -> Result<Experiment> {
        let whole = self.experiment;
        let position = whole.design.find_algorithm(&whole.design.baseline)?;
        let baseline = Checked {
            algorithm: whole.algorithms[position].clone(),
            record: whole.design.algorithms[position].clone(),
        };
        let mut algorithms: Vec<&Checked> = Vec::new();
        for next in [winner].into_iter().chain(defaults).chain([&baseline]) {
            if algorithms.iter().all(|it| it.record.identity != next.record.identity) {
                algorithms.push(next);
            }
        }
        let mut judging = with_only(whole, &self.split.held_out);
        for kept in &algorithms {
            if kept.record.identity == baseline.record.identity {
                judging.design.baseline.clone_from(&kept.record.label);
            }
        }
        set_algorithms(&mut judging, algorithms);
        Ok(judging)
    }
}

/// The experiment cut down to some shares, each of which starts at its scenario's first instance.
fn with_only(whole: &Experiment, shares: &[Share]) -> Experiment {
    let mut part = whole.clone();
    part.scenarios.clear();
    part.design.scenarios.clear();
    part.design.instances = 1;
    for share in shares {
        let mut record = whole.design.scenarios[share.scenario].clone();
        if record.repeats.is_none() {
            part.design.instances = part.design.instances.max(share.indices.end);
        }
        record.repeats = record.repeats.and(Some(share.indices.end));
        record.most_instances = record.most_instances.and(Some(share.indices.end));
        part.scenarios.push(whole.scenarios[share.scenario].clone());
        part.design.scenarios.push(record);
    }
    part
}

/// One parameter, held at one position.
#[derive(Clone, Copy)]
struct Pin {
    parameter: usize,
    position: f64,
}

/// Draws points until one gives a valid algorithm. If none does, the error is that of the last.
fn find_valid(
    space: &Space,
    pin: Option<Pin>,
    study: &dyn AnyStudy,
    rng: &mut Rng,
) -> Result<(Point, Checked)> {
    let mut draws = 1;
    loop {
        let mut point = anywhere(&space.parameters, rng);
        if let Some(Pin { parameter, position }) = pin {
            point[parameter] = position;
        }
        match space.algorithm(&point, study) {
            Ok(algorithm) => return Ok((point, Checked::new(algorithm)?)),
            Err(error) if draws == DRAWS_FOR_A_VALID_POINT => return Err(error),
            Err(_) => draws += 1,
        }
    }
}

/// A valid candidate with each choice of each list. It is an error if a choice has none, since the
/// search skips invalid candidates silently, which would hide a mistyped choice.
fn example_of_each_choice(
    space: &Space,
    study: &dyn AnyStudy,
    rng: &mut Rng,
) -> Result<Vec<Checked>> {
    let mut examples = Vec::new();
    for (parameter, Parameter { domain, .. }) in space.parameters.iter().enumerate() {
        let Domain::Choices(choices) = domain else { continue };
        for choice in 0..choices.len() {
            let position = (choice as f64 + 0.5) / choices.len() as f64;
            let (_, example) = find_valid(space, Some(Pin { parameter, position }), study, rng)?;
            examples.push(example);
        }
    }
    Ok(examples)
}
