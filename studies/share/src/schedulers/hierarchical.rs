//! Hierarchical stride (Waldspurger and Weihl 1995): stride between the two halves at each node of
//! a balanced tree. Halves are by client count; the larger half and ties go left.
//!
//! A node needs only the sign of the difference between its halves' passes, so it keeps that
//! difference times both weights, which is a small whole number and therefore exact.
//!
//! An absent client stays in the tree with a weight of 0. A change updates the nodes above its
//! client, in O(log n), and each of them keeps the service error between its halves.

use std::hint::select_unpredictable;
use std::ops::Range;

use gridsweep_core::Seed;

use super::{Entry, WALDSPURGER};
use crate::Scheduler;

pub(super) fn entry() -> Entry {
    let summary = "`stride` between the halves at each node of a tree";
    super::entry::<Hierarchy>("hierarchical-stride", summary)
        .citation(WALDSPURGER)
        .cost("O(log n)")
        .revision(|_| 1)
        .memory(|_, size| size_of::<Node>() as u64 * size.items)
}

#[derive(Default)]
struct Hierarchy {
    /// One for each client. A node is kept at the first client of its right half, so 0 is unused.
    nodes: Vec<Node>,
    total_weight: i64,
}

#[derive(Clone, Copy, Default)]
struct Node {
    left_weight: i64,
    right_weight: i64,
    /// The left half's pass less the right's, times both weights.
    lead: i64,
}

impl Node {
    /// `scaled_error` is the left half's service error within the node, times the node's weight.
    fn new(left_weight: i64, right_weight: i64, scaled_error: i64) -> Self {
        Self { left_weight, right_weight, lead: scaled_error + right_weight - left_weight }
    }

    fn weight(self) -> i64 {
        self.left_weight + self.right_weight
    }

    /// Gives the node with new weights and the same error, to the nearest that it can hold.
    fn reweighted(self, left_weight: i64, right_weight: i64) -> Self {
        let weight = left_weight + right_weight;
        if weight == 0 || self.weight() == 0 {
            return Self::new(left_weight, right_weight, 0);
        }
        let old_weight = i128::from(self.weight());
        let old_error = i128::from(self.lead - self.right_weight + self.left_weight);
        let error = (old_error * i128::from(weight) + old_weight / 2).div_euclid(old_weight);
        // Picks keep the error above -1 and at most 1. In that range a half with no weight is never
        // picked, so rounding must not take the error outside it.
        Self::new(left_weight, right_weight, (error as i64).max(1 - weight))
    }
}

/// The first client of the right half.
#[inline]
fn middle_of(clients: &Range<usize>) -> usize {
    clients.start + clients.len().div_ceil(2)
}

impl Hierarchy {
    /// Makes the nodes over some clients, and gives their total weight.
    fn build(&mut self, clients: Range<usize>, weights: &[u64]) -> i64 {
        if clients.len() == 1 {
            return weights[clients.start] as i64;
        }
        let middle = middle_of(&clients);
        let left_weight = self.build(clients.start..middle, weights);
        let right_weight = self.build(middle..clients.end, weights);
        self.nodes[middle] = Node::new(left_weight, right_weight, 0);
        left_weight + right_weight
    }

    /// Gives one of `clients` a new weight, and returns their new total.
    fn set_weight(&mut self, clients: Range<usize>, client: usize, weight: u64) -> i64 {
        if clients.len() == 1 {
            return weight as i64;
        }
        let middle = middle_of(&clients);
        let Node { mut left_weight, mut right_weight, .. } = self.nodes[middle];
        if client < middle {
            left_weight = self.set_weight(clients.start..middle, client, weight);
        } else {
            right_weight = self.set_weight(middle..clients.end, client, weight);
        }
        self.nodes[middle] = self.nodes[middle].reweighted(left_weight, right_weight);
        left_weight + right_weight
    }

    /// Makes the tree the left half of a new root, whose right half is all absent.
    fn double(&mut self) {
        let clients = self.nodes.len();
        self.nodes.resize(2 * clients, Node::default());
        self.nodes[clients] = Node::new(self.total_weight, 0, 0);
    }
}

impl Scheduler for Hierarchy {
    fn start(&mut self, weights: &[u64], _: Seed) {
        // A tree needs a leaf, so with no clients it has one that is absent.
        let weights = if weights.is_empty() { &[0] } else { weights };
        self.nodes = vec![Node::default(); weights.len()];
        self.total_weight = self.build(0..weights.len(), weights);
    }

    #[inline]
    fn pick(&mut self) -> usize {
        let mut clients = 0..self.nodes.len();
        while clients.len() > 1 {
            let middle = middle_of(&clients);
            let node = &mut self.nodes[middle];
            let goes_left = node.lead <= 0;
            node.lead += select_unpredictable(goes_left, node.right_weight, -node.left_weight);
            clients.start = select_unpredictable(goes_left, clients.start, middle);
            clients.end = select_unpredictable(goes_left, middle, clients.end);
        }
        clients.start
    }

    fn join(&mut self, client: usize, weight: u64) {
        while client >= self.nodes.len() {
            self.double();
        }
        self.reweight(client, weight);
    }

    fn leave(&mut self, client: usize) {
        self.reweight(client, 0);
    }

    fn reweight(&mut self, client: usize, weight: u64) {
        self.total_weight = self.set_weight(0..self.nodes.len(), client, weight);
    }
}
