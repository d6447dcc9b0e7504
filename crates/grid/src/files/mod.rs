//! Readers of traces, sites and outages.

mod outages;
mod sites;
mod trace;

pub(crate) use outages::read_outages;
pub(crate) use sites::read_sites;
pub use trace::{Trace, read_trace};
