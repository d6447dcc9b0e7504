//! An instance as tables.

use std::sync::Arc;

use gridsweep_core::tables::{Table, Tables};
use gridsweep_core::{Result, require};

use crate::file::Machines;
use crate::{Problem, Shape};

/// The true times, those that algorithms see, and those that they see with `delays=ignore`. Each is
/// left out if it is the same as the one before.
const MATRICES: [&str; 3] = ["etc", "estimates", "estimates_without_delays"];
const MACHINES: &str = "machines";
pub(crate) const MACHINE_COLUMNS: [&str; 4] = {
    let [busy_watts, idle_watts, price_per_s] = Machines::RATES;
    ["ready", busy_watts, idle_watts, price_per_s]
};

/// The tables of the three [`MATRICES`].
pub(crate) fn of(problems: [&Arc<Problem>; 3]) -> Tables {
    let mut tables = Vec::new();
    for (position, problem) in problems.iter().enumerate() {
        if position == 0 || !Arc::ptr_eq(problem, problems[position - 1]) {
            tables.push(Table::matrix(MATRICES[position], &problem.times[..], problem.machines()));
        }
    }
    let mut machines = Table::new(MACHINES);
    for (name, values) in machine_columns(problems[0]) {
        machines = machines.with_numbers(name, values.iter().copied());
    }
    tables.push(machines);
    Tables(tables)
}

/// Those of the [`MACHINE_COLUMNS`] that are known.
pub(crate) fn machine_columns(problem: &Problem) -> impl Iterator<Item = (&str, &[f64])> {
    [("ready", &problem.ready[..])].into_iter().chain(Machines::rates_of(problem))
}

/// The three [`MATRICES`].
pub(crate) fn read(tables: &Tables) -> Result<[Arc<Problem>; 3]> {
    tables.check_names(&[&MATRICES[..], &[MACHINES]].concat())?;
    let times = read_problem(tables.get(MATRICES[0])?, tables)?;
    let or_same = |name: &str, earlier: &Arc<Problem>| {
        let Some(table) = tables.find(name) else { return Ok(earlier.clone()) };
        let shape = times.shape;
        let found = Shape::new(table.rows(), table.width())?;
        require!(found == shape, "{name} is {found}, and {} is {shape}", MATRICES[0]);
        read_problem(table, tables)
    };
    let estimates = or_same(MATRICES[1], &times)?;
    let without_delays = or_same(MATRICES[2], &estimates)?;
    Ok([times, estimates, without_delays])
}

fn read_problem(matrix: &Table, tables: &Tables) -> Result<Arc<Problem>> {
    let times = matrix.matrix_values(0.0..=f64::INFINITY)?;
    let mut problem = Shape::new(matrix.rows(), matrix.width())
        .and_then(|shape| Problem::new(shape, times))
        .map_err(|error| error.at(&matrix.name))?;
    if let Some(table) = tables.find(MACHINES) {
        let table = table.checked(problem.machines()..=problem.machines(), &MACHINE_COLUMNS)?;
        problem = Machines::with_rates_in(table, Problem::MAX_TIME)?.equip(problem)?;
        if table.has("ready") {
            problem = problem.with_ready(table.numbers("ready", 0.0..=Problem::MAX_TIME)?)?;
        }
    }
    Ok(Arc::new(problem))
}
