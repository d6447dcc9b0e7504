//! `gridsweep run`

use anyhow::Result;
use gridsweep_library::store::quoted;
use gridsweep_library::{Library, RankingTable, RunOptions, Shard};

use crate::console::Console;
use crate::flags::{Output, Target, Threads};

/// Run an experiment into a results folder. Running it again resumes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridsweep run braun --instances 100")]
pub struct Run {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    threads: Threads,
    /// Compute only share I of N, counting from 0, and write no tables
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Write the tables from what shards have computed, and fail if rows are missing
    #[arg(long, conflicts_with = "shard")]
    assemble_only: bool,
    /// Stop each algorithm in each scenario once its verdict is settled; `instances` is the most
    #[arg(long)]
    until_settled: bool,
    /// Compute every row again, even if it is stored
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    output: Output,
}

impl Run {
    pub fn run(self, library: &Library, console: &Console) -> Result<()> {
        let library = &self.threads.apply_globally(library);
        let options = RunOptions {
            out: self.target.out.clone(),
            shard: self.shard,
            assemble_only: self.assemble_only,
            until_settled: self.until_settled,
            fresh: self.fresh,
        };
        let run = library.run(&self.target.load(library)?, &options)?;
        if self.shard.is_some() {
            return Ok(run.require_no_failures()?);
        }
        console.note(format_args!("Results are in {}", run.folder.display()));
        let printed = self.print_ranking(&run, library, console);
        // Failed rows decide the exit status, even if printing stopped at a closed pipe.
        run.require_no_failures()?;
        printed
    }

    fn print_ranking(
        &self,
        run: &gridsweep_library::Run,
        library: &Library,
        console: &Console,
    ) -> Result<()> {
        let format = self.output.format;
        let RankingTable { caption, table, fidelity } = library.ranking(run)?;
        console.with_fidelity(&fidelity, format, || {
            console.remark(format_args!("\n{caption}\n"), format)?;
            console.table(&table.view(), format)
        })?;
        let folder = quoted(&run.folder);
        console.note(format_args!(
            "\nNext: `gridsweep compare {folder}` or `gridsweep report {folder}`"
        ));
        Ok(())
    }
}
