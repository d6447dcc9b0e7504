//! The algorithms that weigh every ready task at each step. A task goes last on its machine.

use gridsweep_core::{checkpoint, first_least};

use crate::problem::{max, mean};
use crate::ranks::longest_to_end;
use crate::{Plan, Problem, Scheduler};

pub(super) fn min_min(problem: &Problem) -> Plan {
    plan(problem, |start, time| start + time, |_, finish| [finish, 0.0])
}

pub(super) fn max_min(problem: &Problem) -> Plan {
    plan(problem, |start, time| start + time, |_, finish| [-finish, 0.0])
}

pub(super) fn etf(problem: &Problem) -> Plan {
    let levels = longest_to_end(&problem.graph, problem.times.rows().map(mean).collect(), |_| 0.0);
    plan(problem, |start, _| start, |task, start| [start, -levels[task]])
}

/// The dynamic level is the static level - start + (median time - time), which falls with the
/// finish.
pub(super) fn dls(problem: &Problem) -> Plan {
    let medians = Vec::from_iter(problem.times.rows().map(median));
    let levels = longest_to_end(&problem.graph, medians.clone(), |_| 0.0);
    let key = |task: usize, finish| [finish - (levels[task] + medians[task]), 0.0];
    plan(problem, |start, time| start + time, key)
}

fn median(times: &[f64]) -> f64 {
    let mut sorted = times.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    (sorted[(times.len() - 1) / 2] + sorted[times.len() / 2]) / 2.0
}

/// A ready task, with its best machine as things stand.
struct Candidate {
    task: usize,
    /// When it has its data on each machine.
    ready: Vec<f64>,
    machine: usize,
    key: [f64; 2],
}

/// A task's best machine has the least `cost(start, time)`. The task with the least
/// `key(task, that cost)` goes next.
fn plan(
    problem: &Problem,
    cost: impl Fn(f64, f64) -> f64,
    key: impl Fn(usize, f64) -> [f64; 2],
) -> Plan {
    let graph = &problem.graph;
    let mut scheduler = Scheduler::new(problem);
    let mut ends = vec![0.0; problem.machines()];
    let mut waits_for = graph.parent_counts();
    let mut released = Vec::from_iter((0..graph.tasks()).filter(|&task| waits_for[task] == 0));
    let mut candidates: Vec<Candidate> = Vec::new();
    let mut changed = 0;
    for _ in 0..graph.tasks() {
        for task in released.drain(..) {
            let ready = scheduler.ready_times(task).to_vec();
            candidates.push(Candidate { task, ready, machine: changed, key: [0.0; 2] });
        }
        checkpoint(candidates.len());
        let mut best_position = 0;
        let mut least_key = [f64::INFINITY; 2];
        let mut best_task = 0;
        for (position, candidate) in candidates.iter_mut().enumerate() {
            // Only one machine has got worse, so only the tasks that chose it need to choose again.
            if candidate.machine == changed {
                let offers =
                    candidate.ready.iter().zip(&ends).zip(problem.times.row(candidate.task));
                let (machine, least) =
                    first_least(offers.map(|((&ready, &end), &time)| cost(max(ready, end), time)));
                candidate.machine = machine;
                candidate.key = key(candidate.task, least);
            }
            if (candidate.key, candidate.task) < (least_key, best_task) {
                best_position = position;
                least_key = candidate.key;
                best_task = candidate.task;
            }
        }
        let Candidate { task, ready, machine, .. } = candidates.swap_remove(best_position);
        scheduler.place(task, machine, max(ready[machine], ends[machine]));
        ends[machine] = scheduler.slots[task].finish;
        changed = machine;
        for child in graph.children(task) {
            waits_for[child.task] -= 1;
            if waits_for[child.task] == 0 {
                released.push(child.task);
            }
        }
    }
    scheduler.into_plan()
}
