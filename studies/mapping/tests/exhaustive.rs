//! Every algorithm and the bound against exhaustive search, with and without forbidden cells.

mod common;

use common::{algorithms, bound, generate, makespan, optimum, run, with_forbidden};
use gridsweep_mapping::Consistency::{Consistent, Inconsistent};
use gridsweep_mapping::Problem;

/// Instances that differ in consistency, ready times, ties and the share of forbidden cells.
fn tiny(seed: u64) -> Problem {
    let consistency = if seed.is_multiple_of(2) { Consistent } else { Inconsistent };
    let mut problem = generate("7x3", consistency, seed);
    if seed.is_multiple_of(5) {
        let rounded = |row: &[f64]| row.iter().map(|time| (time / 2000.0).floor()).collect();
        problem =
            Problem::from_rows(&problem.rows().map(rounded).collect::<Vec<Vec<f64>>>()).unwrap();
    }
    let share = [0.0, 0.3, 0.7][seed as usize % 3];
    let ready = vec![0.0, if seed % 4 == 3 { 900.0 } else { 0.0 }, 0.0];
    with_forbidden(&problem, share, seed).with_ready(ready).unwrap()
}

#[test]
fn the_optimum_is_between_the_bound_and_every_plan() {
    let algorithms = algorithms("evaluations=300");
    for seed in 0..60 {
        let problem = tiny(seed);
        let best = optimum(&problem);
        assert!(bound(&problem) <= best, "on {seed}");
        for algorithm in &algorithms {
            let plan = run(algorithm, &problem).plan;
            assert_eq!(problem.check_plan(&plan), Ok(()), "{algorithm} on {seed}");
            assert!(best <= problem.makespan(&plan), "{algorithm} on {seed}");
        }
    }
}

#[test]
fn a_star_with_room_for_every_node_finds_the_optimum() {
    for seed in 0..60 {
        let problem = tiny(seed);
        let found = makespan("a-star(evaluations=10000000, nodes=3000)", &problem);
        assert_eq!(found, optimum(&problem), "on {seed}");
    }
}

#[test]
fn price_search_finds_the_optimum() {
    for seed in 0..30 {
        let problem = tiny(seed);
        let found = makespan("price-search(evaluations=20000)", &problem);
        assert_eq!(found, optimum(&problem), "on {seed}");
    }
}

#[test]
fn on_larger_instances_too_no_plan_uses_a_forbidden_cell() {
    let mut algorithms = algorithms("evaluations=400");
    algorithms.extend(["pso(decoding=spv, evaluations=200)", "kpb(percent=90)"].map(String::from));
    for (shape, share) in [("150x20", 0.2), ("70x37", 0.95), ("90x5", 1.0)] {
        let problem = with_forbidden(&generate(shape, Consistent, 1), share, 1);
        let bound = bound(&problem);
        for algorithm in &algorithms {
            let plan = run(algorithm, &problem).plan;
            assert_eq!(problem.check_plan(&plan), Ok(()), "{algorithm} on {shape}");
            assert!(bound <= problem.makespan(&plan), "{algorithm} on {shape}");
        }
    }
}
