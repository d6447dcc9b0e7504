//! Sufferage in passes. Each pass is one [`Auction`], whose module says why it is exact.
//! O(t²·m) at worst.

use fearless_simd::{dispatch, prelude::*};
use gridsweep_core::{Size, checkpoint};

use super::auction::Auction;
use super::progress::Progress;
use super::repeats::Kinds;
use super::scratch::{Scratch, is_tiny};
use super::task_blocks::ExactBlocks;
use crate::{Problem, Step, textbook};

/// The steps of [`textbook::sufferage`].
pub fn sufferage(problem: &Problem, scratch: &mut Scratch) -> Vec<Step> {
    if is_tiny(problem) {
        return textbook::sufferage(problem);
    }
    if problem.machines() == 1 {
        // Every bid is 0, and ties decide.
        return (0..problem.tasks()).map(|task| Step { task, machine: 0 }).collect();
    }
    dispatch!(scratch.level, simd => passes(simd, problem, &mut scratch.exact))
}

/// The most bytes that [`sufferage`] takes.
pub(crate) fn sufferage_memory(size: Size) -> u64 {
    ExactBlocks::memory(size.items, size.resources) + Progress::BYTES_A_TASK * size.items
}

#[inline(always)]
fn passes<S: Simd>(simd: S, problem: &Problem, memory: &mut ExactBlocks) -> Vec<Step> {
    let mut progress = Progress::new(problem);
    let mut auction = Auction::new(simd, &progress, Kinds::new(problem), memory);
    while !progress.is_complete() {
        checkpoint(problem.times.len());
        auction.award_each_machine(simd, &mut progress);
    }
    progress.steps
}
