//! Ranks of several algorithms, gathered one instance at a time: Friedman, Nemenyi and win counts.

use crate::SignedRank;
use crate::distributions::{chi_squared_tail, range_critical};

#[derive(Debug, Clone)]
pub struct Ranks {
    instances: usize,
    /// How often each algorithm was strictly lower than each other, row by row.
    wins: Vec<u64>,
    sums: Vec<f64>,
    squares: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Friedman {
    pub statistic: f64,
    pub p_value: f64,
}

impl Ranks {
    pub fn new(algorithms: usize) -> Self {
        let wins = vec![0; algorithms * algorithms];
        Self { instances: 0, wins, sums: vec![0.0; algorithms], squares: 0.0 }
    }

    /// Adds one instance. The lowest value has rank 1, and ties share their mean rank.
    pub fn add(&mut self, values: &[f64]) {
        self.instances += 1;
        let rows = self.wins.chunks_exact_mut(values.len());
        for ((value, wins), sum) in values.iter().zip(rows).zip(&mut self.sums) {
            let mut doubled = 1;
            for (other, wins) in values.iter().zip(wins) {
                *wins += u64::from(value < other);
                doubled += u32::from(other < value) + u32::from(other <= value);
            }
            let rank = f64::from(doubled) / 2.0;
            *sum += rank;
            self.squares += rank * rank;
        }
    }

    pub fn instances(&self) -> usize {
        self.instances
    }

    pub fn mean(&self, algorithm: usize) -> Option<f64> {
        (self.instances > 0).then(|| self.sums[algorithm] / self.instances as f64)
    }

    pub fn wins(&self, algorithm: usize, over: usize) -> u64 {
        self.wins[algorithm * self.sums.len() + over]
    }

    /// With the correction for ties. `None` if nothing ever differed.
    pub fn friedman(&self) -> Option<Friedman> {
        let (n, k) = (self.instances as f64, self.sums.len() as f64);
        let middle = (k + 1.0) / 2.0;
        let between: f64 = self.sums.iter().map(|sum| (sum - n * middle).powi(2)).sum();
        let within = self.squares - n * k * middle * middle;
        (within > 0.0).then(|| {
            let statistic = (k - 1.0) * between / within;
            let p_value = chi_squared_tail(statistic, self.sums.len() - 1).max(SignedRank::LEAST_P);
            Friedman { statistic, p_value }
        })
    }

    /// Nemenyi's least difference of mean ranks that is significant.
    pub fn critical_difference(&self) -> Option<f64> {
        let (n, k) = (self.instances as f64, self.sums.len() as f64);
        (n > 0.0 && k > 1.0)
            .then(|| range_critical(self.sums.len()) * (k * (k + 1.0) / (12.0 * n)).sqrt())
    }
}
