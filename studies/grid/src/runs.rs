//! A schedule's attempts as their users meet them, for everything that measures one.

use crate::{Attempt, Schedule, Time, World};

/// A job shorter than this counts as this long in its slowdown.
pub const SHORT_RUN: Time = 10;

/// An attempt, with what the schedule and the world say of it.
#[derive(Clone, Copy)]
pub struct Run {
    pub attempt: Attempt,
    /// When its job's wait began: at the submit, or when its array's throttle let it start.
    pub arrival: Time,
    /// The processors that it held, which for an exclusive job are more than it asked for.
    pub processors: u32,
    pub is_scored: bool,
}

impl Run {
    #[inline]
    pub fn job(&self) -> usize {
        self.attempt.job as usize
    }

    #[inline]
    pub fn wait(&self) -> Time {
        self.attempt.start - self.arrival
    }

    #[inline]
    pub fn response(&self) -> f64 {
        (self.attempt.end - self.arrival) as f64
    }

    #[inline]
    pub fn bounded_slowdown(&self) -> f64 {
        let bounded_run = (self.attempt.end - self.attempt.start).max(SHORT_RUN);
        (self.response() / bounded_run as f64).max(1.0)
    }

    /// Whether it is of a scored job, and that job's success.
    #[inline]
    pub fn is_done(&self) -> bool {
        self.is_scored && self.attempt.succeeded
    }
}

/// Every attempt, in order.
#[inline]
pub fn runs<'a>(world: &'a World, schedule: &'a Schedule) -> impl Iterator<Item = Run> + 'a {
    let mut held_until = schedule.held_until.iter().peekable();
    let mut placed = schedule.placed_attempts();
    schedule.attempts.iter().map(move |&attempt| {
        let job = &world.jobs[attempt.job as usize];
        let mut run = Run { attempt, arrival: job.submit, processors: job.width, is_scored: true };
        if world.cluster.is_some()
            && let Some((_, placements)) = placed.next()
        {
            let held = held_until.next_if(|(task, _)| *task == attempt.job);
            run.arrival = held.map_or(job.submit, |&(_, until)| until);
            run.processors = placements.iter().map(|placement| placement.processors).sum();
            run.is_scored = world.is_scored(run.job());
        }
        run
    })
}

/// Interpolates between the two nearest order statistics.
pub fn percentile_95(values: &mut [Time]) -> Option<f64> {
    if values.is_empty() {
        return None;
    }
    let position = 0.95 * (values.len() - 1) as f64;
    let (_, &mut below, greater) = values.select_nth_unstable(position as usize);
    let above = greater.iter().copied().min().unwrap_or(below);
    Some(below as f64 + position.fract() * (above - below) as f64)
}

pub fn mean(values: &[Time]) -> Option<f64> {
    let sum: i128 = values.iter().map(|&value| i128::from(value)).sum();
    gridsweep_core::quotient(sum as f64, values.len() as f64)
}
