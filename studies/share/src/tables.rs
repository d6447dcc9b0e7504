//! An instance as tables.

use gridsweep_core::tables::{MAX_EXACT, Table, Tables};
use gridsweep_core::{Result, Seed, checkpoint, require};

use crate::scenario::MAX_PICKS;
use crate::script::{self, MAX_CHANGES, Row};
use crate::{Churn, MAX_CLIENTS, MAX_WEIGHT, Workload};

const CHANGE_COLUMNS: [&str; 3] = ["pick", "client", "weight"];

pub(crate) fn of(workload: &Workload) -> Result<Tables> {
    let mut changes = workload.script.to_vec();
    if workload.churn > 0.0 {
        require!(
            workload.churn * workload.picks as f64 <= 0.9 * MAX_CHANGES as f64,
            "its changes would be past the limit of 2^24 in a table"
        );
        let mut churn = Churn::new(workload.weights.clone(), workload.seed);
        for pick in 0..workload.picks {
            checkpoint(1);
            changes.extend(churn.change_with_chance(workload.churn).map(|change| (pick, change)));
        }
    }
    let rows = changes.iter().map(|&(pick, change)| (pick, change.client_and_weight()));
    Ok(Tables(vec![
        Table::new("clients").with_wholes("weight", workload.weights.iter().map(|&it| it as i64)),
        Table::new("changes")
            .with_wholes("pick", rows.clone().map(|(pick, _)| pick as i64))
            .with_wholes("client", rows.clone().map(|(_, (client, _))| client as i64))
            .with_wholes("weight", rows.map(|(_, (_, weight))| weight as i64)),
        Table::new("settings").with_wholes("picks", [workload.picks as i64]),
    ]))
}

pub(crate) fn read(tables: &Tables) -> Result<Workload> {
    tables.check_names(&["clients", "changes", "settings"])?;
    let clients = tables.get("clients")?.checked(1..=MAX_CLIENTS, &["weight"])?;
    let weights = clients.wholes("weight", 1..=MAX_WEIGHT as i64)?;
    let settings = tables.get("settings")?.checked(1..=1, &["picks"])?;
    let picks = settings.wholes("picks", 1..=MAX_PICKS as i64)?[0] as u64;
    let mut script = [].into();
    if let Some(table) = tables.find("changes") {
        let table = table.checked(0..=MAX_CHANGES, &CHANGE_COLUMNS)?;
        let [pick, client, weight] = CHANGE_COLUMNS.map(|name| table.wholes(name, 0..=MAX_EXACT));
        let [pick, client, weight] = [pick?, client?, weight?];
        let row = |place: usize| Row {
            place,
            pick: pick[place] as u64,
            client: client[place] as u64,
            weight: weight[place] as u64,
        };
        let rows = (0..table.rows()).map(row).collect();
        script = script::of_rows(rows, weights.len(), picks, |row, it| table.fault(row, it))?;
    }
    let weights = weights.into_iter().map(|weight| weight as u64).collect();
    Ok(Workload { weights, picks, churn: 0.0, seed: Seed(0), script })
}
