//! Lottery scheduling (Waldspurger and Weihl 1994): a draw in proportion to weight.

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
}

struct Lottery {
    /// Padded with zeros to a power of two.
    weights: Vec<u64>,
    /// A Fenwick tree: entry i sums the weights from i & (i + 1) to i. The last is the total.
    sums: Vec<u64>,
    rng: Rng,
}

impl Lottery {
    fn new(weights: &[u64], room: usize, rng: Rng) -> Self {
        let mut weights = weights.to_vec();
        weights.resize(room.next_power_of_two(), 0);
        let mut sums = weights.clone();
        for at in 0..sums.len() - 1 {
            sums[at | (at + 1)] += sums[at];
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
        let mut ticket = self.rng.below(self.sums[self.sums.len() - 1] as usize) as u64;
        let (mut client, mut step) = (0, self.sums.len() / 2);
        while step > 0 {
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
        let (old, mut at) = (std::mem::replace(&mut self.weights[client], weight), client);
        while let Some(sum) = self.sums.get_mut(at) {
            *sum = *sum - old + weight;
            at |= at + 1;
        }
    }
}
