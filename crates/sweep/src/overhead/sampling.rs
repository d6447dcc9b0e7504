//! One algorithm's times in one scenario.
//!
//! Reading the clock can cost more than the operation, so the mean comes from batches, and the
//! tails from a second pass. Nothing is subtracted from either.

use std::hint::black_box;
use std::time::{Duration, Instant};

use gridsweep_core::{Failure, Operation, Scenario, Worker, timed};
use gridsweep_stats::Mean;
use hdrhistogram::Histogram;

use super::Times;
use crate::Experiment;

pub const MIN_BATCHES: usize = 3;
const BATCHES: usize = 10;
/// Each pass aims at this share of the budget.
const PASS_SHARE: f64 = 0.1;

#[derive(Clone, Copy)]
pub enum Subject {
    Algorithm(usize),
    Empty,
}

pub struct Sampler<'a> {
    pub worker: Box<dyn Worker + 'a>,
    pub experiment: &'a Experiment,
    pub budget: Duration,
}

impl Sampler<'_> {
    pub fn sample(&mut self, subject: Subject, scenario: usize) -> Result<Times, Failure> {
        let (scenario, pass) =
            (&self.experiment.scenarios[scenario], self.budget.mul_f64(PASS_SHARE));
        let Subject::Algorithm(algorithm) = subject else { return sample(&mut Empty, pass) };
        let run = || {
            if let Some(mut operation) = self.worker.operation(scenario, algorithm)? {
                return sample(&mut *operation, pass);
            }
            sample(
                &mut WholeRuns { worker: &mut *self.worker, scenario, algorithm, index: 0 },
                pass,
            )
        };
        Failure::catch(run).flatten()
    }
}

fn sample(operation: &mut dyn Operation, pass: Duration) -> Result<Times, Failure> {
    // Finding the length of a batch also warms the caches. Lengths go by the wall clock, which
    // includes what the operation does not count, such as making instances.
    let (target, mut length) = (pass / BATCHES as u32, 1_u64);
    let rate = loop {
        let (result, wall) = timed(|| operation.time(length));
        result?;
        if wall >= target / 2 {
            break length as f64 / wall.as_secs_f64();
        }
        length *= 2;
    };
    length = ((rate * target.as_secs_f64()) as u64).max(1);
    // Cost may vary within a period, so batches are whole periods where those are short enough.
    if operation.period() <= 4 * length {
        length = length.next_multiple_of(operation.period());
    }
    let (start, mut means) = (Instant::now(), Vec::new());
    while means.len() < MIN_BATCHES || (means.len() < BATCHES && start.elapsed() < 2 * pass) {
        means.push(operation.time(length)?.as_nanos() as f64 / length as f64);
    }

    let mut histogram = Histogram::<u64>::new(3).expect("three digits are allowed");
    let (start, between_looks) = (Instant::now(), length.div_ceil(16));
    while start.elapsed() < pass {
        for _ in 0..between_looks {
            histogram.record(operation.time(1)?.as_nanos() as u64).expect("the histogram grows");
        }
    }
    Ok(Times {
        mean: Mean::of(&means).expect("some batches"),
        operations: length * means.len() as u64,
        tails: [0.5, 0.99, 0.999, 1.0].map(|level| histogram.value_at_quantile(level) as f64),
    })
}

struct Empty;

impl Operation for Empty {
    fn time(&mut self, count: u64) -> Result<Duration, Failure> {
        Ok(timed(|| (0..count).for_each(|at| _ = black_box(at))).1)
    }
}

/// A fresh instance for each run, so that the CPU cannot learn one's branches.
struct WholeRuns<'a> {
    worker: &'a mut dyn Worker,
    scenario: &'a Scenario,
    algorithm: usize,
    index: u64,
}

impl Operation for WholeRuns<'_> {
    fn time(&mut self, count: u64) -> Result<Duration, Failure> {
        let indices = self.index..self.index + count;
        self.index = indices.end;
        let run = |index| {
            Ok(self.worker.run(self.scenario, index, self.algorithm, Default::default())?.elapsed)
        };
        indices.map(run).sum()
    }
}
