use std::io::IsTerminal;
use std::num::NonZero;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use gridsweep_report::number::{counted, duration, grouped};
use gridsweep_report::{Comparison, Question, ranking_table, standings};
use gridsweep_sweep::{FailureCount, Resources, Results, Shard, Sweep};

use super::{Environment, Target};
use crate::output::{Output, note, progress_bar};

/// How often a log, which cannot show a bar, gets a line of progress.
const LOG_INTERVAL: Duration = Duration::from_secs(30);

/// Run an experiment into a results folder. Running it again resumes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridsweep run braun --instances 100")]
pub struct Run {
    #[command(flatten)]
    target: Target,
    /// [default: the CPUs that this process may use]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// Compute only share I of N, counting from 0, and write no tables
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    output: Output,
}

impl Run {
    pub fn run(self, environment: &Environment) -> Result<()> {
        let (experiment, folder) = self.target.load(environment)?;
        let threads = self.threads.map_or_else(available_threads, usize::from);
        let resources = Resources { threads, simd: environment.simd };
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let mut sweep = Sweep::open(&experiment, &folder)?;
        compute(&mut sweep, shard, resources)?;
        let failures = sweep.failures(shard);
        if self.shard.is_some() {
            return refuse_failures(&failures);
        }
        if let Some(archive) = sweep.assemble(resources)? {
            note(format_args!(
                "The earlier tables had other rows, and are now in {}",
                archive.display()
            ));
        }
        drop(sweep);
        note(format_args!("Results are in {}", folder.display()));
        let printed = self.print_ranking(&folder);
        refuse_failures(&failures).and(printed)
    }

    fn print_ranking(&self, folder: &Path) -> Result<()> {
        let results = Results::open(folder)?;
        let comparison = Comparison::new(&results, &Question::default())?;
        self.output.remark(format_args!(
            "\n{} against {}: the mean {} over {}, and how many have each verdict\n",
            comparison.metric.name,
            comparison.label(comparison.baseline),
            comparison.scale_word(),
            counted(comparison.design.scenarios.len() as u64, "scenario"),
        ))?;
        self.output.table(&ranking_table(&comparison, &standings(&results, &comparison)?))?;
        note(format_args!(
            "\nNext: `gridsweep compare {0}` or `gridsweep report {0}`",
            folder.display()
        ));
        Ok(())
    }
}

fn available_threads() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

fn compute(sweep: &mut Sweep, shard: Shard, resources: Resources) -> Result<()> {
    let (rows, missing) = (sweep.rows(shard), sweep.missing_rows(shard, true));
    note(format_args!(
        "{}: reusing {}, computing {} on {}",
        counted(rows, "row"),
        grouped(rows - missing),
        grouped(missing),
        counted(resources.threads as u64, "thread"),
    ));
    if missing == 0 {
        return Ok(());
    }
    sweep
        .reasons_to_recompute()
        .iter()
        .for_each(|reason| note(format_args!("Recomputing: {reason}")));
    let bar = progress_bar(missing, "rows");
    let (start, is_log) = (Instant::now(), !std::io::stderr().is_terminal());
    let mut logged = start;
    let computed = sweep.compute(shard, resources, |rows| {
        bar.inc(rows);
        if is_log && logged.elapsed() >= LOG_INTERVAL {
            note(format_args!("{} of {} rows", grouped(bar.position()), grouped(missing)));
            logged = Instant::now();
        }
    });
    bar.finish_and_clear();
    computed?;
    note(format_args!("Computed in {}", duration(start.elapsed().as_nanos() as f64)));
    Ok(())
}

fn refuse_failures(failures: &[FailureCount]) -> Result<()> {
    for FailureCount { algorithm, rows, scenario, instance, failure } in failures {
        let rows = counted(*rows, "row");
        note(format_args!(
            "{algorithm} failed in {rows}, first on instance {instance} of {scenario}: {failure}"
        ));
    }
    match failures.iter().map(|count| count.rows).sum() {
        0 => Ok(()),
        rows => bail!(
            "{} failed; the rest are saved, and the next `run` tries these again",
            counted(rows, "row")
        ),
    }
}
