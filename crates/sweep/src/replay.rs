//! Runs stored rows again, to look at one or to check a sample.

use std::path::Path;

use gridsweep_core::{Failure, Metric, Outcome, Result, Seed, SimdLevel, Wants, require};

use crate::results::MetricColumn;
use crate::{Experiment, Results, Source, Studies};

/// Stored results with the experiment that made them.
pub struct Replay<'a> {
    results: &'a Results,
    pub experiment: Experiment,
    columns: Vec<MetricColumn<'a>>,
}

#[derive(Debug, Clone, Copy)]
pub struct RowId {
    pub scenario: usize,
    pub algorithm: usize,
    pub instance: u64,
}

/// The first column in which a recomputed row differs from the stored one.
#[derive(Debug, Clone)]
pub struct Mismatch {
    pub row: RowId,
    pub column: String,
    pub stored: String,
    pub recomputed: String,
}

impl<'a> Replay<'a> {
    /// `inputs` is where the experiment's relative paths start, if not where they did.
    pub fn new(results: &'a Results, studies: &Studies, inputs: Option<&Path>) -> Result<Self> {
        let (stored, design) = (&results.provenance.source, results.design());
        let folder = inputs.map_or_else(|| results.folder.join(&stored.folder), Path::to_owned);
        let mut experiment = Experiment::unstarted(Source { folder, ..stored.clone() }, studies)?;
        // A pattern may match more files by now.
        let mut now: std::collections::HashMap<_, _> =
            (experiment.design.scenarios.iter().zip(experiment.scenarios))
                .map(|(record, scenario)| ((&record.identity, &record.inputs), scenario))
                .collect();
        experiment.scenarios = Vec::new();
        for record in &design.scenarios {
            experiment.scenarios.extend(now.remove(&(&record.identity, &record.inputs)));
            require!(
                experiment.scenarios.last().is_some_and(|it| it.identity == record.identity),
                "an input of {} is missing or has changed since the run; --inputs names the folder that has it",
                record.label
            );
        }
        let metrics = experiment.study.about().metrics.iter();
        let columns = metrics
            .map(|metric| Ok(results.column(design.find_metric(&metric.name)?)))
            .collect::<Result<_>>()?;
        experiment.design = design.clone();
        Ok(Self { results, experiment, columns })
    }

    /// If the algorithm is a user's program, starts it to check that it is as it was.
    pub fn require_unchanged(&self, algorithm: usize) -> Result<()> {
        let record = &self.results.design().algorithms[algorithm];
        require!(
            self.experiment.check_program(algorithm)? == record.source,
            "the source of `{}` has changed since the run",
            record.label
        );
        Ok(())
    }

    /// How an outcome differs from the stored row, in any column but `elapsed_ns`.
    pub fn check(
        &mut self,
        row: RowId,
        outcome: &Result<Outcome, Failure>,
    ) -> Result<Option<Mismatch>> {
        let RowId { scenario, algorithm, instance } = row;
        let mismatch = |column: &str, stored, recomputed| {
            Some(Mismatch { row, column: column.to_owned(), stored, recomputed })
        };
        let at = instance as usize;
        let outcome = match outcome {
            Ok(outcome) => outcome,
            Err(failure) => {
                let stored = self.results.status(scenario, algorithm, at)?;
                return Ok(if stored == failure.status {
                    None
                } else {
                    mismatch("status", stored, failure.to_string())
                });
            }
        };
        let metrics: &[Metric] = self.experiment.study.about().metrics;
        for ((metric, column), &value) in
            metrics.iter().zip(&mut self.columns).zip(&outcome.metrics)
        {
            let stored =
                column.instances(scenario, algorithm, at..at + 1)?.pop().filter(|it| !it.is_nan());
            if stored != value {
                let shown =
                    |value: Option<f64>| value.map_or("null".to_owned(), |value| value.to_string());
                return Ok(mismatch(&metric.name, shown(stored), shown(value)));
            }
        }
        Ok(None)
    }

    /// One random row from each of `count` equal stretches of the rows that can be repeated.
    pub fn sample(&self, count: u64, seed: Seed) -> Vec<RowId> {
        let design = self.results.design();
        let cells = || {
            design
                .cells()
                .filter(|&(_, algorithm)| self.experiment.algorithms[algorithm].is_repeatable())
        };
        let total: u64 =
            cells().map(|(scenario, algorithm)| design.rows(scenario, algorithm)).sum();
        let (count, mut rng) = (count.min(total), seed.rng());
        let edge =
            |stretch: u64| (u128::from(total) * u128::from(stretch) / u128::from(count)) as u64;
        let mut picks = (0..count)
            .map(|at| edge(at) + rng.below((edge(at + 1) - edge(at)) as usize) as u64)
            .peekable();
        let (mut rows, mut start) = (Vec::new(), 0);
        for (scenario, algorithm) in cells() {
            let end = start + design.rows(scenario, algorithm);
            while let Some(pick) = picks.next_if(|&pick| pick < end) {
                rows.push(RowId { scenario, algorithm, instance: pick - start });
            }
            start = end;
        }
        rows
    }

    /// Recomputes each row, and calls `progress` after it.
    pub fn verify(
        &mut self,
        rows: &[RowId],
        simd: SimdLevel,
        mut progress: impl FnMut(),
    ) -> Result<Vec<Mismatch>> {
        let mut mismatches = Vec::new();
        for rows in rows.chunks(1024) {
            let mut worker = self.experiment.worker(simd);
            let run = |row: &RowId| {
                worker.run(
                    &self.experiment.scenarios[row.scenario],
                    row.instance,
                    row.algorithm,
                    Wants::default(),
                )
            };
            let outcomes: Vec<_> = rows.iter().map(run).inspect(|_| progress()).collect();
            drop(worker);
            for (&row, outcome) in rows.iter().zip(&outcomes) {
                mismatches.extend(self.check(row, outcome)?);
            }
        }
        Ok(mismatches)
    }
}
