//! A plan in a harsher world than its algorithm saw. Each task keeps its machine and its turn
//! there, and starts as soon as it can.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use gridsweep_core::{checkpoint, first_least};

use crate::problem::max;
use crate::scheduler::ready_time;
use crate::{Plan, Problem, Slot};

/// Gives each task in `order` its earliest start after those before it, on its slot's machine.
/// `ends` is when each machine is first free, and is left at when each is done.
#[inline]
pub(crate) fn retime(problem: &Problem, order: &[usize], slots: &mut [Slot], ends: &mut [f64]) {
    for &task in order {
        let machine = slots[task].machine;
        let start = max(ends[machine], ready_time(problem, slots, task, machine));
        ends[machine] = start + problem.times.time(task, machine);
        slots[task] = Slot { machine, start, finish: ends[machine] };
    }
}

/// A valid plan under this problem's times.
pub(crate) fn with_times(problem: &Problem, plan: &Plan) -> Plan {
    let mut slots = plan.0.clone();
    retime(problem, &plan.sequence(&problem.graph), &mut slots, &mut vec![0.0; problem.machines()]);
    Plan(slots)
}

/// The same, where transfers share the machines' links.
pub(crate) fn with_contention(problem: &Problem, plan: &Plan) -> Plan {
    let graph = &problem.graph;
    let mut slots = plan.0.clone();
    let mut waits_for = graph.parent_counts();
    let mut followers = vec![None; graph.tasks()];
    let mut latest = vec![None; problem.machines()];
    for task in plan.sequence(graph) {
        if let Some(before) = latest[slots[task].machine].replace(task) {
            followers[before] = Some(task);
            waits_for[task] += 1;
        }
    }

    let mut events = Soonest::default();
    for (task, count) in waits_for.iter_mut().enumerate() {
        *count += 1;
        events.push(0.0, Event::Release(task));
    }
    let mut links = SharedLinks::new(problem.machines());
    let mut now = 0.0;
    loop {
        checkpoint(1);
        let due = events.first_time();
        // Shares are worked out only when time is about to pass.
        if due > now
            && let Some(task) = links.run_until(&mut now, due)
        {
            events.push(now, Event::Release(task));
            continue;
        }
        let Some(event) = events.pop() else { return Plan(slots) };
        match event {
            Event::Release(task) => {
                waits_for[task] -= 1;
                if waits_for[task] == 0 {
                    let machine = slots[task].machine;
                    let finish = now + problem.times.time(task, machine);
                    slots[task] = Slot { machine, start: now, finish };
                    events.push(finish, Event::Finish(task));
                }
            }
            Event::Finish(task) => {
                if let Some(follower) = followers[task] {
                    events.push(now, Event::Release(follower));
                }
                for (position, child) in graph.children(task).iter().enumerate() {
                    if slots[child.task].machine == slots[task].machine {
                        events.push(now, Event::Release(child.task));
                    } else {
                        events.push(now + problem.network.latency(), Event::Send(task, position));
                    }
                }
            }
            Event::Send(task, position) => {
                let child = graph.children(task)[position];
                let [from, to] = [task, child.task].map(|task| slots[task].machine);
                links.send([from, to], problem.network.moving(child.data, from, to), child.task);
            }
        }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    /// One of the things that this task waits for has happened.
    Release(usize),
    Finish(usize),
    /// A task begins to send to its child at this position.
    Send(usize, usize),
}

/// Things in order of their times, which are not negative and so sort as their bits do.
struct Soonest<T>(BinaryHeap<Reverse<(u64, T)>>);

impl<T: Ord> Default for Soonest<T> {
    fn default() -> Self {
        Self(BinaryHeap::new())
    }
}

impl<T: Ord> Soonest<T> {
    fn push(&mut self, time: f64, item: T) {
        self.0.push(Reverse((time.to_bits(), item)));
    }

    fn first_time(&self) -> f64 {
        self.0.peek().map_or(f64::INFINITY, |Reverse((time, _))| f64::from_bits(*time))
    }

    fn pop(&mut self) -> Option<T> {
        self.0.pop().map(|Reverse((_, item))| item)
    }
}

/// The transfers from one machine to another. All move at one rate, so one clock serves for all.
#[derive(Default)]
struct Route {
    /// The work that a transfer would have done if it had been here from the first. Work is the
    /// time that it would take alone.
    clock: f64,
    /// The task that each transfer is for, by the clock at which it is done.
    transfers: Soonest<usize>,
    /// Each transfer's share of full speed.
    rate: f64,
}

/// Each machine has one link out and one in. Their shares are max-min fair: no transfer could go
/// faster without slowing one that is no faster.
struct SharedLinks {
    machines: usize,
    /// By the link out and the link in, which are numbered together.
    routes: BTreeMap<[usize; 2], Route>,
    has_changed: bool,
}

impl SharedLinks {
    fn new(machines: usize) -> Self {
        Self { machines, routes: BTreeMap::new(), has_changed: false }
    }

    fn send(&mut self, [from, to]: [usize; 2], work: f64, task: usize) {
        let route = self.routes.entry([from, self.machines + to]).or_default();
        route.transfers.push(route.clock + work, task);
        self.has_changed = true;
    }

    /// Moves `now` on to `due`, or to the end of a transfer if that is sooner, and then gives the
    /// task that the transfer was for.
    fn run_until(&mut self, now: &mut f64, due: f64) -> Option<usize> {
        if std::mem::take(&mut self.has_changed) {
            self.share();
        }
        let wait =
            |route: &Route| max(route.transfers.first_time() - route.clock, 0.0) / route.rate;
        let (first, least_wait) = first_least(self.routes.values().map(wait));
        let ends = *now + least_wait < due;
        let passed = if ends { least_wait } else { due - *now };
        for route in self.routes.values_mut() {
            route.clock += route.rate * passed;
        }
        *now = if ends { *now + least_wait } else { due };
        let (&links, route) = self.routes.iter_mut().nth(first).filter(|_| ends)?;
        let task = route.transfers.pop();
        if route.transfers.0.is_empty() {
            self.routes.remove(&links);
        }
        self.has_changed = true;
        task
    }

    /// Settles the transfers of the link that can give its own the least, again and again.
    fn share(&mut self) {
        let mut capacity = vec![1.0; 2 * self.machines];
        let mut users = vec![0.0; 2 * self.machines];
        let mut open: Vec<(&[usize; 2], &mut Route)> = self.routes.iter_mut().collect();
        for (links, route) in &open {
            for link in **links {
                users[link] += route.transfers.0.len() as f64;
            }
        }
        while !open.is_empty() {
            checkpoint(open.len() + users.len());
            let share = |link| if users[link] > 0.0 { capacity[link] / users[link] } else { 2.0 };
            let (tightest, rate) = first_least((0..users.len()).map(share));
            for (links, route) in open.extract_if(.., |(links, _)| links.contains(&tightest)) {
                route.rate = rate;
                let count = route.transfers.0.len() as f64;
                for link in *links {
                    capacity[link] -= rate * count;
                    users[link] -= count;
                }
            }
        }
    }
}
