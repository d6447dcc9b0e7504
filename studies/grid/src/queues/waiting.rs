//! A queue in a fixed order, which can be scanned for jobs to backfill without looking at most.
//!
//! It is a list of blocks of jobs. Each block has a lower bound on its jobs' widths, and one on
//! their estimates for each class of width. A scan skips a block only if a job as narrow and as
//! short as those bounds could not start, so it offers every job that a plain scan would start.
//! When jobs leave, the bounds stay true but grow loose. A scan that looks through a block and
//! starts nothing there makes its bounds tight again.

use std::collections::VecDeque;

use crate::{Request, Time};

/// A block splits when it has twice this many jobs.
const BLOCK_SIZE: usize = 64;
/// A width's class is floor(log2 width), and the last class takes all that are wider.
const WIDTH_CLASSES: usize = 16;

/// The jobs that might start now: any up to `any_width` wide, and those up to `short_width` wide
/// whose estimate is at most `short_estimate`.
#[derive(Debug, Clone, Copy)]
pub struct Opening {
    pub any_width: u32,
    pub short_width: u32,
    pub short_estimate: Time,
}

impl Opening {
    #[inline]
    fn admits(&self, width: u32, estimate: Time) -> bool {
        // One branch on the whole is mispredicted less often than three on its parts.
        let is_short = (width <= self.short_width) & (estimate <= self.short_estimate);
        (width <= self.any_width) | is_short
    }

    #[inline]
    fn is_closed(&self) -> bool {
        self.any_width == 0 && self.short_width == 0
    }
}

/// A job with its score, which is not NaN.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scored {
    pub score: f64,
    pub request: Request,
}

impl Scored {
    #[inline(always)]
    pub fn is_before(&self, other: &Self) -> bool {
        let is_older = self.request.ticket < other.request.ticket;
        (self.score < other.score) | ((self.score == other.score) & is_older)
    }
}

/// The jobs that wait, in order.
#[derive(Default)]
pub struct WaitQueue {
    /// No block is empty.
    blocks: VecDeque<Block>,
    /// The buffer of the last block that emptied. It is kept for reuse, since under a light load
    /// the queue empties all the time.
    spare: VecDeque<Scored>,
}

struct Block {
    /// No job here is narrower.
    narrowest: u32,
    /// For each class of width, no job here of that class or a narrower one is shorter.
    shortest: [Time; WIDTH_CLASSES],
    /// Whether the bounds may be lower than they need be.
    is_loose: bool,
    jobs: VecDeque<Scored>,
}

fn class_of(width: u32) -> usize {
    (width.max(1).ilog2() as usize).min(WIDTH_CLASSES - 1)
}

impl Block {
    /// Makes a block whose bounds rule nothing out.
    fn new(jobs: VecDeque<Scored>) -> Self {
        Self { narrowest: 0, shortest: [0; WIDTH_CLASSES], is_loose: true, jobs }
    }

    fn tighten(&mut self) {
        let mut narrowest = u32::MAX;
        let mut shortest = [Time::MAX; WIDTH_CLASSES];
        for Scored { request: job, .. } in &self.jobs {
            let class = class_of(job.width);
            narrowest = narrowest.min(job.width);
            shortest[class] = shortest[class].min(job.estimate);
        }
        for class in 1..WIDTH_CLASSES {
            shortest[class] = shortest[class].min(shortest[class - 1]);
        }
        self.narrowest = narrowest;
        self.shortest = shortest;
        self.is_loose = false;
    }

    fn insert(&mut self, position: usize, job: Scored) {
        self.jobs.insert(position, job);
        let request = job.request;
        self.narrowest = self.narrowest.min(request.width);
        for shortest in &mut self.shortest[class_of(request.width)..] {
            // The bounds never rise from one class to the next, so the rest are low enough too.
            if *shortest <= request.estimate {
                break;
            }
            *shortest = request.estimate;
        }
    }

    /// Offers the jobs from `position` on that the opening admits, and gives whether any started.
    #[inline]
    fn backfill(
        &mut self,
        mut position: usize,
        opening: &mut Opening,
        mut try_to_start: impl FnMut(&Scored, &mut Opening) -> bool,
    ) -> bool {
        let jobs_before = self.jobs.len();
        while let Some(passed_over) = self
            .jobs
            .range(position..)
            .position(|job| opening.admits(job.request.width, job.request.estimate))
        {
            position += passed_over;
            if try_to_start(&self.jobs[position], opening) {
                self.remove(position);
            } else {
                position += 1;
            }
            if opening.is_closed() {
                break;
            }
        }
        self.jobs.len() < jobs_before
    }

    #[inline]
    fn remove(&mut self, position: usize) {
        self.jobs.remove(position);
        self.is_loose = true;
    }

    #[inline]
    fn may_have_a_job_for(&self, opening: &Opening) -> bool {
        opening.admits(self.narrowest, self.shortest[class_of(opening.short_width)])
    }
}

impl WaitQueue {
    /// The memory for each waiting job. A block that has just split is half full.
    pub const BYTES_A_JOB: u64 = 2 * size_of::<Scored>() as u64 + 8;

    #[inline]
    pub fn head(&self) -> Option<&Request> {
        Some(&self.blocks.front()?.jobs.front()?.request)
    }

    /// Removes the first job, which must exist.
    #[inline]
    pub fn pop_head(&mut self) {
        self.blocks[0].remove(0);
        if let Some(block) = self.blocks.pop_front_if(|block| block.jobs.is_empty()) {
            self.spare = block.jobs;
        }
    }

    pub fn insert(&mut self, job: Scored) {
        if self.blocks.is_empty() {
            let mut jobs = std::mem::take(&mut self.spare);
            jobs.push_back(job);
            self.blocks.push_back(Block::new(jobs));
            return;
        }
        let (number, position) = self.block_and_position_for(&job);
        let block = &mut self.blocks[number];
        block.insert(position, job);
        if block.jobs.len() == 2 * BLOCK_SIZE {
            let later_half = Block::new(block.jobs.split_off(BLOCK_SIZE));
            block.is_loose = true;
            self.blocks.insert(number + 1, later_half);
        }
    }

    /// Removes a job, and gives whether it was here.
    pub fn remove(&mut self, job: &Scored) -> bool {
        if self.blocks.is_empty() {
            return false;
        }
        let (number, position) = self.block_and_position_for(job);
        let block = &mut self.blocks[number];
        if block.jobs.get(position) != Some(job) {
            return false;
        }
        block.remove(position);
        if block.jobs.is_empty() {
            self.blocks.remove(number);
        }
        true
    }

    /// Offers, in order, each job that the opening admits, from `first` on if that is given.
    /// `try_to_start` gives whether it started the job, which then leaves the queue. It may change
    /// the opening for the jobs that follow.
    pub fn backfill(
        &mut self,
        first: Option<&Scored>,
        mut opening: Opening,
        mut try_to_start: impl FnMut(&Scored, &mut Opening) -> bool,
    ) {
        let mut some_block_emptied = false;
        // A lone block changes too often for its bounds to repay their cost.
        let is_long = self.blocks.len() > 1;
        let (first_block, mut first_position) =
            first.map_or((0, 0), |first| self.block_and_position_for(first));
        for block in self.blocks.range_mut(first_block..) {
            let position = std::mem::take(&mut first_position);
            if opening.is_closed() {
                break;
            }
            if !block.may_have_a_job_for(&opening) {
                continue;
            }
            let some_job_started = block.backfill(position, &mut opening, &mut try_to_start);
            if !some_job_started && block.is_loose && is_long {
                block.tighten();
            }
            some_block_emptied |= block.jobs.is_empty();
        }
        if some_block_emptied {
            self.blocks.retain(|block| !block.jobs.is_empty());
        }
    }

    /// Finds where a job is, or where it belongs, in a queue that is not empty.
    #[inline]
    fn block_and_position_for(&self, job: &Scored) -> (usize, usize) {
        // In the order of arrival, the job in question is nearly always the newest.
        let last = self.blocks.len() - 1;
        let last_jobs = &self.blocks[last].jobs;
        let last_job = &last_jobs[last_jobs.len() - 1];
        if last_job.request.ticket == job.request.ticket {
            (last, last_jobs.len() - 1)
        } else if last_job.is_before(job) {
            (last, last_jobs.len())
        } else {
            self.search_for(job)
        }
    }

    /// Finds the block and the position by binary search, for a job that goes before the last.
    fn search_for(&self, job: &Scored) -> (usize, usize) {
        let is_before = |other: &Scored| other.is_before(job);
        let ends_before = |block: &Block| block.jobs.back().is_some_and(is_before);
        let number = self.blocks.partition_point(ends_before);
        (number, self.blocks[number].jobs.partition_point(is_before))
    }
}
