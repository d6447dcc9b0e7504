//! Oversize jobs go first, each alone. Then resources are visited round and round, and each visit
//! fills one group.

use gridsweep_core::first_least;

use crate::problem::{JobOrder, inclusive};
use crate::rules::queue::{Queue, Taker};
use crate::{Broker, Job, Problem, Resource};

#[derive(Clone, Copy)]
pub struct Rule {
    pub resources: Resources,
    pub jobs: JobOrder,
    pub fill: Fill,
    pub limits: Limits,
    pub observes: bool,
    pub sends_largest_first: bool,
}

#[derive(Clone, Copy)]
pub enum Resources {
    Listed,
    Widest,
    Fastest,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fill {
    Next,
    Scan,
    Alternate,
}

/// Each includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Limits {
    Cpu,
    Data,
    Memory,
}

/// What one resource allows a group.
#[derive(Clone, Copy)]
struct Room {
    sums: Job,
    job_memory: f64,
}

/// The groups so far. The last is being filled.
struct Groups {
    room: Room,
    used: Job,
    jobs: Vec<u32>,
    /// Each one's resource, MI and place among the jobs.
    closed: Vec<(usize, f64, std::ops::Range<usize>)>,
}

impl Room {
    #[inline]
    fn fits(&self, used: &Job, job: &Job) -> bool {
        used.length + job.length <= self.sums.length
            && used.data + job.data <= self.sums.data
            && used.memory + job.memory <= self.sums.memory
            && job.memory <= self.job_memory
    }
}

impl Taker for Groups {
    #[inline]
    fn fits(&self, job: &Job) -> bool {
        self.room.fits(&self.used, job)
    }

    #[inline]
    fn take(&mut self, number: u32, job: &Job) {
        self.used.length += job.length;
        self.used.data += job.data;
        self.used.memory += job.memory;
        self.jobs.push(number);
    }
}

impl Groups {
    fn close(&mut self, resource: usize) {
        let jobs = self.closed.last().map_or(0, |(.., jobs)| jobs.end)..self.jobs.len();
        let length = std::mem::take(&mut self.used).length;
        self.closed.extend((!jobs.is_empty()).then_some((resource, length, jobs)));
    }

    /// From the front; or from each end in turn, trying the other on a miss.
    fn fill_from(&mut self, queue: &mut &[(u32, Job)], alternates: bool) {
        let mut turn_of_back = false;
        loop {
            let mut take = |from_back: bool| {
                let ((number, job), rest) =
                    if from_back { queue.split_last() } else { queue.split_first() }
                        .filter(|((_, job), _)| self.fits(job))?;
                self.take(*number, job);
                *queue = rest;
                Some(from_back)
            };
            let Some(was_back) =
                take(turn_of_back).or_else(|| alternates.then(|| take(!turn_of_back))?)
            else {
                return;
            };
            turn_of_back = alternates && !was_back;
        }
    }
}

impl Rule {
    pub fn run(
        &self,
        problem: &Problem,
        broker: &mut Broker,
        granularity: f64,
        queue: &mut Vec<(u32, Job)>,
    ) {
        let as_seen = |(at, it): (usize, &Resource)| Resource {
            speed: if self.observes { broker.observed_speed(at) } else { it.speed },
            ..it.clone()
        };
        let resources: Vec<Resource> = problem.resources.iter().enumerate().map(as_seen).collect();
        let rooms: Vec<Room> =
            resources.iter().map(|resource| self.room(resource, granularity)).collect();
        let mut groups = Groups {
            room: rooms[0],
            used: Job::default(),
            jobs: Vec::with_capacity(problem.jobs.len()),
            closed: Vec::new(),
        };

        problem.sort_jobs(self.jobs, queue);
        for (number, job) in queue
            .extract_if(.., |(_, job)| !rooms.iter().any(|room| room.fits(&Job::default(), job)))
        {
            groups.take(number, &job);
            groups.close(
                first_least(
                    resources.iter().map(|resource| resource.startup + resource.time(&job)),
                )
                .0,
            );
        }
        broker.report_oversize(groups.closed.len());

        let visits = problem.resources_by(|at| match self.resources {
            Resources::Listed => 0.0,
            Resources::Widest => resources[at].bandwidth,
            Resources::Fastest => resources[at].speed,
        });
        let (mut scanned, mut ends) = match self.fill {
            Fill::Scan => (Queue::new(queue), &[][..]),
            Fill::Next | Fill::Alternate => (Queue::new(&mut []), &queue[..]),
        };
        // Every job left fits some resource alone, so each lap takes at least one.
        for resource in visits.into_iter().cycle() {
            if scanned.is_empty() && ends.is_empty() {
                break;
            }
            groups.room = rooms[resource];
            scanned.scan(&mut groups);
            groups.fill_from(&mut ends, self.fill == Fill::Alternate);
            groups.close(resource);
        }

        if self.sends_largest_first {
            groups.closed.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
        groups.closed.into_iter().for_each(|(resource, _, jobs)| {
            broker.send(resource, groups.jobs[jobs].iter().copied())
        });
    }

    fn room(&self, resource: &Resource, granularity: f64) -> Room {
        let limit = |kind: Limits, amount: f64| {
            if self.limits >= kind { inclusive(amount) } else { f64::INFINITY }
        };
        let sums = Job {
            length: limit(Limits::Cpu, resource.speed * granularity),
            data: limit(Limits::Data, resource.bandwidth * granularity),
            memory: limit(Limits::Memory, resource.memory),
            priority: 0.0,
        };
        Room { sums, job_memory: resource.memory }
    }
}
