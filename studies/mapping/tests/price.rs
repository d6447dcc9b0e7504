//! Price search on the kinds of matrix that are hard for it.

mod common;

use common::{bound, generate, makespan, run, run_on, with_forbidden};
use gridsweep_core::{Rng, Seed, SimdLevel};
use gridsweep_mapping::Consistency::{Consistent, Inconsistent, SemiConsistent};
use gridsweep_mapping::kernels::Scratch;
use gridsweep_mapping::{Generator, Problem, Recipe, Shape, Spread, registry};

fn draw(shape: &str, generator: Generator, seed: u64) -> Problem {
    let shape = Shape::parse(shape).unwrap();
    let recipe = Recipe { shape, generator, consistency: Inconsistent };
    recipe.generate(Seed(seed), &Scratch::new(SimdLevel::detect()))
}

fn related(distinct_speeds: Option<usize>) -> Generator {
    Generator::Related {
        lengths: Spread { top: 100.0, distinct: None },
        speeds: Spread { top: 10.0, distinct: distinct_speeds },
    }
}

#[test]
fn it_is_no_worse_than_any_heuristic() {
    let generators = [
        Generator::Range { task: 3000.0, machine: 1000.0 },
        Generator::JobCorrelated,
        Generator::MachineCorrelated,
        related(None),
        related(Some(1)),
    ];
    let registry = registry();
    for (seed, generator) in (0..).zip(generators) {
        for shape in ["6x30", "40x8", "200x4"] {
            let problem = draw(shape, generator, seed);
            let found = makespan("price-search", &problem);
            for heuristic in registry.descriptions().filter(|it| !it.random) {
                let name = &heuristic.name;
                assert!(found <= makespan(name, &problem), "{name} on {shape} {generator:?}");
            }
        }
    }
}

#[test]
fn it_stops_when_it_meets_the_bound() {
    // Each task has one machine where it takes 2, and those fill all machines evenly. It takes 1
    // on the first machine, which misleads the heuristics.
    let time = |cell: usize| match (cell / 30, cell % 30) {
        (task, machine) if task % 30 == machine => 2.0,
        (task, 0) if task % 30 > 0 => 1.0,
        _ => 3.0,
    };
    let problem = Problem::new(Shape::parse("90x30").unwrap(), (0..2700).map(time).collect());
    let problem = problem.unwrap();
    let found = run("price-search(work=1000000000000)", &problem);
    assert_eq!((problem.makespan(&found.plan), bound(&problem)), (6.0, 6.0));
    assert!(found.curve.last().unwrap().0 < 10_000_000, "{:?}", found.curve);
}

#[test]
fn belief_propagation_comes_close_to_the_bound() {
    // The beam has no rounds with this many machines.
    for consistency in [Consistent, SemiConsistent, Inconsistent] {
        let problem = generate("500x25", consistency, 1);
        let gap = makespan("price-search(work=2000000)", &problem) / bound(&problem) - 1.0;
        assert!(gap < 0.02, "{consistency:?}: {gap}");
    }
}

#[test]
fn belief_propagation_is_the_same_on_every_simd_level() {
    let problem = generate("75x25", Consistent, 2);
    let plain = run_on(SimdLevel::OFF, "price-search", &problem);
    for simd in SimdLevel::available() {
        assert_eq!(run_on(simd, "price-search", &problem), plain);
    }
}

/// This hangs if a round that cannot be paid for is tried again.
#[test]
fn any_budget_is_kept_and_a_larger_one_is_not_clearly_worse() {
    let problem = generate("16x300", Inconsistent, 3);
    let mut least = f64::INFINITY;
    for work in (0..12).map(|step| 20_000 + 45_000 * step) {
        let found = run(&format!("price-search(work={work})"), &problem);
        assert!(found.curve.last().unwrap().0 <= work);
        least = least.min(problem.makespan(&found.plan));
        assert!(problem.makespan(&found.plan) < 1.02 * least, "{work}");
    }
}

#[test]
fn odd_times_do_not_mislead_belief_propagation() {
    let laws: [fn(&mut Rng) -> f64; 6] = [
        |rng| rng.below(12) as f64,
        |rng| (1 + rng.below(9)) as f64 / 10.0,
        |rng| 1.0 + rng.below(8) as f64 * f64::EPSILON,
        |rng| 10_f64.powi(rng.below(200) as i32 - 100),
        |rng| rng.between(1e-310, 1e-305),
        |rng| rng.between(1e98, 1e99),
    ];
    for (seed, law) in (0..).zip(laws) {
        let mut rng = Seed(seed).rng();
        let times = (0..40 * 25).map(|_| law(&mut rng)).collect();
        let problem = Problem::new(Shape::parse("40x25").unwrap(), times).unwrap();
        let ready = (0..25).map(|machine| if machine < 3 { law(&mut rng) } else { 0.0 }).collect();
        let problem = with_forbidden(&problem, 0.6, seed).with_ready(ready).unwrap();
        let found = makespan("price-search", &problem);
        assert!((bound(&problem)..=makespan("min-min", &problem)).contains(&found), "{seed}");
    }
}
