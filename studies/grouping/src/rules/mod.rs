//! The built-in rules. Each passes over a resource for a job that its memory cannot hold.

mod balanced;
mod fill;
mod hrb;
mod orc;
mod pull;
mod queue;
mod simple;

use gridsweep_core::{Key, Kind};

use crate::{Grouper, Job};

type Entry = gridsweep_core::Entry<dyn Grouper>;

const GRANULARITY: Key<f64> =
    Key::new("granularity", Kind::Number(1e-9, 1e15), "The seconds of work that a group may hold")
        .or("30");

/// The bytes of a job with its number, as [`Problem::sort_jobs`](crate::Problem) lists it.
const BYTES_A_SORTED_JOB: u64 = size_of::<(u32, Job)>() as u64;

pub(crate) fn entries() -> Vec<Entry> {
    let mut entries = vec![simple::ungrouped(), simple::ungrouped_mct()];
    entries.extend(fill::entries());
    entries.extend([
        orc::entry(),
        simple::fixed_size(),
        hrb::entry(),
        pull::gss(),
        pull::weighted_factoring(),
        balanced::entry(),
    ]);
    entries
}
