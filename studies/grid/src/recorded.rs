//! How a schedule's waits compare with those that its trace recorded.

use std::borrow::Cow;

use gridsweep_core::quotient;

use crate::Time;
use crate::instance::Instance;
use crate::runs::{mean, percentile_95};
use crate::world::{MAX_JOBS, MAX_TIME};

/// What is worked out of some recorded waits.
#[derive(Debug, Clone)]
pub struct RecordedWaits {
    waits: Vec<Time>,
    ranks: Vec<f64>,
    p95: Option<f64>,
}

/// Each is `None` if no job that was done has a recorded wait.
#[derive(Default)]
pub struct Agreement {
    pub recorded_mean: Option<f64>,
    pub recorded_p95: Option<f64>,
    /// Spearman's. It is also `None` if all of the waits on either side are equal.
    pub correlation: Option<f64>,
    pub mean_difference: Option<f64>,
}

impl Agreement {
    /// Compares each job's wait with its recorded one. A job that was not done has none.
    pub fn of(instance: &Instance, waits: &[Option<Time>]) -> Self {
        let known = || (0..waits.len()).filter_map(|job| Some((job, instance.recorded_wait(job)?)));
        let simulated: Vec<Time> = known().filter_map(|(job, _)| waits[job]).collect();
        let of_done_jobs = || {
            let done = known().filter(|&(job, _)| waits[job].is_some());
            RecordedWaits::new(done.map(|(_, wait)| wait).collect())
        };
        // Nearly every policy does all of the jobs, so their recorded waits are ranked only once.
        let is_complete =
            known().all(|(job, _)| waits[job].is_some() || !instance.world.is_scored(job));
        let recorded = if is_complete {
            Cow::Borrowed(instance.recorded_waits.get_or_init(of_done_jobs))
        } else {
            Cow::Owned(of_done_jobs())
        };
        recorded.agreement_with(&simulated)
    }
}

impl RecordedWaits {
    fn new(waits: Vec<Time>) -> Self {
        Self { ranks: centred_ranks(&waits), p95: percentile_95(&mut waits.clone()), waits }
    }

    fn agreement_with(&self, simulated: &[Time]) -> Agreement {
        let pairs = simulated.iter().zip(&self.waits);
        let differences: Vec<Time> = pairs.map(|(one, other)| (one - other).abs()).collect();
        let ranks = centred_ranks(simulated);
        let [mut own, mut others, mut both] = [0.0; 3];
        for (rank, other) in ranks.iter().zip(&self.ranks) {
            own += rank * rank;
            others += other * other;
            both += rank * other;
        }
        Agreement {
            recorded_mean: mean(&self.waits),
            recorded_p95: self.p95,
            correlation: quotient(both, f64::sqrt(own * others)),
            mean_difference: mean(&differences),
        }
    }
}

/// Each wait's rank, less the mean rank. Ties share the mean of their ranks.
fn centred_ranks(waits: &[Time]) -> Vec<f64> {
    const POSITION_BITS: u32 = MAX_JOBS.ilog2() + 1;
    /// Waits past this, of 8,000 years, tie.
    const LONGEST: Time = MAX_TIME >> 2;
    // A wait and its position sort as one number. Many jobs do not wait, and need no sorting.
    let key = |(position, &wait): (usize, &Time)| {
        (wait > 0).then(|| ((wait.min(LONGEST - 1) as u64) << POSITION_BITS) | position as u64)
    };
    let mut keys: Vec<u64> = waits.iter().enumerate().filter_map(key).collect();
    keys.sort_unstable();
    let centred =
        |below: usize, tied: usize| (2 * below + tied) as f64 / 2.0 - waits.len() as f64 / 2.0;
    let mut below = waits.len() - keys.len();
    let mut ranks = vec![centred(0, below); waits.len()];
    for tied in keys.chunk_by(|a, b| a >> POSITION_BITS == b >> POSITION_BITS) {
        for key in tied {
            ranks[(key % (1 << POSITION_BITS)) as usize] = centred(below, tied.len());
        }
        below += tied.len();
    }
    ranks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_correlation_is_spearmans_with_ties() {
        let agreement =
            RecordedWaits::new(vec![0, 3, 3, 8, 20, 400]).agreement_with(&[0, 0, 5, 5, 90, 7]);
        // The ranks are 1.5, 1.5, 3.5, 3.5, 6, 5 and 1, 2.5, 2.5, 4, 5, 6.
        let expected = 14.5 / f64::sqrt(16.5 * 17.0);
        assert!((agreement.correlation.unwrap() - expected).abs() < 1e-12);
        assert_eq!(agreement.mean_difference, Some(471.0 / 6.0));
    }
}
