//! Takes a scheduler through a workload in batches, so that the clock is read seldom and times
//! nothing but the scheduler.

use std::sync::Arc;
use std::time::Duration;

use gridsweep_core::{Failure, Operation, Seed, checkpoint, timed};

use crate::{Change, Churn, Scheduler, Workload};

/// The most picks between two readings of the clock.
const BATCH: u64 = 4096;
/// What a pick or a change counts for at a checkpoint. Some schedulers visit every client in one.
const WORK_A_CALL: usize = 1 << 16;

pub(crate) struct Driver<'a> {
    scheduler: &'a mut dyn Scheduler,
    /// It is `None` for fixed clients.
    churn: Option<Churn>,
    chance_of_change: f64,
    script: Arc<[(u64, Change)]>,
    /// How many picks the earlier batches had.
    picks_before: u64,
    total_weight: u64,
    /// The time that the scheduler has taken so far, its start included.
    pub elapsed: Duration,
    /// The picks of the last batch.
    pub picks: Vec<usize>,
    /// The changes of the last batch, in order.
    pub changes: Vec<TimedChange>,
}

/// A change, and when in its batch it happens.
#[derive(Clone, Copy)]
pub(crate) struct TimedChange {
    /// The position of the pick that follows it.
    pub before_pick: usize,
    pub change: Change,
}

/// Splits a number of picks into batches, and gives the length of each.
pub(crate) fn batch_lengths(picks: u64) -> impl Iterator<Item = usize> {
    (0..picks).step_by(BATCH as usize).map(move |done| BATCH.min(picks - done) as usize)
}

impl<'a> Driver<'a> {
    /// Starts the scheduler on the workload's first weights.
    pub fn start(workload: &Workload, scheduler: &'a mut dyn Scheduler, seed: Seed) -> Self {
        let ((), elapsed) = timed(|| scheduler.start(&workload.weights, seed));
        let has_churn = workload.churn > 0.0;
        Self {
            scheduler,
            churn: has_churn.then(|| Churn::new(workload.weights.clone(), workload.seed)),
            chance_of_change: workload.churn,
            script: workload.script.clone(),
            picks_before: 0,
            total_weight: workload.weights.iter().sum(),
            elapsed,
            picks: Vec::new(),
            changes: Vec::new(),
        }
    }

    /// Runs the next batch, which fills [`Self::picks`] and [`Self::changes`].
    pub fn run_batch(&mut self, length: usize) -> Result<(), Failure> {
        checkpoint(length * WORK_A_CALL);
        self.picks.resize(length, 0);
        self.draw_changes();
        self.picks_before += length as u64;
        let ((), elapsed) = timed(|| self.run_scheduler());
        self.elapsed += elapsed;
        self.scheduler.take_failure().map_or(Ok(()), Err)
    }

    fn draw_changes(&mut self) {
        self.changes.clear();
        let first = self.script.partition_point(|&(pick, _)| pick < self.picks_before);
        for &(pick, change) in &self.script[first..] {
            let before_pick = (pick - self.picks_before) as usize;
            if before_pick >= self.picks.len() {
                break;
            }
            self.changes.push(TimedChange { before_pick, change });
        }
        let Some(churn) = &mut self.churn else { return };
        for before_pick in 0..self.picks.len() {
            if let Some(change) = churn.change_with_chance(self.chance_of_change) {
                self.changes.push(TimedChange { before_pick, change });
            }
        }
    }

    fn run_scheduler(&mut self) {
        let mut done = 0;
        for &TimedChange { before_pick, change } in &self.changes {
            self.scheduler.pick_each(&mut self.picks[done..before_pick]);
            change.apply(self.scheduler);
            checkpoint(WORK_A_CALL);
            done = before_pick;
        }
        self.scheduler.pick_each(&mut self.picks[done..]);
    }
}

/// `overhead` times picks, with whatever changes come between them.
impl Operation for Driver<'_> {
    fn period(&self) -> u64 {
        self.total_weight
    }

    fn time(&mut self, count: u64) -> Result<Duration, Failure> {
        let before = self.elapsed;
        for length in batch_lengths(count) {
            self.run_batch(length)?;
        }
        Ok(self.elapsed - before)
    }
}
