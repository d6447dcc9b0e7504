//! BPISG (Delavar, Khalili Boroujeni and Bayrampoor): Min-min, then one pass of moves.
//!
//! The paper leaves the order and the acceptance rule open. Here machines go by their Min-min
//! load, and their tasks in the order mapped. A task moves if it would complete elsewhere before
//! its own machine's load.

use gridsweep_core::Key;

use super::Entry;
use super::draft::{Draft, Order};
use crate::{Context, Problem, mapper};

const ORDER: Key<Order> = Key::word("order", "The order of machines, by load").or("ascending");

pub(super) fn entry() -> Entry {
    let summary = "`min-min`, then move each task that would complete sooner elsewhere";
    Entry::new("bpisg", summary, |parameters| {
        let order = parameters.get(&ORDER);
        Ok(mapper(move |problem, context| bpisg(problem, context, order)))
    })
    .parameters(&[ORDER])
    .citation("Delavar, Khalili Boroujeni and Bayrampoor")
    .cost("O(t·m·log t)")
    .reconstruction()
    .memory(Draft::memory)
}

fn bpisg(problem: &Problem, context: &mut Context, order: Order) -> Vec<usize> {
    let (mut draft, queues) = Draft::by_min_min(problem, context);
    for machine in draft.machines_by_load(order) {
        let mut tasks = &queues[machine];
        while let Some(rest) = draft.move_first_before(tasks, draft.loads[machine]) {
            tasks = rest;
        }
    }
    draft.assignment
}
