//! Which nodes of a site each attempt is on, so that an outage kills only the jobs that it hits.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Placement, Site};

pub struct NodePool {
    /// Each node's idle processors.
    free: Vec<u32>,
    /// How many outages hold each node down. They may overlap.
    outages: Vec<u32>,
    /// The nodes that are up and have an idle processor.
    open: BTreeSet<u32>,
    /// A pair for each node and each attempt that runs on it.
    attempts_by_node: BTreeSet<(u32, usize)>,
    placements_by_attempt: BTreeMap<usize, Vec<Placement>>,
}

impl NodePool {
    pub fn new(site: &Site) -> Self {
        Self {
            free: (0..site.nodes).map(|node| site.processors_of(node)).collect(),
            outages: vec![0; site.nodes as usize],
            open: (0..site.nodes).collect(),
            attempts_by_node: BTreeSet::new(),
            placements_by_attempt: BTreeMap::new(),
        }
    }

    /// Places an attempt on the lowest nodes that have room. The site has `width` processors free.
    pub fn place(&mut self, attempt: usize, width: u32) -> &[Placement] {
        let placements = self.placements_by_attempt.entry(attempt).or_default();
        let mut needed = width;
        while needed > 0 {
            let node = *self.open.first().expect("as many free processors as were counted");
            let free = &mut self.free[node as usize];
            let processors = needed.min(*free);
            needed -= processors;
            *free -= processors;
            if *free == 0 {
                self.open.pop_first();
            }
            self.attempts_by_node.insert((node, attempt));
            placements.push(Placement { attempt, node, processors });
        }
        placements
    }

    pub fn release(&mut self, attempt: usize) {
        for placement in self.placements_by_attempt.remove(&attempt).unwrap_or_default() {
            self.free[placement.node as usize] += placement.processors;
            self.attempts_by_node.remove(&(placement.node, attempt));
            self.open.insert(placement.node);
        }
    }

    pub fn first_attempt_on(&self, node: u32) -> Option<usize> {
        let mut on_node = self.attempts_by_node.range((node, 0)..=(node, usize::MAX));
        on_node.next().map(|&(_, attempt)| attempt)
    }

    /// Takes down an idle node. Gives the processors lost, which are none if it was down already.
    pub fn fail(&mut self, node: u32) -> u32 {
        self.outages[node as usize] += 1;
        let was_up = self.open.remove(&node);
        if was_up { self.free[node as usize] } else { 0 }
    }

    /// Ends one of a node's outages. Gives the processors gained, which are none if another lasts.
    pub fn repair(&mut self, node: u32) -> u32 {
        self.outages[node as usize] -= 1;
        if self.outages[node as usize] > 0 {
            return 0;
        }
        self.open.insert(node);
        self.free[node as usize]
    }
}
