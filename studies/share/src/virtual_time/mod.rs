//! Virtual time, for every scheduler that serves the client with the least pass.
//!
//! A client's *pass* is its virtual finish time, (picks + 1) / weight, and its *start* is its
//! virtual start time, picks / weight. The *global pass* is all picks / total weight. A client is
//! *eligible* once the global pass has reached its start.
//!
//! - `pass` holds these times exactly.
//! - `queue` advances them through picks, charges, joins and leaves.
//! - `index` says what the queue needs in order to find the least pass. The schedulers differ only
//!   in their index: `tournament` and `deadline_tree` are the tuned ones, and `scan` holds their
//!   textbook twins.
//! - `narrow` is stride on shorter numbers, which are exact until the clients first change.

mod deadline_tree;
mod index;
mod narrow;
mod pass;
mod queue;
mod scan;
mod tournament;

pub use deadline_tree::DeadlineTree;
pub use narrow::NarrowQueue;
pub use pass::Pass;
pub use queue::StrideQueue;
pub use scan::{EligibleScan, Scan};
pub use tournament::Tournament;
