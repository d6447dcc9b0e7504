//! From a process's arguments to its exit status.

use std::ffi::OsString;

use anyhow::Result;
use clap::{CommandFactory, Parser};
use gridsweep_core::SimdLevel;
use gridsweep_library::Library;

use crate::commands::*;
use crate::console::{Console, PipeClosed};

/// Compare grid schedulers on thousands of paired instances.
#[derive(Parser)]
#[command(name = "gridsweep", version, after_help = "Example:\n  gridsweep run braun")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Which of the CPU's vector instructions to use. Results are the same on all
    #[arg(long, global = true, value_name = "LEVEL", default_value = "auto", display_order = 100)]
    #[arg(value_parser = SimdLevel::NAMES, ignore_case = true)]
    simd: String,
}

#[derive(clap::Subcommand)]
enum Command {
    Run(run::Run),
    List(list::List),
    Init(init::Init),
    Map(map::Map),
    Share(share::Share),
    Group(group::Group),
    Simulate(simulate::Simulate),
    Workflow(workflow::Workflow),
    Import(import::Import),
    Compare(compare::Compare),
    Tune(tune::Tune),
    Counterexample(counterexample::Counterexample),
    Report(report::Report),
    Paper(paper::Paper),
    Overhead(overhead::Overhead),
    Replay(replay::Replay),
    Verify(verify::Verify),
    Status(status::Status),
    Clean(clean::Clean),
    Slurm(slurm::Slurm),
    Completions(completions::Completions),
}

/// Runs the command line on `arguments`, the first of which is the program's name, and gives the
/// exit status.
pub fn command_line(library: Library, arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(usage) => {
            // If the stream is closed, there is nowhere to say so.
            let _ = usage.print();
            return usage.exit_code() as u8;
        }
    };
    let console = Console::new();
    let finished = cli.run(library.with_monitor(console.monitor()), &console);
    console.end_progress();
    match finished {
        Ok(()) => 0,
        Err(error) if error.is::<PipeClosed>() => 0,
        Err(error) => {
            console.note(format_args!("error: {error:#}"));
            1
        }
    }
}

impl Cli {
    fn run(self, mut library: Library, console: &Console) -> Result<()> {
        library.host.simd = SimdLevel::named(&self.simd)?;
        let library = &library;
        match self.command {
            Command::Run(command) => command.run(library, console),
            Command::List(command) => command.run(library, console),
            Command::Init(command) => command.run(library, console),
            Command::Map(command) => command.run(library, console),
            Command::Share(command) => command.run(library, console),
            Command::Group(command) => command.run(library, console),
            Command::Simulate(command) => command.run(library, console),
            Command::Workflow(command) => command.run(library, console),
            Command::Import(command) => command.run(library, console),
            Command::Compare(command) => command.run(library, console),
            Command::Tune(command) => command.run(library, console),
            Command::Counterexample(command) => command.run(library, console),
            Command::Report(command) => command.run(library, console),
            Command::Paper(command) => command.run(library, console),
            Command::Overhead(command) => command.run(library, console),
            Command::Replay(command) => command.run(library, console),
            Command::Verify(command) => command.run(library, console),
            Command::Status(command) => command.run(library, console),
            Command::Clean(command) => command.run(library, console),
            Command::Slurm(command) => command.run(library, console, self.simd),
            Command::Completions(command) => command.run(Self::command(), console),
        }
    }
}
