//! The metrics of a run, from its ledger.

use gridsweep_core::{Direction, metrics};

use crate::Ledger;

metrics! {
    /// How far a scheduler strays from each client's exact share.
    pub struct Metrics {
        /// The service error farthest from 0, of any client at any time.
        max_abs_error: f64 = unit("quanta"),
        /// The least service error.
        min_error: f64 = unit("quanta").better(Direction::Higher).by_difference(0.05),
        /// The greatest service error.
        max_error: f64 = unit("quanta").by_difference(0.05),
        /// The longest wait for a pick, over that client's ideal wait.
        max_wait: f64 = unit(""),
    }
}

pub(crate) fn score(ledger: &Ledger) -> Metrics {
    let min_error = ledger.min_error();
    let max_error = ledger.max_error();
    let max_abs_error = max_error.max(min_error.abs());
    Metrics { max_abs_error, min_error, max_error, max_wait: ledger.max_wait() }
}
