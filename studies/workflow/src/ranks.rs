//! The lengths of paths through a graph, by which list schedulers order their tasks.

use gridsweep_core::checkpoint;

use crate::problem::{least, max, mean, min};
use crate::{Graph, Problem};

/// Each task's mean time, plus the greatest mean transfer time and rank of any child.
pub fn upward(problem: &Problem) -> Vec<f64> {
    let weights = problem.times.rows().map(mean).collect();
    longest_to_end(&problem.graph, weights, |data| problem.network.mean_transfer(data))
}

/// The longest path to each task's start, in mean times and mean transfer times.
pub fn downward(problem: &Problem) -> Vec<f64> {
    let mut ranks = vec![0.0; problem.tasks()];
    for &task in problem.graph.order() {
        let finish = ranks[task] + mean(problem.times.row(task));
        for child in problem.graph.children(task) {
            let arrival = finish + problem.network.mean_transfer(child.data);
            ranks[child.task] = max(ranks[child.task], arrival);
        }
    }
    ranks
}

/// The longest path from each task's start to the end, where an edge takes `transfer(data)`.
pub(crate) fn longest_to_end(
    graph: &Graph,
    mut weights: Vec<f64>,
    transfer: impl Fn(f64) -> f64,
) -> Vec<f64> {
    for &task in graph.order().iter().rev() {
        let rests = graph.children(task).iter().map(|it| transfer(it.data) + weights[it.task]);
        weights[task] += rests.fold(0.0, max);
    }
    weights
}

/// For each task on each machine, the time from its finish to the end, if no later task has to wait
/// for a machine. An edge between two machines takes `transfer(data)`.
pub(crate) fn optimistic_costs(problem: &Problem, transfer: impl Fn(f64) -> f64) -> Vec<f64> {
    let machines = problem.machines();
    let mut table = vec![0.0; problem.tasks() * machines];
    let mut from_start = vec![0.0; machines];
    for &task in problem.graph.order().iter().rev() {
        checkpoint(machines * (1 + problem.graph.parents(task).len()));
        for (machine, time) in problem.times.row(task).iter().enumerate() {
            from_start[machine] = table[task * machines + machine] + time;
        }
        let anywhere = least(&from_start);
        for parent in problem.graph.parents(task) {
            let elsewhere = anywhere + transfer(parent.data);
            let costs = &mut table[parent.task * machines..][..machines];
            for (cost, &here) in costs.iter_mut().zip(&from_start) {
                *cost = max(*cost, min(here, elsewhere));
            }
        }
    }
    table
}
