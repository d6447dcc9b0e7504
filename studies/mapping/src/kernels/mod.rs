//! Tuned loops. Each gives exactly the result of its twin in [`crate::textbook`], on every SIMD
//! level: nothing is fused, and no sum depends on the width of a register. [`DemandTable`] alone
//! rounds otherwise than its twin, and only steers a search.
//!
//! The rules have a module each: `in_order`, `min_min`, `by_priority` and `sufferage`. What keeps
//! them fast where many times are equal is `repeats`, which lets equal tasks count as one, and
//! equal machines as two.
//!
//! Functions that are generic over `Simd` are `#[inline(always)]`, because only code inlined into
//! `dispatch!` is compiled for the wider instruction set.

#![allow(clippy::explicit_counter_loop, reason = "the counters are vectors, which have no ranges")]

mod auction;
mod by_formula;
mod by_priority;
mod columns;
mod demand;
mod flowtime;
mod group;
mod in_order;
mod loads;
mod min_min;
mod offers;
mod progress;
mod rank;
mod repeats;
mod rough_time;
mod row_sort;
mod scratch;
mod spreads;
mod sufferage;
mod task_blocks;
mod vectors;

pub(crate) use by_formula::{by_formula, least_times};
pub(crate) use by_priority::by_priority_memory;
pub use by_priority::{alternating, max_min, sufferage_single};
pub use demand::{DemandTable, Tariff, Usage, least_priced_times};
pub use flowtime::flowtime;
use gridsweep_core::Size;
pub(crate) use in_order::kpb_memory;
pub use in_order::{kpb, mct, met, olb, switching};
pub(crate) use loads::Loads;
pub use min_min::min_min;
pub(crate) use min_min::min_min_memory;
pub use row_sort::sort_rows;
use scratch::MAX_KEPT_BYTES;
pub use scratch::Scratch;
pub use spreads::spreads;
pub use sufferage::sufferage;
pub(crate) use sufferage::sufferage_memory;

impl Scratch {
    /// The most bytes that are left after a trim, whichever kernels ran on problems of this size.
    pub(crate) fn kept_memory(size: Size) -> u64 {
        let all = min_min_memory(size) + by_priority_memory(size) + sufferage_memory(size);
        all.min(MAX_KEPT_BYTES as u64)
    }
}
