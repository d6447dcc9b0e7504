//! Running an experiment, and looking after its folder.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use gridsweep_analysis::number::{counted, duration, grouped};
use gridsweep_analysis::{shortfall, unrepeatable_rows};
use gridsweep_core::{Error, ErrorKind, Failure, Monitor, Result, require};
use gridsweep_store::{Design, FailureCount, Freed, Published, REPORT, RowId, quoted};
use gridsweep_sweep::overhead::{self, Measured};
use gridsweep_sweep::{Experiment, Shard, Specification, Status, Sweep, withdraw_all};

use crate::Library;

/// How much of an experiment to run, and where.
#[derive(Debug, Clone, Default)]
pub struct RunOptions {
    /// The results folder, if not the [usual one](usual_folder).
    pub out: Option<PathBuf>,
    /// Compute only this share of the rows, and write no tables.
    pub shard: Option<Shard>,
    /// Compute nothing, and write the tables from what shards have computed.
    pub assemble_only: bool,
    /// Run each algorithm in each scenario only until its verdict against the baseline is settled.
    /// The experiment's `instances` is then an upper limit.
    pub until_settled: bool,
    /// Compute every row again, even if it is stored.
    pub fresh: bool,
}

/// What a run left behind.
#[derive(Debug, Clone)]
pub struct Run {
    /// The results folder.
    pub folder: PathBuf,
    /// The rows that are stored as failures, by algorithm and status.
    pub failures: Vec<FailureCount>,
}

impl RunOptions {
    /// The options that run the whole experiment into this folder.
    pub fn out(folder: impl Into<PathBuf>) -> Self {
        Self { out: Some(folder.into()), ..Self::default() }
    }
}

impl Run {
    /// Gives an error if any row is stored as a failure.
    pub fn require_no_failures(&self) -> Result<()> {
        let rows = self.failures.iter().map(|count| count.rows).sum();
        if rows == 0 {
            return Ok(());
        }
        let error = Error::new(format!("{} failed", counted(rows, "row")));
        let error = error.with_kind(ErrorKind::Algorithm);
        Err(error.advise("the rest are saved, and the next `run` tries these again"))
    }
}

/// Where an experiment's results go unless another folder is named: `results/NAME`.
pub fn usual_folder(experiment: &Experiment) -> PathBuf {
    Path::new("results").join(&experiment.design.name)
}

impl Library {
    /// Checks all of an experiment, its files and its users' programs included.
    pub fn experiment(&self, specification: &Specification) -> Result<Experiment> {
        let experiment = Experiment::new(specification, &self.studies, &self.host.programs)?;
        for note in experiment.notes() {
            self.monitor().note(format_args!("note: {note}"));
        }
        Ok(experiment)
    }

    fn note_unused_programs(&self, experiment: &Experiment) {
        for name in &experiment.unused_programs {
            self.monitor().note(format_args!(
                "note: [custom.{name}] is not run, since `algorithms` does not name it"
            ));
        }
    }

    /// Computes the rows that the folder lacks, and writes the tables. An algorithm's failure is a
    /// row like any other, and is no error here.
    pub fn run(&self, experiment: &Experiment, options: &RunOptions) -> Result<Run> {
        self.note_unused_programs(experiment);
        let folder = options.out.clone().unwrap_or_else(|| usual_folder(experiment));
        let is_divided = options.shard.is_some() || options.assemble_only;
        require!(
            !(options.until_settled && is_divided),
            "--until-settled cannot be divided among shards, since each decision needs all the \
             rows before it; run it as one process, which reuses any rows that shards have stored"
        );
        require!(
            !(options.fresh && is_divided),
            "--fresh cannot be divided among shards, since each would discard the others' rows; \
             remove {} before they start, which loses no table",
            folder.join("parts").display()
        );
        if options.fresh {
            withdraw_all(&folder)?;
        }
        let experiment = if options.assemble_only {
            experiment.as_stored_in(&folder, &self.host)?
        } else {
            experiment.check_stored_rows(
                &folder,
                options.shard.unwrap_or(Shard::WHOLE),
                &self.host,
            )?
        };
        let log = FailureLog::new(self.monitor());
        if options.until_settled {
            self.run_until_settled(&experiment, folder, log)
        } else {
            self.run_whole(&experiment, folder, options, log)
        }
    }

    /// Times the experiment's algorithms against size on one thread, each size within about
    /// `budget`, and stores the timings in `folder`.
    pub fn overhead(
        &self,
        experiment: &Experiment,
        folder: &Path,
        budget: Duration,
    ) -> Result<Measured> {
        let measured = overhead::measure(experiment, folder, budget, &self.host)?;
        if let Some(archive) = &measured.archive {
            self.monitor()
                .note(format_args!("The earlier timings are now in {}", archive.display()));
        }
        Ok(measured)
    }

    /// Counts the rows that a folder has and lacks. If `experiment` or `shards` is not given, it is
    /// taken from the last run into the folder.
    pub fn status(
        &self,
        folder: &Path,
        experiment: Option<&Experiment>,
        shards: Option<u64>,
    ) -> Result<Status> {
        Status::of(folder, experiment, shards, &self.host)
    }

    /// Removes the files that a folder's tables do not need. The archived tables of earlier runs
    /// are removed only if `with_previous` is set.
    pub fn clean(&self, folder: &Path, with_previous: bool) -> Result<Freed> {
        gridsweep_store::clean(folder, with_previous, self.monitor())
    }

    pub(crate) fn run_whole(
        &self,
        experiment: &Experiment,
        folder: PathBuf,
        options: &RunOptions,
        mut log: FailureLog,
    ) -> Result<Run> {
        let shard = options.shard.unwrap_or(Shard::WHOLE);
        let shards = options.shard.map(Shard::count);
        if !options.assemble_only
            && let Some(shortfall) = shortfall(&experiment.design)
        {
            self.monitor().note(format_args!("note: {shortfall}"));
        }
        let mut experiment = Cow::Borrowed(experiment);
        let mut has_rows_to_compute = !options.assemble_only;
        loop {
            let mut sweep = Sweep::open(&experiment, &folder, shards, &self.host)?;
            if has_rows_to_compute {
                self.compute(&mut sweep, shard, &mut log)?;
            }
            // A program that has turned out to be random needs its repeats too.
            let Some(informed) = experiment.informed_by(sweep.inventory()) else {
                return self.finish(&sweep, folder, options.shard, log);
            };
            has_rows_to_compute = !options.assemble_only
                && informed.design.total_rows() > experiment.design.total_rows();
            if has_rows_to_compute {
                self.monitor().note("A program has turned out to be random, so it gets repeats");
            }
            drop(sweep);
            experiment = Cow::Owned(informed);
        }
    }

    /// Writes the tables, unless only a shard was computed, and sums up the failures.
    pub(crate) fn finish(
        &self,
        sweep: &Sweep,
        folder: PathBuf,
        shard: Option<Shard>,
        mut log: FailureLog,
    ) -> Result<Run> {
        if shard.is_none() {
            self.publish(sweep, &folder)?;
        }
        let failures = sweep.failures(shard.unwrap_or(Shard::WHOLE));
        let design = sweep.inventory().design();
        self.note_randomness(design);
        log.sum_up(design, &failures);
        Ok(Run { folder, failures })
    }

    /// Tells of users' programs that have got no repeats, or whose rows cannot repeat.
    fn note_randomness(&self, design: &Design) {
        let has_repeats = design.scenarios.iter().any(|record| record.repeats > Some(1));
        for record in &design.algorithms {
            if has_repeats && record.source.is_some() && !record.random {
                self.monitor().note(format_args!(
                    "note: `{}` takes no `seed` and showed no randomness, so it has one row for \
                     each fixed instance",
                    record.label
                ));
            }
        }
        if let Some(caution) = unrepeatable_rows(&design.algorithms) {
            self.monitor().note(format_args!(
                "note: {caution} To mend that, draw only from `seed`, or in a study's own \
                 functions from `rng`, and keep nothing from one \
                 instance to the next."
            ));
        }
    }

    pub(crate) fn note_recomputing(&self, reasons: Vec<String>) {
        for reason in reasons {
            self.monitor().note(format_args!("Recomputing: {reason}"));
        }
    }

    fn compute(&self, sweep: &mut Sweep, shard: Shard, log: &mut FailureLog) -> Result<()> {
        let rows = sweep.rows(shard);
        let missing = sweep.rows_to_compute(shard);
        self.monitor().note(format_args!(
            "{}: reusing {}, computing {} on {}",
            counted(rows, "row"),
            grouped(rows - missing),
            grouped(missing),
            counted(self.host.threads as u64, "thread"),
        ));
        if missing == 0 {
            return Ok(());
        }
        self.note_recomputing(sweep.reasons_to_recompute());
        let design = sweep.inventory().design();
        let start = Instant::now();
        sweep.compute(shard, &mut |row, why| log.note(design, row, why))?;
        let time = start.elapsed();
        self.monitor().note(format_args!("Computed in {}", duration(time.as_nanos() as f64)));
        Ok(())
    }

    fn publish(&self, sweep: &Sweep, folder: &Path) -> Result<()> {
        let published = sweep.publish()?;
        if let Published::Archived(archive) = &published {
            self.monitor().note(format_args!(
                "Some rows are replaced or left out, so the earlier tables were moved to {}",
                archive.display()
            ));
        }
        if published != Published::Unchanged && folder.join(REPORT).exists() {
            self.monitor().note(format_args!(
                "note: the report is of the earlier rows; `gridsweep report {}` renews it",
                quoted(folder)
            ));
        }
        Ok(())
    }
}

/// Tells the user of the first failure of each kind, since a sweep may repeat it a million times.
pub(crate) struct FailureLog<'a> {
    monitor: &'a Monitor,
    /// The kinds of failure that have been reported, each as an algorithm's name and a status.
    told: HashSet<(String, String)>,
}

impl<'a> FailureLog<'a> {
    pub fn new(monitor: &'a Monitor) -> Self {
        Self { monitor, told: HashSet::new() }
    }

    pub fn note(&mut self, design: &Design, row: RowId, failure: &Failure) {
        let algorithm = &design.algorithms[row.algorithm];
        if self.told.insert((algorithm.name.clone(), failure.status.clone())) {
            self.monitor.note(format_args!(
                "{} failed on instance {} of {}: {failure}",
                algorithm.label, row.instance, design.scenarios[row.scenario].label
            ));
        }
    }

    fn sum_up(&mut self, design: &Design, failures: &[FailureCount]) {
        for FailureCount { rows, first, failure } in failures {
            self.note(design, *first, failure);
            self.monitor.note(format_args!(
                "{}: {} with the status `{}`",
                design.algorithms[first.algorithm].label,
                counted(*rows, "row"),
                failure.status
            ));
        }
    }
}
