//! An instance as tables.

use std::sync::Arc;

use gridsweep_core::tables::{Column, Table, Tables};
use gridsweep_core::{Result, require};
use gridsweep_mapping::{Machines, Problem as Matrix, Shape};

use crate::graph::MAX_EDGES;
use crate::problem::MAX_AMOUNT;
use crate::{Bandwidth, Edge, Graph, Instance, Network, Problem};

const SETTINGS: [&str; 3] = ["bandwidth", "latency", "contention"];

pub(crate) fn of(instance: &Instance) -> Tables {
    let Problem { graph, times, network } = &instance.problem;
    let mut tables = vec![matrix_table("times", times)];
    tables.extend(instance.estimated.as_ref().map(|it| matrix_table("estimates", &it.times)));
    if graph.edge_count() > 0 {
        tables.push(edge_table("edges", graph));
    }
    if !instance.names.is_empty() {
        tables.push(Table::list("names", Column::Text(instance.names.to_vec())));
    }
    let mut machines = Table::new("machines");
    for (name, rates) in Machines::rates_of(times) {
        machines = machines.with_numbers(name, rates.iter().copied());
    }
    if machines.width() > 0 {
        tables.push(machines);
    }

    let mut settings = Table::new("settings");
    match network.bandwidth() {
        Bandwidth::Uniform(all) => settings = settings.with_numbers("bandwidth", [*all]),
        Bandwidth::Pairs(pairs) => {
            tables.push(Table::matrix("bandwidth", &pairs[..], times.machines()))
        }
    }
    let settings = settings.with_numbers("latency", [network.latency()]);
    tables.push(settings.with_wholes("contention", [instance.contention]));
    Tables(tables)
}

pub(crate) fn matrix_table(name: &str, times: &Matrix) -> Table {
    Table::matrix(name, Vec::from_iter(times.rows().flatten().copied()), times.machines())
}

pub(crate) fn edge_table(name: &str, graph: &Graph) -> Table {
    Table::new(name)
        .with_wholes("from", graph.edges().map(|edge| edge.from))
        .with_wholes("to", graph.edges().map(|edge| edge.to))
        .with_numbers("data", graph.edges().map(|edge| edge.data))
}

/// Gives an instance that has no lower bound yet.
pub(crate) fn read(tables: &Tables) -> Result<Instance> {
    tables.check_names(&[
        "times",
        "estimates",
        "edges",
        "names",
        "machines",
        "bandwidth",
        "settings",
    ])?;
    let times = tables.get("times")?;
    let [tasks, machines] = [times.rows(), times.width()];
    let shape = Shape::new(tasks, machines)?;
    let mut rates = Machines::default();
    if let Some(table) = tables.find("machines") {
        let table = table.checked(machines..=machines, &Machines::RATES)?;
        rates = Machines::with_rates_in(table, MAX_AMOUNT)?;
    }

    let names = match tables.find("names") {
        Some(table) => table.checked(tasks..=tasks, &["names"])?.text("names")?,
        None => Vec::new(),
    };
    let edges = tables.find("edges").map(|table| read_edges(table, tasks)).transpose()?;
    let graph = Arc::new(Graph::new(tasks, edges.unwrap_or_default(), &names)?);

    let settings = tables.get("settings")?.checked(1..=1, &SETTINGS)?;
    let bandwidth = match tables.find("bandwidth") {
        Some(table) => {
            require!(!settings.has("bandwidth"), "`bandwidth` is both a table and a setting");
            let values = table.matrix_values(0.0..=f64::INFINITY)?;
            pair_bandwidths(values, table.width(), machines)
                .map_err(|error| error.at("bandwidth"))?
        }
        None => Bandwidth::Uniform(settings.numbers("bandwidth", 1e-100..=f64::INFINITY)?[0]),
    };
    let network =
        Network::new(machines, bandwidth, settings.numbers("latency", 0.0..=MAX_AMOUNT)?[0]);

    let problem_of = |table: &Table| {
        require!(
            [table.rows(), table.width()] == [tasks, machines],
            "{} is not {shape}",
            table.name
        );
        let times = Matrix::new(shape, table.matrix_values(0.0..=Matrix::MAX_TIME)?)?;
        Problem::new(graph.clone(), Arc::new(rates.equip(times)?), network.clone())
    };
    let problem = problem_of(times)?;
    let estimated = tables.find("estimates").map(problem_of).transpose()?;
    let contention = settings.wholes("contention", 0..=1)?[0] == 1;
    Ok(Instance::new(problem, estimated, contention, names.into()))
}

fn read_edges(table: &Table, tasks: usize) -> Result<Vec<Edge>> {
    let table = table.checked(0..=MAX_EDGES, &["from", "to", "data"])?;
    let from = table.wholes("from", 0..=tasks as i64 - 1)?;
    let to = table.wholes("to", 0..=tasks as i64 - 1)?;
    let data = table.numbers("data", 0.0..=Matrix::MAX_TIME)?;
    let edge = |row: usize| Edge { from: from[row] as u32, to: to[row] as u32, data: data[row] };
    Ok((0..table.rows()).map(edge).collect())
}

/// Checks a matrix of bandwidths that is in rows of `width`.
pub(crate) fn pair_bandwidths(
    values: Vec<f64>,
    width: usize,
    machines: usize,
) -> Result<Bandwidth> {
    let rows = values.len() / width;
    require!([rows, width] == [machines; 2], "it is {rows}x{width}, for {machines} machines");
    for (cell, bandwidth) in values.iter().enumerate() {
        let [from, to] = [cell / machines, cell % machines];
        require!(
            from == to || (1.0 / MAX_AMOUNT..=MAX_AMOUNT).contains(bandwidth),
            "row {}, column {}: a bandwidth is needed, from 1e-30 to 1e30",
            from + 1,
            to + 1
        );
    }
    Ok(Bandwidth::Pairs(values.into()))
}
