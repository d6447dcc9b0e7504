//! The firefly algorithm (Yang 2008), in the four phases that reviews of grid scheduling give it.
//!
//! A firefly moves toward each brighter one by beta0 x exp(-gamma x r²) of the way, plus noise, and
//! the brightest moves at random. r² is the mean over tasks, or attraction would vanish on any real
//! instance.

use gridsweep_core::{Declaration, Key, Kind, Rng, Settings, keys};

use super::{DECODING, Entry, Judge, Species, Swarm, population};
use crate::search::objective::FLOWTIME;

const POPULATION: Key<usize> = population(2, "20");
const BETA0: Key<f64> =
    Key::new("beta0", Kind::Number(0.0, 2.0), "Attraction at no distance").or("1");
const GAMMA: Key<f64> =
    Key::new("gamma", Kind::Number(0.0, 1e6), "How fast it fades with distance").or("1");
const ALPHA: Key<f64> = Key::new(
    "alpha",
    Kind::Number(0.0, 1.0),
    "The first width of the noise, which falls a hundredfold over the budget",
)
.or("0.3");

/// The last width of the noise over the first.
const NOISE_FALL: f64 = 0.01;

pub(super) fn entry() -> Entry {
    super::entry::<Firefly>("firefly", "Points that move toward brighter ones")
        .citation("Yang 2008")
}

#[derive(Clone)]
struct Firefly {
    beta0: f64,
    gamma: f64,
    alpha: f64,
}

impl Species for Firefly {
    const POPULATION: &'static Key<usize> = &POPULATION;
    const KEYS: &'static [Declaration] = keys![POPULATION, BETA0, GAMMA, ALPHA, DECODING, FLOWTIME];

    fn new(parameters: &Settings) -> Self {
        Self {
            beta0: parameters.get(&BETA0),
            gamma: parameters.get(&GAMMA),
            alpha: parameters.get(&ALPHA),
        }
    }

    fn advance(&mut self, swarm: &mut Swarm, judge: &mut Judge) -> Option<()> {
        let flies = &mut swarm.members;
        flies.sort_by(|a, b| a.fitness.total_cmp(&b.fitness));
        let noise = self.alpha * libm::pow(NOISE_FALL, swarm.progress);

        // The brightest firefly tries a random move, and keeps it unless it makes the fitness
        // worse.
        let mut position = flies[0].position.clone();
        self.move_toward(&mut position, &flies[0].position, noise, &mut judge.search.rng);
        let wanderer = judge.point_at(position)?;
        if wanderer.fitness <= flies[0].fitness {
            flies[0] = wanderer;
        }

        for mover in 1..flies.len() {
            for other in 0..flies.len() {
                let is_brighter = flies[other].fitness < flies[mover].fitness;
                // A tie with the brightest attracts too, or a swarm of equals would freeze.
                let ties_with_brightest = other == 0 && flies[0].fitness == flies[mover].fitness;
                if is_brighter || ties_with_brightest {
                    let mut position = std::mem::take(&mut flies[mover].position);
                    let goal = &flies[other].position;
                    self.move_toward(&mut position, goal, noise, &mut judge.search.rng);
                    flies[mover] = judge.point_at(position)?;
                }
            }
        }
        Some(())
    }
}

impl Firefly {
    fn move_toward(&self, position: &mut [f64], goal: &[f64], noise: f64, rng: &mut Rng) {
        let squares: f64 = position.iter().zip(goal).map(|(x, goal)| (goal - x) * (goal - x)).sum();
        let attraction = self.beta0 * libm::exp(-self.gamma * squares / position.len() as f64);
        for (x, goal) in position.iter_mut().zip(goal) {
            *x = (*x + attraction * (goal - *x) + noise * (rng.unit() - 0.5)).clamp(0.0, 1.0);
        }
    }
}
