//! Min-mean and Improved Min-mean (Kamalam and Murali Bhaskaran 2010): Min-min, then unload the
//! machines above a level fixed at the mean load, or a little over it.
//!
//! The descriptions leave the order open. Here machines go by descending Min-min load, and their
//! tasks in the order mapped. A task moves if it would complete under the level elsewhere.

use gridsweep_core::{Key, Kind};

use super::Entry;
use super::draft::{Draft, Order};
use crate::magnify::Magnified;
use crate::{Context, Problem, mapper};

const SLACK: Key<f64> =
    Key::new("slack", Kind::Number(0.0, 100.0), "How far the level is above the mean").or("0.07");

pub(super) fn plain() -> Entry {
    let summary = "`min-min`, then move tasks off the machines above the mean load";
    described(Entry::new("min-mean", summary, |_| {
        Ok(mapper(|problem, context| min_mean(problem, context, 0.0)))
    }))
}

pub(super) fn improved() -> Entry {
    let summary = "`min-mean` with a level of (1 + slack) x the mean load";
    described(Entry::new("improved-min-mean", summary, |parameters| {
        let slack = parameters.get(&SLACK);
        Ok(mapper(move |problem, context| min_mean(problem, context, slack)))
    }))
    .parameters(&[SLACK])
}

/// Adds what the two entries share.
fn described(entry: Entry) -> Entry {
    entry
        .citation("Kamalam and Murali Bhaskaran 2010")
        .cost("O(t·m·log t)")
        .reconstruction()
        .memory(Draft::memory)
}

fn min_mean(problem: &Problem, context: &mut Context, slack: f64) -> Vec<usize> {
    // The mean of subnormal loads would lose its digits.
    let problem = Magnified::new(problem).problem;
    let (mut draft, queues) = Draft::by_min_min(&problem, context);
    let total_load: f64 = (0..problem.machines()).map(|machine| draft.loads[machine]).sum();
    let level = (1.0 + slack) * (total_load / problem.machines() as f64);
    for machine in draft.machines_by_load(Order::Descending) {
        let mut tasks = &queues[machine];
        while draft.loads[machine] > level
            && let Some(rest) = draft.move_first_before(tasks, level)
        {
            tasks = rest;
        }
    }
    draft.assignment
}
