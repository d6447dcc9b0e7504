//! Differential evolution (Storn and Price 1997), in its first form, DE/rand/1/bin.
//!
//! Each member gets a trial point. Three others make a mutant, base + scale x (plus - minus). The
//! trial takes each coordinate from the mutant with the chance `crossover`, and always takes at
//! least one. It takes the member's place in the next generation unless it is worse.

use fearless_simd::dispatch;
use gridsweep_core::{Declaration, Key, Kind, Rng, Settings, keys};

use super::coordinates::{Draw, Draws, reflect, unit};
use super::{DECODING, Entry, Judge, Point, Species, Swarm, population};

const POPULATION: Key<usize> = population(4, "20");
const SCALE: Key<f64> =
    Key::new("scale", Kind::Number(0.0, 2.0), "The factor on the difference: the paper's F")
        .or("0.5");
const CROSSOVER: Key<f64> = Key::new(
    "crossover",
    Kind::Number(0.0, 1.0),
    "The chance that a coordinate comes from the mutant: the paper's CR",
)
.or("0.1");

pub(super) fn entry() -> Entry {
    let summary = "Points that try a step along the difference of two others";
    super::entry::<DifferentialEvolution>("differential-evolution", summary)
        .citation("Storn and Price 1997")
}

#[derive(Clone)]
struct DifferentialEvolution {
    scale: f64,
    crossover: f64,
    /// One for each member.
    trials: Vec<Point>,
    draws: Draws,
}

/// The point base + scale x (plus - minus).
#[derive(Clone, Copy)]
struct Mutant<'a> {
    base: &'a [f64],
    plus: &'a [f64],
    minus: &'a [f64],
    scale: f64,
}

impl Species for DifferentialEvolution {
    const POPULATION: &'static Key<usize> = &POPULATION;
    const KEYS: &'static [Declaration] = keys![POPULATION, SCALE, CROSSOVER, DECODING];
    const VECTORS: u64 = 2;

    fn new(parameters: &Settings) -> Self {
        Self {
            scale: parameters.get(&SCALE),
            crossover: parameters.get(&CROSSOVER),
            trials: Vec::new(),
            draws: Draws::default(),
        }
    }

    fn begin(&mut self, members: &[Point]) {
        self.trials = members.to_vec();
    }

    fn advance(&mut self, swarm: &mut Swarm, judge: &mut Judge) -> Option<()> {
        let members = &mut swarm.members;
        for (member, trial) in self.trials.iter_mut().enumerate() {
            let rng = &mut judge.search.rng;
            let [own, base, plus, minus] = with_three_others(member, members.len(), rng)
                .map(|member| members[member].position.as_slice());
            let mutant = Mutant { base, plus, minus, scale: self.scale };
            let sure = rng.below(own.len());
            let [draws] = self.draws.fresh(own.len(), rng);
            let simd = judge.search.scratch.simd();
            dispatch!(simd.0, _ => mutant.cross(own, self.crossover, draws, &mut trial.position));
            trial.position[sure] = mutate(base[sure], plus[sure], minus[sure], self.scale);
            judge.evaluate(trial)?;
        }
        for (member, trial) in members.iter_mut().zip(&mut self.trials) {
            if trial.fitness <= member.fitness {
                std::mem::swap(member, trial);
            }
        }
        Some(())
    }
}

impl Mutant<'_> {
    /// Writes the trial point of a member at `own`, which has the mutant's coordinates where a draw
    /// is under `crossover`.
    #[inline(always)]
    fn cross(self, own: &[f64], crossover: f64, draws: &[Draw], trial: &mut [f64]) {
        let mutant = self.base.iter().zip(self.plus).zip(self.minus);
        let coordinates = trial.iter_mut().zip(own).zip(draws);
        for (((trial, &own), draw), ((&base, &plus), &minus)) in coordinates.zip(mutant) {
            let mutated = mutate(base, plus, minus, self.scale);
            *trial = std::hint::select_unpredictable(unit(*draw) < crossover, mutated, own);
        }
    }
}

#[inline(always)]
fn mutate(base: f64, plus: f64, minus: f64, scale: f64) -> f64 {
    reflect(base + scale * (plus - minus))
}

/// A member, and then three random ones, all different.
fn with_three_others(member: usize, population: usize, rng: &mut Rng) -> [usize; 4] {
    let mut chosen = [member; 4];
    for place in 1..chosen.len() {
        while chosen[..place].contains(&chosen[place]) {
            chosen[place] = rng.below(population);
        }
    }
    chosen
}
