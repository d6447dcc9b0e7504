//! The search methods against random sampling and their own starts.

mod common;

use common::{Run, bound, generate, makespan, run, run_on, searches};
use gridsweep_core::{Call, ErrorKind, Monitor, SimdLevel, Size};
use gridsweep_mapping::Consistency::{Consistent, Inconsistent, SemiConsistent};
use gridsweep_mapping::{Context, Problem, Shape, registry, solve};

#[test]
fn each_beats_random_sampling_and_none_is_another() {
    let problem = generate("48x6", Consistent, 1);
    let result = |method: &str| makespan(&format!("{method}(evaluations=8000)"), &problem);
    let at_random = result("random-search");
    let mut results = Vec::new();
    for method in searches().iter().filter(|&method| method != "random-search") {
        let found = result(method);
        // These two move every coordinate at once, which makes them little better than sampling.
        let factor = if ["grey-wolf", "whale"].contains(&method.as_str()) { 1.0 } else { 0.85 };
        assert!(found < factor * at_random, "{method}: {found} against {at_random}");
        assert!(!results.contains(&found), "{method} repeats another's result");
        results.push(found);
    }
}

#[test]
fn none_ends_worse_than_min_min_from_it_or_outspends_its_work() {
    let problem = generate("60x5", SemiConsistent, 2);
    let start = makespan("min-min", &problem);
    for method in searches() {
        for work in [700, 1000, 3000, 100_000] {
            let Run { plan, curve } =
                run(&format!("{method}(start=min-min, work={work})"), &problem);
            // Min-min is charged two readings of the matrix, and scoring it one entry a task.
            assert_eq!(curve[0], (2 * 300 + 60, start), "{method}");
            let (spent, last) = curve[curve.len() - 1];
            assert!(spent <= work, "{method}: {curve:?}");
            assert_eq!(last, problem.makespan(&plan), "{method}");
            let falls = curve.is_sorted_by(|early, late| early.0 < late.0 && early.1 >= late.1);
            assert!(falls, "{method}: {curve:?}");
        }
    }
}

#[test]
fn two_evaluations_buy_no_search_its_set_up() {
    let problem = generate("512x16", Inconsistent, 7);
    let min_min = makespan("min-min", &problem);
    for method in ["price-search", "a-star"] {
        assert!(makespan(&format!("{method}(evaluations=2)"), &problem) > 3.0 * min_min);
    }
}

#[test]
fn results_are_the_same_on_every_simd_level() {
    let problem = generate("80x9", Consistent, 3);
    for method in searches() {
        let algorithm = format!("{method}(evaluations=1500)");
        let plain = run_on(SimdLevel::OFF, &algorithm, &problem);
        for simd in SimdLevel::available() {
            assert_eq!(run_on(simd, &algorithm, &problem), plain, "{algorithm}");
        }
    }
}

#[test]
fn prohibitive_times_and_zero_rows_mislead_none() {
    let mut times: Vec<f64> = generate("40x4", Inconsistent, 4).rows().flatten().copied().collect();
    for time in times.iter_mut().step_by(7) {
        *time = 1e100;
    }
    for row in times.chunks_mut(4).step_by(5) {
        row.fill(0.0);
    }
    let problem = Problem::new(Shape::parse("40x4").unwrap(), times).unwrap();
    for method in searches().iter().filter(|&method| method != "random-search") {
        let found = makespan(&format!("{method}(evaluations=5000)"), &problem);
        assert!(found < 1e6, "{method}: {found}");
    }
}

#[test]
fn tiny_times_give_plans_as_good_as_ordinary_ones_do() {
    let ordinary = generate("40x4", Inconsistent, 8);
    let times = ordinary.rows().flatten().map(|&time| libm::scalbn(time, -1020)).collect();
    let tiny = Problem::new(Shape::parse("40x4").unwrap(), times).unwrap();
    for method in searches() {
        let algorithm = format!("{method}(evaluations=1000)");
        let ratio =
            ordinary.makespan(&run(&algorithm, &tiny).plan) / makespan(&algorithm, &ordinary);
        assert!((0.95..1.05).contains(&ratio), "{method}: {ratio}");
    }
}

#[test]
fn price_search_comes_within_a_percent_of_the_bound() {
    for consistency in [Consistent, SemiConsistent, Inconsistent] {
        let problem = generate("512x16", consistency, 5);
        assert!(makespan("price-search", &problem) < 1.01 * bound(&problem));
    }
}

/// This hangs if a search ignores the clock. How far one gets in the time does not matter.
#[test]
fn every_variant_stops_by_the_clock_alone() {
    let problem = generate("30x4", Inconsistent, 6);
    let mut algorithms = vec![
        "firefly(decoding=spv, flowtime=0.5, seconds=0.01)".to_owned(),
        "genetic(crossover=0, mutation=0, seconds=0.01)".to_owned(),
    ];
    algorithms.extend(searches().iter().map(|method| format!("{method}(seconds=0.01)")));
    for algorithm in algorithms {
        assert_eq!(run(&algorithm, &problem).plan.len(), 30);
    }
}

#[test]
fn a_large_population_declares_its_memory() {
    for method in ["genetic", "genetic-annealing", "firefly", "pso", "whale"] {
        let call = Call::parse(&format!("{method}(population=10000)")).unwrap();
        let bytes = registry().resolve(&call).unwrap().memory(Size::new(262_144, 16));
        assert!(bytes >= 8 * 10_000 * 262_144, "{method}");
    }
}

/// This hangs if a search has no checkpoint.
#[test]
fn a_cancelled_search_ends_whatever_its_budget() {
    let problem = generate("30x4", Inconsistent, 6);
    for method in ["annealing", "tabu", "genetic", "pso", "ant-colony"] {
        assert_is_cancelled(&format!("{method}(work=1e15)"), &problem);
    }
}

#[test]
fn a_cancelled_heuristic_ends_on_a_large_matrix() {
    let problem = generate("32768x160", Inconsistent, 6);
    for heuristic in ["min-min", "max-min", "sufferage", "sufferage-single", "rasa"] {
        assert_is_cancelled(heuristic, &problem);
    }
}

#[track_caller]
fn assert_is_cancelled(text: &str, problem: &gridsweep_mapping::Problem) {
    let algorithm = registry().resolve(&Call::parse(text).unwrap()).unwrap();
    let mut context = Context::new(SimdLevel::detect());
    let cancelled = Monitor::default().cancel_when(|| true);
    let result = cancelled.interruptible(|| solve(&algorithm, problem, &mut context));
    assert_eq!(result.map(drop).unwrap_err().kind(), ErrorKind::Cancelled, "{text}");
}
