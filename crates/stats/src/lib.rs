//! Statistics on plain slices.
//!
//! In the input, NaN marks a missing value. In the output, a statistic that is undefined is `None`.
//! Values that differ only by [`Rounding`] are equal in every statistic that compares them.
//!
//! ```
//! use gridsweep_stats::{Conclusion, Contrast, Paired, Rounding};
//!
//! let baseline = [10.0, 52.0, 31.0, 7.0, 90.0, 18.0, 44.0];
//! let mine = [9.0, 45.0, 28.0, 6.5, 80.0, 16.0, 40.0];
//! let paired = Paired::compare(&mine, &baseline, Contrast::Ratio, Rounding::RELATIVE);
//! let p_value = paired.test.unwrap().p_value;
//! assert_eq!(paired.conclusion(p_value, 0.005), Conclusion::Lower);
//! ```

mod allowance;
mod betting;
mod change;
mod conclusion;
mod describe;
pub mod digits;
mod distributions;
mod fit;
mod holm;
mod paired;
mod profile;
mod ranks;
mod rounding;
mod signed_rank;

pub use betting::{
    anytime_interval, anytime_interval_of_values, anytime_p_value, least_anytime_pairs,
};
pub use change::{Change, Contrast, pairs};
pub use conclusion::Conclusion;
pub use describe::{Description, Interval, Mean};
pub use fit::LinearFit;
pub use holm::{holm, least_pairs};
pub use paired::{Paired, SampleSize};
pub use profile::{PerformanceProfile, ProfilePoint};
pub use ranks::{Friedman, Ranks};
pub use rounding::{Rounding, level};
pub use signed_rank::SignedRank;

/// The error rate of every test, and 1 less the coverage of every interval.
pub const ALPHA: f64 = 0.05;
