//! Computes stored rows again, to look at one or to check a sample.
//!
//! Results may be a stranger's, and may be from another release. So no user's program is run
//! without trust, and a row whose instance or rule has changed is never passed off as the same.

mod rebuild;
mod verify;

use std::path::PathBuf;
use std::sync::Arc;

use gridsweep_core::{Algorithm, AnyStudy, Failure, Metric, Outcome, Result, Seed, Wants, require};
use gridsweep_external::Workers;
use gridsweep_store::{Design, MetricColumn, Results, RowId};
use rebuild::{Rebuilder, Rebuilt};
pub use verify::Verification;

use crate::experiment::{Purpose, Surroundings, stored_study};
use crate::{Attempt, Export, Host, OneInstance, Studies, require_memory, solve};

/// How stored results may be computed again.
#[derive(Debug, Clone, Default)]
pub struct ReplayOptions {
    /// Where the experiment's relative paths start, if it or the results have moved.
    pub inputs: Option<PathBuf>,
    /// Whether to run the users' programs that the results name.
    pub trust: bool,
}

/// Stored results with the means to compute their rows.
pub struct Replay<'a> {
    results: &'a Results,
    host: &'a Host,
    rebuilder: Rebuilder<'a>,
    columns: Vec<ComparedColumn<'a>>,
    /// The metrics that were stored under another definition, and so are not compared.
    redefined: Vec<&'a str>,
}

/// A stored metric that is still defined as it was.
struct ComparedColumn<'a> {
    name: &'a str,
    /// Its position among today's metrics.
    position: usize,
    values: MetricColumn<'a>,
}

/// The first column in which a recomputed row differs from the stored one.
#[derive(Debug, Clone)]
pub struct Mismatch {
    /// The row.
    pub row: RowId,
    /// The column's name.
    pub column: String,
    /// What the table has.
    pub stored: String,
    /// What it comes to now.
    pub recomputed: String,
}

/// One stored instance, run again.
pub struct Replayed {
    /// The labels of the algorithms that ran.
    pub labels: Vec<String>,
    /// What each of them gave.
    pub outcomes: Vec<Result<Outcome, Failure>>,
}

impl<'a> Replay<'a> {
    /// Prepares to compute rows again. This reads no input, and starts no program but a study in
    /// Python that is trusted.
    pub fn new(
        results: &'a Results,
        studies: &Studies,
        options: &ReplayOptions,
        host: &'a Host,
    ) -> Result<Self> {
        let stored = &results.provenance.source;
        let folder = options.inputs.clone().unwrap_or_else(|| results.folder.join(&stored.folder));
        let purpose = if options.trust { Purpose::Run } else { Purpose::Describe };
        let (defaults, workers) = (&host.programs, &Workers::default());
        let surroundings = Surroundings { folder: &folder, defaults, workers, purpose };
        let study = stored_study(&stored.text, results.design(), studies, surroundings)
            .map_err(|error| error.at(&stored.origin).advise(rebuild::INPUTS_ADVICE))?;

        if options.trust {
            require_same_referees(&*study, results.design())?;
        }
        let mut columns = Vec::new();
        let mut redefined = Vec::new();
        for stored in &results.design().metrics {
            let is_same = |now: &Metric| now.name == stored.name && now.revision == stored.revision;
            if let Some(position) = study.about().metrics.iter().position(is_same) {
                let values = results.column(stored);
                columns.push(ComparedColumn { name: &stored.name, position, values });
            } else if stored.name != Metric::ELAPSED.name {
                redefined.push(&*stored.name);
            }
        }
        let rebuilder = Rebuilder::new(&results.provenance, study, folder, options.trust)?;
        Ok(Self { results, host, rebuilder, columns, redefined })
    }

    /// The study that the results are of.
    pub fn study(&self) -> &Arc<dyn AnyStudy> {
        &self.rebuilder.study
    }

    /// Runs the algorithms at the `chosen` positions on one stored instance, or else all that can
    /// be run. It notes any outcome that differs from its stored row. In a scenario that has been
    /// revised, such an outcome shows that the instance has changed, which is an error.
    pub fn instance(
        &mut self,
        scenario: usize,
        instance: u64,
        chosen: Option<&[usize]>,
        wants: Wants,
    ) -> Result<Replayed> {
        let design = self.results.design();
        let rebuilt = self.rebuilder.scenario(scenario)?.required()?;
        let by_position = match chosen {
            Some(chosen) => self.chosen_algorithms(chosen)?,
            None => self.available_algorithms(scenario, instance)?,
        };
        let (positions, algorithms): (Vec<usize>, Vec<Algorithm>) = by_position.into_iter().unzip();
        let mut rows = Vec::new();
        for &algorithm in &positions {
            let stop = design.stop(scenario, algorithm);
            require!(
                instance < stop,
                "`{}` stopped before instance {stop}",
                design.algorithms[algorithm].label
            );
            // On a fixed instance, an algorithm that is not random has only its first row.
            let instance = instance.min(design.rows(scenario, algorithm) - 1);
            rows.push(RowId { scenario, algorithm, instance });
        }
        let attempts: Vec<Attempt> = (rows.iter().enumerate())
            .map(|(algorithm, row)| Attempt {
                scenario: &rebuilt,
                instance: row.instance,
                algorithm,
            })
            .collect();
        let outcomes = self.solve(&algorithms, &attempts, wants)?;
        for ((&row, outcome), algorithm) in rows.iter().zip(&outcomes).zip(&algorithms) {
            if let Some(Mismatch { column, stored, recomputed, .. }) = self.compare(row, outcome)? {
                let should_repeat =
                    algorithm.is_repeatable() && !design.algorithms[row.algorithm].unrepeatable;
                if should_repeat && self.rebuilder.is_revised(scenario, &rebuilt) {
                    return Err(self.rebuilder.changed_scenario(scenario));
                }
                self.host.monitor.note(format_args!(
                    "warning: {} has {column} {recomputed} now, and {stored} in the table",
                    design.algorithms[row.algorithm].label
                ));
            }
        }
        let labels = positions.iter().map(|&at| design.algorithms[at].label.clone()).collect();
        Ok(Replayed { labels, outcomes })
    }

    /// A stored instance, for the algorithms with these labels.
    pub fn export(&mut self, scenario: usize, instance: u64, labels: &[String]) -> Result<Export> {
        let design = self.results.design();
        let rebuilt = self.rebuilder.scenario(scenario)?.required()?;
        require_memory(rebuilt.memory, &rebuilt.outline.label)?;
        let tables = self.study().tables(&rebuilt, Seed(design.seed), instance)?;
        let mut programs = design.algorithms.iter().filter(|it| it.source.is_some());
        let one = OneInstance {
            design,
            study: &**self.study(),
            text: &self.results.provenance.source.text,
            folder: &self.rebuilder.folder,
            algorithms: labels,
            baseline: &design.baseline,
            has_programs: programs.any(|it| labels.contains(&it.label)),
        };
        let comment = format!("Instance {instance} of {:?}.", design.scenarios[scenario].label);
        Ok(Export { tables, experiment: one.write(&OneInstance::tables_beside(), &comment)? })
    }

    /// The algorithms at these positions, with their positions. Each must run as it was.
    fn chosen_algorithms(&self, positions: &[usize]) -> Result<Vec<(usize, Algorithm)>> {
        let mut chosen = Vec::new();
        for &position in positions {
            chosen.push((position, self.rebuilder.algorithm(position)?.required()?));
        }
        Ok(chosen)
    }

    /// The algorithms that have this instance and can be run as they were, with their positions.
    /// It notes why each of the others is left out. If all would be, the first cause is the error.
    fn available_algorithms(
        &self,
        scenario: usize,
        instance: u64,
    ) -> Result<Vec<(usize, Algorithm)>> {
        let design = self.results.design();
        let mut available = Vec::new();
        let mut causes = Vec::new();
        for position in 0..design.algorithms.len() {
            if instance >= design.stop(scenario, position) {
                continue;
            }
            match self.rebuilder.algorithm(position)? {
                Rebuilt::Same(algorithm) => available.push((position, algorithm)),
                Rebuilt::Unavailable(cause) => causes.push(cause),
            }
        }
        for cause in causes {
            if available.is_empty() {
                return Err(cause);
            }
            self.host.monitor.note(format_args!("Left out: {cause}"));
        }
        Ok(available)
    }

    fn solve(
        &self,
        algorithms: &[Algorithm],
        attempts: &[Attempt],
        wants: Wants,
    ) -> Result<Vec<Result<Outcome, Failure>>> {
        let root = Seed(self.results.design().seed);
        solve(&**self.study(), algorithms, attempts, root, wants, self.host)
    }

    /// How an outcome differs from the stored row, in any column but `elapsed_ns`.
    fn compare(
        &mut self,
        row: RowId,
        outcome: &Result<Outcome, Failure>,
    ) -> Result<Option<Mismatch>> {
        let mismatch = |column: &str, stored, recomputed| {
            Some(Mismatch { row, column: column.to_owned(), stored, recomputed })
        };
        let outcome = match outcome {
            Ok(outcome) => outcome,
            Err(failure) => {
                let stored = self.results.status(row)?;
                if stored == failure.status {
                    return Ok(None);
                }
                return Ok(mismatch("status", stored, failure.to_string()));
            }
        };
        let at = row.instance as usize;
        for column in &mut self.columns {
            let stored = column.values.instances(row.scenario, row.algorithm, at..at + 1)?.pop();
            let stored = stored.filter(|value| !value.is_nan());
            let recomputed = outcome.metrics[column.position];
            if stored != recomputed {
                return Ok(mismatch(column.name, shown(stored), shown(recomputed)));
            }
        }
        Ok(None)
    }
}

/// Those that were given in memory are missing, and their metrics are left out.
fn require_same_referees(study: &dyn AnyStudy, design: &Design) -> Result<()> {
    let Some(now) = study.referees().source()? else { return Ok(()) };
    require!(
        design.referees.as_ref().is_some_and(|stored| stored.starts_with(&now)),
        "the source of the study or of a metric has changed since the run"
    );
    Ok(())
}

fn shown(value: Option<f64>) -> String {
    value.map_or("null".to_owned(), |value| value.to_string())
}
