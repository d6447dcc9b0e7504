//! A user's tables of arrays, as the data that stands in for a study's files.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use gridsweep::core::{find_named, require};
use gridsweep::grid::{LoggedJob, Trace};
use gridsweep::grouping::{Job, Jobs, Resource, Resources};
use gridsweep::{Error, Result};

/// Columns by name.
pub type Table = BTreeMap<String, Vec<f64>>;

/// The study's own form of a table that is given for the scenario key `key`.
pub fn data_for(key: &str, table: &Table) -> Result<Arc<dyn Any + Send + Sync>> {
    Ok(match key {
        "jobs_file" => Arc::new(jobs(table).map_err(|error| error.at("`jobs`"))?),
        "resources_file" => Arc::new(resources(table).map_err(|error| error.at("`resources`"))?),
        "trace" => Arc::new(trace(table).map_err(|error| error.at("`jobs`"))?),
        _ => return Err(Error::new(format!("`{key}` cannot be given as arrays"))),
    })
}

fn jobs(table: &Table) -> Result<Jobs> {
    let usual = Job::default();
    let rows = rows(table, Job::COLUMNS, 1)?;
    let jobs = rows.into_iter().map(|[length, data, memory, priority]| Job {
        length: length.unwrap_or(usual.length),
        data: data.unwrap_or(usual.data),
        memory: memory.unwrap_or(usual.memory),
        priority: priority.unwrap_or(usual.priority),
    });
    Jobs::new(jobs.collect(), Vec::new())
}

fn resources(table: &Table) -> Result<Resources> {
    let usual = Resource::default();
    let rows = rows(table, Resource::COLUMNS, 1)?;
    let resources = rows.into_iter().map(|[speed, bandwidth, memory, startup, price]| Resource {
        name: String::new(),
        speed: speed.unwrap_or(usual.speed),
        bandwidth: bandwidth.unwrap_or(usual.bandwidth),
        memory: memory.unwrap_or(usual.memory),
        startup: startup.unwrap_or(usual.startup),
        price: price.unwrap_or(usual.price),
    });
    Resources::new(resources.collect())
}

fn trace(table: &Table) -> Result<Trace> {
    let rows = rows(table, ["submit", "run", "width", "estimate", "user"], 3)?;
    let users: Vec<String> =
        rows.iter().map(|[.., user]| user.unwrap_or(0.0).to_string()).collect();
    let mut jobs = Vec::new();
    for (id, ([submit, run, width, estimate, _], user)) in (0..).zip(rows.iter().zip(&users)) {
        let [submit, run, width, estimate] =
            [submit, run, width, estimate].map(|it| it.unwrap_or(0.0));
        jobs.push(LoggedJob { id, submit, run, estimate, width, user, home: "" });
    }
    Trace::new(jobs)
}

/// Each row's values under `names`, of which the first `required` must be in the table. Any other
/// column is refused, since it would be ignored.
fn rows<const N: usize>(
    table: &Table,
    names: [&str; N],
    required: usize,
) -> Result<Vec<[Option<f64>; N]>> {
    let count = table.values().next().map_or(0, Vec::len);
    let mut columns = [None; N];
    for (name, values) in table {
        require!(
            values.len() == count,
            "`{name}` has {} values, and another has {count}",
            values.len()
        );
        columns[find_named("column", name, names)?] = Some(values);
    }
    for (name, column) in names.iter().zip(columns).take(required) {
        require!(column.is_some(), "the column `{name}` is missing");
    }
    Ok((0..count).map(|row| columns.map(|column| Some(column?[row]))).collect())
}
