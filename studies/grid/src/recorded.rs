//! How a schedule's waits compare with those that its trace recorded.

use gridsweep_core::quotient;

use crate::Time;
use crate::runs::{mean, percentile_95};
use crate::world::{MAX_JOBS, MAX_TIME};

/// The waits of the jobs that were done, and whose real waits are known.
#[derive(Default)]
pub struct WaitPairs {
    simulated: Vec<Time>,
    recorded: Vec<Time>,
}

/// Each is `None` if there are no pairs.
#[derive(Default)]
pub struct Agreement {
    pub recorded_mean: Option<f64>,
    pub recorded_p95: Option<f64>,
    /// Spearman's. It is also `None` if all of the waits on either side are equal.
    pub correlation: Option<f64>,
    pub mean_difference: Option<f64>,
}

impl WaitPairs {
    #[inline]
    pub fn add(&mut self, simulated: Time, recorded: Time) {
        self.simulated.push(simulated);
        self.recorded.push(recorded);
    }

    pub fn agreement(mut self) -> Agreement {
        let pairs = self.simulated.iter().zip(&self.recorded);
        let differences: f64 = pairs.map(|(one, other)| one.abs_diff(*other) as f64).sum();
        let [simulated, recorded] = [&self.simulated, &self.recorded].map(|it| centred_ranks(it));
        let product = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let spread = (product(&simulated, &simulated) * product(&recorded, &recorded)).sqrt();
        Agreement {
            recorded_mean: mean(&self.recorded),
            recorded_p95: percentile_95(&mut self.recorded),
            correlation: quotient(product(&simulated, &recorded), spread),
            mean_difference: quotient(differences, self.recorded.len() as f64),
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
        let simulated = vec![0, 0, 5, 5, 90, 7];
        let agreement = WaitPairs { simulated, recorded: vec![0, 3, 3, 8, 20, 400] }.agreement();
        // The ranks are 1.5, 1.5, 3.5, 3.5, 6, 5 and 1, 2.5, 2.5, 4, 5, 6.
        let expected = 14.5 / f64::sqrt(16.5 * 17.0);
        assert!((agreement.correlation.unwrap() - expected).abs() < 1e-12);
        assert_eq!(agreement.mean_difference, Some(471.0 / 6.0));
    }
}
