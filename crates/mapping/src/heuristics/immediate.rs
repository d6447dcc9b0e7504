//! OLB, MET and MCT (Braun et al. 2001): map each task as it comes, by one look at the machines.

use gridsweep_core::first_least;

use super::{BRAUN, Entry, in_order};
use crate::mapper;
use crate::problem::completions;

pub(super) fn olb() -> Entry {
    entry("olb", "Each task in turn to the least load", |_, loads| least(loads))
}

pub(super) fn met() -> Entry {
    entry("met", "Each task to its least time, whatever the loads", |row, _| least(row))
}

pub(super) fn mct() -> Entry {
    entry("mct", "Each task in turn to its least completion", soonest)
}

pub(super) fn least(values: &[f64]) -> usize {
    first_least(values.iter().copied()).0
}

pub(super) fn soonest(row: &[f64], loads: &[f64]) -> usize {
    first_least(completions(row, loads)).0
}

fn entry(
    name: &str,
    summary: &'static str,
    choose: impl Fn(&[f64], &[f64]) -> usize + Copy + Send + Sync + 'static,
) -> Entry {
    Entry::new(name, summary, move |_| Ok(mapper(move |problem, _| in_order(problem, choose))))
        .citation(BRAUN)
        .cost("O(t·m)")
}
