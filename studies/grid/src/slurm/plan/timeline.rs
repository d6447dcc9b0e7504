//! The future, cut into steps, with a bit for each node that is not reserved in a step.

use std::ops::Range;

use crate::Time;
use crate::cluster::Share;

/// Sets of nodes are whole blocks of words, so that loops over them become vector instructions.
pub type Block = [u64; 4];
pub const BLOCK_BITS: usize = 256;

#[derive(Default)]
pub struct Timeline {
    /// In order of time. Each lasts until the next, and the last for ever.
    pub steps: Vec<Step>,
    /// The steps' sets of nodes, in the order that they were made.
    sets: Vec<Block>,
    blocks: usize,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub start: Time,
    /// The last checkpoint that is not after its start.
    pub checkpoint: u32,
    /// Where its set begins.
    set: u32,
}

/// Puts a node in a set, or takes it out.
#[inline]
pub fn set_bit(set: &mut [Block], node: usize, is_in: bool) {
    let word = &mut set.as_flattened_mut()[node / 64];
    *word = (*word & !(1 << (node % 64))) | (u64::from(is_in) << (node % 64));
}

impl Timeline {
    /// Begins again, with a step for each checkpoint and nothing reserved.
    pub fn reset(&mut self, checkpoints: &[Time], blocks: usize) {
        self.blocks = blocks;
        self.sets.clear();
        self.sets.resize(checkpoints.len() * blocks, [u64::MAX; _]);
        let step =
            |(&start, checkpoint)| Step { start, checkpoint, set: checkpoint * blocks as u32 };
        self.steps.clear();
        self.steps.extend(checkpoints.iter().zip(0..).map(step));
    }

    /// The nodes that are not reserved in a step.
    #[inline(always)]
    pub fn unreserved(&self, step: &Step) -> &[Block] {
        &self.sets[step.set as usize..][..self.blocks]
    }

    /// The position of the first step that starts no earlier than a time.
    #[inline(always)]
    pub fn first_from(&self, time: Time) -> usize {
        self.steps.partition_point(|step| step.start < time)
    }

    /// Adds a checkpoint after all others.
    pub fn add_checkpoint(&mut self, time: Time) {
        let first = self.cut_at(time);
        for step in &mut self.steps[first..] {
            step.checkpoint += 1;
        }
    }

    /// Reserves some nodes, which are in order, from no earlier than the first step.
    pub fn reserve(&mut self, during: Range<Time>, shares: &[Share]) {
        let first = self.cut_at(during.start);
        let end = self.cut_at(during.end);
        let words = self.sets.as_flattened_mut();
        for in_one_word in shares.chunk_by(|a, b| a.node / 64 == b.node / 64) {
            let word = in_one_word[0].node as usize / 64;
            let bits: u64 = in_one_word.iter().map(|share| 1 << (share.node % 64)).sum();
            for step in &self.steps[first..end] {
                words[step.set as usize * BLOCK_BITS / 64 + word] &= !bits;
            }
        }
    }

    /// Makes sure that a step starts at a time, and gives its position.
    fn cut_at(&mut self, time: Time) -> usize {
        let position = self.first_from(time);
        if self.steps.get(position).is_none_or(|step| step.start != time) {
            let earlier = self.steps[position - 1];
            let set = self.sets.len() as u32;
            self.sets.extend_from_within(earlier.set as usize..earlier.set as usize + self.blocks);
            self.steps.insert(position, Step { start: time, set, ..earlier });
        }
        position
    }
}
