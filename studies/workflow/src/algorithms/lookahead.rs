//! HEFT with lookahead. A task is tried on each machine, and its children are placed after it as
//! HEFT would, without their parents that have no place yet. It goes where the last of them ends
//! soonest.

use gridsweep_core::first_least;

use crate::problem::max;
use crate::scheduler::ready_time;
use crate::timeline::Timeline;
use crate::{Plan, Problem, Scheduler, Slot, ranks};

pub(super) fn plan(problem: &Problem) -> Plan {
    let order = problem.graph.order_by(&ranks::upward(problem));
    let mut turns = vec![0; problem.tasks()];
    for (turn, &task) in order.iter().enumerate() {
        turns[task] = turn;
    }
    let scheduler = Scheduler::new(problem);
    let mut trial =
        Trial { problem, tried: scheduler.timelines.clone(), ready: Vec::new(), scheduler };
    for task in order {
        let mut children = Vec::from_iter(problem.graph.children(task).iter().map(|it| it.task));
        children.sort_unstable_by_key(|&child| turns[child]);
        let mut best_machine = 0;
        let mut soonest = f64::INFINITY;
        for machine in 0..problem.machines() {
            let finish = trial.last_finish(task, machine, &children, soonest);
            if finish < soonest {
                best_machine = machine;
                soonest = finish;
            }
        }
        trial.scheduler.place_on(task, best_machine);
    }
    trial.scheduler.into_plan()
}

struct Trial<'a> {
    problem: &'a Problem,
    scheduler: Scheduler<'a>,
    /// The tasks that are only being tried have timelines of their own, so nothing need be undone
    /// in the scheduler's.
    tried: Vec<Timeline>,
    ready: Vec<f64>,
}

impl Trial<'_> {
    /// When a task on this machine and its children would be done. It gives up at `limit`.
    fn last_finish(&mut self, task: usize, machine: usize, children: &[usize], limit: f64) -> f64 {
        let ready = ready_time(self.problem, &self.scheduler.slots, task, machine);
        let mut last = self.try_on(task, machine, ready);
        let mut count = 0;
        while count < children.len() && last < limit {
            let child = children[count];
            self.ready.clear();
            self.ready.extend_from_slice(self.scheduler.ready_times(child));
            let offers = self.ready.iter().zip(self.problem.times.row(child)).enumerate();
            let (best, _) = first_least(
                offers.map(|(on, (&ready, &time))| self.earliest(on, ready, time) + time),
            );
            last = max(last, self.try_on(child, best, self.ready[best]));
            count += 1;
        }
        for &tried in children[..count].iter().chain([&task]) {
            let slot = std::mem::replace(&mut self.scheduler.slots[tried], Slot::NONE);
            self.tried[slot.machine].clear();
        }
        last
    }

    /// Gives a task its earliest slot on a machine for now, and says when it ends.
    fn try_on(&mut self, task: usize, machine: usize, ready: f64) -> f64 {
        let time = self.problem.times.time(task, machine);
        let start = self.earliest(machine, ready, time);
        self.tried[machine].occupy(start, start + time);
        self.scheduler.slots[task] = Slot { machine, start, finish: start + time };
        start + time
    }

    /// The earliest start at which both of a machine's timelines are idle.
    fn earliest(&self, machine: usize, mut ready: f64, time: f64) -> f64 {
        loop {
            let start = self.scheduler.timelines[machine].earliest(ready, time);
            ready = self.tried[machine].earliest(start, time);
            if ready == start {
                return start;
            }
        }
    }
}
