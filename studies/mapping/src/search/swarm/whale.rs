//! The whale optimization algorithm (Mirjalili and Lewis 2016).
//!
//! Half of the time, a whale at x spirals in on the best point so far: it goes to
//! best + |best - x| x exp(spiral x l) x cos(2πl), with l uniform on [-1, 1]. Otherwise it goes to
//! prey - A x |C x prey - x|, where the prey is the best point if |A| < 1, and a random whale if
//! not. A is uniform on [-a, a] and C on [0, 2], and a falls from 2 to 0 over the budget. One draw
//! of each serves all coordinates.

use std::f64::consts::TAU;

use fearless_simd::dispatch;
use gridsweep_core::{Declaration, Key, Kind, Settings, keys};

use super::coordinates::reflect;
use super::{DECODING, Entry, Judge, Species, Swarm, population};

const POPULATION: Key<usize> = population(2, "30");
const SPIRAL: Key<f64> =
    Key::new("spiral", Kind::Number(0.0, 10.0), "How fast the spiral widens: the paper's b")
        .or("1");

pub(super) fn entry() -> Entry {
    super::entry::<Whale>("whale", "Points that encircle, or spiral in on, the best so far")
        .citation("Mirjalili and Lewis 2016")
}

#[derive(Clone)]
struct Whale {
    spiral: f64,
}

/// Both kinds of move go from x to prey + reach x |weight x prey - x|.
#[derive(Clone, Copy)]
struct Move {
    reach: f64,
    weight: f64,
}

impl Species for Whale {
    const POPULATION: &'static Key<usize> = &POPULATION;
    const KEYS: &'static [Declaration] = keys![POPULATION, SPIRAL, DECODING];
    const LEADERS: usize = 1;

    fn new(parameters: &Settings) -> Self {
        Self { spiral: parameters.get(&SPIRAL) }
    }

    fn advance(&mut self, swarm: &mut Swarm, judge: &mut Judge) -> Option<()> {
        let a = 2.0 * (1.0 - swarm.progress);
        let whales = &mut swarm.members;
        let mut next = vec![0.0; judge.search.problem.tasks()];
        for whale in 0..whales.len() {
            let rng = &mut judge.search.rng;
            let mut prey = &swarm.leaders[0].position;
            let step = if rng.chance(0.5) {
                let l = rng.between(-1.0, 1.0);
                Move { reach: libm::exp(self.spiral * l) * libm::cos(TAU * l), weight: 1.0 }
            } else {
                let reach = rng.between(-a, a);
                if reach.abs() >= 1.0 {
                    prey = &whales[rng.below(whales.len())].position;
                }
                Move { reach, weight: rng.between(0.0, 2.0) }
            };
            let simd = judge.search.scratch.simd();
            dispatch!(simd.0, _ => step.make(&whales[whale].position, prey, &mut next));
            std::mem::swap(&mut whales[whale].position, &mut next);
            judge.evaluate(&mut whales[whale])?;
        }
        Some(())
    }
}

impl Move {
    #[inline(always)]
    fn make(self, position: &[f64], prey: &[f64], next: &mut [f64]) {
        for ((next, x), prey) in next.iter_mut().zip(position).zip(prey) {
            *next = reflect(prey + self.reach * (self.weight * prey - x).abs());
        }
    }
}
