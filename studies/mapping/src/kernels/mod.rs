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
mod row_sort;
mod spreads;
mod sufferage;
mod task_blocks;
mod vectors;

pub(crate) use by_priority::by_priority_memory;
pub use by_priority::{alternating, max_min, sufferage_single};
pub use demand::{DemandTable, Tariff, Usage, least_priced_times};
use fearless_simd::Level;
pub use flowtime::flowtime;
use gridsweep_core::{SimdLevel, Size};
pub(crate) use in_order::kpb_memory;
pub use in_order::{kpb, mct, met, olb, switching};
pub(crate) use loads::Loads;
pub use min_min::min_min;
pub(crate) use min_min::min_min_memory;
pub use row_sort::sort_rows;
pub use spreads::spreads;
pub use sufferage::sufferage;
pub(crate) use sufferage::sufferage_memory;
use task_blocks::{ExactBlocks, RoughBlocks};

use crate::Problem;

/// The most bytes that [`Scratch::trim`] leaves.
const MAX_KEPT_BYTES: usize = 1 << 28;

/// Whether a twin that reads the matrix for each task would finish before a kernel has set up.
fn is_tiny(problem: &Problem) -> bool {
    problem.tasks() * problem.shape.cells() <= 1024
}

/// The kernels' working memory, kept between instances so that they allocate little.
pub struct Scratch {
    pub(crate) level: Level,
    families: Vec<min_min::Family>,
    exact: ExactBlocks,
    rough: RoughBlocks,
}

impl Scratch {
    /// Empty memory, for kernels that are to run on `simd`.
    pub fn new(simd: SimdLevel) -> Self {
        Self {
            level: simd.0,
            families: Vec::new(),
            exact: ExactBlocks::default(),
            rough: RoughBlocks::default(),
        }
    }

    /// The level that the kernels run on.
    pub(crate) fn simd(&self) -> SimdLevel {
        SimdLevel(self.level)
    }

    /// Frees the memory if it is large, so that one algorithm's is not added to the next one's.
    pub(crate) fn trim(&mut self) {
        let families = self.families.capacity() * size_of::<min_min::Family>();
        if families + self.exact.bytes() + self.rough.bytes() > MAX_KEPT_BYTES {
            *self = Self::new(SimdLevel(self.level));
        }
    }

    /// The most bytes that are left after a trim, whichever kernels ran on problems of this size.
    pub(crate) fn kept_memory(size: Size) -> u64 {
        let all = min_min_memory(size) + by_priority_memory(size) + sufferage_memory(size);
        all.min(MAX_KEPT_BYTES as u64)
    }
}
