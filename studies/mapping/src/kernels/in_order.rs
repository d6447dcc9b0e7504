//! The rules that map each task as it comes, by one look at 16 machines at a time.
//!
//! Each rule is a cost for a task on a machine, and the least cost wins. They are exact because
//! the costs are the twins' own, in `f64`, and a tie goes to the lowest machine.

use fearless_simd::{dispatch, prelude::*};
use gridsweep_core::Size;

use super::Scratch;
use super::columns::ROWS;
use super::group::{GROUP, Group, NEVER, StoredGroup};
use super::loads::{Loads, times_from};
use super::row_sort::SortedRows;
use crate::problem::greatest;
use crate::textbook::Switch;
use crate::{Problem, textbook};

/// With fewer machines than this, most lanes would be empty, and the twins are faster.
const FEW_MACHINES: usize = 6;

/// Loads that may lie on the stack or on the heap.
type BorrowedLoads<'a> = Loads<&'a mut [StoredGroup]>;

/// The plan of [`textbook::olb`].
pub fn olb(problem: &Problem, scratch: &Scratch) -> Vec<usize> {
    if problem.machines() < FEW_MACHINES {
        return textbook::olb(problem);
    }
    dispatch!(scratch.level, simd => in_order(problem, #[inline(always)] |_, times, loads| {
        loads.add_to_cheapest(simd, times, #[inline(always)] |times, loads| {
            only_where(simd, times, f64::MAX, loads)
        }).machine
    }))
}

/// The plan of [`textbook::met`].
pub fn met(problem: &Problem, scratch: &Scratch) -> Vec<usize> {
    if problem.machines() < FEW_MACHINES {
        return textbook::met(problem);
    }
    let idle = Loads::idle(problem);
    let mut assignment = vec![0; problem.tasks()];
    dispatch!(scratch.level, simd => {
        for (task, machine) in assignment.iter_mut().enumerate() {
            *machine = idle.soonest(simd, times_from(problem, task)).machine;
        }
    });
    assignment
}

/// The plan of [`textbook::mct`].
pub fn mct(problem: &Problem, scratch: &Scratch) -> Vec<usize> {
    if problem.machines() < FEW_MACHINES {
        return textbook::mct(problem);
    }
    dispatch!(scratch.level, simd => in_order(problem, #[inline(always)] |_, times, loads| {
        loads.add_to_soonest(simd, times).machine
    }))
}

/// The plan of [`textbook::switching`].
pub fn switching(problem: &Problem, mut switch: Switch, scratch: &Scratch) -> Vec<usize> {
    if problem.machines() < FEW_MACHINES {
        return textbook::switching(problem, switch);
    }
    let mut busiest = greatest(problem.ready());
    dispatch!(scratch.level, simd => in_order(problem, #[inline(always)] |_, times, loads| {
        let machine = if switch.uses_met(loads.least(simd), busiest) {
            add_to_fastest(simd, times, loads)
        } else {
            loads.add_to_soonest(simd, times).machine
        };
        busiest = busiest.max(loads[machine]);
        machine
    }))
}

/// The plan of [`textbook::kpb`]. A sorted copy of a row gives the slowest time that counts.
pub fn kpb(problem: &Problem, count: usize, scratch: &Scratch) -> Vec<usize> {
    if problem.tasks() < ROWS / 2 {
        return textbook::kpb(problem, count);
    }
    let mut sorted = SortedRows::new(problem.machines(), 1);
    let mut untied = Vec::new();
    dispatch!(scratch.level, simd => in_order(problem, #[inline(always)] |task, times, loads| {
        let mut times = times;
        if task % ROWS == 0 {
            sorted.sort(simd, times_from(problem, task));
        }
        let slowest = sorted.time(task % ROWS, count - 1);
        if count < problem.machines() && sorted.time(task % ROWS, count) == slowest {
            forbid_surplus(problem.row(task), slowest, count, &mut untied);
            times = &untied;
        }
        loads.add_to_cheapest(simd, times, #[inline(always)] |times, loads| {
            only_where(simd, times, slowest, times + loads)
        }).machine
    }))
}

/// The most bytes that [`kpb`] takes.
pub(crate) fn kpb_memory(size: Size) -> u64 {
    SortedRows::memory(size.resources)
}

/// Maps the tasks in order. `add` adds a task with these times to the loads, and gives its machine.
#[inline(always)]
fn in_order(
    problem: &Problem,
    mut add: impl FnMut(usize, &[f64], &mut BorrowedLoads) -> usize,
) -> Vec<usize> {
    let mut groups = Loads::new(problem).groups;
    let mut assignment = vec![0; problem.tasks()];
    let mut done = 0;
    // An array lets the compiler keep the only group in registers. The last few tasks are left for
    // later, since padding their times takes a call, which would put the group on the stack.
    if let [only] = groups[..] {
        let mut loads = Loads { groups: &mut [only][..] };
        while let Some(times) = times_from(problem, done).first_chunk::<GROUP>() {
            assignment[done] = add(done, times, &mut loads);
            done += 1;
        }
        groups[0] = loads.groups[0];
    }
    let mut loads = Loads { groups: &mut groups[..] };
    for (task, machine) in assignment.iter_mut().enumerate().skip(done) {
        *machine = add(task, times_from(problem, task), &mut loads);
    }
    assignment
}

#[inline(always)]
fn add_to_fastest<S: Simd>(simd: S, times: &[f64], loads: &mut BorrowedLoads) -> usize {
    let choice = loads.add_to_cheapest(
        simd,
        times,
        #[inline(always)]
        |times, loads| only_where(simd, loads, f64::MAX, times),
    );
    choice.machine
}

/// `costs` where `values` are at most `limit`, and infinity elsewhere.
#[inline(always)]
fn only_where<S: Simd>(simd: S, values: Group<S>, limit: f64, costs: Group<S>) -> Group<S> {
    values.at_most(limit).select(costs, Group::load(simd, &NEVER))
}

/// Copies a row to `untied`, and breaks the tie among the machines whose time equals `slowest`. The
/// lowest of them stay, until `count` machines are at least that fast, and the rest are forbidden.
#[inline(always)]
fn forbid_surplus(row: &[f64], slowest: f64, count: usize, untied: &mut Vec<f64>) {
    let mut counted = row.iter().filter(|&&time| time < slowest).count();
    untied.resize(row.len().next_multiple_of(GROUP), f64::INFINITY);
    for (copy, &time) in untied.iter_mut().zip(row) {
        counted += usize::from(time == slowest);
        let is_surplus = (time == slowest) & (counted > count);
        *copy = std::hint::select_unpredictable(is_surplus, f64::INFINITY, time);
    }
}
