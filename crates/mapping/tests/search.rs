//! The search methods against exhaustive search, random sampling and their own starts.

use gridsweep_core::{Seed, SimdLevel};
use gridsweep_mapping::{
    Consistency, Context, Generator, Problem, Recipe, Shape, lower_bound, registry,
};

fn methods() -> Vec<String> {
    registry().descriptions().filter(|it| it.random).map(|it| it.name.clone()).collect()
}

fn generate(shape: &str, consistency: Consistency, seed: u64) -> Problem {
    let recipe = Recipe {
        shape: Shape::parse(shape).unwrap(),
        generator: Generator::Range { task: 100.0, machine: 100.0 },
        consistency,
    };
    recipe.generate(Seed(seed), &Context::new(SimdLevel::OFF).scratch)
}

fn solve(algorithm: &str, problem: &Problem, simd: SimdLevel) -> (Vec<usize>, Vec<(u64, f64)>) {
    let mut context = Context::new(simd);
    (registry().build_named(algorithm).unwrap().map(problem, &mut context).unwrap(), context.curve)
}

fn makespan(algorithm: &str, problem: &Problem) -> f64 {
    problem.makespan(&solve(algorithm, problem, SimdLevel::detect()).0)
}

fn optimum(problem: &Problem) -> f64 {
    let (tasks, machines) = (problem.tasks() as u32, problem.machines());
    let plan = |code: usize| {
        (0..tasks).map(|task| code / machines.pow(task) % machines).collect::<Vec<_>>()
    };
    (0..machines.pow(tasks)).map(|code| problem.makespan(&plan(code))).fold(f64::INFINITY, f64::min)
}

#[test]
fn on_tiny_instances_the_optimum_is_between_the_bound_and_every_result() {
    for seed in 0..30 {
        let consistency = [Consistency::Consistent, Consistency::Inconsistent][seed as usize % 2];
        let ready = vec![0.0, 500.0 * (seed % 3) as f64, 0.0];
        let problem = generate("7x3", consistency, seed).with_ready(ready).unwrap();
        let best = optimum(&problem);
        assert!(
            lower_bound(&problem, &mut Context::new(SimdLevel::detect()).scratch).value <= best
        );
        for method in methods() {
            let found = makespan(&format!("{method}(evaluations=5000)"), &problem);
            assert!((best..=2.0 * best).contains(&found), "{method} on {seed}: {found} for {best}");
        }
        for exact in ["a-star(evaluations=10000000)", "price-search(evaluations=20000)"] {
            assert_eq!(makespan(exact, &problem), best, "{exact} on {seed}");
        }
    }
}

#[test]
fn each_clearly_beats_random_sampling_and_none_is_another() {
    for consistency in [Consistency::Consistent, Consistency::Inconsistent] {
        let problem = generate("96x8", consistency, 1);
        let result = |method: &String| makespan(&format!("{method}(evaluations=20000)"), &problem);
        let mut results: Vec<f64> = methods().iter().map(result).collect();
        assert_eq!(methods()[0], "random-search");
        assert!(results[1..].iter().all(|&result| result < 0.85 * results[0]), "{results:?}");
        results.sort_by(f64::total_cmp);
        assert!(results.windows(2).all(|pair| pair[0] < pair[1]));
    }
}

#[test]
fn none_ends_worse_than_min_min_from_it_or_outspends_its_budget() {
    let problem = generate("60x5", Consistency::SemiConsistent, 2);
    let start = makespan("min-min", &problem);
    for (method, budget) in
        methods().iter().flat_map(|method| [1, 2, 30, 3000].map(|budget| (method, budget)))
    {
        let (plan, curve) = solve(
            &format!("{method}(start=min-min, evaluations={budget})"),
            &problem,
            SimdLevel::detect(),
        );
        let (first, last) = (curve[0], curve[curve.len() - 1]);
        assert!(
            first == (1, start) && last.0 <= budget && last.1 == problem.makespan(&plan),
            "{method}: {curve:?}"
        );
        assert!(
            curve.windows(2).all(|pair| pair[0].0 < pair[1].0 && pair[0].1 >= pair[1].1),
            "{method}: {curve:?}"
        );
    }
}

#[test]
fn results_are_the_same_on_every_simd_level() {
    let problem = generate("80x9", Consistency::Consistent, 3);
    for algorithm in
        methods().iter().map(|method| format!("{method}(start=min-min, evaluations=4000)"))
    {
        let plain = solve(&algorithm, &problem, SimdLevel::OFF);
        assert!(
            SimdLevel::available()
                .into_iter()
                .all(|simd| solve(&algorithm, &problem, simd) == plain),
            "{algorithm}"
        );
    }
}

#[test]
fn prohibitive_times_and_zero_rows_mislead_none() {
    let times = generate("40x4", Consistency::Inconsistent, 4)
        .rows()
        .flatten()
        .enumerate()
        .map(|(at, &time)| match at {
            _ if at / 4 % 5 == 0 => 0.0,
            _ if at % 7 == 0 => 1e100,
            _ => time,
        })
        .collect();
    let problem = Problem::new(Shape::parse("40x4").unwrap(), times).unwrap();
    for method in &methods()[1..] {
        let (plan, curve) =
            solve(&format!("{method}(evaluations=20000)"), &problem, SimdLevel::detect());
        assert!(problem.makespan(&plan) < 1e6, "{method}: {curve:?}");
    }
}

#[test]
fn price_search_comes_within_a_percent_of_the_bound() {
    for consistency in
        [Consistency::Consistent, Consistency::SemiConsistent, Consistency::Inconsistent]
    {
        let problem = generate("512x16", consistency, 5);
        let bound = lower_bound(&problem, &mut Context::new(SimdLevel::detect()).scratch).value;
        assert!(makespan("price-search", &problem) < 1.01 * bound);
    }
}

#[test]
fn every_variant_stops_by_the_clock_alone() {
    let problem = generate("30x4", Consistency::Inconsistent, 6);
    let variants = [
        "firefly(decoding=spv, flowtime=0.5, seconds=0.01)",
        "genetic(crossover=0, mutation=0, seconds=0.01)",
    ];
    for algorithm in methods()
        .iter()
        .map(|method| format!("{method}(seconds=0.01)"))
        .chain(variants.map(str::to_owned))
    {
        assert_eq!(solve(&algorithm, &problem, SimdLevel::detect()).0.len(), 30);
    }
}
