//! Particle swarm optimization (Kennedy and Eberhart 1995), with the constriction factors and the
//! limit on velocity that Eberhart and Shi 2000 recommend.
//!
//! A particle keeps part of its velocity, and is pulled toward its own best point and the swarm's,
//! by fresh random factors on each coordinate:
//!
//! v = inertia x v + cognitive x r1 x (own best - x) + social x r2 x (swarm's best - x)
//!
//! A new best point for the swarm guides the very next particle.

use fearless_simd::dispatch;
use gridsweep_core::{Declaration, Key, Kind, Settings, keys};

use super::coordinates::{Draw, Draws, reflect, unit};
use super::{DECODING, Entry, Judge, Point, Species, Swarm, population};

const POPULATION: Key<usize> = population(2, "40");
const INERTIA: Key<f64> =
    Key::new("inertia", Kind::Number(0.0, 2.0), "The share of its velocity that a particle keeps")
        .or("0.7298");
const FINAL_INERTIA: Key<Option<f64>> = Key::new(
    "final_inertia",
    Kind::Number(0.0, 2.0),
    "If given, the inertia changes evenly to this over the budget",
);
const COGNITIVE: Key<f64> =
    Key::new("cognitive", Kind::Number(0.0, 5.0), "The pull toward its own best point")
        .or("1.49618");
const SOCIAL: Key<f64> =
    Key::new("social", Kind::Number(0.0, 5.0), "The pull toward the swarm's best point")
        .or("1.49618");
const MAX_VELOCITY: Key<f64> =
    Key::new("max_velocity", Kind::Number(0.0, 1.0), "The longest step along one coordinate")
        .or("0.5");

pub(super) fn entry() -> Entry {
    super::entry::<Pso>("pso", "Particles pulled toward their own best point and the swarm's")
        .citation("Kennedy and Eberhart 1995; Eberhart and Shi 2000")
}

#[derive(Clone)]
struct Pso {
    /// The factors of the first generation.
    motion: Motion,
    final_inertia: Option<f64>,
    /// One for each member of the swarm.
    particles: Vec<Particle>,
    draws: Draws,
}

/// The factors of one generation.
#[derive(Clone, Copy)]
struct Motion {
    inertia: f64,
    cognitive: f64,
    social: f64,
    max_velocity: f64,
}

/// What a member remembers.
#[derive(Clone)]
struct Particle {
    velocity: Vec<f64>,
    best: Point,
}

impl Species for Pso {
    const POPULATION: &'static Key<usize> = &POPULATION;
    const KEYS: &'static [Declaration] =
        keys![POPULATION, INERTIA, FINAL_INERTIA, COGNITIVE, SOCIAL, MAX_VELOCITY, DECODING];
    const LEADERS: usize = 1;
    const VECTORS: u64 = 3;

    fn new(parameters: &Settings) -> Self {
        Self {
            final_inertia: parameters.get(&FINAL_INERTIA),
            motion: Motion {
                inertia: parameters.get(&INERTIA),
                cognitive: parameters.get(&COGNITIVE),
                social: parameters.get(&SOCIAL),
                max_velocity: parameters.get(&MAX_VELOCITY),
            },
            particles: Vec::new(),
            draws: Draws::default(),
        }
    }

    fn begin(&mut self, members: &[Point]) {
        for member in members {
            let velocity = vec![0.0; member.position.len()];
            self.particles.push(Particle { velocity, best: member.clone() });
        }
    }

    fn advance(&mut self, swarm: &mut Swarm, judge: &mut Judge) -> Option<()> {
        let mut motion = self.motion;
        if let Some(final_inertia) = self.final_inertia {
            motion.inertia += (final_inertia - motion.inertia) * swarm.progress;
        }
        let leader = &mut swarm.leaders[0];
        for (member, particle) in swarm.members.iter_mut().zip(&mut self.particles) {
            let draws = self.draws.fresh(member.position.len(), &mut judge.search.rng);
            let simd = judge.search.scratch.simd();
            dispatch!(simd.0, _ => motion.fly(member, particle, leader, draws));
            judge.evaluate(member)?;
            for best in [&mut particle.best, &mut *leader] {
                if member.fitness <= best.fitness {
                    best.position.copy_from_slice(&member.position);
                    best.fitness = member.fitness;
                }
            }
        }
        Some(())
    }
}

impl Motion {
    #[inline(always)]
    fn fly(self, member: &mut Point, particle: &mut Particle, leader: &Point, draws: [&[Draw]; 2]) {
        let state = member.position.iter_mut().zip(&mut particle.velocity);
        let own_pulls = particle.best.position.iter().zip(draws[0]);
        let social_pulls = leader.position.iter().zip(draws[1]);
        for ((x, velocity), ((own_best, r1), (leader, r2))) in
            state.zip(own_pulls.zip(social_pulls))
        {
            let toward_own = self.cognitive * unit(*r1) * (own_best - *x);
            let toward_leader = self.social * unit(*r2) * (leader - *x);
            let unlimited = self.inertia * *velocity + toward_own + toward_leader;
            *velocity = unlimited.min(self.max_velocity).max(-self.max_velocity);
            *x = reflect(*x + *velocity);
        }
    }
}
