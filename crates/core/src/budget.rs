//! What a search may spend: evaluations, work or seconds, whichever runs out first.
//!
//! An *evaluation* is one candidate scored. *Work* is in its study's unit of effort, and each
//! method says how much one evaluation takes. *Set-up* is the work done outside evaluations, such
//! as a run of Min-min. The work of one evaluation converts every limit but the clock's into a
//! number of evaluations, so a search's inner loop has only one thing to count.

use std::time::Instant;

use crate::{Key, Kind, checkpoint};

/// The parameter that limits a search by the clock.
pub const SECONDS: Key<Option<f64>> = Key::new(
    "seconds",
    Kind::Number(1e-6, 1e6),
    "Stop after this long. The result then differs from run to run",
)
.uses_clock();

/// About how many seconds pass between readings of the clock.
const CLOCK_INTERVAL: f64 = 2e-4;
/// The most work between two pauses, at which a cancelled search ends: a few milliseconds.
const PAUSE_INTERVAL: u64 = 1 << 21;

/// The limits that a user gave.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    /// The most evaluations.
    pub evaluations: Option<u64>,
    /// The most work.
    pub work: Option<u64>,
    /// The most time.
    pub seconds: Option<f64>,
}

/// What one method costs on one problem.
#[derive(Clone, Copy)]
pub struct Costs {
    /// The work of scoring the start, which is the first evaluation.
    pub start: u64,
    /// The work of each later evaluation.
    pub evaluation: u64,
    /// How many evaluations it gets, on top of its set-up, if no limit is given.
    pub default_evaluations: u64,
}

/// What one search has spent, and what it may still spend.
pub struct Budget {
    /// When the search began.
    pub began: Instant,
    limits: Limits,
    costs: Costs,
    set_up_work: u64,
    /// The evaluations so far.
    used: u64,
    /// How many evaluations the limits leave in all, once the set-up so far is paid for.
    allowed: u64,
    /// A *pause* is a stop to check the limits and record the curve. None is needed until `used`
    /// passes this.
    next_pause: u64,
    clock: Option<Clock>,
    /// The work that had been done at the last checkpoint.
    checked_work: u64,
}

impl Budget {
    /// The account of a search that began at `began`. Its start counts as the first evaluation.
    pub fn new(limits: Limits, costs: Costs, began: Instant) -> Self {
        let clock = limits.seconds.map(|limit| Clock::new(limit, began));
        let mut budget = Self {
            began,
            limits,
            costs,
            set_up_work: 0,
            used: 1,
            allowed: 1,
            next_pause: 0,
            clock,
            checked_work: 0,
        };
        budget.charge_set_up(0);
        budget
    }

    /// The work so far, set-up included.
    pub fn work(&self) -> u64 {
        self.costs.start + self.set_up_work + (self.used - 1) * self.costs.evaluation
    }

    /// Whether this much more set-up would leave an evaluation to use its result.
    pub fn affords_set_up(&mut self, work: u64) -> bool {
        self.read_clock();
        self.end_if_cancelled();
        self.progress() < 1.0 && self.allowed_after(self.set_up_work + work) > self.used
    }

    /// Counts this much more set-up, even if that passes a limit.
    pub fn charge_set_up(&mut self, work: u64) {
        self.set_up_work += work;
        self.allowed = self.allowed_after(self.set_up_work).max(self.used);
        self.next_pause = 0;
    }

    fn allowed_after(&self, set_up_work: u64) -> u64 {
        let Limits { evaluations, work, seconds } = self.limits;
        if evaluations.is_none() && work.is_none() && seconds.is_none() {
            return self.costs.default_evaluations;
        }
        let set_up_evaluations = set_up_work.div_ceil(self.costs.evaluation);
        let by_evaluations = evaluations.unwrap_or(u64::MAX).saturating_sub(set_up_evaluations);
        let work_left = work.unwrap_or(u64::MAX).saturating_sub(self.costs.start + set_up_work);
        by_evaluations.min(1 + work_left / self.costs.evaluation)
    }

    /// Takes `count` evaluations if no pause is due before they end.
    #[inline]
    pub fn take_before_pause(&mut self, count: u64) -> bool {
        let is_clear = self.used + count <= self.next_pause;
        if is_clear {
            self.used += count;
        }
        is_clear
    }

    /// Checks every limit, and takes `count` evaluations or none.
    pub fn take_at_pause(&mut self, count: u64) -> bool {
        let stride = self.read_clock().min(PAUSE_INTERVAL / self.costs.evaluation);
        self.end_if_cancelled();
        if count > self.allowed - self.used || self.progress() >= 1.0 {
            self.next_pause = 0;
            return false;
        }
        self.next_pause = self.used.saturating_add(stride).min(self.allowed);
        self.used += count;
        true
    }

    /// Makes a pause due no later than the evaluation that would pass this much work.
    pub fn pause_at_work(&mut self, work: u64) {
        let evaluations = (work - self.work()) / self.costs.evaluation;
        self.next_pause = self.next_pause.min(self.used + evaluations);
    }

    /// How much of the budget is gone, from 0 to 1.
    #[inline]
    pub fn progress(&self) -> f64 {
        let by_clock = self.clock.as_ref().map_or(0.0, |clock| clock.elapsed / clock.limit);
        (self.used as f64 / self.allowed as f64).max(by_clock).min(1.0)
    }

    /// How many evaluations are left. Under a limit in seconds this is estimated from the pace so
    /// far, but only once a tenth of the time has passed.
    pub fn remaining(&mut self) -> u64 {
        self.read_clock();
        let left = self.allowed - self.used;
        match &self.clock {
            Some(clock) if clock.elapsed > clock.limit / 10.0 => {
                // Set-up took its share of the time, so it counts toward the pace.
                let done = self.work() / self.costs.evaluation;
                let at_this_pace = done as f64 * (clock.limit / clock.elapsed - 1.0);
                left.min(at_this_pace as u64)
            }
            _ => left,
        }
    }

    fn end_if_cancelled(&mut self) {
        let work = self.work();
        checkpoint(work.saturating_sub(self.checked_work) as usize);
        self.checked_work = work;
    }

    /// Reads the clock, if there is one, and gives how many evaluations may pass before the next
    /// reading.
    fn read_clock(&mut self) -> u64 {
        match &mut self.clock {
            Some(clock) => clock.record(clock.start.elapsed().as_secs_f64(), self.used),
            None => u64::MAX,
        }
    }
}

/// A limit in seconds. Reading the time costs more than many evaluations do, so it is done rarely.
struct Clock {
    limit: f64,
    start: Instant,
    /// The seconds gone at the last reading.
    elapsed: f64,
    /// The evaluations used at the last reading.
    used: u64,
}

impl Clock {
    fn new(limit: f64, start: Instant) -> Self {
        Self { limit, start, elapsed: 0.0, used: 0 }
    }

    /// Notes a reading, and gives how many evaluations may pass before the next. That number is
    /// based on the evaluations that really passed since the last reading, because a reading may
    /// come early.
    fn record(&mut self, elapsed: f64, used: u64) -> u64 {
        let was_quick = elapsed - self.elapsed < CLOCK_INTERVAL;
        let passed = used - self.used;
        self.elapsed = elapsed;
        self.used = used;
        if was_quick { 2 * passed } else { passed / 2 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NO_LIMITS: Limits = Limits { evaluations: None, work: None, seconds: None };

    /// The work spent after a set-up of 95, at 7 for the start and 10 an evaluation.
    fn work_spent(limits: Limits) -> u64 {
        let costs = Costs { start: 7, evaluation: 10, default_evaluations: 50 };
        let mut budget = Budget::new(limits, costs, Instant::now());
        budget.charge_set_up(95);
        while budget.take_at_pause(1) {}
        budget.work()
    }

    #[test]
    fn set_up_comes_out_of_any_limit_that_is_given() {
        assert_eq!(work_spent(NO_LIMITS), 7 + 95 + 49 * 10);
        assert_eq!(work_spent(Limits { evaluations: Some(50), ..NO_LIMITS }), 7 + 95 + 39 * 10);
        assert_eq!(work_spent(Limits { work: Some(200), ..NO_LIMITS }), 7 + 95 + 9 * 10);
        assert_eq!(work_spent(Limits { work: Some(20), ..NO_LIMITS }), 7 + 95);
    }

    #[test]
    fn early_readings_of_the_clock_do_not_lengthen_the_stride() {
        let mut clock = Clock::new(1.0, Instant::now());
        for used in 1..1000 {
            assert_eq!(clock.record(0.0, used), 2);
        }
        assert_eq!(clock.record(0.5, 1099), 50);
    }
}
