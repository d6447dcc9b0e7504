//! The nodes of a cluster at the present instant: what each has free, and who holds the rest.

use std::collections::BTreeMap;

use crate::cluster::{Cluster, Demand, NodeSet, Offer, Resources, Share, best_fit};
use crate::{ClusterJobs, Time};

pub struct Nodes<'a> {
    pub jobs: &'a ClusterJobs,
    pub cluster: &'a Cluster,
    free: Vec<Resources>,
    /// The nodes that have a CPU free. On a busy cluster these are few.
    open: NodeSet,
    /// By when their estimates run out, and then by their attempts.
    running: BTreeMap<(Time, usize), Tenancy>,
}

/// What a running job holds.
pub struct Tenancy {
    pub job: u32,
    pub shares: Vec<Share>,
}

impl<'a> Nodes<'a> {
    pub fn new(jobs: &'a ClusterJobs) -> Self {
        let cluster = &*jobs.cluster;
        let mut open = NodeSet::with_capacity(cluster.nodes.len());
        open.insert_range(..);
        let free = cluster.nodes.iter().map(|node| node.resources).collect();
        Self { jobs, cluster, free, open, running: BTreeMap::new() }
    }

    /// What each node has free.
    #[inline]
    pub fn free(&self) -> &[Resources] {
        &self.free
    }

    /// The nodes that have a CPU free.
    #[inline]
    pub fn open(&self) -> impl Iterator<Item = usize> {
        self.open.ones()
    }

    /// What a node has in all.
    #[inline]
    pub fn whole(&self, node: u32) -> Resources {
        self.cluster.nodes[node as usize].resources
    }

    /// The running jobs, each with the time at which its estimate runs out, in that order.
    #[inline]
    pub fn running(&self) -> impl Iterator<Item = (Time, &Tenancy)> {
        self.running.iter().map(|(&(limit, _), tenancy)| (limit, tenancy))
    }

    /// What a job holds on each of its nodes.
    #[inline]
    pub fn held(&self, job: u32, shares: &[Share]) -> impl Iterator<Item = (usize, Resources)> {
        let demand = self.jobs.demand(job);
        shares.iter().map(|it| (it.node as usize, demand.held(it.cpus, self.whole(it.node))))
    }

    /// What a node would offer a demand, if it had this much free.
    #[inline]
    pub fn offer(&self, demand: &Demand, node: usize, free: Resources) -> Option<Offer> {
        let cpus = demand.usable_cpus(free, self.whole(node as u32));
        (cpus > 0).then_some(Offer { node: node as u32, cpus })
    }

    /// The nodes that have room for a job now, in order.
    #[inline]
    pub fn offers(&self, job: u32) -> impl Iterator<Item = Offer> {
        let demand = self.jobs.demand(job);
        let allowed = self.jobs.class(job).nodes.as_slice();
        let words = self.open.as_slice().iter().zip(allowed);
        let candidates = ones(words.map(|(open, allowed)| (open & allowed) as u64));
        candidates.filter_map(|node| self.offer(demand, node, self.free[node]))
    }

    // This stays out of line, so that the test for a plain pool is small enough to be inlined.
    #[inline(never)]
    pub fn has_room(&self, job: u32) -> bool {
        self.jobs.demand(job).is_met_by(self.offers(job).map(|offer| offer.cpus))
    }

    /// The best place for a job now, among the nodes that are allowed.
    pub fn fit(&self, job: u32, is_allowed: impl Fn(u32) -> bool) -> Option<Vec<Share>> {
        let offers: Vec<Offer> = self.offers(job).filter(|offer| is_allowed(offer.node)).collect();
        best_fit(self.jobs.demand(job), &offers, &self.cluster.nodes)
    }

    /// Whether these shares meet a job's demand, and are free.
    pub(super) fn can_give(&self, job: u32, shares: &[Share]) -> bool {
        self.jobs.is_met_by(job, shares)
            && self.held(job, shares).all(|(node, held)| held.is_within(self.free[node]))
    }

    pub(super) fn occupy(&mut self, attempt: usize, limit: Time, tenancy: Tenancy) {
        let demand = self.jobs.demand(tenancy.job);
        for &Share { node, cpus } in &tenancy.shares {
            let held = demand.held(cpus, self.whole(node));
            self.free[node as usize] -= held;
            self.open.set(node as usize, self.free[node as usize].cpus > 0);
        }
        self.running.insert((limit, attempt), tenancy);
    }

    pub(super) fn vacate(&mut self, attempt: usize, limit: Time) -> Tenancy {
        let tenancy = self.running.remove(&(limit, attempt)).expect("it is running");
        let demand = self.jobs.demand(tenancy.job);
        for &Share { node, cpus } in &tenancy.shares {
            let held = demand.held(cpus, self.whole(node));
            self.free[node as usize] += held;
            self.open.insert(node as usize);
        }
        tenancy
    }
}

/// The positions of the bits that are set in some words, in order.
#[inline(always)]
pub fn ones(words: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    let mut words = words.enumerate();
    let mut position = 0;
    let mut bits = 0;
    std::iter::from_fn(move || {
        while bits == 0 {
            (position, bits) = words.next()?;
        }
        let lowest = bits.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(64 * position + lowest)
    })
}
