//! A queue in a given order, which can be scanned for jobs to backfill without looking at most.
//!
//! It is a list of blocks. Each knows a lower bound on its jobs' widths, and on their estimates for
//! each class of width. Bounds go stale as jobs leave, and are renewed when the block is scanned.

use std::collections::VecDeque;

use crate::{Request, Time};

const BLOCK: usize = 64;
const CLASSES: usize = 16;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Order {
    #[default]
    Arrival,
    Shortest,
    Longest,
    Deadline,
}

impl Order {
    #[inline]
    fn key(self, request: &Request) -> (Time, u64) {
        let value = match self {
            Self::Arrival => 0,
            Self::Shortest => request.estimate,
            Self::Longest => -request.estimate,
            Self::Deadline => request.deadline,
        };
        (value, request.ticket)
    }
}

/// What may start now: any job up to `any_width`, and up to `short_width` if its estimate is at
/// most `short_estimate`.
#[derive(Debug, Clone, Copy)]
pub struct Opening {
    pub any_width: u32,
    pub short_width: u32,
    pub short_estimate: Time,
}

impl Opening {
    #[inline]
    fn admits(&self, width: u32, estimate: Time) -> bool {
        width <= self.any_width || (width <= self.short_width && estimate <= self.short_estimate)
    }
}

#[derive(Default)]
pub struct Waiting {
    order: Order,
    /// None is empty.
    blocks: VecDeque<Block>,
    /// The memory of the last block to empty, since a light load empties the queue all the time.
    spare: VecDeque<Request>,
}

struct Block {
    narrowest: u32,
    /// Among the jobs of each class and the narrower ones.
    shortest: [Time; CLASSES],
    jobs: VecDeque<Request>,
}

fn class(width: u32) -> usize {
    (width.max(1).ilog2() as usize).min(CLASSES - 1)
}

impl Block {
    fn new(jobs: VecDeque<Request>) -> Self {
        let (mut narrowest, mut shortest) = (u32::MAX, [Time::MAX; CLASSES]);
        for job in &jobs {
            narrowest = narrowest.min(job.width);
            shortest[class(job.width)] = shortest[class(job.width)].min(job.estimate);
        }
        (1..CLASSES).for_each(|class| shortest[class] = shortest[class].min(shortest[class - 1]));
        Self { narrowest, shortest, jobs }
    }
}

impl Waiting {
    pub fn new(order: Order) -> Self {
        Self { order, ..Self::default() }
    }

    pub fn order(&self) -> Order {
        self.order
    }

    #[inline]
    pub fn head(&self) -> Option<&Request> {
        self.blocks.front()?.jobs.front()
    }

    pub fn pop_head(&mut self) {
        self.blocks[0].jobs.pop_front();
        if let Some(block) = self.blocks.pop_front_if(|block| block.jobs.is_empty()) {
            self.spare = block.jobs;
        }
    }

    pub fn insert(&mut self, request: Request) {
        if self.blocks.is_empty() {
            self.spare.push_back(request);
            return self.blocks.push_back(Block::new(std::mem::take(&mut self.spare)));
        }
        let (at, position) = self.place_of(&request);
        let block = &mut self.blocks[at];
        block.jobs.insert(position, request);
        block.narrowest = block.narrowest.min(request.width);
        block.shortest[class(request.width)..]
            .iter_mut()
            .for_each(|shortest| *shortest = request.estimate.min(*shortest));
        if block.jobs.len() == 2 * BLOCK {
            let later = Block::new(block.jobs.split_off(BLOCK));
            self.blocks.insert(at + 1, later);
        }
    }

    pub fn remove(&mut self, request: &Request) -> bool {
        let Some((at, position)) = self.head().map(|_| self.place_of(request)) else {
            return false;
        };
        let is_there = self.blocks[at].jobs.get(position) == Some(request);
        if is_there
            && self.blocks[at].jobs.remove(position).is_some()
            && self.blocks[at].jobs.is_empty()
        {
            self.blocks.remove(at);
        }
        is_there
    }

    /// Offers, in order, each job that the opening admits. `start` says whether it took the job,
    /// and may narrow the opening.
    pub fn backfill(
        &mut self,
        mut opening: Opening,
        mut start: impl FnMut(&Request, &mut Opening) -> bool,
    ) {
        let mut has_emptied = false;
        for block in &mut self.blocks {
            if opening.any_width.max(opening.short_width) == 0 {
                break;
            }
            if opening.admits(block.narrowest, block.shortest[class(opening.short_width)]) {
                let before = block.jobs.len();
                block.jobs.retain(|job| {
                    !opening.admits(job.width, job.estimate) || !start(job, &mut opening)
                });
                // A scan that finds nothing shows that the bounds may be stale.
                if block.jobs.len() == before {
                    *block = Block::new(std::mem::take(&mut block.jobs));
                }
                has_emptied |= block.jobs.is_empty();
            }
        }
        if has_emptied {
            self.blocks.retain(|block| !block.jobs.is_empty());
        }
    }

    fn place_of(&self, request: &Request) -> (usize, usize) {
        let is_before = |job: &Request| self.order.key(job) < self.order.key(request);
        let last = self.blocks.len() - 1;
        if self.blocks[last].jobs.back().is_some_and(is_before) {
            return (last, self.blocks[last].jobs.len());
        }
        let at = self.blocks.partition_point(|block| block.jobs.back().is_some_and(is_before));
        (at, self.blocks[at].jobs.partition_point(is_before))
    }
}
