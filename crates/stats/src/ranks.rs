//! Ranks of several algorithms, gathered one instance at a time: Friedman, Nemenyi and win counts.

use crate::SignedRank;
use crate::distributions::{chi_squared_tail, range_critical};

/// The running totals of some algorithms' ranks. An algorithm is identified by its position among
/// each instance's values.
#[derive(Debug, Clone)]
pub struct Ranks {
    instances: usize,
    dependence: f64,
    /// How often each algorithm was strictly lower than each other, row by row.
    wins: Vec<u64>,
    rank_sums: Vec<f64>,
    sum_of_squares: f64,
}

/// Friedman's test of whether any algorithm ranks differently from the rest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Friedman {
    /// Chi-squared, with one degree of freedom fewer than there are algorithms.
    pub statistic: f64,
    /// At least [`SignedRank::LEAST_P`].
    pub p_value: f64,
}

impl Ranks {
    /// Empty totals for this many algorithms, whose instances are taken to be independent.
    pub fn new(algorithms: usize) -> Self {
        Self {
            instances: 0,
            dependence: 1.0,
            wins: vec![0; algorithms * algorithms],
            rank_sums: vec![0.0; algorithms],
            sum_of_squares: 0.0,
        }
    }

    /// Makes the tests count this many instances as one, since they were not drawn independently.
    pub fn with_dependence(self, dependence: f64) -> Self {
        Self { dependence, ..self }
    }

    /// Adds one instance. The lowest value has rank 1, and equal values share their mean rank, so
    /// [`level`](crate::level) them first.
    pub fn add(&mut self, values: &[f64]) {
        self.instances += 1;
        for (algorithm, value) in values.iter().enumerate() {
            let wins = &mut self.wins[algorithm * values.len()..];
            let mut lower = 0;
            let mut equal = 0;
            for (other, wins) in values.iter().zip(wins) {
                *wins += u64::from(value < other);
                lower += u32::from(other < value);
                equal += u32::from(other == value);
            }
            let rank = f64::from(lower) + f64::from(equal + 1) / 2.0;
            self.rank_sums[algorithm] += rank;
            self.sum_of_squares += rank * rank;
        }
    }

    /// How many instances were added.
    pub fn instances(&self) -> usize {
        self.instances
    }

    /// How many independent instances the tests count, once dependence is allowed for.
    pub fn independent_instances(&self) -> f64 {
        self.instances as f64 / self.dependence
    }

    /// An algorithm's mean rank, if any instance has been added.
    pub fn mean(&self, algorithm: usize) -> Option<f64> {
        (self.instances > 0).then(|| self.rank_sums[algorithm] / self.instances as f64)
    }

    /// On how many instances `algorithm` was strictly lower than `opponent`.
    pub fn wins(&self, algorithm: usize, opponent: usize) -> u64 {
        self.wins[algorithm * self.rank_sums.len() + opponent]
    }

    /// The test with the correction for ties. `None` if nothing ever differed.
    pub fn friedman(&self) -> Option<Friedman> {
        let instances = self.instances as f64;
        let algorithms = self.rank_sums.len() as f64;
        let middle_rank = (algorithms + 1.0) / 2.0;
        let expected_sum = instances * middle_rank;
        let between: f64 = self.rank_sums.iter().map(|sum| (sum - expected_sum).powi(2)).sum();
        let within = self.sum_of_squares - algorithms * expected_sum * middle_rank;
        if within <= 0.0 {
            return None;
        }
        let statistic = (algorithms - 1.0) * between / within / self.dependence;
        let p_value = chi_squared_tail(statistic, self.rank_sums.len() - 1);
        Some(Friedman { statistic, p_value: p_value.max(SignedRank::LEAST_P) })
    }

    /// Nemenyi's least difference of mean ranks that is significant.
    pub fn critical_difference(&self) -> Option<f64> {
        let algorithms = self.rank_sums.len();
        if self.instances == 0 || algorithms < 2 {
            return None;
        }
        let variance = (algorithms * (algorithms + 1)) as f64 / 12.0 / self.independent_instances();
        Some(range_critical(algorithms) * variance.sqrt())
    }
}
