//! Chooses a job's nodes by best fit, as Slurm's `cons_tres` does without a topology.
//!
//! The nodes with room form *runs* of neighbours that have one weight. Of the runs of the lowest
//! weight, the job takes the smallest that is enough for it, or else all of the largest, and so on
//! until it has enough. If one node of the run will do, it takes the fullest such node.

use super::{Demand, Node, Share};

/// A node that has room for a job, and the CPUs that the job could use there.
#[derive(Debug, Clone, Copy)]
pub struct Offer {
    pub node: u32,
    pub cpus: u32,
}

/// The job's shares, by node, if the offers are enough. They must be in the order of the nodes.
pub fn best_fit(demand: &Demand, offers: &[Offer], nodes: &[Node]) -> Option<Vec<Share>> {
    let mut runs = runs(demand, offers, nodes);
    let mut shares = Vec::with_capacity(demand.nodes as usize);
    let mut lacking = demand.size();
    while lacking > 0 {
        let run = runs.iter_mut().min_by_key(|run| run.place_in_line(lacking))?;
        let offers = std::mem::take(&mut run.offers);
        if offers.is_empty() {
            return None;
        }
        let enough = offers.iter().filter(|offer| demand.worth(offer.cpus) >= lacking);
        let single = enough.min_by_key(|offer| offer.cpus);
        for &Offer { node, cpus } in single.map_or(offers, std::slice::from_ref) {
            if lacking == 0 {
                break;
            }
            // A job on a fixed number of nodes has any CPUs that are left over on the first.
            let needed = match demand.nodes {
                0 => cpus.min(lacking),
                count => (demand.cpus + lacking - 1) / count,
            };
            let held = demand.held(needed, nodes[node as usize].resources);
            shares.push(Share { node, cpus: held.cpus });
            lacking = lacking.saturating_sub(demand.worth(cpus));
        }
    }
    shares.sort_unstable_by_key(|share| share.node);
    Some(shares)
}

struct Run<'a> {
    /// It is empty once the run has been taken.
    offers: &'a [Offer],
    weight: u32,
    cpus: u32,
    /// How much it counts towards the demand's size.
    worth: u32,
}

fn runs<'a>(demand: &Demand, offers: &'a [Offer], nodes: &[Node]) -> Vec<Run<'a>> {
    let weight = |offer: &Offer| nodes[offer.node as usize].weight;
    let are_neighbours = |a: &Offer, b: &Offer| a.node + 1 == b.node && weight(a) == weight(b);
    let mut runs = Vec::with_capacity(offers.len());
    for offers in offers.chunk_by(are_neighbours) {
        let cpus = offers.iter().map(|offer| offer.cpus).sum();
        let worth = if demand.nodes == 0 { cpus } else { offers.len() as u32 };
        runs.push(Run { offers, weight: weight(&offers[0]), cpus, worth });
    }
    runs
}

impl Run<'_> {
    /// The lowest goes first: by weight, then those that are enough from the smallest, and then the
    /// others from the largest. It is one number, since that compares without branches.
    #[inline]
    fn place_in_line(&self, lacking: u32) -> u64 {
        let by_size = if self.worth >= lacking { self.cpus } else { !self.cpus };
        if self.offers.is_empty() {
            u64::MAX
        } else {
            u64::from(self.weight) << 32 | u64::from(by_size)
        }
    }
}
