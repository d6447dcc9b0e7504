//! The algorithms that fix the order of the tasks before they place any.

use gridsweep_core::first_least;

use crate::problem::{max, mean};
use crate::score::total_times;
use crate::{Plan, Problem, Scheduler, ranks};

pub(super) fn heft(problem: &Problem) -> Plan {
    Scheduler::earliest_finish(problem, &problem.graph.order_by(&ranks::upward(problem)))
}

pub(super) fn cpop(problem: &Problem) -> Plan {
    let upward = ranks::upward(problem);
    let path = critical_path(problem, &upward);
    let (path_machine, _) = first_least(total_times(problem, path.iter().copied()));
    let mut is_critical = vec![false; problem.tasks()];
    for task in path {
        is_critical[task] = true;
    }
    let ranks = upward.iter().zip(ranks::downward(problem));
    let priorities = Vec::from_iter(ranks.map(|(upward, downward)| upward + downward));
    let mut scheduler = Scheduler::new(problem);
    for task in problem.graph.order_by(&priorities) {
        if is_critical[task] {
            scheduler.place_on(task, path_machine);
        } else {
            scheduler.place_best(task, |_, start, time| start + time);
        }
    }
    scheduler.into_plan()
}

/// The first of the longest paths. It follows the edges that gave the ranks, since rounding makes
/// the priorities along a path differ.
fn critical_path(problem: &Problem, upward: &[f64]) -> Vec<usize> {
    let graph = &problem.graph;
    let of_entry =
        |task| if graph.parents(task).is_empty() { -upward[task] } else { f64::INFINITY };
    let (entry, _) = first_least((0..graph.tasks()).map(of_entry));
    let next = |&task: &usize| {
        let children = graph.children(task);
        let rests =
            children.iter().map(|it| problem.network.mean_transfer(it.data) + upward[it.task]);
        children.get(first_least(rests.map(|rest| -rest)).0).map(|child| child.task)
    };
    std::iter::successors(Some(entry), next).collect()
}

pub(super) fn peft(problem: &Problem) -> Plan {
    let costs = ranks::optimistic_costs(problem, |data| problem.network.mean_transfer(data));
    let rows = Vec::from_iter(costs.chunks_exact(problem.machines()));
    let mut scheduler = Scheduler::new(problem);
    for task in problem.graph.order_by(&Vec::from_iter(rows.iter().map(|row| mean(row)))) {
        scheduler.place_best(task, |machine, start, time| start + time + rows[task][machine]);
    }
    scheduler.into_plan()
}

/// A task's latest start is the critical path less its upward rank. Ties go by the child whose
/// latest start is earliest.
pub(super) fn mcp(problem: &Problem) -> Plan {
    let upward = ranks::upward(problem);
    let of_children =
        |task| problem.graph.children(task).iter().map(|it| upward[it.task]).fold(0.0, max);
    let mut wishes = Vec::from_iter(0..problem.tasks());
    // Ranks are not negative, so their inverted bits sort from the highest down.
    wishes
        .sort_by_cached_key(|&task| [upward[task], of_children(task)].map(|rank| !rank.to_bits()));
    let mut scheduler = Scheduler::new(problem);
    for task in problem.graph.follow(&wishes) {
        scheduler.place_best(task, |_, start, _| start);
    }
    scheduler.into_plan()
}

pub(super) fn fastest_machine(problem: &Problem) -> Plan {
    let (machine, _) = first_least(total_times(problem, 0..problem.tasks()));
    let mut scheduler = Scheduler::new(problem);
    for &task in problem.graph.order() {
        scheduler.place(task, machine, scheduler.timelines[machine].end);
    }
    scheduler.into_plan()
}
