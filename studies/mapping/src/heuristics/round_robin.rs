//! Round robin: deal the tasks round the machines, whatever their times.
//!
//! A task skips the machines on which it cannot run, and the deal goes on from the machine after
//! the one that took it.

use super::Entry;
use crate::{Problem, mapper};

pub(super) fn entry() -> Entry {
    Entry::new("round-robin", "Each task in turn to the next machine", |_| {
        Ok(mapper(|problem, _| {
            let mut plan = vec![0; problem.tasks()];
            deal(problem, 0..problem.tasks(), &mut plan);
            plan
        }))
    })
    .cost("O(t)")
}

/// Deals the tasks in this order, and writes each one's machine into `plan`.
pub(crate) fn deal(problem: &Problem, tasks: impl Iterator<Item = usize>, plan: &mut [usize]) {
    let mut turns = (0..problem.machines()).cycle();
    for task in tasks {
        let machine = turns.find(|&machine| problem.allows(task, machine));
        plan[task] = machine.expect("the turns never end");
    }
}
