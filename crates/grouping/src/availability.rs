//! The share of each resource's speed that background load leaves, over time.

use gridsweep_core::Seed;

/// After this many periods the pattern repeats.
const PERIODS: usize = 256;

#[derive(Debug, Clone, Default)]
pub struct Availability {
    period: f64,
    /// For each resource, the sum of its shares before each period. Empty with no load.
    sums: Vec<[f64; PERIODS + 1]>,
}

impl Availability {
    /// Each period's share is drawn from 1 - `load` to 1. `load` is under 1.
    pub fn draw(resources: usize, load: f64, period: f64, seed: Seed) -> Self {
        let draw = |resource: usize| {
            let (mut rng, mut sums) = (seed.numbered(resource as u64).rng(), [0.0; PERIODS + 1]);
            (0..PERIODS).for_each(|at| sums[at + 1] = sums[at] + (1.0 - load * rng.unit()));
            sums
        };
        Self { period, sums: (0..if load > 0.0 { resources } else { 0 }).map(draw).collect() }
    }

    pub fn at(&self, resource: usize, time: f64) -> f64 {
        self.sums.get(resource).map_or(1.0, |sums| {
            let at = (time / self.period % PERIODS as f64) as usize;
            sums[at + 1] - sums[at]
        })
    }

    /// How long work that needs `seconds` at full speed takes, from `start`.
    pub fn stretch(&self, resource: usize, start: f64, seconds: f64) -> f64 {
        let Some(sums) = self.sums.get(resource) else { return seconds };
        let from = start / self.period % PERIODS as f64;
        let done =
            sums[from as usize] + from.fract() * self.at(resource, start) + seconds / self.period;
        let (laps, rest) = ((done / sums[PERIODS]).floor(), done % sums[PERIODS]);
        let at = sums.partition_point(|&sum| sum <= rest) - 1;
        let to = laps * PERIODS as f64 + at as f64 + (rest - sums[at]) / (sums[at + 1] - sums[at]);
        ((to - from) * self.period).max(seconds)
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
