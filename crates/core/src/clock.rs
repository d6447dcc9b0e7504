//! The clock that algorithms are timed by. It shows what an algorithm would take alone.
//!
//! Each thread has its own. It follows the wall clock, but stands still while the thread is ready
//! to run and other work has its CPU. Linux counts that wait for each thread; on other systems it
//! is not known, and stays in the time.

use std::cell::RefCell;
use std::fs::File;
use std::io::{Read, Seek};
use std::time::{Duration, Instant};

/// Reading the count of waiting takes a system call, so it is read at most this often. Another
/// process that is given the CPU keeps it for longer than this.
const READING_INTERVAL: Duration = Duration::from_micros(250);

thread_local! {
    static CLOCK: RefCell<Clock> = RefCell::new(Clock::new());
}

/// Runs `work`, and also gives the time that it took, without any time that this thread spent
/// waiting for a CPU.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = now();
    let result = work();
    (result, now().saturating_sub(start))
}

/// Runs `work`, which gives its result and the time that it is to be charged. Any [`timed`] around
/// this counts that time in place of what `work` really took. A call to another process is thus
/// charged what the process measured, and nothing for the pipe.
pub fn timed_elsewhere<T>(work: impl FnOnce() -> (T, Duration)) -> T {
    let start = now();
    let (result, charged) = work();
    CLOCK.with_borrow_mut(|clock| {
        clock.look();
        clock.time = start + charged;
    });
    result
}

fn now() -> Duration {
    CLOCK.with_borrow_mut(Clock::look)
}

struct Clock {
    time: Duration,
    last_look: Instant,
    last_reading: Instant,
    waits: Waits,
}

impl Clock {
    fn new() -> Self {
        let waits = Waits::of_this_thread();
        let start = Instant::now();
        Self { time: Duration::ZERO, last_look: start, last_reading: start, waits }
    }

    fn look(&mut self) -> Duration {
        let instant = Instant::now();
        let mut passed = instant - self.last_look;
        self.last_look = instant;
        if instant - self.last_reading >= READING_INTERVAL {
            passed = without_wait(passed, self.waits.take());
            self.last_reading = Instant::now();
            self.last_look = self.last_reading;
        }
        self.time += passed;
        self.time
    }
}

/// The time that has `passed` since the last look, without the `wait` since the last reading. A
/// wait that is shorter than the interval may have come before that look, and one that is longer
/// than `passed` came after this one, so neither is taken off.
fn without_wait(passed: Duration, wait: Duration) -> Duration {
    if (READING_INTERVAL..passed).contains(&wait) { passed - wait } else { passed }
}

/// The kernel's count of how long a thread has waited for a CPU.
struct Waits {
    statistics: Option<File>,
    taken: Duration,
}

impl Waits {
    fn of_this_thread() -> Self {
        let statistics = File::open("/proc/thread-self/schedstat").ok();
        let mut waits = Self { statistics, taken: Duration::ZERO };
        waits.take();
        waits
    }

    /// The wait since this was last asked.
    fn take(&mut self) -> Duration {
        let total = self.total().unwrap_or(self.taken);
        total.saturating_sub(std::mem::replace(&mut self.taken, total))
    }

    /// The file has the nanoseconds run, the nanoseconds waited and the number of turns.
    fn total(&mut self) -> Option<Duration> {
        let file = self.statistics.as_mut()?;
        let mut line = [0; 64];
        file.rewind().ok()?;
        let length = file.read(&mut line).ok()?;
        let nanoseconds = str::from_utf8(&line[..length]).ok()?.split(' ').nth(1)?;
        nanoseconds.parse().ok().map(Duration::from_nanos)
    }
}

#[cfg(test)]
mod tests {
    use std::thread::sleep;

    use super::*;

    #[test]
    fn a_wait_is_taken_off_only_if_it_must_have_fallen_within_the_time() {
        let micros = Duration::from_micros;
        assert_eq!(without_wait(micros(3024), micros(3000)), micros(24));
        assert_eq!(without_wait(micros(300), micros(200)), micros(300));
        assert_eq!(without_wait(micros(24), micros(3000)), micros(24));
    }

    #[test]
    fn work_that_is_timed_elsewhere_is_charged_what_it_says() {
        let hour = Duration::from_secs(3600);
        let ((), time) = timed(|| timed_elsewhere(|| ((), hour)));
        assert!(time >= hour);

        let nap = Duration::from_millis(20);
        let start = Instant::now();
        let ((), time) = timed(|| timed_elsewhere(|| (sleep(nap), Duration::ZERO)));
        assert!(time <= start.elapsed() - nap);
    }
}
