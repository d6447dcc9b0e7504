//! A plan in the making.

use fearless_simd::prelude::*;

use super::loads::{Choice, Loads, times_from};
use super::repeats::Backlog;
use crate::problem::greatest;
use crate::{Problem, Step};

/// The steps so far, and where they have led.
pub struct Progress<'a> {
    pub problem: &'a Problem,
    pub backlog: Backlog,
    pub loads: Loads,
    pub steps: Vec<Step>,
}

impl<'a> Progress<'a> {
    /// The most bytes that a task takes.
    pub const BYTES_A_TASK: u64 = Backlog::BYTES_A_TASK + size_of::<Step>() as u64;

    /// No task is mapped yet.
    pub fn new(problem: &'a Problem) -> Self {
        Self {
            problem,
            backlog: Backlog::new(problem),
            loads: Loads::new(problem),
            steps: Vec::with_capacity(problem.tasks()),
        }
    }

    #[inline(always)]
    pub fn is_complete(&self) -> bool {
        self.steps.len() == self.problem.tasks()
    }

    /// Maps a candidate to where it completes soonest. Gives that choice, and the candidate that
    /// takes its place.
    #[inline(always)]
    pub fn map_to_soonest<S: Simd>(&mut self, simd: S, task: usize) -> (Choice, Option<usize>) {
        let choice = self.loads.add_to_soonest(simd, times_from(self.problem, task));
        self.steps.push(Step { task, machine: choice.machine });
        (choice, self.backlog.take(task))
    }

    /// Maps a candidate to this machine, and gives the candidate that takes its place.
    #[inline(always)]
    pub fn map_to(&mut self, task: usize, machine: usize) -> Option<usize> {
        self.loads[machine] += self.problem.time(task, machine);
        self.steps.push(Step { task, machine });
        self.backlog.take(task)
    }
}

/// A time that no load can pass.
#[inline(always)]
pub fn horizon(problem: &Problem) -> f64 {
    // Times are never negative, so their bits order as they do, and an integer maximum vectorizes.
    let allowed = |time: f64| if time.is_finite() { time.to_bits() as i64 } else { 0 };
    let longest = problem.times.iter().fold(0, |most, &time| most.max(allowed(time)));
    f64::from_bits(longest as u64) * problem.tasks() as f64 + greatest(problem.ready())
}
