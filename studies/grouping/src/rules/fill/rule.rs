//! The choices that make a rule, and the loop that carries them out.
//!
//! A job is *oversize* if it alone breaks the rule's limits on every resource. Such jobs go first,
//! each alone. Then the resources are visited round and round, and each visit fills one group.

use gridsweep_core::{checkpoint, choices, first_least};

use super::groups::{Capacity, Groups};
use crate::problem::{JobOrder, inclusive};
use crate::rules::queue::{JobQueue, Packer};
use crate::{Broker, Job, Problem, Resource};

/// One way to make each of the loop's choices.
#[derive(Clone, Copy)]
pub struct Rule {
    pub resources: ResourceOrder,
    pub jobs: JobOrder,
    pub fill: Fill,
    pub limits: Limits,
    pub speed: Speed,
    pub send: SendOrder,
}

choices! {
    /// The order in which resources are visited.
    pub enum ResourceOrder {
        /// As they are listed.
        Listed = "listed",
        /// By descending bandwidth.
        Widest = "widest",
        /// By descending speed.
        Fastest = "fastest",
    }
}

choices! {
    /// Which jobs of the queue a visit takes.
    pub enum Fill {
        /// Those at the front, up to the first that does not fit.
        Next = "next",
        /// Every one that fits.
        Scan = "scan",
        /// Those at the front and the back, in turn.
        Alternate = "alternate",
    }
}

choices! {
    /// Which of a group's sums are limited. Each includes those before it.
    #[derive(PartialOrd)]
    pub enum Limits {
        /// Its MI, to speed x granularity.
        Cpu = "cpu",
        /// Also its data, to bandwidth x granularity.
        CpuData = "cpu-data",
        /// Also its memory, to the resource's.
        CpuDataMemory = "cpu-data-memory",
    }
}

choices! {
    /// Which speed a rule takes a resource to have.
    pub enum Speed {
        /// Its speed with no background load.
        Nominal = "nominal",
        /// Its speed under the background load at the start.
        Observed = "observed",
    }
}

choices! {
    /// The order in which groups are sent.
    pub enum SendOrder {
        /// As they were formed.
        Formed = "formed",
        /// By descending MI.
        Largest = "largest",
    }
}

impl Rule {
    /// Groups and sends all the jobs. `queue` is scratch space.
    pub fn run(
        &self,
        problem: &Problem,
        broker: &mut Broker,
        granularity: f64,
        queue: &mut Vec<(u32, Job)>,
    ) {
        let resources = self.resources_as_seen(problem, broker);
        let capacities: Vec<Capacity> =
            resources.iter().map(|resource| self.capacity(resource, granularity)).collect();
        let mut groups = Groups::new(problem.jobs.len(), capacities[0]);
        problem.sort_jobs(self.jobs, queue);

        let is_oversize =
            |job: &Job| !capacities.iter().any(|capacity| capacity.fits(&Job::default(), job));
        for (number, job) in queue.extract_if(.., |(_, job)| is_oversize(job)) {
            let times = resources.iter().map(|resource| resource.startup + resource.time(&job));
            let (quickest, _) = first_least(times);
            groups.take(number, &job);
            groups.finish_group(quickest);
        }
        broker.report_oversize(problem.jobs.len() - queue.len());

        let visits = problem.resources_by(|resource| match self.resources {
            ResourceOrder::Listed => 0.0,
            ResourceOrder::Widest => resources[resource].bandwidth,
            ResourceOrder::Fastest => resources[resource].speed,
        });
        self.fill_groups(&mut groups, queue, &visits, &capacities);
        if self.send == SendOrder::Largest {
            groups.sort_by_descending_length();
        }
        groups.send(broker);
    }

    /// Visits the resources until the queue is empty. Every job in it fits some resource alone, so
    /// each lap takes at least one.
    fn fill_groups(
        &self,
        groups: &mut Groups,
        queue: &mut [(u32, Job)],
        visits: &[usize],
        capacities: &[Capacity],
    ) {
        let mut queue = match self.fill {
            Fill::Next => Source::Front(queue),
            Fill::Alternate => Source::BothEnds(queue),
            Fill::Scan => Source::Anywhere(JobQueue::new(queue)),
        };
        for &resource in visits.iter().cycle() {
            checkpoint(1);
            if queue.is_empty() {
                break;
            }
            groups.capacity = capacities[resource];
            match &mut queue {
                Source::Front(jobs) => groups.fill_from_front(jobs),
                Source::BothEnds(jobs) => groups.fill_from_both_ends(jobs),
                Source::Anywhere(jobs) => jobs.scan(groups),
            }
            groups.finish_group(resource);
        }
    }

    fn resources_as_seen(&self, problem: &Problem, broker: &Broker) -> Vec<Resource> {
        let mut resources = problem.resources.to_vec();
        if self.speed == Speed::Observed {
            for (number, resource) in resources.iter_mut().enumerate() {
                resource.speed = broker.observed_speed(number);
            }
        }
        resources
    }

    fn capacity(&self, resource: &Resource, granularity: f64) -> Capacity {
        Capacity {
            total_length: self.limit(Limits::Cpu, resource.speed * granularity),
            total_data: self.limit(Limits::CpuData, resource.bandwidth * granularity),
            total_memory: self.limit(Limits::CpuDataMemory, resource.memory),
            job_memory: resource.memory,
        }
    }

    /// Gives `amount` as a limit if the rule's limits include `needed`, and otherwise infinity.
    fn limit(&self, needed: Limits, amount: f64) -> f64 {
        if self.limits >= needed { inclusive(amount) } else { f64::INFINITY }
    }
}

/// The jobs that are left, by where in the queue a visit may take them from.
enum Source<'a> {
    Front(&'a [(u32, Job)]),
    BothEnds(&'a [(u32, Job)]),
    Anywhere(JobQueue<'a>),
}

impl Source<'_> {
    fn is_empty(&self) -> bool {
        match self {
            Self::Front(jobs) | Self::BothEnds(jobs) => jobs.is_empty(),
            Self::Anywhere(jobs) => jobs.is_empty(),
        }
    }
}
