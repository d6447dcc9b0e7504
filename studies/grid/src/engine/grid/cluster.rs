//! What a [`Grid`] does only on a cluster with nodes: it places jobs, starts those that are
//! underway, holds back throttled tasks, and knows when users cancel.

use std::collections::BTreeMap;

use super::Grid;
use crate::cluster::{Share, Throttle};
use crate::engine::NEVER;
use crate::engine::arrays::Arrays;
use crate::engine::nodes::{Nodes, Tenancy};
use crate::{ClusterJobs, Fate, Placement, Request, Time};

pub struct ClusterState<'a> {
    nodes: Nodes<'a>,
    arrays: Arrays,
    /// The jobs that their users will cancel, by that time and then by their numbers.
    cancellations: BTreeMap<(Time, u32), Request>,
}

impl<'a> ClusterState<'a> {
    pub fn new(jobs: &'a ClusterJobs) -> Self {
        Self { nodes: Nodes::new(jobs), arrays: Arrays::default(), cancellations: BTreeMap::new() }
    }

    fn throttle(&self, job: u32) -> Option<Throttle> {
        self.nodes.jobs.needs[job as usize].throttle
    }

    /// Notes a job that joins the queue, and gives its request as the policy should see it.
    #[inline(never)]
    pub fn submit(&mut self, mut request: Request) -> Request {
        let needs = &self.nodes.jobs.needs[request.job as usize];
        if let Some(throttle) = needs.throttle {
            request.submit = self.arrays.eligible(throttle, request.submit);
        }
        if let Some(cancel) = needs.cancel {
            self.cancellations.insert((cancel, request.job), request);
        }
        request
    }

    pub fn extend(&mut self, attempt: usize, old_limit: Time, new_limit: Time) {
        let tenancy = self.nodes.vacate(attempt, old_limit);
        self.nodes.occupy(attempt, new_limit, tenancy);
    }

    #[inline(never)]
    pub fn release(&mut self, attempt: usize, limit: Time, now: Time) {
        let job = self.nodes.vacate(attempt, limit).job;
        if let Some(throttle) = self.throttle(job) {
            self.arrays.ended(throttle, now);
        }
    }
}

/// What the built-in policies use.
impl<'a> Grid<'a> {
    /// The nodes, unless the sites are plain pools.
    #[inline]
    pub(crate) fn nodes(&self) -> Option<&Nodes<'a>> {
        self.cluster.as_ref().map(|cluster| &cluster.nodes)
    }

    /// Starts a waiting job on these nodes.
    pub(crate) fn start_on(&mut self, job: u32, shares: Vec<Share>) {
        self.launch(job, 0, None, Some(shares));
    }
}

/// What the event loop uses.
impl Grid<'_> {
    pub(super) fn start_underway_jobs(&mut self) {
        let Some(cluster) = &self.world.cluster else { return };
        for (underway, job) in cluster.underway.iter().zip(0..) {
            self.now = underway.start;
            if !self.is_held_back(job) {
                self.submit(job);
            }
            self.start_on(job, underway.shares.clone());
        }
    }

    /// Whether a job that arrives must wait for other tasks of its array.
    #[inline]
    pub(in crate::engine) fn is_held_back(&mut self, job: u32) -> bool {
        let Some(cluster) = &mut self.cluster else { return false };
        cluster.throttle(job).is_some_and(|throttle| !cluster.arrays.admits(job, throttle))
    }

    /// The next task that is held back no longer.
    #[inline]
    pub(in crate::engine) fn take_released(&mut self) -> Option<u32> {
        self.cluster.as_mut()?.arrays.released.pop_front()
    }

    /// When a job is next cancelled, or a task released.
    #[inline]
    pub(in crate::engine) fn next_cluster_event(&self) -> Time {
        let Some(cluster) = &self.cluster else { return NEVER };
        let next_cancellation = cluster.cancellations.keys().next().map_or(NEVER, |it| it.0);
        let next = if cluster.arrays.released.is_empty() { next_cancellation } else { self.now };
        next.max(self.now + 1)
    }

    /// The next waiting job that its user has cancelled by now.
    #[inline]
    pub(in crate::engine) fn take_cancelled(&mut self) -> Option<Request> {
        let cancellations = &mut self.cluster.as_mut()?.cancellations;
        loop {
            let request = cancellations.first_entry().filter(|it| it.key().0 <= self.now)?.remove();
            if self.jobs[request.job as usize].is_waiting {
                return Some(request);
            }
        }
    }

    /// Gives a job these nodes, or else the best, and gives the CPUs that it then holds. The run
    /// fails if there is no room.
    #[inline(never)]
    pub(super) fn place(
        &mut self,
        job: u32,
        attempt: usize,
        limit: Time,
        shares: Option<Vec<Share>>,
    ) -> Option<u32> {
        let cluster = self.cluster.as_mut()?;
        let shares = shares.or_else(|| cluster.nodes.fit(job, |_| true));
        let Some(shares) = shares.filter(|shares| cluster.nodes.can_give(job, shares)) else {
            self.refuse(format!("the nodes have no room for job {job}"));
            return None;
        };
        let placement =
            |share: &Share| Placement { attempt, node: share.node, processors: share.cpus };
        self.schedule.placements.extend(shares.iter().map(placement));
        let cpus = shares.iter().map(|share| share.cpus).sum();
        cluster.nodes.occupy(attempt, limit, Tenancy { job, shares });
        if let Some(throttle) = cluster.throttle(job) {
            let submit = self.world.jobs[job as usize].submit;
            let eligible = cluster.arrays.eligible(throttle, submit);
            if eligible > submit {
                self.schedule.held_until.push((job, eligible));
            }
            cluster.arrays.started(throttle);
        }
        Some(cpus)
    }

    /// Follows up a job's fate. That of a job which its user cancels is the same under any policy.
    #[inline(never)]
    pub(super) fn settle_on_cluster(&mut self, job: u32) {
        if self.world.cancel_time(job).is_some() {
            self.schedule.fates[job as usize] = Fate::Cancelled;
        }
        if let Some(cluster) = &mut self.cluster
            && let Some(throttle) = cluster.throttle(job)
        {
            cluster.arrays.settled(throttle);
        }
    }
}
