//! The algorithms against their twins and against brute force, on seeded random problems.

use std::sync::Arc;

use gridsweep_core::budget::Limits;
use gridsweep_core::{Rng, Seed, SimdLevel};
use gridsweep_mapping::Problem as Matrix;

use super::exact::explore;
use super::state::Method;
use crate::{Bandwidth, Context, Edge, Graph, Network, Plan, Problem, Slot, registry, textbook};

/// A problem with any of ties, zeros, alike machines, latency and a bandwidth for each pair. Its
/// tasks are not numbered in order.
fn problem(seed: u64, most_tasks: usize, most_machines: usize) -> Problem {
    let rng = &mut Seed(seed).rng();
    let [tasks, machines] = [1 + rng.below(most_tasks), 1 + rng.below(most_machines)];
    let amount: fn(&mut Rng) -> f64 = match rng.below(3) {
        0 => |rng| rng.below(4) as f64,
        1 => |rng| 0.1 * rng.below(30) as f64,
        _ => |rng| rng.between(0.5, 20.0),
    };
    let mut numbers = Vec::from_iter(0..tasks as u32);
    rng.shuffle(&mut numbers);
    let scale = [0.25, 1.0, 8.0][rng.below(3)];
    let mut edges = Vec::new();
    for child in 1..tasks {
        let mut parents = Vec::from_iter((0..rng.below(4)).map(|_| rng.below(child)));
        parents.sort_unstable();
        parents.dedup();
        for parent in parents {
            edges.push(Edge {
                from: numbers[parent],
                to: numbers[child],
                data: scale * amount(rng),
            });
        }
    }
    let kinds = 1 + rng.below(machines);
    let row = |_| {
        let times = Vec::from_iter((0..kinds).map(|_| amount(rng)));
        Vec::from_iter((0..machines).map(|machine| times[machine % kinds]))
    };
    let times = Matrix::from_rows(&Vec::from_iter((0..tasks).map(row))).unwrap();
    let bandwidth = match rng.below(3) {
        0 => Bandwidth::Pairs((0..machines * machines).map(|_| 0.5 + amount(rng)).collect()),
        _ => Bandwidth::Uniform(1.0),
    };
    let network = Network::new(machines, bandwidth, [0.0, 0.0, 1.5][rng.below(3)]);
    Problem::new(Arc::new(Graph::new(tasks, edges, &[]).unwrap()), Arc::new(times), network)
        .unwrap()
}

fn run(algorithm: &str, problem: &Problem) -> (Plan, Context) {
    let mut context = Context::new(Seed(1), SimdLevel::detect());
    let plan = registry().build_named(algorithm).unwrap().plan(problem, &mut context).unwrap();
    plan.check(problem, &[]).unwrap();
    (plan, context)
}

#[test]
fn each_list_scheduler_gives_the_plan_of_its_twin() {
    for description in registry().descriptions().filter(|it| !it.random) {
        for seed in 0..300 {
            let problem = problem(seed, 60, 6);
            let name = &description.name;
            assert_eq!(
                Some(run(name, &problem).0),
                textbook::plan(name, &problem),
                "{name} {seed}"
            );
        }
    }
}

#[test]
fn gaps_are_found_in_a_tree_of_several_levels() {
    for seed in 0..12 {
        let problem = problem(seed, 8000, 3);
        assert!(Some(run("heft", &problem).0) == textbook::plan("heft", &problem), "{seed}");
    }
}

#[test]
fn exact_finds_the_optimum_of_brute_force() {
    // A first search would find nearly every optimum, and so hide a tree that prunes too much.
    let tree_alone =
        Method { run: |search, _| explore(search).and(None), default_evaluations: |_| 1 << 40 };
    for seed in 0..1500 {
        let problem = problem(seed, 7, 3);
        let optimum = textbook::optimum(&problem);
        let is_optimum = |value: f64| (value - optimum).abs() <= 1e-9 * optimum;
        let (plan, mut context) = run("exact", &problem);
        let proof = context.proof.unwrap();
        assert!(is_optimum(plan.makespan()) && is_optimum(proof.value), "{seed}");
        assert_eq!(proof.is_optimum, Some(true));
        let plan = tree_alone.search(&problem, Limits::default(), &mut context);
        plan.check(&problem, &[]).unwrap();
        assert!(is_optimum(plan.makespan()), "{seed}");
        assert!(crate::bound::lower_bound(&problem, context.simd) <= optimum * (1.0 + 1e-12));
    }
}

#[test]
fn a_replay_keeps_a_list_schedule_and_contention_only_delays_it() {
    for seed in 0..300 {
        let problem = problem(seed, 40, 5);
        let (plan, _) = run("heft", &problem);
        assert_eq!(crate::replay::with_times(&problem, &plan), plan);
        let contended = crate::replay::with_contention(&problem, &plan);
        for (slow, quick) in contended.0.iter().zip(&plan.0) {
            assert!(slow.machine == quick.machine && slow.start >= quick.start - 1e-9, "{seed}");
        }
    }
}

#[test]
fn a_search_keeps_to_its_work_and_never_loses_to_heft() {
    for seed in 0..40 {
        let problem = problem(seed, 40, 4);
        let (plan, context) = run("search(work=50000)", &problem);
        assert!(plan.makespan() <= run("heft", &problem).0.makespan());
        assert_eq!(plan, run("search(work=50000)", &problem).0);
        let last = context.curve.last().unwrap();
        assert!(last.best == plan.makespan() && last.effort.unwrap() <= 50_000);
        assert!(context.curve.is_sorted_by(|first, second| first.best >= second.best));
    }
}

#[test]
fn the_checker_refuses_each_kind_of_fault() {
    let graph = Graph::new(3, vec![Edge { from: 0, to: 1, data: 4.0 }], &[]).unwrap();
    let times = Matrix::from_rows(&[[2.0, 2.0]; 3]).unwrap();
    let network = Network::new(2, Bandwidth::Uniform(2.0), 1.0);
    let problem = Problem::new(graph.into(), times.into(), network).unwrap();
    let check = |second: (usize, f64, f64)| {
        let slots = [(0, 0.0, 2.0), second, (0, 2.0, 4.0)];
        let slots = slots.map(|(machine, start, finish)| Slot { machine, start, finish });
        Plan(slots.into()).check(&problem, &[]).map_err(|error| error.to_string())
    };
    assert_eq!([check((1, 5.0, 7.0)), check((0, 4.0, 6.0))], [Ok(()), Ok(())]);
    for (slot, cause) in [
        ((1, 4.5, 6.5), "arrives at 5"),
        ((0, 3.0, 5.0), "overlap"),
        ((1, 5.0, 6.0), "takes 2"),
        ((1, f64::NAN, f64::NAN), "takes 2"),
        ((2, 5.0, 7.0), "machine 2"),
    ] {
        assert!(check(slot).unwrap_err().contains(cause), "{cause}");
    }
}
