//! Stride (Waldspurger and Weihl 1995) serves the least (picks + 1) / weight. WF2Q (Bennett and
//! Zhang 1996) does so among the clients that are not ahead. Tijdeman (1980) narrows both ends of
//! that window by d = 1 / (2n - 2), which bounds the error by 1 - d.
//!
//! [`crate::passes`] has their arithmetic.

use super::queue::Alone;
use super::rebuilt::{Fixed, Rebuilt};
use super::{Entry, FROM_A_REVIEW, WALDSPURGER, entry};
use crate::Scheduler;
use crate::passes::{DeadlineTree, EligibleScan, Passes, Scan, Tournament};

pub(super) fn stride() -> Entry {
    entry::<Alone<Passes<Tournament>>>("stride", "The least (picks + 1) / weight; also WFQ")
        .citation(WALDSPURGER)
        .cost("O(log n)")
}

pub(super) fn stride_linear() -> Entry {
    entry::<Alone<Passes<Scan>>>("stride-linear", "The order of `stride`, by a scan")
        .citation(WALDSPURGER)
        .cost("O(n)")
}

pub(super) fn wf2q() -> Entry {
    entry::<Alone<Passes<DeadlineTree>>>(
        "wf2q",
        "`stride` among clients whose error is at most 0; also EEVDF",
    )
    .citation("Bennett and Zhang 1996")
    .cost("O(log n)")
}

pub(super) fn ste_vft() -> Entry {
    let summary = "Service-time error with virtual finish time: the order of `wf2q`, by a scan";
    entry::<Alone<Passes<EligibleScan>>>("ste-vft", summary)
        .citation(FROM_A_REVIEW)
        .cost("O(n)")
        .reconstruction()
}

pub(super) fn tijdeman() -> Entry {
    let summary =
        "The best guarantee possible: an error of at most 1 - 1 / (2n - 2). Rebuilds on a change";
    entry::<Rebuilt<Tijdeman>>("tijdeman", summary).citation("Tijdeman 1980").cost("O(log n)")
}

struct Tijdeman(Alone<Passes<DeadlineTree>>);

impl Fixed for Tijdeman {
    fn new(weights: &[u64]) -> Self {
        // A lone client is picked whatever d is.
        let (queue, members) = Passes::narrowed(weights, 2 * weights.len().max(2) as u64 - 2);
        Self(Alone { queue, members })
    }

    fn pick(&mut self) -> usize {
        self.0.pick()
    }
}
