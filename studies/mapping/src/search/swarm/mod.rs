//! The loop that the swarm methods share.
//!
//! Each keeps a population of points, with a coordinate from 0 to 1 for each task, and a
//! [`Decoder`] turns a point into a plan. The first point stands for the search's start, and the
//! others are random. A [`Species`] is only the rule by which points move in one generation.
//!
//! A step that gives an `Option` gives `None` once the budget has ended.

mod coordinates;
mod decoding;
mod differential_evolution;
mod firefly;
mod grey_wolf;
mod pso;
mod whale;

use gridsweep_core::{Declaration, Key, Kind, Settings, Size};

use super::method::scan_work;
use super::{Entry, Method, Search, method};
use crate::Problem;
use decoding::{DECODING, Decoder, Decoding};

pub(super) fn entries() -> [Entry; 5] {
    [
        firefly::entry(),
        pso::entry(),
        grey_wolf::entry(),
        whale::entry(),
        differential_evolution::entry(),
    ]
}

/// A rule for moving points. It is cloned for each run, so it may keep state of its own.
trait Species: Clone + 'static {
    /// Its key for the number of points. See [`population`].
    const POPULATION: &'static Key<usize>;
    /// All of its parameters, which include `POPULATION` and [`DECODING`].
    const KEYS: &'static [Declaration];
    /// How many of the best points so far it follows.
    const LEADERS: usize = 0;
    /// How many vectors of coordinates it holds for each member, the member's own among them.
    const VECTORS: u64 = 1;

    fn new(parameters: &Settings) -> Self;

    /// Sets up its own state, once the first points are scored.
    fn begin(&mut self, _members: &[Point]) {}

    /// Moves the swarm on by one generation, which must evaluate at least one point.
    fn advance(&mut self, swarm: &mut Swarm, judge: &mut Judge) -> Option<()>;
}

/// A key for the number of points.
const fn population(least: i64, default: &'static str) -> Key<usize> {
    Key::new("population", Kind::Whole(least, 10_000), "How many points").or(default)
}

fn entry<S: Species>(name: &str, summary: &'static str) -> Entry {
    method::entry::<SwarmSearch<S>>(name, summary).cost("O(t) an evaluation")
}

/// A position with its score.
#[derive(Clone)]
struct Point {
    position: Vec<f64>,
    /// The objective of its plan, so lower is better.
    fitness: f64,
}

/// The points of one run.
struct Swarm {
    members: Vec<Point>,
    /// The best points of all earlier generations, the best first.
    leaders: Vec<Point>,
    /// How much of the budget was gone when this generation began, from 0 to 1.
    progress: f64,
}

impl Swarm {
    /// The newer point wins a tie, since most moves leave the makespan as it was.
    fn choose_leaders(&mut self, count: usize) {
        for member in &self.members {
            let rank = self.leaders.partition_point(|leader| leader.fitness < member.fitness);
            if rank < count {
                self.leaders.insert(rank, member.clone());
                self.leaders.truncate(count);
            }
        }
    }
}

/// Scores points, out of a search's budget.
struct Judge<'s, 'a> {
    search: &'s mut Search<'a>,
    decoder: Decoder<'a>,
}

impl Judge<'_, '_> {
    /// Brings a point's fitness up to date with its position.
    fn evaluate(&mut self, point: &mut Point) -> Option<()> {
        if !self.search.spend() {
            return None;
        }
        point.fitness = self.search.score(self.decoder.plan(&point.position));
        Some(())
    }

    fn point_at(&mut self, position: Vec<f64>) -> Option<Point> {
        let mut point = Point { position, fitness: f64::INFINITY };
        self.evaluate(&mut point)?;
        Some(point)
    }
}

struct SwarmSearch<S> {
    species: S,
    population: usize,
    decoding: Decoding,
}

impl<S: Species> Method for SwarmSearch<S> {
    const KEYS: &'static [Declaration] = S::KEYS;
    const SCORES_WHOLE_PLANS: bool = true;

    fn new(parameters: &Settings) -> Self {
        Self {
            species: S::new(parameters),
            population: parameters.get(S::POPULATION),
            decoding: parameters.get(&DECODING),
        }
    }

    fn run(&self, search: &mut Search) {
        let problem = search.problem;
        // The decoder has to list where each task can run.
        if problem.has_forbidden() && !search.spend_on_set_up(scan_work(problem)) {
            return;
        }
        let decoder = Decoder::new(self.decoding, problem, search.scratch.simd());
        self.evolve(&mut Judge { search, decoder });
    }

    /// A move reads a coordinate and an entry for each task, and decoding may sort the coordinates.
    fn evaluation_work(&self, problem: &Problem) -> usize {
        let sorts = self.decoding == Decoding::SmallestPosition;
        2 * problem.tasks() + if sorts { method::sorting_work(problem) } else { 0 }
    }

    fn memory(&self, size: Size) -> u64 {
        let vectors = S::VECTORS * self.population as u64 + S::LEADERS as u64 + 1;
        8 * size.items * vectors + Decoder::memory(size)
    }
}

impl<S: Species> SwarmSearch<S> {
    fn evolve(&self, judge: &mut Judge) -> Option<()> {
        let start = judge.decoder.position_of(&judge.search.best);
        let mut members = vec![judge.point_at(start)?];
        while members.len() < self.population {
            let tasks = judge.search.problem.tasks();
            let position = (0..tasks).map(|_| judge.search.rng.unit()).collect();
            members.push(judge.point_at(position)?);
        }

        let mut species = self.species.clone();
        species.begin(&members);
        let mut swarm = Swarm { members, leaders: Vec::new(), progress: 0.0 };
        loop {
            swarm.choose_leaders(S::LEADERS);
            swarm.progress = judge.search.budget.progress();
            species.advance(&mut swarm, judge)?;
        }
    }
}
