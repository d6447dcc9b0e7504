//! `exact` on matrices that are too large for brute force. Its own module has those that are not.

mod common;

use common::{bound, generate, makespan, run};
use gridsweep_core::{Call, Seed, SimdLevel};
use gridsweep_mapping::Consistency::{Consistent, Inconsistent};
use gridsweep_mapping::{Context, Problem, Proved, registry, solve};

fn proved(algorithm: &str, problem: &Problem, seed: u64) -> Proved {
    let mut context = Context::new(SimdLevel::detect());
    context.seed = Seed(seed);
    let algorithm = registry().resolve(&Call::parse(algorithm).unwrap()).unwrap();
    let makespan = problem.makespan(&solve(&algorithm, problem, &mut context).unwrap());
    let proved = context.proved.unwrap();
    assert_eq!(proved.is_optimum, proved.lower_bound == makespan);
    proved
}

#[test]
fn every_seed_proves_one_optimum_which_no_other_search_beats() {
    for (seed, consistency) in (0..20).zip([Consistent, Inconsistent].into_iter().cycle()) {
        let problem = generate("30x5", consistency, seed);
        let [first, second] = [0, 1].map(|seed| proved("exact", &problem, seed));
        assert!(first.is_optimum && second.is_optimum);
        assert!((first.lower_bound / second.lower_bound - 1.0).abs() < 1e-12);
        assert!(first.lower_bound <= makespan("tabu", &problem) * (1.0 + 1e-12));
    }
}

#[test]
fn what_it_proves_with_too_little_work_is_only_a_bound() {
    let problem = generate("64x16", Consistent, 1);
    let early = proved("exact(work=1000000)", &problem, 0);
    let optimum = proved("exact", &problem, 0);
    assert!(!early.is_optimum && optimum.is_optimum);
    assert!(early.lower_bound <= optimum.lower_bound);
}

/// Without its rules for equal tasks and machines, this would try some 10^20 equal plans.
#[test]
fn equal_tasks_and_machines_do_not_multiply_the_search() {
    // Each machine has room for two of the 41 long tasks, until the optimum lets one have three.
    let rows: Vec<_> =
        (0..50).map(|task| [if task < 41 { 10.01f64.sqrt() } else { 0.1 }; 20]).collect();
    let found = proved("exact(work=30000000)", &Problem::from_rows(&rows).unwrap(), 0);
    assert!(found.is_optimum && (found.lower_bound - 3.0 * rows[0][0]).abs() < 1e-9);
}

#[test]
fn price_search_packs_few_tasks_on_each_of_many_alike_machines() {
    for seed in 0..5 {
        // Each machine's time of 1,000 is cut in three, so that is the optimum.
        let mut rng = Seed(seed).rng();
        let speeds: Vec<f64> = (0..30).map(|it| 1.0 + (it * seed) as f64 / 30.0).collect();
        let mut rows = Vec::new();
        for own in &speeds {
            let [first, second] = [0; 2].map(|_| rng.between(100.0, 450.0));
            for time in [first, second, 1000.0 - first - second] {
                rows.push(Vec::from_iter(speeds.iter().map(|speed| time * own / speed)));
            }
        }
        let problem = Problem::from_rows(&rows).unwrap();
        assert!(bound(&problem) <= 1000.001);
        assert!(problem.makespan(&run("price-search", &problem).plan) < 1006.0);
    }
}
