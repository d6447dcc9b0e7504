//! Chooses a job's nodes by best fit, as Slurm's `cons_tres` does without a topology.
//!
//! The nodes with room form *runs* of neighbours that have one weight. Of the runs of the lowest
//! weight, the job takes the smallest that is enough for it, or else all of the largest, and so on
//! until it has enough. If one node of the run will do, it takes the fullest such node.

use std::cmp::Reverse;

use super::{Demand, Node, Share};

/// A node that has room for a job, and the CPUs that the job could use there.
#[derive(Debug, Clone, Copy)]
pub struct Offer {
    pub node: u32,
    pub cpus: u32,
}

struct Run<'a> {
    offers: &'a [Offer],
    weight: u32,
    cpus: u32,
    /// How much it counts towards the demand's size.
    worth: u32,
}

/// The job's shares, by node, if the offers are enough. They must be in the order of the nodes.
pub fn best_fit(demand: &Demand, offers: &[Offer], nodes: &[Node]) -> Option<Vec<Share>> {
    let weight = |offer: &Offer| nodes[offer.node as usize].weight;
    let are_neighbours = |a: &Offer, b: &Offer| a.node + 1 == b.node && weight(a) == weight(b);
    let run_of = |offers| Run::new(demand, offers, weight(&offers[0]));
    let mut runs: Vec<Run> = offers.chunk_by(are_neighbours).map(run_of).collect();
    let mut chosen = Vec::new();
    let mut lacking = demand.size();
    while lacking > 0 {
        let preference = |&at: &usize| {
            let Run { weight, cpus, worth, .. } = runs[at];
            let is_short = worth < lacking;
            (weight, is_short, if is_short { 0 } else { cpus }, Reverse(cpus))
        };
        let run = runs.remove((0..runs.len()).min_by_key(preference)?);
        let enough = run.offers.iter().filter(|offer| demand.worth(offer.cpus) >= lacking);
        let single = enough.min_by_key(|offer| offer.cpus);
        for &offer in single.map_or(run.offers, std::slice::from_ref) {
            if lacking > 0 {
                chosen.push(offer);
                lacking = lacking.saturating_sub(demand.worth(offer.cpus));
            }
        }
    }
    Some(shares_of(demand, &chosen, nodes))
}

impl<'a> Run<'a> {
    fn new(demand: &Demand, offers: &'a [Offer], weight: u32) -> Self {
        let cpus = offers.iter().map(|offer| offer.cpus).sum();
        let worth = offers.iter().map(|offer| demand.worth(offer.cpus)).sum();
        Self { offers, weight, cpus, worth }
    }
}

/// Deals the job's CPUs to the chosen nodes.
fn shares_of(demand: &Demand, chosen: &[Offer], nodes: &[Node]) -> Vec<Share> {
    let mut shares = Vec::with_capacity(chosen.len());
    let mut cpus_left = demand.cpus;
    for (offer, nodes_left) in chosen.iter().zip((1..=chosen.len() as u32).rev()) {
        let needed = match demand.nodes {
            0 => offer.cpus.min(cpus_left),
            _ => cpus_left.div_ceil(nodes_left),
        };
        cpus_left -= needed;
        let cpus = demand.held(needed, nodes[offer.node as usize].resources).cpus;
        shares.push(Share { node: offer.node, cpus });
    }
    shares.sort_unstable_by_key(|share| share.node);
    shares
}
