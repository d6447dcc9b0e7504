//! One algorithm's times in one scenario.
//!
//! Slow operations are timed one by one, and their mean and percentiles come from those same times.
//! A quick operation may cost less than reading the clock, so its mean comes from timing batches,
//! and its percentiles from a second pass that times it singly. The clock's cost is never
//! subtracted.

use std::hint::black_box;
use std::time::{Duration, Instant};

use gridsweep_core::{Failure, Operation, Scenario, Wants, Worker};
use gridsweep_stats::Mean;
use gridsweep_store::overhead::{SKIPPED, Times};
use hdrhistogram::Histogram;

const MIN_BATCHES: usize = 3;
const BATCHES: usize = 10;
/// Each pass aims at this share of the budget.
const PASS_SHARE: f64 = 0.1;
/// An operation is slow if it takes this long. Reading the clock then adds less than 1% to its
/// time.
const SLOW_OPERATION: Duration = Duration::from_micros(10);
/// The second pass checks its deadline this many times for each batch's worth of operations.
const LOOKS_IN_A_BATCH: u64 = 16;

pub(super) struct Sampler<'a> {
    pub worker: Box<dyn Worker + 'a>,
    pub budget: Duration,
}

impl Sampler<'_> {
    /// Fails with the status `skipped` if operations of this cost would run past the budget.
    pub fn admit(&self, nanoseconds: f64) -> Result<(), Failure> {
        admit(nanoseconds, self.budget)
    }

    pub fn sample(&mut self, scenario: &Scenario, algorithm: usize) -> Result<Times, Failure> {
        let budget = self.budget;
        self.with_operation(scenario, algorithm, |operation| sample(operation, budget))
    }

    /// The times of an operation that does nothing, which show what timing itself costs.
    pub fn sample_nothing(&self) -> Result<Times, Failure> {
        sample(&mut Nothing, self.budget)
    }

    /// Does one operation untimed, since a user's program may import or compile in its first.
    pub fn warm_up(&mut self, scenario: &Scenario, algorithm: usize) {
        // A failure will come again when the operation is timed, and is reported then.
        let _ = self.time_once(scenario, algorithm);
    }

    /// The nanoseconds that a single operation takes.
    pub fn time_once(&mut self, scenario: &Scenario, algorithm: usize) -> Result<f64, Failure> {
        let time = self.with_operation(scenario, algorithm, |operation| operation.time(1))?;
        Ok(time.as_nanos() as f64)
    }

    fn with_operation<T>(
        &mut self,
        scenario: &Scenario,
        algorithm: usize,
        work: impl FnOnce(&mut dyn Operation) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let attempt = || {
            if let Some(mut operation) = self.worker.operation(scenario, algorithm)? {
                return work(&mut *operation);
            }
            work(&mut WholeRuns { worker: &mut *self.worker, scenario, algorithm, next_index: 0 })
        };
        Failure::catch(attempt).flatten()
    }
}

pub(super) fn is_skip(failure: &Failure) -> bool {
    failure.status == SKIPPED
}

fn admit(nanoseconds: f64, budget: Duration) -> Result<(), Failure> {
    if nanoseconds * MIN_BATCHES as f64 > budget.as_nanos() as f64 {
        return Err(Failure::new(SKIPPED, format!("it would run past the budget of {budget:?}")));
    }
    Ok(())
}

fn sample(operation: &mut dyn Operation, budget: Duration) -> Result<Times, Failure> {
    let pass = budget.mul_f64(PASS_SHARE);
    let batch = Batch::calibrate(operation, pass / BATCHES as u32)?;
    admit(batch.cost_of_one.as_nanos() as f64, budget)?;
    let is_slow = batch.cost_of_one >= SLOW_OPERATION;

    let mut singles = Singles::new();
    let mut means = Vec::new();
    let start = Instant::now();
    while means.len() < MIN_BATCHES || (means.len() < BATCHES && start.elapsed() < 2 * pass) {
        let time = if is_slow {
            singles.take(operation, batch.length)?
        } else {
            operation.time(batch.length)?
        };
        means.push(time.as_nanos() as f64 / batch.length as f64);
    }
    let start = Instant::now();
    while !is_slow && (singles.histogram.is_empty() || start.elapsed() < pass) {
        singles.take(operation, batch.length.div_ceil(LOOKS_IN_A_BATCH))?;
    }

    // Some operation in each batch took at least that batch's mean.
    let max = means.iter().copied().fold(singles.longest.as_nanos() as f64, f64::max);
    let percentile = |level| Some((singles.histogram.value_at_quantile(level) as f64).min(max));
    let times = Times {
        mean: Mean::of(&means).expect("there are some batches"),
        operations: batch.length * means.len() as u64,
        samples: singles.histogram.len(),
        p50: percentile(0.5),
        p99: percentile(0.99),
        p999: percentile(0.999),
        max,
    };
    Ok(times.supported())
}

/// How many operations are timed together.
struct Batch {
    length: u64,
    cost_of_one: Duration,
}

impl Batch {
    /// Finds a batch that takes about `target`, which also warms the caches. It goes by the wall
    /// clock, which includes what the operation does not count, such as making instances.
    fn calibrate(operation: &mut dyn Operation, target: Duration) -> Result<Self, Failure> {
        let mut count = 1_u64;
        loop {
            let start = Instant::now();
            let cost_of_one = operation.time(count)?.div_f64(count as f64);
            let wall = start.elapsed();
            if wall >= target / 2 {
                let mut length = ((count as f64 * target.div_duration_f64(wall)) as u64).max(1);
                // An operation's cost may follow a cycle of `period` calls, so a batch is rounded
                // up to whole cycles unless they are too long.
                if operation.period() <= 4 * length {
                    length = length.next_multiple_of(operation.period());
                }
                return Ok(Self { length, cost_of_one });
            }
            count *= 2;
        }
    }
}

/// The times of operations that were timed one by one.
struct Singles {
    histogram: Histogram<u64>,
    /// The longest time, which is kept apart because the histogram rounds its maximum up.
    longest: Duration,
}

impl Singles {
    fn new() -> Self {
        let histogram = Histogram::new(3).expect("three digits are allowed");
        Self { histogram, longest: Duration::ZERO }
    }

    /// Times `count` more, and gives their sum.
    fn take(&mut self, operation: &mut dyn Operation, count: u64) -> Result<Duration, Failure> {
        let mut sum = Duration::ZERO;
        for _ in 0..count {
            let time = operation.time(1)?;
            self.histogram.record(time.as_nanos() as u64).expect("the histogram grows");
            self.longest = self.longest.max(time);
            sum += time;
        }
        Ok(sum)
    }
}

struct Nothing;

impl Operation for Nothing {
    fn time(&mut self, count: u64) -> Result<Duration, Failure> {
        let start = Instant::now();
        for step in 0..count {
            black_box(step);
        }
        Ok(start.elapsed())
    }
}

/// Times whole runs of an algorithm, if the study offers no smaller operation. Each run has a fresh
/// instance, so that the CPU cannot learn the branches of any one.
struct WholeRuns<'a> {
    worker: &'a mut dyn Worker,
    scenario: &'a Scenario,
    algorithm: usize,
    next_index: u64,
}

impl Operation for WholeRuns<'_> {
    fn time(&mut self, count: u64) -> Result<Duration, Failure> {
        let mut sum = Duration::ZERO;
        for _ in 0..count {
            let index = self.next_index;
            sum += self.worker.run(self.scenario, index, self.algorithm, Wants::default())?.elapsed;
            self.next_index += 1;
        }
        Ok(sum)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A fake operation that reports these times, in milliseconds, in turn. It really sleeps for
    /// long enough that each batch has only one call.
    struct Scripted(std::iter::Cycle<std::array::IntoIter<u64, 3>>);

    impl Operation for Scripted {
        fn time(&mut self, count: u64) -> Result<Duration, Failure> {
            std::thread::sleep(Duration::from_millis(12));
            Ok(Duration::from_millis(self.0.by_ref().take(count as usize).sum()))
        }
    }

    fn scripted(milliseconds: [u64; 3]) -> Scripted {
        Scripted(milliseconds.into_iter().cycle())
    }

    #[test]
    fn a_slow_operation_has_figures_that_can_be_true_together() {
        let times = sample(&mut scripted([60, 200, 40]), Duration::from_secs(1)).unwrap();
        assert_eq!(times.samples, times.operations);
        assert_eq!(times.max, 200e6);
        assert!(times.mean.value < times.max);
        assert_eq!((times.p99, times.p999), (None, None));
    }

    #[test]
    fn one_operation_past_the_budget_ends_the_timing() {
        let failure = sample(&mut scripted([500; 3]), Duration::from_secs(1)).unwrap_err();
        assert!(is_skip(&failure));
    }
}
