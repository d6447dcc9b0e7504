//! The test behind each verdict: a row for each scenario and algorithm.

use gridsweep_analysis::number::grouped;
use gridsweep_analysis::{Cell, Verdict};

use super::ranking::{estimate_columns, estimate_entries};
use super::tabulation::{Tabulation, verdict_rows};
use super::{Column, Typeset, TypesetCell};
use crate::document::Outcome;
use crate::evidence::Evidence;

/// The most rows in the table. Scenarios that would take it past this are left out.
const MAX_ROWS: usize = 1000;

pub fn tabulate<'a>(evidence: &Evidence<'_, 'a>) -> Outcome<Tabulation<'a>> {
    let subject = evidence.subject;
    let comparison = evidence.comparison();
    let measure = evidence.measure(true);
    let rivals = evidence.rivals()?;
    let scenarios = subject.first(subject.scenarios.clone(), MAX_ROWS / rivals.len(), "scenarios");
    let names = subject.wording.scenarios(&subject.scenarios).names(&scenarios);

    let mut columns = vec![Column::text("Scenario"), Column::text("Algorithm")];
    columns.extend(estimate_columns(&measure));
    columns.extend([
        Column::number("Wins/ties/losses"),
        Column::number("Adjusted p"),
        Column::text("Verdict"),
    ]);
    let mut table = Typeset { columns, key_columns: 2, rows: Vec::new() };
    for (&scenario, name) in scenarios.iter().zip(&names) {
        for &algorithm in rivals.iter().filter(|&&it| comparison.results.has(scenario, it)) {
            let Some(row) = comparison.row(scenario, algorithm) else { continue };
            let record = comparison.record(row);
            let reading = evidence.reading(&measure, scenario, algorithm);
            let is_incomplete = reading.is_some_and(|reading| reading.is_incomplete);
            let counts =
                [record.wins, record.ties, record.losses].map(|count| grouped(count as u64));
            let mut entries = vec![
                name.as_str().into(),
                TypesetCell::from(subject.name(algorithm)).bold(subject.is_emphasized(algorithm)),
            ];
            entries.extend(estimate_entries(&measure, reading));
            entries.extend([
                counts.join("/").into(),
                TypesetCell::or_none(
                    record.p_holm.map(|p| Cell::PValue(p).shown().replace('-', "−")),
                ),
                if is_incomplete { Verdict::Incomplete } else { record.verdict }.word().into(),
            ]);
            table.push(entries);
        }
    }
    let title = format!("{}, with each test", measure.label());
    let family = if evidence.comparison().across.is_some() {
        "tests of conditions"
    } else {
        "experiment's tests"
    };
    let note = subject.footnote(&format!(
        "Each p is adjusted by Holm's method over all of the {family}. Better or worse needs a p \
         under 0.05 and an interval clear of no change. Intervals are widened where most pairs tie."
    ));
    Ok(Tabulation { title, typeset: table, note, data: verdict_rows(evidence) })
}
