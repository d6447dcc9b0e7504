//! Optimal resource constraint (Somasundaram and Radhakrishnan 2008), as a survey describes it.
//!
//! Each round gives each resource room for `granularity` seconds of MI. In order of arrival, each
//! job goes to the resource with the least room that still holds it, and the rest wait for the next
//! round. If a round places nothing, each job that is left goes alone to the fastest resource whose
//! memory holds it.

use gridsweep_core::{checkpoint, first_least};

use super::queue::{JobQueue, Packer};
use super::{BYTES_A_SORTED_JOB, Entry, GRANULARITY};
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
    .memory(|_, size| {
        (BYTES_A_SORTED_JOB + JobQueue::BYTES_A_JOB + 8) * size.items + 64 * size.resources
    })
}

/// The groups of one round, with one room and one group for each resource.
struct Round {
    rooms: Vec<Room>,
    groups: Vec<Vec<u32>>,
}

/// What a resource can still take in this round.
struct Room {
    length: f64,
    memory: f64,
}

impl Room {
    fn holds(&self, job: &Job) -> bool {
        job.length <= inclusive(self.length) && job.memory <= self.memory
    }

    /// The MI left, or infinity if the job cannot go here.
    fn length_for(&self, job: &Job) -> f64 {
        if self.holds(job) { self.length } else { f64::INFINITY }
    }
}

impl Packer for Round {
    fn fits(&self, job: &Job) -> bool {
        self.rooms.iter().any(|room| room.holds(job))
    }

    fn take(&mut self, number: u32, job: &Job) {
        let (tightest, length) = first_least(self.rooms.iter().map(|room| room.length_for(job)));
        self.rooms[tightest].length = (length - job.length).max(0.0);
        self.groups[tightest].push(number);
    }
}

/// `jobs` is scratch space, which is kept from run to run.
fn orc(problem: &Problem, broker: &mut Broker, granularity: f64, jobs: &mut Vec<(u32, Job)>) {
    problem.sort_jobs(JobOrder::Arrival, jobs);
    let mut queue = JobQueue::new(jobs);
    let mut round = Round { rooms: Vec::new(), groups: vec![Vec::new(); problem.resources.len()] };
    loop {
        checkpoint(problem.resources.len());
        round.rooms = problem
            .resources
            .iter()
            .map(|resource| Room { length: resource.speed * granularity, memory: resource.memory })
            .collect();
        queue.scan(&mut round);
        if round.groups.iter().all(Vec::is_empty) {
            break;
        }
        for (resource, group) in round.groups.iter_mut().enumerate() {
            broker.send(resource, group.drain(..));
        }
    }

    let fastest_first = problem.fastest_first();
    let mut oversize_jobs = 0;
    for (number, job) in queue.remaining() {
        let fastest =
            fastest_first.iter().find(|&&resource| problem.resources[resource].holds(&job));
        broker.send(*fastest.expect("every job fits somewhere"), [number]);
        oversize_jobs += 1;
    }
    broker.report_oversize(oversize_jobs);
}
