//! The grey wolf optimizer (Mirjalili, Mirjalili and Lewis 2014).
//!
//! The three best points so far lead. Each proposes leader - A x |C x leader - x| for a wolf at x,
//! and the wolf goes to the mean of the proposals, for better or worse. A is uniform on [-a, a] and
//! C on [0, 2], afresh for each leader and coordinate, and a falls from 2 to 0 over the budget.

use fearless_simd::dispatch;
use gridsweep_core::{Declaration, Key, Settings, keys};

use super::coordinates::{Draw, Draws, reflect, unit};
use super::{DECODING, Entry, Judge, Species, Swarm, population};

const POPULATION: Key<usize> = population(3, "30");

pub(super) fn entry() -> Entry {
    super::entry::<GreyWolf>("grey-wolf", "Points that close in on the three best so far")
        .citation("Mirjalili, Mirjalili and Lewis 2014")
}

#[derive(Clone)]
struct GreyWolf {
    draws: Draws,
}

impl Species for GreyWolf {
    const POPULATION: &'static Key<usize> = &POPULATION;
    const KEYS: &'static [Declaration] = keys![POPULATION, DECODING];
    const LEADERS: usize = 3;

    fn new(_: &Settings) -> Self {
        Self { draws: Draws::default() }
    }

    fn advance(&mut self, swarm: &mut Swarm, judge: &mut Judge) -> Option<()> {
        let a = 2.0 * (1.0 - swarm.progress);
        let leaders = [0, 1, 2].map(|rank| swarm.leaders[rank].position.as_slice());
        for wolf in &mut swarm.members {
            let draws = self.draws.fresh(wolf.position.len(), &mut judge.search.rng);
            let simd = judge.search.scratch.simd();
            dispatch!(simd.0, _ => hunt(&mut wolf.position, leaders, a, draws));
            judge.evaluate(wolf)?;
        }
        Some(())
    }
}

/// `draws` has those for A and then those for C, for each leader in turn.
#[inline(always)]
fn hunt(position: &mut [f64], leaders: [&[f64]; 3], a: f64, draws: [&[Draw]; 6]) {
    // With lengths that are known to be equal, the whole loop is in vectors.
    let leaders = leaders.map(|leader| &leader[..position.len()]);
    let draws = draws.map(|draws| &draws[..position.len()]);
    for (task, x) in position.iter_mut().enumerate() {
        let mut proposals = 0.0;
        for (rank, leader) in leaders.iter().enumerate() {
            let reach = a * (2.0 * unit(draws[2 * rank][task]) - 1.0);
            let weight = 2.0 * unit(draws[2 * rank + 1][task]);
            proposals += leader[task] - reach * (weight * leader[task] - *x).abs();
        }
        *x = reflect(proposals * (1.0 / 3.0));
    }
}
