//! Statistics on plain slices. Where a statistic is undefined it is `None`, never NaN.

mod describe;
mod distributions;
mod paired;
mod profile;
mod ranks;
mod signed_rank;
mod trend;
mod verdict;

pub use describe::{Description, Interval, Mean};
pub use paired::{Paired, Scale};
pub use profile::Profile;
pub use ranks::{Friedman, Ranks};
pub use signed_rank::SignedRank;
pub use trend::Line;
pub use verdict::{Verdict, holm};

/// The error rate of every test, and 1 less the coverage of every interval.
pub const ALPHA: f64 = 0.05;
