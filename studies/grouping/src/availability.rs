//! The share of each resource's speed that background load leaves, over time.

use gridsweep_core::Seed;

/// After this many periods the pattern repeats.
pub(crate) const PERIODS: usize = 256;

/// Background load on every resource, which changes once a period. The default is no load.
#[derive(Debug, Clone, Default)]
pub struct Availability {
    /// The seconds in a period.
    pub(crate) period: f64,
    /// For each resource, the sum of its shares before each period. With no load there are none.
    cumulative_shares: Vec<[f64; PERIODS + 1]>,
}

impl Availability {
    /// Draws each period's share uniformly from 1 - `load` to 1. The load must be under 1.
    pub fn draw(resources: usize, load: f64, period: f64, seed: Seed) -> Self {
        if load <= 0.0 {
            return Self::default();
        }
        let mut streams: Vec<_> = (0..resources as u64).map(|it| seed.numbered(it).rng()).collect();
        Self::new(resources, period, |resource, _| 1.0 - load * streams[resource].unit())
    }

    /// Makes a pattern from each resource's share in each period, which it asks for in order.
    pub(crate) fn new(
        resources: usize,
        period: f64,
        mut share: impl FnMut(usize, usize) -> f64,
    ) -> Self {
        let mut cumulative_shares = vec![[0.0; PERIODS + 1]; resources];
        for (resource, sums) in cumulative_shares.iter_mut().enumerate() {
            for number in 0..PERIODS {
                sums[number + 1] = sums[number] + share(resource, number);
            }
        }
        Self { period, cumulative_shares }
    }

    /// Every resource's share, period by period. There are none without load.
    pub(crate) fn shares(&self) -> Vec<f64> {
        let in_period =
            |at: usize| self.cumulative_shares.iter().map(move |it| it[at + 1] - it[at]);
        (0..PERIODS).flat_map(in_period).collect()
    }

    /// The share of a resource's speed that is left at this time.
    pub fn at(&self, resource: usize, time: f64) -> f64 {
        let Some(sums) = self.cumulative_shares.get(resource) else { return 1.0 };
        let number = self.position_in_pattern(time) as usize;
        sums[number + 1] - sums[number]
    }

    /// How long work takes from `start`, if it would need `seconds` at full speed.
    ///
    /// The cumulative share is the work that a resource can do from the start of the pattern, so
    /// the work ends where that has risen by enough. One binary search finds the place.
    pub fn stretch(&self, resource: usize, start: f64, seconds: f64) -> f64 {
        let Some(sums) = self.cumulative_shares.get(resource) else { return seconds };
        let from = self.position_in_pattern(start);
        let work_at_start = sums[from as usize] + from.fract() * self.at(resource, start);
        let work_at_end = work_at_start + seconds / self.period;
        let whole_patterns = (work_at_end / sums[PERIODS]).floor();
        let rest = work_at_end % sums[PERIODS];
        let last_period = sums.partition_point(|&sum| sum <= rest) - 1;
        let fraction = (rest - sums[last_period]) / (sums[last_period + 1] - sums[last_period]);
        let to = whole_patterns * PERIODS as f64 + last_period as f64 + fraction;
        // Rounding must not make a loaded resource quicker than an idle one.
        ((to - from) * self.period).max(seconds)
    }

    /// The periods, with a fraction, since the pattern last began.
    fn position_in_pattern(&self, time: f64) -> f64 {
        time / self.period % PERIODS as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stretched_work_is_the_integral_of_the_shares() {
        let availability = Availability::draw(1, 0.8, 2.0, Seed(1));
        for (start, seconds) in [(0.0, 0.1), (3.3, 7.0), (500.0, 900.0)] {
            let step = availability.stretch(0, start, seconds) / 1e5;
            let done: f64 = (0..100_000)
                .map(|at| step * availability.at(0, start + (f64::from(at) + 0.5) * step))
                .sum();
            assert!((done / seconds - 1.0).abs() < 1e-3, "{done} for {seconds}");
        }
    }
}
