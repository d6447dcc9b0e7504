//! Tabu search after Braun et al. 2001: short hops to a local optimum, which becomes tabu, then a
//! long hop to a random plan that differs from every tabu one in at least half of its tasks.
//!
//! A short hop gives two tasks new machines. Only pairs that could lower the makespan are tried: a
//! task of the busiest machine goes to another, and a task from there goes anywhere. With any
//! other objective, the short hops are those of [`mixed_descent`].

use std::collections::VecDeque;

use gridsweep_core::{Declaration, Key, Kind, Settings, Size, keys};

use super::working_plan::{Exchange, WorkingPlan};
use super::{Entry, Method, Search, method, mixed_descent};
use crate::Problem;
use crate::heuristics::BRAUN;
use crate::problem::allowed_machines;

const MEMORY: Key<usize> =
    Key::new("memory", Kind::Whole(1, 10_000), "How many local optima stay tabu").or("100");
/// A long hop settles for any random plan after this many draws, since on a tiny instance every
/// plan may be near a tabu one.
const MAX_DRAWS: usize = 20;

pub(super) fn entry() -> Entry {
    method::entry::<Tabu>(
        "tabu",
        "Short hops to a local optimum, and long hops away from those found",
    )
    .citation(BRAUN)
    .reconstruction()
    .cost("O(1) an evaluation")
}

struct Tabu {
    /// How many local optima stay tabu.
    tenure: usize,
}

impl Method for Tabu {
    const KEYS: &'static [Declaration] = keys![MEMORY];

    fn new(parameters: &Settings) -> Self {
        Self { tenure: parameters.get(&MEMORY) }
    }

    fn run(&self, search: &mut Search) {
        let mut start = search.best.clone();
        let mut tabu = VecDeque::new();
        loop {
            let optimum = if search.lowers_makespan_alone() {
                hop_to_local_optimum(search, start)
            } else {
                mixed_descent::descend_from(search, start)
            };
            if !search.spend() {
                return;
            }
            tabu.push_front(optimum.machines().to_vec());
            tabu.truncate(self.tenure);
            start = long_hop(search, &tabu);
        }
    }

    /// A pair of moves reads two entries for each of its tasks.
    fn evaluation_work(&self, _: &Problem) -> usize {
        4
    }

    fn memory(&self, size: Size) -> u64 {
        8 * size.items * self.tenure as u64
    }
}

fn hop_to_local_optimum<'a>(search: &mut Search<'a>, start: Vec<usize>) -> WorkingPlan<'a> {
    let mut plan = WorkingPlan::new(search, start);
    plan.offer(search);
    while let Some(hop) = short_hop(search, &plan) {
        for exchange in hop.into_iter().flatten() {
            plan.apply(exchange);
        }
        plan.offer(search);
    }
    plan
}

/// A random plan that is far from every tabu one, if a few draws find one.
fn long_hop(search: &mut Search, tabu: &VecDeque<Vec<usize>>) -> Vec<usize> {
    for _ in 0..MAX_DRAWS {
        let plan = search.random_plan();
        if tabu.iter().all(|old| differ_in_half(old, &plan)) {
            return plan;
        }
    }
    search.random_plan()
}

fn differ_in_half(first: &[usize], second: &[usize]) -> bool {
    let differences = first.iter().zip(second).filter(|(a, b)| a != b).count();
    2 * differences >= first.len()
}

/// The first pair of moves that leaves its machines under the makespan. Quicker machines are tried
/// first. If one move is enough, there is no second.
fn short_hop(search: &mut Search, plan: &WorkingPlan) -> Option<[Option<Exchange>; 2]> {
    let problem = search.problem;
    let loads = plan.loads();
    let busiest = plan.busiest();
    let makespan = loads[busiest];
    for task in plan.tasks_in_turn(busiest, &mut search.rng) {
        let relieved_load = makespan - problem.time(task, busiest);
        if relieved_load >= makespan {
            continue;
        }
        for to in machines_by_time(problem.row(task)) {
            if to == busiest {
                continue;
            }
            if !search.spend() {
                return None;
            }
            let first = Some(Exchange { task, to, back: None });
            let raised_load = loads[to] + problem.time(task, to);
            if raised_load < makespan {
                return Some([first, None]);
            }
            for &other in plan.tasks_on(to) {
                if raised_load - problem.time(other, to) >= makespan {
                    continue;
                }
                if !search.spend_many(loads.len() as u64 - 1) {
                    return None;
                }
                let row = problem.row(other);
                let with_room = (0..loads.len()).filter(|&machine| {
                    let load = if machine == busiest { relieved_load } else { loads[machine] };
                    machine != to && load + row[machine] < makespan
                });
                if let Some(machine) = with_room.min_by_key(|&machine| row[machine].to_bits()) {
                    return Some([first, Some(Exchange { task: other, to: machine, back: None })]);
                }
            }
        }
    }
    None
}

/// The machines that a task with these times can run on, from the quickest.
fn machines_by_time(row: &[f64]) -> Vec<usize> {
    let mut machines: Vec<usize> = allowed_machines(row).collect();
    machines.sort_by_key(|&machine| row[machine].to_bits());
    machines
}
