//! OLB, MET and MCT (Braun et al. 2001): map each task as it comes, by one look at the machines.
//!
//! Their rules are spelt out in [`crate::textbook`], and run by [`crate::kernels`].

use super::{BRAUN, Entry};
use crate::kernels::{self, Scratch};
use crate::{Problem, mapper};

pub(super) fn olb() -> Entry {
    entry("olb", "Each task in turn to the least load", kernels::olb)
}

pub(super) fn met() -> Entry {
    entry("met", "Each task to its least time, whatever the loads", kernels::met)
}

pub(super) fn mct() -> Entry {
    entry("mct", "Each task in turn to its least completion", kernels::mct)
}

fn entry(name: &str, summary: &'static str, plan: fn(&Problem, &Scratch) -> Vec<usize>) -> Entry {
    Entry::new(name, summary, move |_| {
        Ok(mapper(move |problem, context| plan(problem, &context.scratch)))
    })
    .citation(BRAUN)
    .cost("O(t·m)")
}
