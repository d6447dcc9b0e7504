//! Cuts a trace into windows that share no job, since a second look at the same jobs would not be
//! another sample.

use std::ops::Range;

use gridsweep_core::Draw;

/// The golden ratio less 1. Stepping round the trace by this fraction of its length spreads the
/// windows evenly, however few steps are taken.
const EVEN_STEP: f64 = 0.618_033_988_749_895;

/// The positions of one instance's jobs: `length` consecutive ones, in a trace of `jobs` jobs.
///
/// The windows lie end to end from a random offset. Instances visit them in an order that covers
/// the whole trace early on, and that does not depend on how many instances there are.
pub fn window(jobs: usize, length: usize, draw: Draw) -> Range<usize> {
    let count = jobs / length;
    let mut rng = draw.scenario_seed.named("windows").rng();
    let offset = rng.below(jobs % length + 1);
    let first = rng.below(count);
    // A step with no factor in common with the count reaches every window once.
    let mut step = (EVEN_STEP * count as f64) as usize;
    while greatest_common_divisor(step, count) != 1 {
        step += 1;
    }
    let steps_taken = draw.index as usize % count;
    let position = (first + steps_taken * step) % count;
    let start = offset + position * length;
    start..start + length
}

fn greatest_common_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

#[cfg(test)]
mod tests {
    use gridsweep_core::Seed;

    use super::*;

    #[test]
    fn as_many_windows_as_fit_share_no_job() {
        for jobs in 1..80 {
            for length in 1..=jobs {
                let mut is_taken = vec![false; jobs];
                for index in 0..(jobs / length) as u64 {
                    let draw = Draw { seed: Seed(index), index, scenario_seed: Seed(jobs as u64) };
                    let taken = &mut is_taken[window(jobs, length, draw)];
                    assert!(taken.len() == length && !taken.contains(&true));
                    taken.fill(true);
                }
            }
        }
    }
}
