//! The kinds of table. Each turns results into rows for print, a caption, and its data.

mod best_known;
mod bounds;
mod leads;
mod overhead;
mod ranking;
mod significance;
mod tabulation;
mod typeset;
mod values;
mod values_data;

pub use best_known::BestKnown;
pub use overhead::{growth, timings};
pub use tabulation::Tabulation;
pub use typeset::{Column, Fit, Row, Typeset, TypesetCell};

use crate::document::{Outcome, TableKind};
use crate::evidence::Evidence;

/// A table of a run.
pub fn of_run<'a>(
    kind: TableKind,
    evidence: &Evidence<'_, 'a>,
    best_known: Option<&BestKnown>,
) -> Outcome<Tabulation<'a>> {
    match kind {
        TableKind::Values => values::values(evidence, best_known),
        TableKind::Verdicts => values::verdicts(evidence),
        TableKind::Tests => significance::tabulate(evidence),
        TableKind::Ranking => ranking::tabulate(evidence),
        TableKind::Growth | TableKind::Timings => unreachable!("those are of timings"),
    }
}
