//! The metrics of a run, from its ledger.

use gridsweep_core::{Direction, Metric};

use crate::Ledger;

pub(crate) const METRICS: &[Metric] = &[
    Metric::new(
        "max_abs_error",
        "quanta",
        "The service error farthest from 0, of any client at any time",
    ),
    Metric::new("min_error", "quanta", "The least service error")
        .better(Direction::Higher)
        .by_difference(0.05),
    Metric::new("max_error", "quanta", "The greatest service error").by_difference(0.05),
    Metric::new("max_wait", "", "The longest wait for a pick, over that client's ideal wait"),
];

/// The values of [`METRICS`].
pub(crate) fn score(ledger: &Ledger) -> Vec<Option<f64>> {
    let (least, greatest) = (ledger.min_error(), ledger.max_error());
    [greatest.max(least.abs()), least, greatest, ledger.max_wait()].map(Some).into()
}
