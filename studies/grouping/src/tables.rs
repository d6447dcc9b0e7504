//! An instance as tables.

use std::collections::HashSet;

use gridsweep_core::tables::{Table, Tables};
use gridsweep_core::{Result, require};

use crate::availability::PERIODS;
use crate::files::{admit, check_fit, checked_job};
use crate::problem::{MAX_AMOUNT, MAX_JOBS, MAX_RESOURCES};
use crate::scenario::most_memory;
use crate::study::Instance;
use crate::{Availability, Job, Problem, Resource};

const ANY: std::ops::RangeInclusive<f64> = f64::NEG_INFINITY..=f64::INFINITY;

pub(crate) fn of(instance: &Instance) -> Tables {
    let Instance { problem, availability, job_names, .. } = instance;
    let mut jobs = job_table(&problem.jobs);
    if job_names.iter().any(|name| !name.is_empty()) {
        jobs = jobs.with_text("name", job_names.iter());
    }
    let names = problem.resources.iter().map(|resource| &resource.name);
    let resources = resource_table(&problem.resources).with_text("name", names);

    let mut tables = vec![jobs, resources];
    let mut settings = Table::new("settings").with_numbers("dispatch_overhead", [problem.overhead]);
    let shares = availability.shares();
    if !shares.is_empty() {
        settings = settings.with_numbers("load_period", [availability.period]);
        tables.push(Table::matrix("availability", shares, problem.resources.len()));
    }
    tables.push(settings);
    Tables(tables)
}

pub(crate) fn job_table(jobs: &[Job]) -> Table {
    table_of("jobs", Job::COLUMNS, jobs.iter().map(Job::values))
}

pub(crate) fn resource_table(resources: &[Resource]) -> Table {
    table_of("resources", Resource::COLUMNS, resources.iter().map(Resource::values))
}

fn table_of<const N: usize>(
    name: &str,
    columns: [&str; N],
    rows: impl Iterator<Item = [f64; N]> + Clone,
) -> Table {
    let mut table = Table::new(name);
    for (position, column) in columns.into_iter().enumerate() {
        table = table.with_numbers(column, rows.clone().map(|row| row[position]));
    }
    table
}

/// Gives an instance that has no lower bound yet.
pub(crate) fn read(tables: &Tables) -> Result<Instance> {
    tables.check_names(&["jobs", "resources", "availability", "settings"])?;
    let resources = read_resources(tables.get("resources")?)?;
    let table =
        tables.get("jobs")?.checked(1..=MAX_JOBS, &[&Job::COLUMNS[..], &["name"]].concat())?;
    let job_names = if table.has("name") { table.text("name")? } else { Vec::new() };
    let most_memory = most_memory(&resources);
    let mut jobs = Vec::new();
    for (row, [length, data, memory, priority]) in rows(table, Job::COLUMNS)?.enumerate() {
        let job = Job { length, data, memory, priority };
        let job = check_fit(&job, "", row, most_memory).and(checked_job(job));
        jobs.push(job.map_err(|error| table.fault(row, error))?);
    }

    let settings = tables.get("settings")?.checked(1..=1, &["dispatch_overhead", "load_period"])?;
    let overhead = settings.numbers("dispatch_overhead", 0.0..=MAX_AMOUNT)?[0];
    let mut availability = Availability::default();
    if let Some(table) = tables.find("availability") {
        let count = resources.len();
        require!(
            [table.rows(), table.width()] == [PERIODS, count],
            "availability needs {PERIODS} rows, and a column for each of the {count} resources"
        );
        // A share is a difference of sums, and so may be a rounding over 1.
        let shares = table.matrix_values(1e-4..=1.000_001)?;
        let period = settings.numbers("load_period", 1e-9..=MAX_AMOUNT)?[0];
        availability =
            Availability::new(count, period, |resource, at| shares[at * count + resource]);
    }
    let problem = Problem { jobs: jobs.into(), resources: resources.into(), overhead };
    Ok(Instance { problem, availability, job_names: job_names.into(), lower_bound: None })
}

fn read_resources(table: &Table) -> Result<Vec<Resource>> {
    let table = table.checked(1..=MAX_RESOURCES, &[&Resource::COLUMNS[..], &["name"]].concat())?;
    let mut names = if table.has("name") { table.text("name")? } else { Vec::new() }.into_iter();
    let mut taken = HashSet::new();
    let mut resources = Vec::new();
    for (row, values) in rows(table, Resource::COLUMNS)?.enumerate() {
        let [speed, bandwidth, memory, startup, price] = values;
        let name = names.next().unwrap_or_default();
        let mut resource = Resource { name, speed, bandwidth, memory, startup, price };
        admit(&mut resource, &mut taken).map_err(|error| table.fault(row, error))?;
        resources.push(resource);
    }
    Ok(resources)
}

/// Each row's numbers under these columns.
fn rows<const N: usize>(table: &Table, names: [&str; N]) -> Result<impl Iterator<Item = [f64; N]>> {
    let columns = names.iter().map(|name| table.numbers(name, ANY)).collect::<Result<Vec<_>>>()?;
    Ok((0..table.rows()).map(move |row| std::array::from_fn(|column| columns[column][row])))
}
