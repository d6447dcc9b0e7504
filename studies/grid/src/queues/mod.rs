//! Policies with one queue, for all sites or as the `local` policy of one. A job starts on the
//! fastest site that has room, and reserves where it can start soonest.

mod backfill;
mod conservative;
mod easy;
mod fair_share;
mod hybrid;
mod order;
mod predict;
mod scored;
mod waiting;

pub(crate) use backfill::Backfill;
pub(crate) use conservative::AvailabilityProfile;
pub(crate) use easy::easy_in_order_of;
pub(crate) use predict::Finished;
pub(crate) use scored::Scorer;

use crate::Policy;

pub(crate) type Entry = gridsweep_core::Entry<dyn Policy>;

pub(crate) fn entries() -> Vec<Entry> {
    vec![
        easy::fcfs(),
        easy::easy(),
        conservative::entry(),
        fair_share::entry(),
        hybrid::entry(),
        crate::agent::entry(),
    ]
}
