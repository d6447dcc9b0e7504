//! Smoothed round robin (Guo 2001). With k the bit length of the largest weight, step p of
//! 1 .. 2^k - 1 serves, in order, each client whose weight has bit k - 1 - trailing_zeros(p).
//!
//! Every other step is for the top bit, which some client has, so a pick is O(1).

use std::ops::Range;

use super::Entry;
use super::rebuilt::{Fixed, Rebuilt};

pub(super) fn entry() -> Entry {
    let summary = "Round robin over the bits of the weights, spread evenly. Rebuilds on a change";
    super::entry::<Rebuilt<Srr>>("srr", summary).citation("Guo 2001").cost("O(1)")
}

struct Srr {
    /// The clients that have each bit, from the top bit down, and where each bit's are.
    clients: Vec<u32>,
    columns: Vec<Range<usize>>,
    step: u64,
    left: Range<usize>,
}

impl Fixed for Srr {
    fn new(weights: &[u64]) -> Self {
        let top = weights.iter().max().expect("a client").ilog2();
        let mut clients = Vec::new();
        let column = |bit: u32| {
            let start = clients.len();
            clients.extend(
                (0..)
                    .zip(weights)
                    .filter_map(|(client, weight)| (weight >> bit & 1 == 1).then_some(client)),
            );
            start..clients.len()
        };
        let columns = (0..=top).rev().map(column).collect();
        Self { clients, columns, step: 0, left: 0..0 }
    }

    #[inline]
    fn pick(&mut self) -> usize {
        loop {
            if let Some(at) = self.left.next() {
                return self.clients[at] as usize;
            }
            self.step = if self.step + 1 == 1 << self.columns.len() { 1 } else { self.step + 1 };
            self.left = self.columns[self.step.trailing_zeros() as usize].clone();
        }
    }
}
