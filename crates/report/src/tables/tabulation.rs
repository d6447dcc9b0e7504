//! What every kind of table gives, and the parts that several share.

use std::io::{self, Write};

use gridsweep_analysis::{Table, Verdict};

use super::Typeset;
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

pub fn held<'a>(table: Table) -> WriteCsv<'a> {
    Box::new(move |out| table.view().write_csv(out))
}

/// The rows of `compare` for all chosen scenarios and algorithms.
pub fn verdict_rows<'a>(evidence: &Evidence<'_, 'a>) -> WriteCsv<'a> {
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
pub fn sign(verdict: Verdict) -> Option<char> {
    match verdict {
        Verdict::Better => Some('+'),
        Verdict::Worse => Some('−'),
        Verdict::Equivalent => Some('≈'),
        Verdict::Unresolved | Verdict::Incomplete | Verdict::NotComparable => None,
    }
}
