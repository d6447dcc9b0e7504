//! Random matrices, and the delays and errors that may be added to them.

use gridsweep_core::{Rng, Seed};

use crate::kernels::{Scratch, sort_rows};
use crate::{Problem, Shape};

/// How to draw a random matrix.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Recipe {
    /// Its size.
    pub shape: Shape,
    /// The law of its times.
    pub generator: Generator,
    /// How its rows are sorted once they are drawn.
    pub consistency: Consistency,
}

/// A law for the times of a matrix.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Generator {
    /// A task factor from U[1, task), times a fresh U[1, machine) for each machine.
    Range {
        /// The top of the range of the tasks' factors.
        task: f64,
        /// The top of the range of the factors within a row.
        machine: f64,
    },
    /// The method of Ali et al. (2000): a gamma mean for each task, then gamma entries around it.
    /// If the machines are to vary more than the tasks, the means are the machines' instead.
    Cvb {
        /// The coefficient of variation from task to task.
        task: f64,
        /// The coefficient of variation from machine to machine.
        machine: f64,
    },
    /// A gamma task weight x a gamma machine factor x gamma noise.
    Noise {
        /// The coefficient of variation of the tasks' weights.
        task: f64,
        /// The coefficient of variation of the machines' factors.
        machine: f64,
        /// The coefficient of variation of each cell's own factor.
        noise: f64,
    },
    /// A task's length over a machine's speed.
    Related {
        /// The law of the lengths.
        lengths: Spread,
        /// The law of the speeds.
        speeds: Spread,
    },
    /// Whole numbers, each as likely as any other (Fanjul-Peyro and Ruiz 2010).
    Uniform {
        /// The least time.
        low: usize,
        /// The greatest time.
        high: usize,
    },
    /// A whole number from 1 to 100 for each task, plus one from 1 to 20 for each cell.
    JobCorrelated,
    /// A whole number from 1 to 100 for each machine, plus one from 1 to 20 for each cell.
    MachineCorrelated,
}

/// A law for lengths or speeds: U[1, top).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spread {
    /// The top of the range. At 1, all the values are equal.
    pub top: f64,
    /// How many different values are drawn, to be shared out evenly among the tasks or machines.
    /// With `None`, each draws its own.
    pub distinct: Option<usize>,
}

impl Spread {
    /// Draws `count` values.
    pub(crate) fn draw(self, count: usize, rng: &mut Rng) -> Vec<f64> {
        let distinct = self.distinct.map_or(count, |distinct| distinct.clamp(1, count));
        let pool: Vec<f64> = (0..distinct).map(|_| rng.between(1.0, self.top)).collect();
        let mut values: Vec<f64> = pool.into_iter().cycle().take(count).collect();
        rng.shuffle(&mut values);
        values
    }
}

/// How far the tasks agree on which machines are fast.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Consistency {
    /// Each row is sorted, so a machine that is faster for one task is faster for all.
    Consistent,
    /// The even columns of each row are sorted.
    SemiConsistent,
    /// The rows stay as they were drawn.
    Inconsistent,
}

/// The mean time of the gamma generators.
const MEAN_TIME: f64 = 1000.0;
/// In the correlated generators, the greatest value of the part of a time that is common to a
/// task's row or to a machine's column.
pub(crate) const SHARED_TOP: usize = 100;
/// In the correlated generators, the greatest value of the part that each cell draws for itself.
pub(crate) const OWN_TOP: usize = 20;

impl Consistency {
    /// The problem that has these times, once each row is sorted as far as this asks.
    pub(crate) fn sorted(self, shape: Shape, mut times: Vec<f64>, scratch: &Scratch) -> Problem {
        match self {
            Self::Consistent => sort_rows(&mut times, shape.machines, 1, scratch),
            Self::SemiConsistent => sort_rows(&mut times, shape.machines, 2, scratch),
            Self::Inconsistent => {}
        }
        Problem::from_finite(shape, times)
    }
}

impl Recipe {
    /// Draws the matrix that belongs to `seed`.
    pub fn generate(&self, seed: Seed, scratch: &Scratch) -> Problem {
        let Shape { tasks, machines } = self.shape;
        let mut rng = seed.rng();
        let mut times = Vec::with_capacity(self.shape.cells());
        match self.generator {
            Generator::Range { task, machine } => {
                for _ in 0..tasks {
                    let factor = rng.between(1.0, task);
                    times.extend((0..machines).map(|_| factor * rng.between(1.0, machine)));
                }
            }
            // Entries vary around their mean in both directions, so the means must carry the
            // greater variation, or it would drown the lesser.
            Generator::Cvb { task, machine } if task < machine => {
                let means: Vec<f64> =
                    (0..machines).map(|_| rng.gamma(MEAN_TIME, machine)).collect();
                for _ in 0..tasks {
                    times.extend(means.iter().map(|&mean| rng.gamma(mean, task)));
                }
            }
            Generator::Cvb { task, machine } => {
                for _ in 0..tasks {
                    let mean = rng.gamma(MEAN_TIME, task);
                    times.extend((0..machines).map(|_| rng.gamma(mean, machine)));
                }
            }
            Generator::Noise { task, machine, noise } => {
                let factors: Vec<f64> = (0..machines).map(|_| rng.gamma(1.0, machine)).collect();
                for _ in 0..tasks {
                    let weight = rng.gamma(MEAN_TIME, task);
                    times.extend(factors.iter().map(|factor| rng.gamma(weight * factor, noise)));
                }
            }
            Generator::Related { lengths, speeds } => {
                let speeds = speeds.draw(machines, &mut rng);
                for length in lengths.draw(tasks, &mut rng) {
                    times.extend(speeds.iter().map(|speed| length / speed));
                }
            }
            Generator::Uniform { low, high } => {
                times.extend((0..self.shape.cells()).map(|_| whole(low, high, &mut rng)));
            }
            Generator::JobCorrelated => {
                for _ in 0..tasks {
                    let shared = whole(1, SHARED_TOP, &mut rng);
                    times.extend((0..machines).map(|_| shared + whole(1, OWN_TOP, &mut rng)));
                }
            }
            Generator::MachineCorrelated => {
                let parts: Vec<f64> =
                    (0..machines).map(|_| whole(1, SHARED_TOP, &mut rng)).collect();
                for _ in 0..tasks {
                    times.extend(parts.iter().map(|shared| shared + whole(1, OWN_TOP, &mut rng)));
                }
            }
        }
        self.consistency.sorted(self.shape, times, scratch)
    }
}

/// A whole number from `low` to `high`, both included.
fn whole(low: usize, high: usize, rng: &mut Rng) -> f64 {
    (low + rng.below(high - low + 1)) as f64
}

/// Adds, for each packet, an acknowledgement of 1 to 200 and a return of up to 0.4 times that
/// (Delavar et al., equation 1).
pub(crate) fn with_delays(problem: &Problem, packets: f64, rng: &mut Rng) -> Problem {
    problem.map_times(|time| {
        let acknowledgement = whole(1, 200, rng);
        let return_time = rng.between(0.0, 0.4) * acknowledgement;
        time + packets * (acknowledgement + return_time)
    })
}

/// Multiplies each time by log-normal noise of mean 1 and this coefficient of variation.
pub fn with_estimate_error(problem: &Problem, variation: f64, rng: &mut Rng) -> Problem {
    let variance = libm::log1p(variation * variation);
    let deviation = variance.sqrt();
    problem.map_times(|time| time * libm::exp(deviation * rng.normal() - variance / 2.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn estimates_are_right_on_average_and_vary_as_asked() {
        let problem = Problem::from_rows(&[vec![10.0; 50_000]]).unwrap();
        let estimated = with_estimate_error(&problem, 0.5, &mut Seed(1).rng());
        let mean = estimated.row(0).iter().sum::<f64>() / 5e4;
        let variance = estimated.row(0).iter().map(|it| (it - mean).powi(2)).sum::<f64>() / 5e4;
        assert!((mean - 10.0).abs() < 0.1 && (variance.sqrt() - 5.0).abs() < 0.1);
    }
}
