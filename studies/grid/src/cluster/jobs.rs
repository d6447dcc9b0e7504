//! What the jobs of one instance need of a cluster, and the state that they find it in.

use std::sync::Arc;

use super::{Amounts, Class, Cluster, Demand, Share};
use crate::Time;

/// The part of a [`World`](crate::World) that only a cluster with nodes has.
#[derive(Debug, Clone)]
pub struct ClusterJobs {
    pub(crate) cluster: Arc<Cluster>,
    /// One for each job.
    pub(crate) needs: Vec<Needs>,
    /// When the policy takes over. The jobs submitted earlier are waiting then, or are underway.
    pub(crate) opening: Time,
    /// How the first jobs of the world were started, before the opening.
    pub(crate) underway: Vec<Underway>,
    /// The jobs that have run, by their ends. Only those that ended by the opening count.
    pub(crate) history: Arc<[PastUse]>,
}

/// What one job needs, and how its user treats it.
#[derive(Debug, Clone, Copy)]
pub struct Needs {
    pub demand: Demand,
    /// The position of its class in the cluster.
    pub class: u32,
    /// Whether the cluster could hold it, if nothing else ran.
    pub is_possible: bool,
    /// Whether it counts in the metrics. The others are there to compete with those that do.
    pub is_scored: bool,
    pub throttle: Option<Throttle>,
    /// When its user cancels it, whether it has started or not. No policy is told this.
    pub cancel: Option<Time>,
}

/// A limit on how many tasks of an array run at once.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Throttle {
    /// A number that the array's tasks share.
    pub array: u32,
    pub most: std::num::NonZeroU32,
}

/// A job that is running at the opening.
#[derive(Debug, Clone)]
pub struct Underway {
    pub start: Time,
    pub shares: Vec<Share>,
}

/// What a job of the past was charged for.
#[derive(Debug, Clone, Copy)]
pub struct PastUse {
    pub class: u32,
    pub start: Time,
    pub end: Time,
    pub amounts: Amounts,
}

impl ClusterJobs {
    #[inline]
    pub(crate) fn demand(&self, job: u32) -> &Demand {
        &self.needs[job as usize].demand
    }

    #[inline]
    pub(crate) fn class(&self, job: u32) -> &Class {
        &self.cluster.classes[self.needs[job as usize].class as usize]
    }

    /// Whether these shares, in the order of their nodes, are what a job asks for.
    pub(crate) fn is_met_by(&self, job: u32, shares: &[Share]) -> bool {
        let demand = self.demand(job);
        let allowed = &self.class(job).nodes;
        let is_right = |&Share { node, cpus }: &Share| {
            let whole = self.cluster.nodes[node as usize].resources;
            let least = demand.cpus.checked_div(demand.nodes).unwrap_or(1);
            cpus >= least && cpus == demand.held(cpus, whole).cpus
        };
        let cpus: u64 = shares.iter().map(|share| u64::from(share.cpus)).sum();
        let asked = u64::from(demand.cpus);
        shares.is_sorted_by(|a, b| a.node < b.node)
            && shares.iter().all(|share| allowed.contains(share.node as usize) && is_right(share))
            && (demand.nodes == 0 || shares.len() == demand.nodes as usize)
            && if demand.is_exclusive { cpus >= asked } else { cpus == asked }
    }

    /// The jobs that had ended by the opening.
    pub(crate) fn past(&self) -> &[PastUse] {
        &self.history[..self.history.partition_point(|used| used.end <= self.opening)]
    }
}
