//! Rules that are defined only for fixed clients start afresh at every change.

use gridsweep_core::Seed;

use crate::Scheduler;
use crate::scheduler::slot;

pub trait Fixed {
    /// There is at least one weight.
    fn new(weights: &[u64]) -> Self;

    fn pick(&mut self) -> usize;
}

pub struct Rebuilt<F> {
    /// 0 for an absent client.
    weights: Vec<u64>,
    present: Vec<u32>,
    rule: Option<F>,
}

impl<F> Default for Rebuilt<F> {
    fn default() -> Self {
        Self { weights: Vec::new(), present: Vec::new(), rule: None }
    }
}

impl<F: Fixed> Rebuilt<F> {
    fn rebuild(&mut self) {
        let clients = self.weights.iter().copied().zip(0_u32..);
        let weights: Vec<u64>;
        (weights, self.present) = clients.filter(|&(weight, _)| weight > 0).unzip();
        self.rule = (!weights.is_empty()).then(|| F::new(&weights));
    }
}

impl<F: Fixed> Scheduler for Rebuilt<F> {
    fn start(&mut self, weights: &[u64], _: Seed) {
        self.weights = weights.to_vec();
        self.rebuild();
    }

    #[inline]
    fn pick(&mut self) -> usize {
        let position = self.rule.as_mut().expect("a client is present").pick();
        // With nobody absent, this spares a cache miss that the rule itself would not have.
        if self.present.len() == self.weights.len() {
            position
        } else {
            self.present[position] as usize
        }
    }

    fn join(&mut self, client: usize, weight: u64) {
        self.reweight(client, weight);
    }

    fn leave(&mut self, client: usize) {
        self.reweight(client, 0);
    }

    fn reweight(&mut self, client: usize, weight: u64) {
        *slot(&mut self.weights, client) = weight;
        self.rebuild();
    }
}
