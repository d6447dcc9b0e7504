//! What the tests of the algorithms share.

#![allow(dead_code, reason = "each test file uses only a part of this")]

use gridsweep_core::{Description, Seed, SimdLevel};
use gridsweep_mapping::kernels::Scratch;
use gridsweep_mapping::{
    Consistency, Context, Generator, Problem, Recipe, Shape, lower_bound, registry,
};

/// What an algorithm left behind.
#[derive(Debug, PartialEq)]
pub struct Run {
    pub plan: Vec<usize>,
    pub curve: Vec<(u64, f64)>,
}

/// All built-in algorithms, with this budget for each search.
pub fn algorithms(budget: &str) -> Vec<String> {
    let text = |it: &Description| {
        if it.random { format!("{}({budget})", it.name) } else { it.name.clone() }
    };
    registry().descriptions().map(text).collect()
}

/// The names of the built-in searches.
pub fn searches() -> Vec<String> {
    registry().descriptions().filter(|it| it.random).map(|it| it.name.clone()).collect()
}

/// A matrix with times from 1 to 10,000.
pub fn generate(shape: &str, consistency: Consistency, seed: u64) -> Problem {
    let recipe = Recipe {
        shape: Shape::parse(shape).unwrap(),
        generator: Generator::Range { task: 100.0, machine: 100.0 },
        consistency,
    };
    recipe.generate(Seed(seed), &Scratch::new(SimdLevel::OFF))
}

/// The same matrix with about this share of its cells forbidden. Each task keeps a machine.
pub fn with_forbidden(problem: &Problem, share: f64, seed: u64) -> Problem {
    let mut rng = Seed(seed).named("forbidden").rng();
    let mut rows: Vec<Vec<f64>> = problem.rows().map(<[f64]>::to_vec).collect();
    for row in &mut rows {
        let kept = rng.below(row.len());
        for (machine, time) in row.iter_mut().enumerate() {
            if machine != kept && rng.chance(share) {
                *time = f64::INFINITY;
            }
        }
    }
    Problem::from_rows(&rows).unwrap()
}

pub fn run_on(simd: SimdLevel, algorithm: &str, problem: &Problem) -> Run {
    let mut context = Context::new(simd);
    let plan = registry().build_named(algorithm).unwrap().map(problem, &mut context).unwrap();
    Run { plan, curve: context.curve.iter().map(|it| (it.effort.unwrap(), it.best)).collect() }
}

pub fn run(algorithm: &str, problem: &Problem) -> Run {
    run_on(SimdLevel::detect(), algorithm, problem)
}

pub fn makespan(algorithm: &str, problem: &Problem) -> f64 {
    problem.makespan(&run(algorithm, problem).plan)
}

pub fn bound(problem: &Problem) -> f64 {
    lower_bound(problem, &mut Scratch::new(SimdLevel::detect())).value
}

/// Every way to give each task a machine.
pub fn all_plans(problem: &Problem) -> impl Iterator<Item = Vec<usize>> {
    let tasks = problem.tasks() as u32;
    let machines = problem.machines();
    (0..machines.pow(tasks))
        .map(move |code| (0..tasks).map(|task| code / machines.pow(task) % machines).collect())
}

/// The least makespan, by exhaustive search.
pub fn optimum(problem: &Problem) -> f64 {
    gridsweep_mapping::textbook::least_makespan(problem)
}
