//! Which nodes each job is on. Only a site that has outages needs to know.

use std::collections::{BTreeMap, BTreeSet};

use crate::Site;

pub struct Nodes {
    free: Vec<u32>,
    /// How many outages hold each down.
    outages: Vec<u32>,
    /// Those that are up and have a free processor.
    open: BTreeSet<u32>,
    /// Each node with each attempt on it; and each attempt's nodes with its processors there.
    tenants: BTreeSet<(u32, usize)>,
    held: BTreeMap<usize, Vec<(u32, u32)>>,
}

impl Nodes {
    pub fn new(site: &Site) -> Self {
        Self {
            free: (0..site.nodes).map(|node| site.processors_of(node)).collect(),
            outages: vec![0; site.nodes as usize],
            open: (0..site.nodes).collect(),
            tenants: BTreeSet::new(),
            held: BTreeMap::new(),
        }
    }

    /// Fills the lowest nodes first, and gives each with the processors taken.
    pub fn place(&mut self, attempt: usize, mut width: u32) -> &[(u32, u32)] {
        let held = self.held.entry(attempt).or_default();
        while width > 0 {
            let node = *self.open.first().expect("as many free processors as were counted");
            let taken = width.min(self.free[node as usize]);
            (width, self.free[node as usize]) = (width - taken, self.free[node as usize] - taken);
            if self.free[node as usize] == 0 {
                self.open.pop_first();
            }
            self.tenants.insert((node, attempt));
            held.push((node, taken));
        }
        held
    }

    pub fn release(&mut self, attempt: usize) {
        for (node, taken) in self.held.remove(&attempt).unwrap_or_default() {
            self.free[node as usize] += taken;
            self.tenants.remove(&(node, attempt));
            self.open.insert(node);
        }
    }

    pub fn tenant(&self, node: u32) -> Option<usize> {
        self.tenants.range((node, 0)..=(node, usize::MAX)).next().map(|&(_, attempt)| attempt)
    }

    /// The node has no tenant. Gives the processors lost, which are none if it was down already.
    pub fn fail(&mut self, node: u32) -> u32 {
        self.outages[node as usize] += 1;
        if self.open.remove(&node) { self.free[node as usize] } else { 0 }
    }

    /// Gives the processors gained.
    pub fn repair(&mut self, node: u32) -> u32 {
        self.outages[node as usize] -= 1;
        if self.outages[node as usize] == 0 && self.open.insert(node) {
            self.free[node as usize]
        } else {
            0
        }
    }
}
