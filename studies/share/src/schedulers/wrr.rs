//! Weighted round robin: clients in order, each for as many picks in a row as its weight.

use gridsweep_core::Seed;

use super::Entry;
use crate::Scheduler;
use crate::scheduler::slot;

pub(super) fn entry() -> Entry {
    super::entry::<Wrr>("wrr", "Clients in order, each for its weight in picks")
        .cost("O(1)")
        .memory(|_, size| 8 * size.items)
}

#[derive(Default)]
struct Wrr {
    /// An absent client's weight is 0, so it is passed over like one whose turn has ended.
    weights: Vec<u64>,
    current: usize,
    /// The picks that the current client has had in this turn.
    served: u64,
}

impl Scheduler for Wrr {
    fn start(&mut self, weights: &[u64], _: Seed) {
        *self = Self { weights: weights.to_vec(), ..Self::default() };
    }

    #[inline]
    fn pick(&mut self) -> usize {
        while self.served >= self.weights[self.current] {
            self.current =
                if self.current + 1 == self.weights.len() { 0 } else { self.current + 1 };
            self.served = 0;
        }
        self.served += 1;
        self.current
    }

    fn join(&mut self, client: usize, weight: u64) {
        *slot(&mut self.weights, client) = weight;
    }

    fn leave(&mut self, client: usize) {
        self.weights[client] = 0;
    }
}
