//! Tuning: a search on some instances, and a verdict on its winner from others.

mod effects;
mod tuned;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use gridsweep_analysis::number::{counted, grouped, listed};
use gridsweep_analysis::{Criterion, Question};
use gridsweep_core::Result;
use gridsweep_store::{Folder, write_files};
use gridsweep_sweep::{Experiment, Shard, Sweep, withdraw_all};
use gridsweep_tune::{Training, Tuner};
pub use tuned::Tuned;

use crate::run::FailureLog;
use crate::{Library, Run};

/// A function that writes the contents of one file.
type Fill<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

/// What to tune, and with how much work.
#[derive(Debug, Clone)]
pub struct TuneOptions {
    /// An algorithm with a range or a list for each parameter to tune: `kpb(percent=5..100)`.
    pub algorithm: String,
    /// The most runs of an algorithm on an instance, for training and judging together.
    pub runs: u64,
    /// The metric to tune for, if not the study's primary one.
    pub metric: Option<String>,
    /// The results folder, if not `results/NAME-tuned-ALGORITHM`.
    pub out: Option<PathBuf>,
    /// Whether to compute every run again, even if it is stored.
    pub fresh: bool,
}

impl TuneOptions {
    /// The options that tune for the study's primary metric, into the default folder.
    pub fn new(algorithm: impl Into<String>, runs: u64) -> Self {
        Self { algorithm: algorithm.into(), runs, metric: None, out: None, fresh: false }
    }

    fn folder(&self, experiment: &Experiment) -> PathBuf {
        let is_plain = |character: &char| character.is_alphanumeric() || "-_".contains(*character);
        let algorithm: String = self.algorithm.trim().chars().take_while(is_plain).collect();
        let usual = format!("{}-tuned-{algorithm}", experiment.design.name);
        self.out.clone().unwrap_or_else(|| Path::new("results").join(usual))
    }
}

impl Library {
    /// Searches for an algorithm's best parameters in the experiment's scenarios, and judges the
    /// winner on instances that the search never saw. Calling it again resumes.
    ///
    /// ```
    /// use gridsweep_library::{ExperimentBuilder, Library, Scenarios, TuneOptions};
    ///
    /// let library = Library::new();
    /// let specification = ExperimentBuilder::new("small", "mapping")
    ///     .algorithms(["mct"])
    ///     .scenarios(Scenarios::new().with("tasks", [40]).with("consistency", ["consistent"]))
    ///     .build();
    /// let folder = tempfile::tempdir()?;
    /// let out = Some(folder.path().to_owned());
    /// let options = TuneOptions { out, ..TuneOptions::new("kpb(percent=5..100)", 300) };
    /// let tuned = library.tune(&library.experiment(&specification)?, &options)?;
    /// assert!(tuned.best.starts_with("kpb(percent=") && tuned.gain > Some(0.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn tune(&self, experiment: &Experiment, options: &TuneOptions) -> Result<Tuned> {
        let monitor = self.monitor();
        let question = Question { metric: options.metric.clone(), ..Question::default() };
        let metric = question.find_metric(&experiment.design)?;
        let tuner = Tuner::new(experiment, &options.algorithm, metric, options.runs, &self.host)?;
        monitor.note(format_args!("Training on {}", listed(tuner.trains_on())));
        monitor.note(format_args!("Judging on {}", listed(tuner.holds_out())));

        let folder = options.folder(experiment);
        if options.fresh {
            withdraw_all(&folder)?;
        }
        let mut log = FailureLog::new(monitor);
        let training =
            tuner.train(&folder, &self.host, |design, row, why| log.note(design, row, why))?;
        monitor.note(format_args!(
            "{} in {}: reused {}, computed {}",
            counted(training.candidates.len() as u64, "candidate"),
            counted(training.runs(), "training run"),
            grouped(training.runs() - training.computed),
            grouped(training.computed),
        ));

        let judging = training.judging.check_stored_rows(&folder, Shard::WHOLE, &self.host)?;
        let run = self.judge(&judging, folder, log)?;
        let results = self.load(&run.folder)?;
        let tuned = Tuned::new(&training, &results, run, monitor)?;
        store(&training, &tuned, &question.criterion(metric)?)?;
        Ok(tuned)
    }

    fn judge(&self, judging: &Experiment, folder: PathBuf, mut log: FailureLog) -> Result<Run> {
        let mut sweep = Sweep::open(judging, &folder, None, &self.host)?;
        sweep.compute(Shard::WHOLE, &mut |row, why| log.note(&judging.design, row, why))?;
        if let Some(informed) = judging.informed_by(sweep.inventory()) {
            return self.judge(&informed, folder, log);
        }
        self.finish(&sweep, folder, None, log)
    }
}

/// Writes the search's trials, summary and figures into the folder of the run that judged its
/// winner.
fn store(training: &Training, tuned: &Tuned, criterion: &Criterion) -> Result<()> {
    let mut files: Vec<(String, Fill)> = vec![
        ("trials.parquet".to_owned(), Box::new(|file| training.write_trials(file))),
        ("tuning.json".to_owned(), Box::new(|file| writeln!(file, "{:#}", tuned.to_json()))),
    ];
    for (name, bytes) in effects::files(training, criterion)? {
        files.push((name, Box::new(move |file| file.write_all(&bytes))));
    }
    let _lock = Folder::at(&tuned.run.folder).lock()?;
    write_files(&tuned.run.folder, files)
}

#[cfg(test)]
mod tests {
    use gridsweep_core::{Entry, Key, Kind, Seed, Value};
    use gridsweep_share::Scheduler;

    use super::*;
    use crate::{ExperimentBuilder, Scenarios};

    const TURN: Key<usize> = Key::new("turn", Kind::Whole(1, 9), "Picks in a row").or("5");

    /// Serves the clients in order, each for `turn` picks.
    struct Turns {
        turn: usize,
        clients: usize,
        picks: usize,
    }

    impl Scheduler for Turns {
        fn start(&mut self, weights: &[u64], _: Seed) {
            self.clients = weights.len();
            self.picks = 0;
        }

        fn pick(&mut self) -> usize {
            self.picks += 1;
            (self.picks - 1) / self.turn % self.clients
        }

        fn join(&mut self, _: usize, _: u64) {
            unreachable!("the scenario has no churn");
        }

        fn leave(&mut self, _: usize) {
            unreachable!("the scenario has no churn");
        }
    }

    #[test]
    fn a_share_scheduler_in_rust_is_tuned_for_any_metric() {
        let mut share = gridsweep_share::registry();
        let turns = Entry::<dyn Scheduler>::new("turns", "", |parameters| {
            Ok(Box::new(Turns { turn: parameters.get(&TURN), clients: 0, picks: 0 }))
        });
        share.add(turns.parameters(&[TURN]));
        let library = Library::new().with_study(share);
        let specification = ExperimentBuilder::new("small", "share")
            .algorithms(["stride"])
            .scenarios(Scenarios::new().with("clients", [4]).with("total_weight", [100]))
            .build();
        let folder = tempfile::tempdir().unwrap();
        let options = TuneOptions {
            metric: Some("max_wait".to_owned()),
            out: Some(folder.path().to_owned()),
            ..TuneOptions::new("turns(turn=1..9)", 300)
        };
        let tuned = library.tune(&library.experiment(&specification).unwrap(), &options).unwrap();
        assert_eq!(tuned.parameters, [("turn".to_owned(), Value::Whole(1))]);
        assert!(tuned.gain > Some(0.5), "{:?}", tuned.findings);
    }
}
