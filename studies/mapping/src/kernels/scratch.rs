//! What the kernels' entry points share: their working memory, and when not to set up at all.

use fearless_simd::Level;
use gridsweep_core::SimdLevel;

use super::min_min::Family;
use super::task_blocks::{ExactBlocks, RoughBlocks};
use crate::Problem;

/// The most bytes that [`Scratch::trim`] leaves.
pub(super) const MAX_KEPT_BYTES: usize = 1 << 28;

/// Whether a twin that reads the matrix for each task would finish before a kernel has set up.
pub(super) fn is_tiny(problem: &Problem) -> bool {
    problem.tasks() * problem.shape.cells() <= 1024
}

/// The kernels' working memory, kept between instances so that they allocate little.
pub struct Scratch {
    pub(crate) level: Level,
    pub(super) families: Vec<Family>,
    pub(super) exact: ExactBlocks,
    pub(super) rough: RoughBlocks,
    pub(super) coarse: RoughBlocks<u16>,
}

impl Scratch {
    /// Empty memory, for kernels that are to run on `simd`.
    pub fn new(simd: SimdLevel) -> Self {
        Self {
            level: simd.0,
            families: Vec::new(),
            exact: ExactBlocks::default(),
            rough: RoughBlocks::default(),
            coarse: RoughBlocks::default(),
        }
    }

    /// The level that the kernels run on.
    pub(crate) fn simd(&self) -> SimdLevel {
        SimdLevel(self.level)
    }

    /// Frees the memory if it is large, so that one algorithm's is not added to the next one's.
    pub(crate) fn trim(&mut self) {
        let families = self.families.capacity() * size_of::<Family>();
        let blocks = self.exact.bytes() + self.rough.bytes() + self.coarse.bytes();
        if families + blocks > MAX_KEPT_BYTES {
            *self = Self::new(SimdLevel(self.level));
        }
    }
}
