//! Longest first: take the tasks by falling mean time, and map each to its least completion.
//!
//! On identical machines this is the LPT rule (Graham 1969). A task's mean is over the machines on
//! which it can run.

use gridsweep_core::{first_least, positions_by_score};

use super::Entry;
use crate::magnify::Magnified;
use crate::problem::{allowed_machines, completions};
use crate::{Problem, mapper};

pub(super) fn entry() -> Entry {
    Entry::new("longest-first", "`mct`, with the tasks by falling mean time", |_| {
        Ok(mapper(|problem, _| longest_first(problem)))
    })
    .citation("Graham 1969")
    .cost("O(t·m + t·log t)")
    .memory(|_, size| 24 * size.items)
}

/// The plan of `longest-first`.
pub(crate) fn longest_first(problem: &Problem) -> Vec<usize> {
    // The mean of subnormal times would lose its digits.
    let magnified = Magnified::new(problem).problem;
    let order = positions_by_score(magnified.rows().map(|row| -mean_time(row)));

    let mut loads = problem.ready().to_vec();
    let mut plan = vec![0; problem.tasks()];
    for task in order {
        let (machine, completion) = first_least(completions(problem.row(task), &loads));
        loads[machine] = completion;
        plan[task] = machine;
    }
    plan
}

pub(super) fn mean_time(row: &[f64]) -> f64 {
    let total: f64 = allowed_machines(row).map(|machine| row[machine]).sum();
    total / allowed_machines(row).count() as f64
}
