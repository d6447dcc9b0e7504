//! `gridsweep compare`

use std::path::PathBuf;

use anyhow::Result;
use gridsweep_library::analysis::Comparison;
use gridsweep_library::{Library, TableView};

use crate::console::{Console, Format, wrapped};
use crate::flags::{Output, QuestionFlags};

/// Judge each algorithm against the baseline in each scenario, on paired instances
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    gridsweep compare results/braun --baseline sufferage --metric flowtime\n  \
    gridsweep compare results/backfilling --across load --baseline 0.7")]
pub struct Compare {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Give one row for each algorithm, over all scenarios
    #[arg(long, conflicts_with = "across")]
    overall: bool,
    #[command(flatten)]
    question: QuestionFlags,
    #[command(flatten)]
    output: Output,
}

impl Compare {
    pub fn run(self, library: &Library, console: &Console) -> Result<()> {
        let format = self.output.format;
        let results = library.load(&self.folder)?;
        if let Some(key) = self.question.across.clone() {
            let comparison = library.compare_across(&results, &key, &self.question.into())?;
            let findings = comparison.findings_across();
            return print(&comparison, comparison.table(), &findings, format, console);
        }
        let analysis = library.compare(&results, &self.question.into())?;
        let comparison = &analysis.comparison;
        let table = if self.overall {
            analysis.ranking.overall_table(comparison)
        } else {
            comparison.table()
        };
        print(comparison, table, &analysis.findings(), format, console)
    }
}

fn print(
    comparison: &Comparison,
    mut table: TableView,
    mut findings: &[String],
    format: Format,
    console: &Console,
) -> Result<()> {
    if comparison.fidelity.warning.is_some()
        && let Some(warning) = findings.split_off_first()
    {
        console.remark(format_args!("{}\n", wrapped(warning, "", "")), format)?;
    }
    if format == Format::Table {
        let has_many_baselines =
            comparison.across.as_ref().is_some_and(|across| across.common_baseline().is_none());
        table.retain_columns(|name| name != "metric" && (name != "baseline" || has_many_baselines));
        table.drop_empty_columns();
        let baseline = comparison.baseline_words();
        console.line(format_args!("{} against {baseline}\n", comparison.metric.name))?;
    }
    console.table(&table, format)?;
    for finding in findings {
        console.remark(format_args!("\n{}", wrapped(finding, "", "")), format)?;
    }
    Ok(())
}
