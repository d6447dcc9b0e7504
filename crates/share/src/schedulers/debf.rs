//! Dynamic error based fair scheduling, reconstructed from its abstract: a ring by descending
//! weight. Serve the cursor's client while its error is at most 0, then move to the next such.

use super::rebuilt::{Fixed, Rebuilt};
use super::{Entry, FROM_A_REVIEW, by_descending_weight, is_behind};

pub(super) fn entry() -> Entry {
    let summary =
        "A ring by descending weight; serve a client until it is ahead. Rebuilds on a change";
    super::entry::<Rebuilt<Debf>>("debf", summary)
        .citation(FROM_A_REVIEW)
        .cost("O(n)")
        .reconstruction()
}

struct Debf {
    ring: Vec<(u64, usize)>,
    served: Vec<u64>,
    cursor: usize,
    total: u64,
    picks: u64,
}

impl Fixed for Debf {
    fn new(weights: &[u64]) -> Self {
        let (ring, served) = (by_descending_weight(weights), vec![0; weights.len()]);
        Self { ring, served, cursor: 0, total: weights.iter().sum(), picks: 0 }
    }

    fn pick(&mut self) -> usize {
        // Errors sum to 0, so somebody is not ahead.
        while is_behind(
            (self.picks, self.total),
            (self.served[self.cursor], self.ring[self.cursor].0),
        ) {
            self.cursor = if self.cursor + 1 == self.ring.len() { 0 } else { self.cursor + 1 };
        }
        self.served[self.cursor] += 1;
        self.picks += 1;
        self.ring[self.cursor].1
    }
}
