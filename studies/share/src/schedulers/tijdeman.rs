//! Tijdeman's rule (1980), which has the least worst-case error that any scheduler can have.
//!
//! It is WF2Q with each client's window, from its start to its pass, narrowed at both ends by
//! d = 1 / (2n - 2) of a pick. That bounds the error by 1 - d. The rule and its proof are for fixed
//! clients, so every change starts it afresh, in O(n·log n), and forgets all errors.

use gridsweep_core::{Seed, checkpoint};

use super::Entry;
use crate::Scheduler;
use crate::run_queue::RunQueue;
use crate::scheduler::slot;
use crate::virtual_time::{DeadlineTree, Pass, StrideQueue};

pub(super) fn entry() -> Entry {
    let summary =
        "The best guarantee possible: an error of at most 1 - 1 / (2n - 2). Rebuilds on a change";
    super::entry::<Tijdeman>("tijdeman", summary)
        .citation("Tijdeman 1980")
        .cost("O(log n)")
        .memory(|_, size| (52 + DeadlineTree::BYTES_A_CLIENT) * size.items)
}

#[derive(Default)]
struct Tijdeman {
    /// Each client's weight, which is 0 while it is absent.
    weights: Vec<u64>,
    /// The present clients. The queue knows them by their positions here.
    present: Vec<u32>,
    queue: StrideQueue<DeadlineTree>,
    passes: Vec<Pass>,
}

impl Tijdeman {
    fn rebuild(&mut self) {
        checkpoint(self.weights.len());
        // The old queue goes first, so that two are never in memory together.
        *self = Self { weights: std::mem::take(&mut self.weights), ..Self::default() };
        self.present.reserve_exact(self.weights.len());
        let mut weights = Vec::with_capacity(self.weights.len());
        for (&weight, client) in self.weights.iter().zip(0..) {
            if weight > 0 {
                self.present.push(client);
                weights.push(weight);
            }
        }
        if !weights.is_empty() {
            // A lone client is picked whatever d is.
            let parts = 2 * weights.len().max(2) as u64 - 2;
            (self.queue, self.passes) = StrideQueue::narrowed(&weights, parts);
        }
    }
}

impl Scheduler for Tijdeman {
    fn start(&mut self, weights: &[u64], _: Seed) {
        self.weights = weights.to_vec();
        self.rebuild();
    }

    #[inline]
    fn pick(&mut self) -> usize {
        let position = self.queue.pick(&mut self.passes);
        // With nobody absent, a position is the client's own number. Skipping the look-up spares a
        // cache miss that is no part of the rule's own cost.
        if self.present.len() == self.weights.len() {
            position
        } else {
            self.present[position] as usize
        }
    }

    fn join(&mut self, client: usize, weight: u64) {
        self.reweight(client, weight);
    }

    fn leave(&mut self, client: usize) {
        self.reweight(client, 0);
    }

    fn reweight(&mut self, client: usize, weight: u64) {
        *slot(&mut self.weights, client) = weight;
        self.rebuild();
    }
}
