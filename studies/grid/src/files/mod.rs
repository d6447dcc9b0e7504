//! Readers of traces, sites and outages.

mod outages;
mod sites;
mod trace;

pub(crate) use outages::{OUTAGES_REVISION, read_outages};
pub(crate) use sites::{SITES_TABLE, Sites, read_sites};
pub(crate) use trace::{JOBS_TABLE, read_trace_with};
pub use trace::{Overruns, Trace, read_trace};
