//! The textbook twin of [`TunedPlan`](super::TunedPlan). It tries each time on each node.

use std::collections::BTreeSet;
use std::ops::Range;

use gridsweep_core::SimdLevel;

use super::{Plan, checkpoints};
use crate::Time;
use crate::cluster::{Offer, Share, best_fit};
use crate::engine::Nodes;
use crate::slurm::queue::Waiting;

#[derive(Default)]
pub struct PlainPlan {
    window: Range<Time>,
    checkpoints: Vec<Time>,
    /// When each node is reserved.
    reservations: Vec<Vec<Range<Time>>>,
}

impl Plan for PlainPlan {
    fn begin(&mut self, nodes: &Nodes, window: Range<Time>, _: SimdLevel) {
        self.checkpoints = checkpoints(nodes, window.start);
        self.reservations = vec![Vec::new(); nodes.free().len()];
        self.window = window;
    }

    fn might_start_now(&mut self, _: &Nodes, _: &Waiting) -> bool {
        true
    }

    fn earliest(&mut self, nodes: &Nodes, job: &Waiting) -> Option<(Time, Vec<Share>)> {
        let demand = nodes.jobs.demand(job.job);
        let ends = self.reservations.iter().flatten().map(|reservation| reservation.end);
        let times: BTreeSet<Time> = self.checkpoints.iter().copied().chain(ends).collect();
        let mut free = nodes.free().to_vec();
        let mut running = nodes.running().peekable();
        for &time in times.range(self.window.clone()) {
            let checkpoint = *self.checkpoints.iter().rfind(|&&it| it <= time)?;
            while let Some((_, tenancy)) = running.next_if(|&(limit, _)| limit <= checkpoint) {
                for (node, held) in nodes.held(tenancy.job, &tenancy.shares) {
                    free[node] += held;
                }
            }
            let is_clear = |&node: &usize| {
                self.reservations[node]
                    .iter()
                    .all(|it| it.end <= time || it.start > time + job.limit)
            };
            let clear = nodes.jobs.class(job.job).nodes.ones().filter(is_clear);
            let offers: Vec<Offer> =
                clear.filter_map(|node| nodes.offer(demand, node, free[node])).collect();
            if let Some(shares) = best_fit(demand, &offers, &nodes.cluster.nodes) {
                return Some((time, shares));
            }
        }
        None
    }

    fn start(&mut self, _: &Nodes, job: &Waiting, _: &[Share]) {
        let limit = self.window.start + job.limit;
        if self.checkpoints.last() < Some(&limit) {
            self.checkpoints.push(limit);
        }
    }

    fn reserve(&mut self, during: Range<Time>, shares: &[Share]) {
        for share in shares {
            self.reservations[share.node as usize].push(during.clone());
        }
    }
}
