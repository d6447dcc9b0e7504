//! When a blocked job can start on a cluster's nodes, and which others can start without delaying
//! it.

use super::Nodes;
use crate::Time;
use crate::cluster::{Resources, Share};

pub struct NodeReservation {
    job: u32,
    /// When the job first has room, by the running jobs' estimates.
    pub shadow_time: Time,
    /// What each node has free then.
    free: Vec<Resources>,
    /// How much those count towards the job's size.
    worth: u32,
    /// The CPUs that are free then, beyond the job's own.
    pub spare_cpus: u32,
}

impl NodeReservation {
    /// The reservation of a job that has no room now.
    pub fn new(nodes: &Nodes, job: u32) -> Option<Self> {
        let demand = nodes.jobs.demand(job);
        let free = nodes.free().to_vec();
        let mut free_cpus: u32 = free.iter().map(|free| free.cpus).sum();
        let worth = nodes.offers(job).map(|offer| demand.worth(offer.cpus)).sum();
        let mut reservation = Self { job, shadow_time: Time::MIN, free, worth, spare_cpus: 0 };
        for (limit, tenancy) in nodes.running() {
            if limit > reservation.shadow_time && reservation.worth >= demand.size() {
                break;
            }
            reservation.shadow_time = limit;
            for (node, held) in nodes.held(tenancy.job, &tenancy.shares) {
                let mut free = reservation.free[node];
                reservation.worth -= reservation.worth_of(nodes, node, free);
                free += held;
                reservation.worth += reservation.worth_of(nodes, node, free);
                reservation.free[node] = free;
                free_cpus += held.cpus;
            }
        }
        reservation.spare_cpus = free_cpus.checked_sub(demand.cpus)?;
        (reservation.worth >= demand.size()).then_some(reservation)
    }

    /// Finds nodes for another job that would still be running at the shadow time, and takes them
    /// from what is spare. That is its best fit, or else the best among the nodes that are of no
    /// use to the reserved job.
    pub fn make_way(&mut self, nodes: &Nodes, other: u32) -> Option<Vec<Share>> {
        let mut shares = nodes.fit(other, |_| true)?;
        let mut loss = 0;
        for (node, held) in nodes.held(other, &shares) {
            let mut free = self.free[node];
            loss += self.worth_of(nodes, node, free);
            free -= held;
            loss -= self.worth_of(nodes, node, free);
        }
        if self.worth - loss >= nodes.jobs.demand(self.job).size() {
            self.worth -= loss;
        } else {
            let worth = |node: usize| self.worth_of(nodes, node, self.free[node]);
            shares = nodes.fit(other, |node| worth(node as usize) == 0)?;
        }
        for (node, held) in nodes.held(other, &shares) {
            self.free[node] -= held;
            self.spare_cpus -= held.cpus;
        }
        Some(shares)
    }

    /// How much a node with this much free counts towards the reserved job's size.
    #[inline]
    fn worth_of(&self, nodes: &Nodes, node: usize, free: Resources) -> u32 {
        let demand = nodes.jobs.demand(self.job);
        let is_allowed = nodes.jobs.class(self.job).nodes[node];
        if is_allowed {
            demand.worth(demand.usable_cpus(free, nodes.whole(node as u32)))
        } else {
            0
        }
    }
}
