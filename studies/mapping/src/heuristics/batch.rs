//! Min-min, Max-min, Duplex and Sufferage: weigh all unmapped tasks before each decision.
//!
//! Their rules are spelt out in [`crate::textbook`], and run by [`crate::kernels`].

use super::{BRAUN, Entry, MAHESWARAN};
use crate::kernels::{self, by_priority_memory, min_min_memory, sufferage_memory};
use crate::shared::Rule;
use crate::{Context, Problem, Step, mapper};

pub(super) fn min_min() -> Entry {
    entry(
        "min-min",
        "Repeatedly map the task whose best completion is least",
        |problem, context| Step::assignment(&context.steps(Rule::MinMin, problem)),
    )
    .citation(BRAUN)
    .cost("O(t·m·log t)")
    .memory(|_, size| min_min_memory(size))
}

pub(super) fn max_min() -> Entry {
    entry(
        "max-min",
        "Repeatedly map the task whose best completion is greatest",
        |problem, context| Step::assignment(&context.steps(Rule::MaxMin, problem)),
    )
    .citation(BRAUN)
    .cost("O(t²·√m)")
    .memory(|_, size| by_priority_memory(size))
}

pub(super) fn duplex() -> Entry {
    entry("duplex", "The better of `min-min` and `max-min`; `min-min` on a tie", better_of_both)
        .citation(BRAUN)
        .cost("O(t²·√m)")
        .memory(|_, size| min_min_memory(size) + by_priority_memory(size))
}

pub(super) fn sufferage() -> Entry {
    let summary = "In passes: each task bids its second-best completion less its best for its best \
                   machine, and each machine takes its highest bidder";
    entry("sufferage", summary, |problem, context| {
        Step::assignment(&kernels::sufferage(problem, &mut context.scratch))
    })
    .citation(MAHESWARAN)
    .cost("O(t²·m)")
    .memory(|_, size| sufferage_memory(size))
}

pub(super) fn sufferage_single() -> Entry {
    let summary = "Sufferage that maps only the highest bidder of all in each round";
    entry("sufferage-single", summary, |problem, context| {
        Step::assignment(&kernels::sufferage_single(problem, &mut context.scratch))
    })
    .citation("Casanova et al. 2000")
    .cost("O(t²·√m)")
    .memory(|_, size| by_priority_memory(size))
}

fn better_of_both(problem: &Problem, context: &mut Context) -> Vec<usize> {
    let min_min = Step::assignment(&context.steps(Rule::MinMin, problem));
    let max_min = Step::assignment(&context.steps(Rule::MaxMin, problem));
    if problem.makespan(&max_min) < problem.makespan(&min_min) { max_min } else { min_min }
}

fn entry(
    name: &str,
    summary: &'static str,
    plan: fn(&Problem, &mut Context) -> Vec<usize>,
) -> Entry {
    Entry::new(name, summary, move |_| Ok(mapper(plan)))
}
