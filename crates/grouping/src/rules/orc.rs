//! Optimal resource constraint (Somasundaram and Radhakrishnan 2008), as a survey describes it.
//!
//! Each round gives each resource room for `granularity` seconds of MI. Jobs in arrival order go to
//! the least room that holds them, and the rest wait for the next round. If a round places nothing,
//! the rest go singly to the fastest.

use gridsweep_core::first_least;

use super::queue::{Queue, Taker};
use super::{Entry, GRANULARITY};
use crate::problem::{JobOrder, inclusive};
use crate::{Broker, Job, Problem, grouper};

pub(super) fn entry() -> Entry {
    Entry::new("orc", "Rounds of best fit into each resource's room", |parameters| {
        let granularity = parameters.get(&GRANULARITY);
        let mut jobs = Vec::new();
        Ok(grouper(move |problem, broker| orc(problem, broker, granularity, &mut jobs)))
    })
    .parameters(&[GRANULARITY])
    .citation("Somasundaram and Radhakrishnan 2008")
    .cost("O(n·m)")
    .reconstruction()
}

struct Round {
    /// Each resource's MI left, and its memory.
    rooms: Vec<(f64, f64)>,
    groups: Vec<Vec<u32>>,
}

fn holds(&(room, memory): &(f64, f64), job: &Job) -> bool {
    job.length <= inclusive(room) && job.memory <= memory
}

impl Taker for Round {
    fn fits(&self, job: &Job) -> bool {
        self.rooms.iter().any(|room| holds(room, job))
    }

    fn take(&mut self, number: u32, job: &Job) {
        let (tightest, _) = first_least(
            self.rooms.iter().map(|room| if holds(room, job) { room.0 } else { f64::INFINITY }),
        );
        self.rooms[tightest].0 = (self.rooms[tightest].0 - job.length).max(0.0);
        self.groups[tightest].push(number);
    }
}

fn orc(problem: &Problem, broker: &mut Broker, granularity: f64, jobs: &mut Vec<(u32, Job)>) {
    problem.sort_jobs(JobOrder::Arrival, jobs);
    let mut queue = Queue::new(jobs);
    let mut round = Round { rooms: Vec::new(), groups: vec![Vec::new(); problem.resources.len()] };
    loop {
        round.rooms = problem
            .resources
            .iter()
            .map(|resource| (resource.speed * granularity, resource.memory))
            .collect();
        queue.scan(&mut round);
        if round.groups.iter().all(Vec::is_empty) {
            break;
        }
        round
            .groups
            .iter_mut()
            .enumerate()
            .for_each(|(resource, group)| broker.send(resource, group.drain(..)));
    }
    let (fastest_first, mut oversize) = (problem.fastest_first(), 0);
    for (number, job) in queue.rest() {
        let fastest = fastest_first.iter().find(|&&at| problem.resources[at].holds(&job));
        broker.send(*fastest.expect("every job fits somewhere"), [number]);
        oversize += 1;
    }
    broker.report_oversize(oversize);
}
