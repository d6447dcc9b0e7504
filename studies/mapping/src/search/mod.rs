//! Algorithms that improve a plan until a budget runs out.
//!
//! Each is a [`Method`] in a file of its own, and works on a [`Search`], which holds the budget and
//! the best plan. [`method::entry`] gives all the same budgets, starts, objectives and curves.

mod a_star;
mod annealing;
mod ant_colony;
mod descent;
mod exact;
mod genetic;
mod method;
mod mixed_descent;
mod objective;
mod price;
mod random;
mod state;
mod swarm;
mod tabu;
mod working_plan;

pub(crate) use exact::{memory_to_prove, prove};
use method::Method;
use state::Search;

use crate::mapper::Entry;

pub(crate) fn entries() -> Vec<Entry> {
    let mut entries = vec![
        random::entry(),
        descent::entry(),
        annealing::entry(),
        tabu::entry(),
        genetic::genetic(),
        genetic::genetic_annealing(),
        a_star::entry(),
    ];
    entries.extend(swarm::entries());
    entries.extend([ant_colony::entry(), price::entry(), exact::entry()]);
    entries
}
