//! K-percent best (Maheswaran et al. 1999): MCT among each task's fastest machines.
//!
//! A task may use max(1, floor(m x percent / 100)) machines. Of equally fast ones, the lower count.

use gridsweep_core::{Key, Kind};

use super::{Entry, MAHESWARAN, in_order};
use crate::{Problem, mapper};

const PERCENT: Key =
    Key::new("percent", Kind::Number(0.0, 100.0), "The share of machines to consider").or("20");

pub(super) fn entry() -> Entry {
    Entry::new("kpb", "`mct` among each task's fastest machines", |parameters| {
        let percent = parameters.get(&PERCENT);
        Ok(mapper(move |problem, _| kpb(problem, percent)))
    })
    .parameters(&[PERCENT])
    .citation(MAHESWARAN)
    .cost("O(t·m)")
}

fn kpb(problem: &Problem, percent: f64) -> Vec<usize> {
    let count = ((problem.machines() as f64 * percent / 100.0) as usize).max(1);
    let mut ranked = Vec::new();
    in_order(problem, |row, loads| {
        // Time, then machine, in one integer: times are never negative, so their bits sort alike.
        let rank = |time: f64, machine: usize| u128::from(time.to_bits()) << 64 | machine as u128;
        ranked.clear();
        ranked.extend(row.iter().enumerate().map(|(machine, &time)| rank(time, machine)));
        ranked.select_nth_unstable(count - 1);
        let fastest = ranked[..count].iter().map(|&rank| rank as u64 as usize);
        let soonest = fastest.map(|machine| rank(loads[machine] + row[machine], machine)).min();
        soonest.expect("at least one machine") as u64 as usize
    })
}
