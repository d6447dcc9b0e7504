//! `gridsweep report`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use gridsweep_library::{Library, ReportOptions};

use crate::console::Console;
use crate::flags::{QuestionFlags, parse_time};

/// Write a page of findings, with figures and LaTeX tables, into DIR/report
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridsweep report results/braun
  gridsweep report results/braun --metric flowtime    (goes into DIR/report/flowtime)")]
pub struct Report {
    /// The results folder of a `run`, an `overhead` or both
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write into this folder, in place of DIR/report
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    #[command(flatten)]
    question: QuestionFlags,
    /// For the share study's timings, find the sizes at which picks take 1% and 20% of this
    #[arg(long, value_name = "TIME", default_value = "1ms", value_parser = parse_time)]
    quantum: Duration,
}

impl Report {
    pub fn run(self, library: &Library, console: &Console) -> Result<()> {
        let Self { folder, out, question, quantum } = self;
        let across = question.across.clone();
        let options = ReportOptions { question: question.into(), across, quantum, out };
        console.line(library.report(&folder, &options)?.display())
    }
}
