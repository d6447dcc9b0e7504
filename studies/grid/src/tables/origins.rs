//! What a trace knows of an instance's jobs, as columns of `jobs` and as the table `names`.

use gridsweep_core::Result;
use gridsweep_core::tables::{MAX_EXACT, Table};

use super::{MAX_USER, wholes_or};
use crate::files::{Origin, OriginNames};
use crate::world::MAX_TIME;

const KINDS: [&str; 3] = ["user", "account", "partition"];

pub fn with_columns(jobs: Table, origins: &[Origin]) -> Table {
    if origins.is_empty() {
        return jobs;
    }
    jobs.with_wholes("id", origins.iter().map(|origin| origin.id))
        .with_wholes("recorded_wait", origins.iter().map(|origin| origin.wait))
        .with_wholes("account", origins.iter().map(|origin| origin.account))
        .with_wholes("partition", origins.iter().map(|origin| origin.partition))
}

pub fn read(jobs: &Table) -> Result<Vec<Origin>> {
    if !jobs.has("id") && !jobs.has("recorded_wait") {
        return Ok(Vec::new());
    }
    let ids = if jobs.has("id") { jobs.wholes("id", -MAX_EXACT..=MAX_EXACT)? } else { Vec::new() };
    let waits = wholes_or(jobs, "recorded_wait", -1..=MAX_TIME, -1)?;
    let accounts = wholes_or(jobs, "account", 0..=MAX_USER, 0)?;
    let partitions = wholes_or(jobs, "partition", 0..=MAX_USER, 0)?;
    let origin = |row: usize| Origin {
        id: ids.get(row).copied().unwrap_or(row as i64),
        wait: waits[row],
        account: accounts[row] as u32,
        partition: partitions[row] as u32,
        asked: 0,
    };
    Ok((0..jobs.rows()).map(origin).collect())
}

/// The names of each kind, in the order of their numbers.
pub fn names_table(names: &OriginNames) -> Table {
    let lists = || KINDS.into_iter().zip([&names.users, &names.accounts, &names.partitions]);
    Table::new("names")
        .with_text("kind", lists().flat_map(|(kind, names)| names.iter().map(move |_| kind)))
        .with_text("name", lists().flat_map(|(_, names)| names))
}

pub fn read_names(table: Option<&Table>) -> Result<OriginNames> {
    let mut lists = [const { Vec::new() }; 3];
    if let Some(table) = table {
        let table = table.checked(0..=3 * MAX_USER as usize, &["kind", "name"])?;
        for (row, (kind, name)) in table.text("kind")?.iter().zip(table.text("name")?).enumerate() {
            let Some(list) = KINDS.iter().position(|known| known == kind) else {
                return Err(table.fault(row, "`kind` is not user, account or partition"));
            };
            lists[list].push(name);
        }
    }
    let [users, accounts, partitions] = lists;
    Ok(OriginNames { users, accounts, partitions })
}
