//! The genetic algorithm and genetic simulated annealing, after Braun et al. 2001.
//!
//! A chromosome is a plan. Pairs cross at one point, and a mutation gives one task a random
//! machine. `genetic` draws parents by rank and keeps the best. In `genetic-annealing` every
//! chromosome breeds, and a child replaces its parent unless it is worse by more than a falling
//! temperature.

use gridsweep_core::{Declaration, Key, Kind, Rng, Settings, Size, keys};

use super::annealing::COOLING;
use super::state::random_machine;
use super::working_plan::Plan;
use super::{Entry, Method, Search, method};
use crate::heuristics::BRAUN;
use crate::{Problem, Step};

const POPULATION: Key<usize> =
    Key::new("population", Kind::Whole(2, 10_000), "How many plans").or("200");
const CROSSOVER: Key<f64> =
    Key::new("crossover", Kind::Number(0.0, 1.0), "The chance that a child has two parents")
        .or("0.6");
const MUTATION: Key<f64> =
    Key::new("mutation", Kind::Number(0.0, 1.0), "The chance that one of its tasks is moved")
        .or("0.4");

pub(super) fn genetic() -> Entry {
    method::entry::<Genetic>("genetic", "Selection by rank, crossover, mutation and elitism")
        .citation(BRAUN)
        .reconstruction()
        .cost("O(t) an evaluation")
}

pub(super) fn genetic_annealing() -> Entry {
    method::entry::<GeneticAnnealing>(
        "genetic-annealing",
        "`genetic`, with a falling temperature in place of selection",
    )
    .citation(BRAUN)
    .reconstruction()
    .cost("O(t) an evaluation")
}

/// A plan with the value of its objective.
#[derive(Clone)]
struct Chromosome {
    plan: Plan,
    fitness: f64,
}

impl Chromosome {
    fn new(search: &mut Search, machines: Vec<usize>) -> Self {
        let plan = Plan::new(search.problem, machines);
        Self { fitness: score(search, &plan), plan }
    }

    fn copy_from(&mut self, other: &Self) {
        self.plan.copy_from(&other.plan);
        self.fitness = other.fitness;
    }
}

/// How both methods make plans.
struct Breeding {
    population: usize,
    crossover: f64,
    mutation: f64,
}

impl Breeding {
    fn new(parameters: &Settings) -> Self {
        Self {
            population: parameters.get(&POPULATION),
            crossover: parameters.get(&CROSSOVER),
            mutation: parameters.get(&MUTATION),
        }
    }

    /// The start, and random plans. Gives `None` if the budget ends first.
    fn first_generation(&self, search: &mut Search) -> Option<Vec<Chromosome>> {
        let mut generation = vec![Chromosome::new(search, search.best.clone())];
        while generation.len() < self.population {
            if !search.spend() {
                return None;
            }
            let machines = search.random_plan();
            generation.push(Chromosome::new(search, machines));
        }
        Some(generation)
    }

    /// Makes `child` of the parents, at the cost of an evaluation if it is not a mere copy. Gives
    /// false if the budget has ended.
    fn breed(
        &self,
        search: &mut Search,
        child: &mut Chromosome,
        parent: &Chromosome,
        mate: &Chromosome,
    ) -> bool {
        let problem = search.problem;
        let rng = &mut search.rng;
        let cut = rng.chance(self.crossover).then(|| rng.below(problem.tasks()));
        let mutation = rng.chance(self.mutation).then(|| {
            let task = rng.below(problem.tasks());
            Step { task, machine: random_machine(problem, task, rng) }
        });
        child.copy_from(parent);
        if cut.is_none() && mutation.is_none() {
            return true;
        }
        if !search.spend() {
            return false;
        }
        if let Some(cut) = cut {
            let tails = parent.plan.machines[cut..].iter().zip(&mate.plan.machines[cut..]);
            for (task, (own, &mates)) in (cut..).zip(tails) {
                if *own != mates {
                    child.plan.shift(problem, task, mates);
                }
            }
        }
        if let Some(Step { task, machine }) = mutation {
            child.plan.shift(problem, task, machine);
        }
        child.fitness = score(search, &child.plan);
        true
    }

    /// The bytes of one generation.
    fn memory(&self, size: Size) -> u64 {
        self.population as u64
            * (8 * (size.items + size.resources) + size_of::<Chromosome>() as u64)
    }
}

/// Gives the objective of a plan, and makes the plan the search's best if it beats the best so far.
fn score(search: &mut Search, plan: &Plan) -> f64 {
    let flowtime = search.objective.flowtime(search.problem, &plan.machines);
    let score = search.objective.score(&plan.loads, flowtime);
    if let Some(best) = search.improve(score) {
        best.copy_from_slice(&plan.machines);
    }
    score.objective
}

struct Genetic {
    breeding: Breeding,
}

impl Method for Genetic {
    const KEYS: &'static [Declaration] = keys![POPULATION, CROSSOVER, MUTATION];
    const SCORES_WHOLE_PLANS: bool = true;

    fn new(parameters: &Settings) -> Self {
        Self { breeding: Breeding::new(parameters) }
    }

    fn run(&self, search: &mut Search) {
        let Some(mut parents) = self.breeding.first_generation(search) else { return };
        let mut children = parents.clone();
        // Ranking costs an evaluation, so that the budget ends even if no child ever differs.
        while search.spend() {
            parents.sort_by(|a, b| a.fitness.total_cmp(&b.fitness));
            children[0].copy_from(&parents[0]);
            for child in &mut children[1..] {
                let parent = draw_by_rank(&parents, &mut search.rng);
                let mate = draw_by_rank(&parents, &mut search.rng);
                if !self.breeding.breed(search, child, parent, mate) {
                    return;
                }
            }
            std::mem::swap(&mut parents, &mut children);
        }
    }

    /// A child copies its parent, and reads the matrix only where its mate differs after the cut.
    fn evaluation_work(&self, problem: &Problem) -> usize {
        problem.tasks() / 2 + problem.machines()
    }

    fn memory(&self, size: Size) -> u64 {
        2 * self.breeding.memory(size)
    }
}

/// Draws a parent, with a chance that falls linearly with its rank. Taking the lesser of two
/// uniform draws gives that distribution.
fn draw_by_rank<'a>(ranked: &'a [Chromosome], rng: &mut Rng) -> &'a Chromosome {
    &ranked[rng.below(ranked.len()).min(rng.below(ranked.len()))]
}

struct GeneticAnnealing {
    breeding: Breeding,
    cooling: f64,
}

impl Method for GeneticAnnealing {
    const KEYS: &'static [Declaration] = keys![POPULATION, CROSSOVER, MUTATION, COOLING];
    const SCORES_WHOLE_PLANS: bool = true;

    fn new(parameters: &Settings) -> Self {
        Self { breeding: Breeding::new(parameters), cooling: parameters.get(&COOLING) }
    }

    fn run(&self, search: &mut Search) {
        let Some(mut plans) = self.breeding.first_generation(search) else { return };
        let total_fitness: f64 = plans.iter().map(|plan| plan.fitness).sum();
        let mut temperature = total_fitness / plans.len() as f64;
        let mut child = plans[0].clone();
        // A generation costs an evaluation, so that the budget ends even if no child ever differs.
        while search.spend() {
            for parent in 0..plans.len() {
                let mate = &plans[search.rng.below(plans.len())];
                if !self.breeding.breed(search, &mut child, &plans[parent], mate) {
                    return;
                }
                if child.fitness <= plans[parent].fitness + temperature {
                    std::mem::swap(&mut plans[parent], &mut child);
                }
            }
            temperature *= self.cooling;
        }
    }

    /// Without selection, mates differ in more tasks than they do under `genetic`.
    fn evaluation_work(&self, problem: &Problem) -> usize {
        problem.tasks() + problem.machines()
    }

    fn memory(&self, size: Size) -> u64 {
        self.breeding.memory(size)
    }
}
