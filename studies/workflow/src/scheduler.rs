//! The one list scheduler, on which the algorithms are built.

use gridsweep_core::{Error, Result, checkpoint, first_least, require};

use crate::problem::{max, min};
use crate::timeline::Timeline;
use crate::{Plan, Problem, Slot};

/// A plan in the making. Tasks are placed one at a time, each after its parents.
pub struct Scheduler<'a> {
    problem: &'a Problem,
    pub(crate) slots: Vec<Slot>,
    pub(crate) timelines: Vec<Timeline>,
    /// When the task in hand would have its data, on each machine.
    ready: Vec<f64>,
    /// The machines on which a gap might hold it.
    hopeful: Vec<usize>,
}

impl<'a> Scheduler<'a> {
    /// A scheduler that has placed nothing yet.
    pub fn new(problem: &'a Problem) -> Self {
        let machines = problem.machines();
        let mut shortest = vec![f64::INFINITY; machines];
        for row in problem.times.rows() {
            for (shortest, &time) in shortest.iter_mut().zip(row) {
                *shortest = min(*shortest, time);
            }
        }
        Self {
            problem,
            slots: vec![Slot::NONE; problem.tasks()],
            timelines: shortest.into_iter().map(Timeline::new).collect(),
            ready: vec![0.0; machines],
            hopeful: vec![0; machines],
        }
    }

    /// The plan in which the ready task of highest priority goes next, into the earliest gap of its
    /// machine. Without `machines`, that is where it finishes soonest.
    pub fn follow(
        problem: &Problem,
        priorities: &[f64],
        machines: Option<&[usize]>,
    ) -> Result<Plan> {
        let [found, tasks] = [priorities.len(), problem.tasks()];
        require!(found == tasks, "there are {found} priorities for {tasks} tasks");
        if let Some(task) = priorities.iter().position(|priority| priority.is_nan()) {
            return Err(Error::new(format!("the priority of task {task} is not a number")));
        }
        let order = problem.graph.order_by(priorities);
        let Some(machines) = machines else {
            return Ok(Scheduler::earliest_finish(problem, &order));
        };
        let found = machines.len();
        require!(found == tasks, "there are {found} machines for {tasks} tasks");
        let mut scheduler = Scheduler::new(problem);
        for task in order {
            let [machine, last] = [machines[task], problem.machines() - 1];
            require!(machine <= last, "task {task} is on machine {machine}, of 0 to {last}");
            scheduler.place_on(task, machine);
        }
        Ok(scheduler.into_plan())
    }

    /// The plan in which each task in turn goes where it finishes soonest.
    pub(crate) fn earliest_finish(problem: &Problem, order: &[usize]) -> Plan {
        let mut scheduler = Scheduler::new(problem);
        for &task in order {
            scheduler.place_best(task, |_, start, time| start + time);
        }
        scheduler.into_plan()
    }

    /// The plan, once every task is placed.
    pub fn into_plan(self) -> Plan {
        Plan(self.slots)
    }

    /// When a task would have the data of those parents that are placed, on each machine.
    #[inline]
    pub fn ready_times(&mut self, task: usize) -> &[f64] {
        let Problem { graph, network, .. } = self.problem;
        let parents = graph.parents(task);
        checkpoint(self.ready.len() + parents.len());
        if !network.is_uniform() {
            for machine in 0..self.ready.len() {
                self.ready[machine] = ready_time(self.problem, &self.slots, task, machine);
            }
            return &self.ready;
        }
        // Every machine waits for the last data to arrive, except the one that sends it.
        let mut last = 0.0;
        let mut last_sender = 0;
        for parent in parents {
            let Slot { machine, finish, .. } = self.slots[parent.task];
            if machine == Slot::NONE.machine {
                continue;
            }
            let arrival = finish + network.mean_transfer(parent.data);
            last_sender = if arrival > last { machine } else { last_sender };
            last = max(last, arrival);
        }
        self.ready.fill(last);
        self.ready[last_sender] = ready_time(self.problem, &self.slots, task, last_sender);
        &self.ready
    }

    /// Puts a task into the earliest gap of this machine.
    pub fn place_on(&mut self, task: usize, machine: usize) {
        checkpoint(1 + self.problem.graph.parents(task).len());
        let ready = ready_time(self.problem, &self.slots, task, machine);
        let time = self.problem.times.time(task, machine);
        self.place(task, machine, self.timelines[machine].earliest(ready, time));
    }

    /// Puts a task into the earliest gap of the machine where `cost(machine, start, time)` is
    /// least. That must not fall as the start gets later. Ties go to the lowest machine.
    #[inline]
    pub fn place_best(&mut self, task: usize, cost: impl Fn(usize, f64, f64) -> f64) {
        self.ready_times(task);
        let times = self.problem.times.row(task);
        let offers = || self.timelines.iter().zip(&self.ready).zip(times).enumerate();
        // Going last on a machine is cheap to try, and the best of that rules out most gaps.
        let (mut best, mut least) =
            first_least(offers().map(|(machine, ((line, &ready), &time))| {
                cost(machine, max(ready, line.end), time)
            }));
        let mut best_start = max(self.ready[best], self.timelines[best].end);
        let mut count = 0;
        for (machine, ((line, &ready), &time)) in offers() {
            self.hopeful[count] = machine;
            count +=
                usize::from(line.may_hold(ready, time) & (cost(machine, ready, time) <= least));
        }
        for &machine in &self.hopeful[..count] {
            let [ready, time] = [self.ready[machine], times[machine]];
            if cost(machine, ready, time) <= least {
                let start = self.timelines[machine].earliest(ready, time);
                let offer = cost(machine, start, time);
                if (offer, machine) <= (least, best) {
                    best = machine;
                    least = offer;
                    best_start = start;
                }
            }
        }
        self.place(task, best, best_start);
    }

    /// Gives a task a start at which the machine is idle for long enough.
    #[inline]
    pub(crate) fn place(&mut self, task: usize, machine: usize, start: f64) {
        let finish = start + self.problem.times.time(task, machine);
        self.timelines[machine].occupy(start, finish);
        self.slots[task] = Slot { machine, start, finish };
    }
}

/// When a task would have, on one machine, the data of those parents that have a slot.
#[inline]
pub(crate) fn ready_time(problem: &Problem, slots: &[Slot], task: usize, machine: usize) -> f64 {
    let mut ready = 0.0;
    for parent in problem.graph.parents(task) {
        let from = slots[parent.task];
        if from.machine != Slot::NONE.machine {
            ready = max(
                ready,
                from.finish + problem.network.transfer(parent.data, from.machine, machine),
            );
        }
    }
    ready
}
