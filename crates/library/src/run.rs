//! Running an experiment, and looking after its folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use gridsweep_analysis::number::{counted, duration, grouped};
use gridsweep_analysis::shortfall;
use gridsweep_core::{Error, ErrorKind, Failure, Monitor, Result, require, timed};
use gridsweep_store::{Design, FailureCount, Freed, Published, REPORT, RowId, quoted};
use gridsweep_sweep::overhead::{self, Measured};
use gridsweep_sweep::{Experiment, Shard, Specification, Status, Sweep};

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

    /// Computes the rows that the folder lacks, and writes the tables. An algorithm's failure is a
    /// row like any other, and is no error here.
    pub fn run(&self, experiment: &Experiment, options: &RunOptions) -> Result<Run> {
        let folder = options.out.clone().unwrap_or_else(|| usual_folder(experiment));
        if !options.until_settled {
            return self.run_whole(experiment, folder, options);
        }
        require!(
            options.shard.is_none() && !options.assemble_only,
            "--until-settled cannot be divided among shards, since each decision needs all the \
             rows before it; run it as one process, which reuses any rows that shards have stored"
        );
        self.run_until_settled(experiment, folder)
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
    ) -> Result<Run> {
        let shards = options.shard.map(Shard::count);
        let mut sweep = Sweep::open(experiment, &folder, shards, &self.host)?;
        let mut log = FailureLog::new(self.monitor());
        if !options.assemble_only {
            if let Some(shortfall) = shortfall(&experiment.design) {
                self.monitor().note(format_args!("note: {shortfall}"));
            }
            self.compute(&mut sweep, options.shard.unwrap_or(Shard::WHOLE), &mut log)?;
        }
        self.finish(&sweep, folder, options.shard, log)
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
        log.sum_up(sweep.inventory().design(), &failures);
        Ok(Run { folder, failures })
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
        let (computed, time) =
            timed(|| sweep.compute(shard, &mut |row, why| log.note(design, row, why)));
        computed?;
        self.monitor().note(format_args!("Computed in {}", duration(time.as_nanos() as f64)));
        Ok(())
    }

    fn publish(&self, sweep: &Sweep, folder: &Path) -> Result<()> {
        let published = sweep.publish()?;
        if let Published::Archived(archive) = &published {
            self.monitor().note(format_args!(
                "These tables lack some rows of the earlier ones, which were moved to {}",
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
