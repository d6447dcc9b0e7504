//! Lottery scheduling (Waldspurger and Weihl 1994): a draw in proportion to weight.
//!
//! The clients' tickets are numbered end to end. A Fenwick tree of the weights finds the holder of
//! the winning ticket, and takes a change, in O(log n).

use std::hint::select_unpredictable;

use gridsweep_core::{Rng, Seed};

use super::Entry;
use crate::Scheduler;

pub(super) fn entry() -> Entry {
    Entry::new("lottery", "A draw in proportion to weight", |_| {
        Ok(Box::new(Lottery::new(&[], 1, Seed(0).rng())))
    })
    .citation("Waldspurger and Weihl 1994")
    .cost("O(log n)")
    .random()
    .memory(|_, size| 24 * size.items.next_power_of_two())
}

struct Lottery {
    /// Each client's weight, which is 0 while it is absent. The length is padded to a power of two.
    weights: Vec<u64>,
    /// A Fenwick tree: entry i sums the weights from i & (i + 1) to i. The last is the total.
    sums: Vec<u64>,
    rng: Rng,
}

/// The next entry of a Fenwick tree whose sum includes this one's.
fn parent(node: usize) -> usize {
    node | (node + 1)
}

impl Lottery {
    /// Makes a lottery with places for at least `clients`, of which the first have these weights.
    fn new(weights: &[u64], clients: usize, rng: Rng) -> Self {
        let mut weights = weights.to_vec();
        weights.resize(clients.next_power_of_two(), 0);
        let mut sums = weights.clone();
        for node in 0..sums.len() - 1 {
            sums[parent(node)] += sums[node];
        }
        Self { weights, sums, rng }
    }
}

impl Scheduler for Lottery {
    fn start(&mut self, weights: &[u64], seed: Seed) {
        *self = Self::new(weights, weights.len(), seed.rng());
    }

    #[inline]
    fn pick(&mut self) -> usize {
        let total = self.sums[self.sums.len() - 1];
        let mut ticket = self.rng.below(total as usize) as u64;
        let mut client = 0;
        let mut step = self.sums.len() / 2;
        while step > 0 {
            // The next `step` clients are skipped if their tickets all come before the winner.
            let sum = self.sums[client + step - 1];
            client += select_unpredictable(sum <= ticket, step, 0);
            ticket -= select_unpredictable(sum <= ticket, sum, 0);
            step /= 2;
        }
        client
    }

    fn join(&mut self, client: usize, weight: u64) {
        if client >= self.weights.len() {
            *self = Self::new(&self.weights, client + 1, self.rng.clone());
        }
        self.reweight(client, weight);
    }

    fn leave(&mut self, client: usize) {
        self.reweight(client, 0);
    }

    fn reweight(&mut self, client: usize, weight: u64) {
        let old_weight = std::mem::replace(&mut self.weights[client], weight);
        let mut node = client;
        while let Some(sum) = self.sums.get_mut(node) {
            *sum = *sum - old_weight + weight;
            node = parent(node);
        }
    }
}
