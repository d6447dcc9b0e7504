//! Smooth weighted round robin, as in nginx: add each weight to its counter, pick the largest
//! counter, and take the total weight from it. A leaver keeps its counter.

use gridsweep_core::Seed;

use super::Entry;
use crate::Scheduler;
use crate::scheduler::slot;

pub(super) fn entry() -> Entry {
    super::entry::<SmoothWrr>("smooth-wrr", "Add each weight to its counter, and serve the largest")
        .citation("nginx")
        .cost("O(n)")
}

#[derive(Default)]
struct SmoothWrr {
    /// Each weight, 0 if absent, with its counter.
    clients: Vec<(i64, i64)>,
    total: i64,
}

impl Scheduler for SmoothWrr {
    fn start(&mut self, weights: &[u64], _: Seed) {
        self.clients = weights.iter().map(|&weight| (weight as i64, 0)).collect();
        self.total = weights.iter().sum::<u64>() as i64;
    }

    fn pick(&mut self) -> usize {
        let (mut best, mut largest) = (0, i64::MIN);
        for (client, (weight, counter)) in self.clients.iter_mut().enumerate() {
            *counter += *weight;
            if *counter > largest && *weight > 0 {
                std::hint::cold_path();
                (best, largest) = (client, *counter);
            }
        }
        self.clients[best].1 -= self.total;
        best
    }

    fn join(&mut self, client: usize, weight: u64) {
        slot(&mut self.clients, client).0 = weight as i64;
        self.total += weight as i64;
    }

    fn leave(&mut self, client: usize) {
        self.total -= std::mem::take(&mut self.clients[client].0);
    }
}
