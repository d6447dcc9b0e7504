//! Changes that a user gives, as rows of a pick, a client and its new weight.

use std::sync::Arc;

use gridsweep_core::{Error, Result, require};
use gridsweep_input::{
    Column, ColumnChoices, Record, Remarks, Source, TableFormat, on_line, read_table,
};

use crate::{Change, MAX_WEIGHT};

pub(crate) const MAX_CHANGES: usize = 1 << 24;
const COLUMNS: [Column; 3] =
    [Column::required("pick"), Column::required("client"), Column::required("weight")];
const TABLE: TableFormat = TableFormat { noun: "change", columns: &COLUMNS, limit: MAX_CHANGES };

/// One change as it is written.
pub(crate) struct Row {
    /// Its line or its row, for an error.
    pub place: usize,
    pub pick: u64,
    pub client: u64,
    pub weight: u64,
}

/// Puts the rows in order of picks, and tells joins from leaves and reweights. Changes before one
/// pick keep their order. `fault` gives an error its place.
pub(crate) fn of_rows(
    mut rows: Vec<Row>,
    clients: usize,
    picks: u64,
    fault: impl Fn(usize, Error) -> Error,
) -> Result<Arc<[(u64, Change)]>> {
    rows.sort_by_key(|row| row.pick);
    let mut is_present = vec![true; clients];
    let mut present = clients;
    let mut change_of = |&Row { pick, client, weight, .. }: &Row| {
        require!(pick < picks, "the picks are 0 to {}, not {pick}; --picks gives more", picks - 1);
        let client = client as usize;
        require!(client < clients, "the clients are 0 to {}, not {client}", clients - 1);
        require!(weight <= MAX_WEIGHT, "a weight is from 1 to 2^32, or 0 for a leave");
        let was_present = std::mem::replace(&mut is_present[client], weight > 0);
        present = present + usize::from(weight > 0) - usize::from(was_present);
        require!(present > 0, "the last client cannot leave; list another's return before this");
        require!(was_present || weight > 0, "client {client} has left already");
        Ok(match (was_present, weight) {
            (_, 0) => Change::Leave { client },
            (false, _) => Change::Join { client, weight },
            (true, _) => Change::Reweight { client, weight },
        })
    };
    let timed = |row: &Row| Ok((row.pick, change_of(row).map_err(|it| fault(row.place, it))?));
    rows.iter().map(timed).collect()
}

pub(crate) fn read(
    source: &Source,
    clients: usize,
    picks: u64,
    remarks: &mut Remarks,
) -> Result<Arc<[(u64, Change)]>> {
    let whole = |record: &mut Record, column: Column| -> Result<u64> {
        let number = record.amount(column, 0.0, 1e15)?.unwrap_or_default();
        let name = column.name;
        require!(number.fract() == 0.0, "line {}: `{name}` is not a whole number", record.line());
        Ok(number as u64)
    };
    source.read(|content| {
        let table = read_table(content.into_rows()?, TABLE, &ColumnChoices::default(), |record| {
            let [pick, client, weight] = COLUMNS.map(|column| whole(record, column));
            Ok(Row { place: record.line(), pick: pick?, client: client?, weight: weight? })
        })?;
        remarks.add_table(source.path(), &table, TABLE.noun);
        of_rows(table.items, clients, picks, on_line)
    })
}
