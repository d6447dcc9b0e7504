//! The tables of what `overhead` measured.

use gridsweep_analysis::number::{duration, grouped};
use gridsweep_analysis::{Growth, growth_table, timing_table};
use gridsweep_store::overhead::EMPTY;

use super::tabulation::{Tabulation, held};
use super::{Column, Typeset, TypesetCell};
use crate::document::Outcome;
use crate::timings::Timings;
use crate::wording::{capitalized, fixed};

/// The shares of a quantum, in percent, that the table gives the sizes for.
const PERCENTS: [f64; 2] = [1.0, 20.0];
const MAX_ROWS: usize = 1000;

/// Each algorithm's exponent and, in a study that has a quantum, where its cost gets too high.
pub fn growth<'a>(timings: &Timings) -> Outcome<Tabulation<'a>> {
    let subject = timings.subject;
    let design = subject.design;
    let quantum = subject.request.quantum()?;
    let overhead = timings.chosen();
    let size = subject.wording.key(&design.size_key);
    let percents: &[f64] = if design.has_quantum { &PERCENTS } else { &[] };

    let mut table = with_keys(timings);
    table.columns.push(Column::number("Exponent"));
    for percent in percents {
        table.columns.push(Column::number(format!("{} at {percent}%", capitalized(&size))));
    }
    let mut growths = Growth::all(&overhead);
    growths.retain(|growth| growth.algorithm != EMPTY);
    for growth in subject.first(growths, MAX_ROWS, "rows") {
        let mut entries = keys(timings, growth.series, growth.algorithm);
        entries.push(TypesetCell::or_none(growth.exponent().map(|exponent| fixed(exponent, 2))));
        for percent in percents {
            let crossing = growth.crossing(percent / 100.0 * quantum.as_nanos() as f64);
            entries.push(TypesetCell::or_none(crossing.map(|crossing| crossing.to_string())));
        }
        table.push(entries);
    }

    let operation = &design.operation;
    let mut legend =
        "The exponent is the slope of log time against log size, over the three largest sizes."
            .to_owned();
    if design.has_quantum {
        let quantum = duration(quantum.as_nanos() as f64);
        legend += &format!(
            " The other columns say where one {operation} takes that share of a {quantum} quantum."
        );
    }
    let title = format!("Growth of the time for one {operation}");
    let data = held(growth_table(&overhead, quantum));
    Ok(Tabulation { title, typeset: table, note: subject.footnote(&legend), data })
}

/// Each timing's mean and percentiles.
pub fn timings<'a>(timings: &Timings) -> Outcome<Tabulation<'a>> {
    let subject = timings.subject;
    let overhead = timings.chosen();
    let mut table = with_keys(timings);
    table.columns.push(Column::number(capitalized(&subject.wording.key(&subject.design.size_key))));
    table.key_columns += 1;
    let headings = ["Mean", "Median", "99th percentile", "99.9th percentile", "Maximum"];
    table.columns.extend(headings.map(Column::number));
    for timing in subject.first(overhead.timings.iter().collect(), MAX_ROWS, "rows") {
        let mut entries = keys(timings, &timing.series, &timing.algorithm);
        entries.push(grouped(timing.size).into());
        match &timing.result {
            Ok(times) => {
                let figures =
                    [Some(times.mean.value), times.p50, times.p99, times.p999, Some(times.max)];
                entries.extend(figures.map(|time| TypesetCell::or_none(time.map(duration))));
            }
            Err(failure) => entries.push(failure.status.as_str().into()),
        }
        entries.resize(table.columns.len(), TypesetCell::default());
        table.push(entries);
    }
    let title = format!("Time for one {}", subject.design.operation);
    let legend = "Percentiles include a reading of the clock, and are left out where there are \
                  too few samples.";
    Ok(Tabulation {
        title,
        typeset: table,
        note: subject.footnote(legend),
        data: held(timing_table(&overhead)),
    })
}

/// A table with only the columns that [`keys`] fills.
fn with_keys(timings: &Timings) -> Typeset {
    let series = (timings.series.len() > 1).then(|| Column::text("Scenarios"));
    let columns: Vec<Column> = series.into_iter().chain([Column::text("Algorithm")]).collect();
    Typeset { key_columns: columns.len(), columns, rows: Vec::new() }
}

fn keys(timings: &Timings, series: &str, label: &str) -> Vec<TypesetCell> {
    let name = TypesetCell::from(timings.name(label)).bold(timings.is_emphasized(label));
    (timings.series.len() > 1).then(|| series.into()).into_iter().chain([name]).collect()
}
