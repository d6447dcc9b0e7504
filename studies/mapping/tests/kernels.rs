//! Every tuned kernel against its textbook twin, on every SIMD level that this CPU has.

mod common;

use gridsweep_core::{Rng, Seed, SimdLevel};
use gridsweep_mapping::kernels::{self, Scratch};
use gridsweep_mapping::textbook::{self, Switch};
use gridsweep_mapping::{Problem, Shape, Step};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Ways to draw a time that are chosen to break a kernel.
const STYLES: [fn(&mut Rng) -> f64; 11] = [
    |rng| rng.between(1.0, 1000.0),
    // Ties and zeros, with sums that are exact, and with sums that round.
    |rng| rng.below(4) as f64,
    |rng| rng.below(10) as f64 / 10.0,
    // Whole numbers on both sides of the longest that Min-min's keys hold.
    |rng| (4090 + rng.below(8)) as f64,
    |rng| (262_140 + rng.below(6)) as f64,
    // Times that differ only past the precision of `f32`.
    |rng| 1.0 + rng.below(8) as f64 * f64::EPSILON,
    |rng| 1e6 + rng.unit() / 8.0,
    // Magnitudes past its range.
    |rng| 10_f64.powi(rng.below(200) as i32 - 100),
    |rng| rng.between(0.0, 1e-160),
    |rng| rng.between(0.0, 3e-44),
    |rng| rng.between(1e37, 4e38),
];

fn problems() -> impl Strategy<Value = Problem> {
    let tasks = prop_oneof![12 => 1..40_usize, 12 => 60..150_usize, 1 => 505..530_usize];
    let machines = prop_oneof![6 => 1..20_usize, 1 => Just(16), 1 => 30..70_usize];
    (tasks, machines, any::<u64>())
        .prop_map(|(tasks, machines, seed)| draw_problem(tasks, machines, &mut Seed(seed).rng()))
}

/// A matrix in one style. It may have equal rows, equal columns, sorted rows, forbidden cells, and
/// ready times, which may be so late that rounding merges completions.
fn draw_problem(tasks: usize, machines: usize, rng: &mut Rng) -> Problem {
    let draw = STYLES[rng.below(STYLES.len())];
    let columns = copies(machines, 4, rng);
    let rows = copies(tasks, 30, rng);
    let source: Vec<f64> = (0..tasks * machines).map(|_| draw(rng)).collect();
    let mut times = Vec::new();
    for row in rows {
        times.extend(columns.iter().map(|column| source[row * machines + column]));
    }
    if rng.chance(0.3) {
        textbook::sort_rows(&mut times, machines, 1);
    }
    let mut problem = Problem::new(Shape::new(tasks, machines).unwrap(), times).unwrap();
    if rng.chance(0.2) {
        problem = common::with_forbidden(&problem, rng.unit(), rng.bits());
    }
    if rng.chance(0.4) {
        let head_start = if rng.chance(0.5) { 1e17 } else { 0.0 };
        let ready = (0..machines).map(|_| head_start + draw(rng)).collect();
        problem = problem.with_ready(ready).unwrap();
    }
    problem
}

/// For each of `count` rows or columns, the one that it copies. Often there are `few` at most.
fn copies(count: usize, few: usize, rng: &mut Rng) -> Vec<usize> {
    if rng.chance(0.6) {
        return (0..count).collect();
    }
    let originals = 1 + rng.below(few.min(count));
    (0..count).map(|_| rng.below(originals)).collect()
}

/// The scratch space first serves another problem, as it does in a sweep.
fn used_scratch(simd: SimdLevel) -> Scratch {
    let mut scratch = Scratch::new(simd);
    let other = Problem::new(Shape::new(70, 9).unwrap(), vec![1e30; 630]).unwrap();
    for kernel in [kernels::min_min, kernels::max_min, kernels::sufferage] {
        kernel(&other, &mut scratch);
    }
    scratch
}

fn assert_twins(
    problem: &Problem,
    kernel: impl Fn(&Problem, &mut Scratch) -> Vec<Step>,
    twin: impl Fn(&Problem) -> Vec<Step>,
) {
    let expected = twin(problem);
    for simd in SimdLevel::available() {
        assert_eq!(kernel(problem, &mut used_scratch(simd)), expected, "on {}", simd.name());
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(150)
    })]

    #[test]
    fn min_min(problem in problems()) {
        assert_twins(&problem, kernels::min_min, textbook::min_min);
    }

    #[test]
    fn max_min(problem in problems()) {
        assert_twins(&problem, kernels::max_min, textbook::max_min);
    }

    #[test]
    fn alternating(problem in problems(), opening in 0..5_usize) {
        assert_twins(
            &problem,
            |problem, scratch| kernels::alternating(problem, opening, scratch),
            |problem| textbook::alternating(problem, opening),
        );
    }

    #[test]
    fn sufferage(problem in problems()) {
        assert_twins(&problem, kernels::sufferage, textbook::sufferage);
    }

    #[test]
    fn sufferage_single(problem in problems()) {
        assert_twins(&problem, kernels::sufferage_single, textbook::sufferage_single);
    }

    #[test]
    fn rules_that_take_the_tasks_in_order(problem in problems(), low in 0.0..0.9) {
        let switch = Switch::new(low, low + 0.1);
        for scratch in SimdLevel::available().into_iter().map(Scratch::new) {
            prop_assert_eq!(kernels::olb(&problem, &scratch), textbook::olb(&problem));
            prop_assert_eq!(kernels::met(&problem, &scratch), textbook::met(&problem));
            prop_assert_eq!(kernels::mct(&problem, &scratch), textbook::mct(&problem));
            let plan = kernels::switching(&problem, switch, &scratch);
            prop_assert_eq!(plan, textbook::switching(&problem, switch));
        }
    }

    #[test]
    fn greedy(problem in problems()) {
        let sorted_times = |task| {
            let mut times = problem.row(task).to_vec();
            times.retain(|time| time.is_finite());
            times.sort_by(f64::total_cmp);
            times
        };
        let times: Vec<Vec<f64>> = (0..problem.tasks()).map(sorted_times).collect();
        let expected = textbook::greedy(
            &problem,
            |task| times[task][0] - times[task].get(1).unwrap_or(&times[task][0]),
            |task, machine, loads| {
                let time = problem.time(task, machine);
                let makespan = loads.iter().copied().fold(0.0, f64::max);
                let longest = times[task][times[task].len() - 1];
                let share = if machine > task { longest } else { 4.0 * time };
                (loads[machine] + time).max(makespan) + share
            },
        );
        let algorithm = "greedy(order=formula('min_time - second_time'), machine=formula(\
            'max(load + time, makespan) + if(machine > task, max_time, w * time)', w=4))";
        for simd in SimdLevel::available() {
            prop_assert_eq!(&common::run_on(simd, algorithm, &problem).plan, &expected);
        }
    }

    #[test]
    fn flowtime(problem in problems()) {
        for plan in [textbook::met(&problem), textbook::mct(&problem)] {
            let expected = textbook::flowtime(&problem, &plan);
            for simd in SimdLevel::available() {
                prop_assert_eq!(kernels::flowtime(&problem, &plan, simd), expected);
            }
        }
    }

    #[test]
    fn spreads(problem in problems()) {
        let expected: Vec<_> = problem.rows().map(textbook::spread).collect();
        for simd in SimdLevel::available() {
            prop_assert_eq!(&kernels::spreads(&problem, simd), &expected);
        }
    }

    #[test]
    fn kpb(problem in problems(), share in 0.0..1.0) {
        let count = 1 + (share * problem.machines() as f64) as usize;
        for simd in SimdLevel::available() {
            let plan = kernels::kpb(&problem, count, &Scratch::new(simd));
            prop_assert_eq!(plan, textbook::kpb(&problem, count));
        }
    }

    #[test]
    fn sort_rows(problem in problems(), stride in 1..=2_usize) {
        let times: Vec<f64> = problem.rows().flatten().copied().rev().collect();
        let mut expected = times.clone();
        textbook::sort_rows(&mut expected, problem.machines(), stride);
        for simd in SimdLevel::available() {
            let mut sorted = times.clone();
            kernels::sort_rows(&mut sorted, problem.machines(), stride, &Scratch::new(simd));
            prop_assert_eq!(&sorted, &expected);
        }
    }

    #[test]
    fn sorted_lists_match_min_min_where_nothing_rounds(
        times in prop::collection::vec(0..20_u8, 40 * 5),
    ) {
        let times = times.into_iter().map(f64::from).collect();
        let problem = Problem::new(Shape::new(40, 5).unwrap(), times).unwrap();
        prop_assert_eq!(textbook::min_min_by_sorted_lists(&problem), textbook::min_min(&problem));
    }
}
