//! Random jobs and resources. Amounts are means, and a spread is a coefficient of variation.

use gridsweep_core::{Rng, Seed};

use crate::{Job, Resource};

/// The widest uniform spread that keeps every amount positive.
pub(crate) const MAX_UNIFORM_SPREAD: f64 = 0.57;

#[derive(Debug, Clone, Copy)]
pub struct JobRecipe {
    pub count: usize,
    pub mean: Job,
    pub spread: f64,
    pub log_normal: bool,
    pub priorities: usize,
}

#[derive(Debug, Clone, Copy)]
pub struct ResourceRecipe {
    pub count: usize,
    pub speed: f64,
    pub bandwidth: f64,
    pub memory: f64,
    pub spread: f64,
    pub startup: f64,
}

fn uniform_factor(rng: &mut Rng, spread: f64) -> f64 {
    1.0 + 3_f64.sqrt() * spread * rng.between(-1.0, 1.0)
}

impl JobRecipe {
    /// No job needs more than `most_memory`.
    pub fn generate(&self, most_memory: f64, seed: Seed) -> Vec<Job> {
        let (mut rng, variance) = (seed.rng(), libm::log1p(self.spread * self.spread));
        let job = |_| {
            let mut factor = || match self.log_normal {
                true => libm::exp(variance.sqrt() * rng.normal() - variance / 2.0),
                false => uniform_factor(&mut rng, self.spread),
            };
            let (length, data, memory) = (
                self.mean.length * factor(),
                self.mean.data * factor(),
                self.mean.memory * factor(),
            );
            Job {
                length,
                data,
                memory: memory.min(most_memory),
                priority: rng.below(self.priorities) as f64,
            }
        };
        (0..self.count).map(job).collect()
    }
}

impl ResourceRecipe {
    /// The first has at least `least_memory`.
    pub fn generate(&self, least_memory: f64, seed: Seed) -> Vec<Resource> {
        let mut rng = seed.rng();
        let resource = |at: usize| {
            let [speed, bandwidth, memory, price] =
                std::array::from_fn(|_| uniform_factor(&mut rng, self.spread));
            Resource {
                name: at.to_string(),
                speed: self.speed * speed,
                bandwidth: self.bandwidth * bandwidth,
                memory: (self.memory * memory).max(if at == 0 { least_memory } else { 0.0 }),
                startup: self.startup,
                // Faster ones cost more.
                price: speed * price,
            }
        };
        (0..self.count).map(resource).collect()
    }
}
