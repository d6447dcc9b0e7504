//! Readers of traces, sites, clusters and outages.

pub(crate) mod cluster;
mod outages;
mod sites;
mod trace;

pub(crate) use outages::{OUTAGES_REVISION, read_outages};
pub(crate) use sites::{SITES_TABLE, Sites, read_sites};
pub(crate) use trace::{Course, JOBS_TABLE, Origin, OriginNames, is_known, read_trace_with};
pub use trace::{Overruns, Trace, read_trace};
