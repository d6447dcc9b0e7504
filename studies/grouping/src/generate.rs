//! Random jobs and resources. Amounts are means, and a spread is a coefficient of variation.

use gridsweep_core::family::{List, Sheet, Span};
use gridsweep_core::{Rng, Seed};

use crate::{Job, Resource};

/// The widest uniform spread that keeps every amount positive.
pub(crate) const MAX_UNIFORM_SPREAD: f64 = 0.57;

/// How to draw jobs.
#[derive(Debug, Clone, Copy)]
pub struct JobRecipe {
    /// How many jobs to draw.
    pub count: usize,
    /// The mean length, data and memory, which are drawn independently. Its priority is not used.
    pub mean: Job,
    /// The coefficient of variation of those three.
    pub spread: f64,
    /// Whether they are log-normal. If not, they are uniform.
    pub log_normal: bool,
    /// The number of priority levels, which are equally likely.
    pub priorities: usize,
}

/// How to draw resources. Their amounts are uniform and independent.
#[derive(Debug, Clone, Copy)]
pub struct ResourceRecipe {
    /// How many resources to draw.
    pub count: usize,
    /// The mean speed, in MI a second.
    pub speed: f64,
    /// The mean bandwidth, in megabits a second.
    pub bandwidth: f64,
    /// The mean memory, in MB.
    pub memory: f64,
    /// The coefficient of variation of those three.
    pub spread: f64,
    /// The start-up time of every resource, in seconds.
    pub startup: f64,
}

/// Draws a uniform factor with a mean of 1 and this coefficient of variation.
fn uniform_factor(rng: &mut Rng, spread: f64) -> f64 {
    1.0 + 3_f64.sqrt() * spread * rng.between(-1.0, 1.0)
}

/// The values of `mean` times a [`uniform_factor`].
fn uniform_span(mean: f64, spread: f64) -> Span {
    let reach = 3_f64.sqrt() * spread;
    Span::any(mean * (1.0 - reach), mean * (1.0 + reach))
}

/// Draws a log-normal factor with a mean of 1, whose logarithm has this variance.
fn log_normal_factor(rng: &mut Rng, variance: f64) -> f64 {
    libm::exp(variance.sqrt() * rng.normal() - variance / 2.0)
}

impl JobRecipe {
    /// Draws the jobs. None needs more than `most_memory`.
    pub fn generate(&self, most_memory: f64, seed: Seed) -> Vec<Job> {
        let mut rng = seed.rng();
        let log_variance = libm::log1p(self.spread * self.spread);
        let mut jobs = Vec::with_capacity(self.count);
        for _ in 0..self.count {
            let length = self.mean.length * self.factor(&mut rng, log_variance);
            let data = self.mean.data * self.factor(&mut rng, log_variance);
            let memory = self.mean.memory * self.factor(&mut rng, log_variance);
            let priority = rng.below(self.priorities) as f64;
            jobs.push(Job { length, data, memory: memory.min(most_memory), priority });
        }
        jobs
    }

    /// The jobs that it could draw. A log-normal law is cut at three deviations.
    pub(crate) fn list(&self) -> List {
        let span = |mean: f64| {
            if !self.log_normal {
                return uniform_span(mean, self.spread);
            }
            let variance = libm::log1p(self.spread * self.spread);
            let end =
                |deviations: f64| mean * libm::exp(variance.sqrt() * deviations - variance / 2.0);
            Span::any(end(-3.0), end(3.0))
        };
        let Job { length, data, memory, .. } = self.mean;
        let priority = Span::whole(0, self.priorities - 1);
        List::up_to(self.count, &[span(length), span(data), span(memory), priority])
    }

    /// The jobs in a sheet of its [`list`](Self::list).
    pub(crate) fn sketched(sheet: &Sheet, most_memory: f64) -> Vec<Job> {
        let job = |row: usize| {
            let [length, data, memory, priority] = [0, 1, 2, 3].map(|column| sheet[column][row]);
            Job { length, data, memory: memory.min(most_memory), priority }
        };
        (0..sheet[0].len()).map(job).collect()
    }

    #[inline]
    fn factor(&self, rng: &mut Rng, log_variance: f64) -> f64 {
        if self.log_normal {
            log_normal_factor(rng, log_variance)
        } else {
            uniform_factor(rng, self.spread)
        }
    }
}

impl ResourceRecipe {
    /// Draws the resources. The first has at least `least_memory`.
    pub fn generate(&self, least_memory: f64, seed: Seed) -> Vec<Resource> {
        let mut rng = seed.rng();
        let mut resources = Vec::with_capacity(self.count);
        for number in 0..self.count {
            let speed_factor = uniform_factor(&mut rng, self.spread);
            resources.push(Resource {
                name: number.to_string(),
                speed: self.speed * speed_factor,
                bandwidth: self.bandwidth * uniform_factor(&mut rng, self.spread),
                memory: self.memory * uniform_factor(&mut rng, self.spread),
                startup: self.startup,
                // Faster ones cost more.
                price: speed_factor * uniform_factor(&mut rng, self.spread),
            });
        }
        if let Some(first) = resources.first_mut() {
            first.memory = first.memory.max(least_memory);
        }
        resources
    }

    /// The resources that it could draw.
    pub(crate) fn list(&self) -> List {
        let means = [self.speed, self.bandwidth, self.memory, 1.0];
        List::up_to(self.count, &means.map(|mean| uniform_span(mean, self.spread)))
    }

    /// The resources in a sheet of its [`list`](Self::list).
    pub(crate) fn sketched(&self, sheet: &Sheet, least_memory: f64) -> Vec<Resource> {
        let resource = |row: usize| {
            let [speed, bandwidth, memory, dearness] =
                [0, 1, 2, 3].map(|column| sheet[column][row]);
            let memory = if row == 0 { memory.max(least_memory) } else { memory };
            let price = speed / self.speed * dearness;
            Resource {
                name: row.to_string(),
                speed,
                bandwidth,
                memory,
                startup: self.startup,
                price,
            }
        };
        (0..sheet[0].len()).map(resource).collect()
    }
}
