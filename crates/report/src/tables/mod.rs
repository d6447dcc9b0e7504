//! The kinds of table. Each turns results into rows for print, a caption, and its data.

mod overhead;
mod ranking;
mod significance;
mod typeset;
mod values;
mod values_data;

use std::io::{self, Write};

use gridsweep_analysis::{Table, Verdict};
pub use overhead::{growth, timings};
pub use typeset::{Column, Fit, Row, Typeset, TypesetCell};

use crate::document::{Outcome, TableKind};
use crate::evidence::Evidence;

/// Writes a table's data, which may be too long to hold.
pub type WriteCsv<'a> = Box<dyn Fn(&mut dyn Write) -> io::Result<()> + 'a>;

/// A table that is ready to be set.
pub struct Tabulation<'a> {
    pub title: String,
    pub typeset: Typeset,
    /// What stands under it.
    pub note: String,
    pub data: WriteCsv<'a>,
}

/// A table of a run.
pub fn of_run<'a>(kind: TableKind, evidence: &Evidence<'_, 'a>) -> Outcome<Tabulation<'a>> {
    match kind {
        TableKind::Values => values::values(evidence),
        TableKind::Verdicts => values::verdicts(evidence),
        TableKind::Tests => significance::tabulate(evidence),
        TableKind::Ranking => ranking::tabulate(evidence),
        TableKind::Growth | TableKind::Timings => unreachable!("those are of timings"),
    }
}

fn held<'a>(table: Table) -> WriteCsv<'a> {
    Box::new(move |out| table.view().write_csv(out))
}

/// The rows of `compare` for all chosen scenarios and algorithms.
fn verdict_rows<'a>(evidence: &Evidence<'_, 'a>) -> WriteCsv<'a> {
    let analysis = evidence.analysis.clone();
    let across = evidence.across.clone();
    let scenarios = evidence.subject.scenarios.clone();
    let algorithms = evidence.subject.algorithms.clone();
    Box::new(move |out| {
        let comparison = across.as_deref().unwrap_or(&analysis.comparison);
        let mut rows = Vec::new();
        for &scenario in &scenarios {
            let present = algorithms.iter().filter(|&&it| comparison.results.has(scenario, it));
            rows.extend(present.filter_map(|&algorithm| comparison.row(scenario, algorithm)));
        }
        comparison.table_of(rows).write_csv(out)
    })
}

/// The sign that stands for a verdict after a value. Whatever claims nothing has none.
fn sign(verdict: Verdict) -> Option<char> {
    match verdict {
        Verdict::Better => Some('+'),
        Verdict::Worse => Some('−'),
        Verdict::Equivalent => Some('≈'),
        Verdict::Unresolved | Verdict::Incomplete | Verdict::NotComparable => None,
    }
}
