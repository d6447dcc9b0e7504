//! Smooth weighted round robin, as in nginx: add each weight to its counter, pick the largest
//! counter, and take the total weight from it. A leaver keeps its counter.
//!
//! nginx goes through every client at each pick. A [`KineticTournament`] gives the same order, and
//! touches only the counters that have overtaken another.

use gridsweep_core::Seed;

use super::Entry;
use crate::Scheduler;
use crate::kinetic::{KineticTournament, Line};
use crate::scheduler::slot;

pub(super) fn entry() -> Entry {
    super::entry::<SmoothWrr>("smooth-wrr", "Add each weight to its counter, and serve the largest")
        .citation("nginx")
        .cost("O(log² n) amortized")
        .memory(|_, size| 32 * size.items + 64 * size.items.next_power_of_two())
}

#[derive(Default)]
struct SmoothWrr {
    /// Time is counted in picks, so a counter's slope is its client's weight.
    counters: KineticTournament,
    total_weight: i64,
    /// The counter that each absent client had when it left.
    saved_counters: Vec<i64>,
}

impl Scheduler for SmoothWrr {
    fn start(&mut self, weights: &[u64], _: Seed) {
        // The old tree goes first, so that two are never in memory together.
        *self = Self::default();
        self.counters = KineticTournament::new(weights);
        self.total_weight = weights.iter().sum::<u64>() as i64;
    }

    #[inline]
    fn pick(&mut self) -> usize {
        let largest = self.counters.advance();
        let now = self.counters.now();
        let client = largest.client as usize;
        let counter = largest.at(now) - self.total_weight;
        self.counters.set(Line::through(counter, now, largest.slope, client));
        client
    }

    fn join(&mut self, client: usize, weight: u64) {
        let counter = *slot(&mut self.saved_counters, client);
        self.counters.set(Line::through(counter, self.counters.now(), weight as i64, client));
        self.total_weight += weight as i64;
    }

    fn leave(&mut self, client: usize) {
        let line = self.counters.remove(client);
        *slot(&mut self.saved_counters, client) = line.at(self.counters.now());
        self.total_weight -= line.slope;
    }
}
