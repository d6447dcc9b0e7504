//! Hierarchical stride (Waldspurger and Weihl 1995): stride between the two halves at each node of
//! a balanced tree. Halves are by client count; the larger half and ties go left.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::rebuilt::{Fixed, Rebuilt};
use super::{Entry, WALDSPURGER};

pub(super) fn entry() -> Entry {
    let summary = "`stride` between the halves at each node of a tree. Rebuilds on a change";
    super::entry::<Rebuilt<Hierarchy>>("hierarchical-stride", summary)
        .citation(WALDSPURGER)
        .cost("O(log n)")
}

/// A node is stored at the first client of its right half, so entry 0 is unused.
struct Hierarchy(Vec<Node>);

#[derive(Clone, Copy, Default)]
struct Node {
    left_weight: i64,
    right_weight: i64,
    /// The left half's pass less the right's, times both weights. It stays within their sum.
    lead: i64,
}

fn split(clients: &Range<usize>) -> usize {
    clients.start + clients.len().div_ceil(2)
}

/// Gives the weight of `clients`.
fn build(nodes: &mut [Node], weights: &[u64], clients: Range<usize>) -> i64 {
    if clients.len() == 1 {
        return weights[clients.start] as i64;
    }
    let middle = split(&clients);
    let left_weight = build(nodes, weights, clients.start..middle);
    let right_weight = build(nodes, weights, middle..clients.end);
    nodes[middle] = Node { left_weight, right_weight, lead: right_weight - left_weight };
    left_weight + right_weight
}

impl Fixed for Hierarchy {
    fn new(weights: &[u64]) -> Self {
        let mut nodes = vec![Node::default(); weights.len()];
        build(&mut nodes, weights, 0..weights.len());
        Self(nodes)
    }

    #[inline]
    fn pick(&mut self) -> usize {
        let mut clients = 0..self.0.len();
        while clients.len() > 1 {
            let middle = split(&clients);
            let node = &mut self.0[middle];
            let goes_left = node.lead <= 0;
            node.lead += select_unpredictable(goes_left, node.right_weight, -node.left_weight);
            clients = if goes_left { clients.start..middle } else { middle..clients.end };
        }
        clients.start
    }
}
