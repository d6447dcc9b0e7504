//! A matrix of bandwidths. Its size is known, so what lies above it and to its left can only be
//! labels.

use gridsweep_core::{Result, require};
use gridsweep_input::{
    MAX_TITLE_ROWS, Numbers, Row, Source, folded, is_infinity, is_missing, looks_numeric,
};

use crate::Bandwidth;
use crate::tables::pair_bandwidths;

/// Reads the links of `machines` machines. If those have `names`, labels are matched to them.
pub(crate) fn read_links(source: &Source, machines: usize, names: &[String]) -> Result<Bandwidth> {
    source.read(|content| {
        let rows = content.into_rows()?;
        let mut numbers = Numbers::new(rows.separator());
        let mut rows = rows.take(machines + MAX_TITLE_ROWS).collect::<Result<Vec<Row>>>()?;
        let is_title = |row: &&Row| row.filled().len() == 1 && !looks_numeric(row.first());
        rows.drain(..rows.iter().take_while(is_title).count());

        let start = rows.iter().map(|row| row.filled().start).min().unwrap_or_default();
        let end = rows.iter().map(|row| row.filled().end).max().unwrap_or_default();
        let wrong_size = format!(
            "it has {} rows of {} cells, and {machines} machines need {machines} of {machines}, \
             with or without labels",
            rows.len(),
            end - start
        );
        let fits = |count| (machines..=machines + 1).contains(&count);
        require!(fits(rows.len()) && fits(end - start), "{wrong_size}");
        let first = end - machines;
        let (heading, body) = rows.split_at(rows.len() - machines);
        let receivers = Vec::from_iter(heading.iter().flat_map(|row| row.cells(first..end)));
        let senders = Vec::from_iter(body.iter().flat_map(|row| row.cells(start..first)));
        require!(are_labels(&receivers) && are_labels(&senders), "{wrong_size}");

        let mut order = Vec::from_iter(names.iter().map(String::as_str));
        if positions(&receivers, &order).is_none() && positions(&senders, &order).is_none() {
            order.clone_from(&receivers);
        }
        let columns = positions(&receivers, &order).or_else(|| positions(&senders, &order));
        let columns = columns.unwrap_or_else(|| (0..machines).collect());
        let lines = positions(&senders, &order).unwrap_or_else(|| columns.clone());
        let mut values = Vec::new();
        for row in lines.into_iter().map(|position| &body[position]) {
            for cell in columns.iter().map(|position| row.cell(first + position)) {
                // The diagonal is often left open, and the check refuses a 0 anywhere else.
                let is_open = is_missing(cell) || is_infinity(cell);
                let what = "a bandwidth";
                values.push(if is_open { 0.0 } else { numbers.parse(cell, row.line, what)? });
            }
        }
        numbers.finish()?;
        pair_bandwidths(values, machines, machines)
    })
}

/// Whether cells are names, or count from 0 or 1. Other numbers belong to a larger matrix.
fn are_labels(cells: &[&str]) -> bool {
    let counts_from =
        |first: usize| (first..).zip(cells).all(|(count, cell)| cell.parse() == Ok(count));
    !cells.iter().any(|cell| looks_numeric(cell)) || counts_from(0) || counts_from(1)
}

/// Where each name is among the labels, if those are just these names.
fn positions(labels: &[&str], names: &[&str]) -> Option<Vec<usize>> {
    let mut unused: std::collections::HashMap<String, usize> =
        labels.iter().map(|label| folded(label)).zip(0..).collect();
    let found =
        names.iter().map(|name| unused.remove(&folded(name))).collect::<Option<Vec<_>>>()?;
    (!found.is_empty() && found.len() == labels.len()).then_some(found)
}
