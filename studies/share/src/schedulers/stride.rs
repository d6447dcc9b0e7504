//! Stride (Waldspurger and Weihl 1995) serves the least (picks + 1) / weight. WF2Q (Bennett and
//! Zhang 1996) does so among the clients that are not ahead.
//!
//! A leaver keeps the difference between its pass and the global pass, and resumes with it. A new
//! weight scales that difference by old weight / new weight. If nobody is left eligible, the global
//! pass skips ahead. A change is O(log n).
//!
//! Each comes with a tree, and with a scan that gives the same order. [`crate::virtual_time`] has
//! their arithmetic and their searches.

use gridsweep_core::Seed;

use super::{Entry, FROM_A_REVIEW, WALDSPURGER, entry};
use crate::Scheduler;
use crate::run_queue::SingleQueue;
use crate::virtual_time::{DeadlineTree, EligibleScan, NarrowQueue, Scan, StrideQueue, Tournament};

/// A scheduler that finds the least pass with the index `I`.
type Stride<I> = SingleQueue<StrideQueue<I>>;

pub(super) fn stride() -> Entry {
    entry::<TunedStride>("stride", "The least (picks + 1) / weight; also WFQ")
        .citation(WALDSPURGER)
        .cost("O(log n)")
        // Both kinds of queue are in memory while the clients move from one to the other.
        .memory(|_, size| 64 * size.items + 64 * size.items.next_power_of_two())
}

pub(super) fn stride_linear() -> Entry {
    entry::<Stride<Scan>>("stride-linear", "The order of `stride`, by a scan")
        .citation(WALDSPURGER)
        .cost("O(n)")
        .memory(|_, size| 64 * size.items)
}

pub(super) fn wf2q() -> Entry {
    let summary = "`stride` among clients whose error is at most 0; also EEVDF";
    entry::<Stride<DeadlineTree>>("wf2q", summary)
        .citation("Bennett and Zhang 1996")
        .cost("O(log n)")
        .memory(|_, size| (32 + DeadlineTree::BYTES_A_CLIENT) * size.items)
}

pub(super) fn ste_vft() -> Entry {
    let summary = "Service-time error with virtual finish time: the order of `wf2q`, by a scan";
    entry::<Stride<EligibleScan>>("ste-vft", summary)
        .citation(FROM_A_REVIEW)
        .cost("O(n)")
        .reconstruction()
        .memory(|_, size| 96 * size.items)
}

/// Stride that uses the 64-bit passes of `NarrowQueue` for as long as those are exact, and full
/// 128-bit passes from then on.
#[derive(Default)]
struct TunedStride {
    narrow: Option<NarrowQueue>,
    full: Stride<Tournament>,
}

impl TunedStride {
    /// Gives the queue of full passes, after moving the clients there if they are still in the
    /// narrow queue.
    #[inline]
    fn full(&mut self) -> &mut Stride<Tournament> {
        if self.narrow.is_some() {
            self.widen();
        }
        &mut self.full
    }

    #[cold]
    fn widen(&mut self) {
        let Some(narrow) = self.narrow.take() else { return };
        let weights = narrow.weights();
        self.full.start(&weights, Seed(0));
        // Whole periods move every pass alike, so they can be left out.
        for client in 0..weights.len() {
            let picks = narrow.picks_in_period(client);
            if picks > 0 {
                self.full.charge(client, picks);
            }
        }
    }
}

impl Scheduler for TunedStride {
    fn start(&mut self, weights: &[u64], seed: Seed) {
        *self = Self::default();
        self.narrow = NarrowQueue::new(weights);
        if self.narrow.is_none() {
            self.full.start(weights, seed);
        }
    }

    #[inline]
    fn pick(&mut self) -> usize {
        let client = self.narrow.as_mut().and_then(NarrowQueue::pick);
        client.unwrap_or_else(|| self.full().pick())
    }

    fn join(&mut self, client: usize, weight: u64) {
        self.full().join(client, weight);
    }

    fn leave(&mut self, client: usize) {
        self.full().leave(client);
    }

    fn can_charge(&self) -> bool {
        true
    }

    fn charge(&mut self, client: usize, quanta: u64) {
        self.full().charge(client, quanta);
    }
}
