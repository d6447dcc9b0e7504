//! The lower bound against exhaustive search and its own proof, and its kernels against twins.

mod common;

use std::process::Command;

use common::{optimum, with_forbidden};
use gridsweep_core::{Detail, Rng, Seed, SimdLevel};
use gridsweep_mapping::kernels::{DemandTable, Scratch, Tariff, Usage, least_priced_times};
use gridsweep_mapping::{Bound, Problem, Shape, Solution, lower_bound, textbook};

fn matrix(tasks: usize, machines: usize, time: impl FnMut(usize) -> f64) -> Problem {
    let times = (0..tasks * machines).map(time).collect();
    Problem::new(Shape::new(tasks, machines).unwrap(), times).unwrap()
}

fn bound(problem: &Problem) -> Bound {
    lower_bound(problem, &mut Scratch::new(SimdLevel::detect()))
}

/// Checks the proof as the manual does, and that it shows the value.
fn assert_proved(problem: &Problem, bound: &Bound) {
    let proof = &bound.proof;
    let mut income = 0.0;
    let mut costs = vec![f64::INFINITY; problem.tasks()];
    for (machine, ready) in problem.ready().iter().enumerate() {
        let room = proof.limit - ready;
        if room < 0.0 {
            return;
        }
        let mut times: Vec<f64> = problem.rows().map(|row| row[machine]).collect();
        for (cost, &time) in costs.iter_mut().zip(&times).filter(|(_, time)| **time <= room) {
            *cost = cost.min(time * proof.prices[machine] + proof.fees[machine]);
        }
        income += room * proof.prices[machine];
        times.sort_by(f64::total_cmp);
        let mut load = 0.0;
        for time in times {
            load += time;
            if load <= room {
                income += proof.fees[machine];
            }
        }
    }
    assert!(costs.iter().sum::<f64>() > income, "{bound:?}");
    let shown = proof.unit.map_or(proof.limit, |unit| ((proof.limit / unit).floor() + 1.0) * unit);
    assert!(bound.value <= shown * (1.0 + 1e-12), "{bound:?}");
}

/// Laws of times that bring out rooms, seats, units, ties, and the ends of `f32`'s range.
const LAWS: [fn(&mut Rng) -> f64; 12] = [
    |rng| rng.between(1.0, 100.0),
    |rng| rng.between(100.0, 120.0),
    |rng| rng.below(5) as f64,
    |rng| (100 + rng.below(21)) as f64,
    |rng| (6 * rng.below(10)) as f64,
    |rng| (1 + rng.below(9)) as f64 / 10.0,
    |rng| (100 + rng.below(5)) as f64 / 100.0,
    |rng| if rng.chance(0.2) { 1e100 } else { (1 + rng.below(20)) as f64 },
    |rng| 1.0 + rng.below(8) as f64 * f64::EPSILON,
    |rng| 10_f64.powi(rng.below(200) as i32 - 100),
    |rng| rng.between(0.0, 3e-44),
    |rng| rng.between(1e37, 4e38),
];

#[test]
fn it_is_proved_and_never_above_the_optimum() {
    for seed in 0..240 {
        let mut rng = Seed(seed).rng();
        let law = LAWS[seed as usize % LAWS.len()];
        let (tasks, machines) = (1 + rng.below(7), 1 + rng.below(3));
        let mut problem = matrix(tasks, machines, |_| law(&mut rng));
        if rng.chance(0.3) {
            problem = with_forbidden(&problem, 0.4, seed);
        }
        if rng.chance(0.3) {
            problem = problem.with_ready((0..machines).map(|_| law(&mut rng)).collect()).unwrap();
        }
        let bound = bound(&problem);
        assert!(bound.value <= optimum(&problem), "{problem:?}: {bound:?}");
        assert_proved(&problem, &bound);
    }
}

#[test]
fn it_is_proved_on_larger_matrices_and_the_same_on_every_simd_level() {
    for (seed, law) in (0..).zip(LAWS) {
        let mut rng = Seed(seed).rng();
        let (tasks, machines) = if seed == 0 { (60, 70) } else { (70, 4 + seed as usize) };
        let problem = matrix(tasks, machines, |_| law(&mut rng));
        let bound = bound(&problem);
        assert_proved(&problem, &bound);
        for simd in SimdLevel::available() {
            assert_eq!(lower_bound(&problem, &mut Scratch::new(simd)), bound);
        }
    }
}

#[test]
fn it_counts_seats() {
    // Some machine has four of the tasks, though the plain linear program ends near 337.
    let mut rng = Seed(1).rng();
    let problem = matrix(100, 30, |_| rng.between(100.0, 120.0));
    assert!(bound(&problem).value > 400.0);
}

#[test]
fn it_leaves_out_cells_that_are_too_long() {
    // Split among the machines, the two tasks would take 11.8. But the slow one can take neither.
    let problem = matrix(2, 2, |cell| [7.1234, 35.0][cell % 2]);
    let value = bound(&problem).value;
    assert!((14.2..=2.0 * 7.1234).contains(&value), "{value}");
}

#[test]
fn it_rounds_up_to_the_unit() {
    // On two identical machines, the times come to 601 units.
    for unit in [1.0, 15.0, 0.01, 0.25] {
        let problem = matrix(301, 2, |cell| [1.0, 2.0, 3.0][cell / 2 % 3] * unit);
        let bound = bound(&problem);
        assert!(bound.is_met_by(301.0 * unit) && bound.value <= 301.0 * unit, "{bound:?}");
        assert!(!bound.is_met_by(302.0 * unit));
        assert_eq!(bound.proof.unit, Some(unit));
    }
}

/// The kernels work in `f32`, which is exact on small whole numbers and on prices in 64ths.
#[test]
fn its_kernels_match_their_twins() {
    for seed in 0..20 {
        let mut rng = Seed(seed).rng();
        let (tasks, machines) = (1 + rng.below(300), 1 + rng.below(40));
        let problem = matrix(tasks, machines, |_| rng.below(100) as f64);
        let mut draw = |least: usize, count: usize, unit: f64| -> Vec<f64> {
            (0..machines).map(|_| (least + rng.below(count)) as f64 * unit).collect()
        };
        let near = [draw(56, 8, 1.0 / 64.0), draw(56, 8, 1.0 / 64.0)];
        let prices = &draw(1, 64, 1.0 / 64.0);
        let tariff = Tariff { prices, fees: &draw(0, 9, 1.0) };
        let rooms = &draw(0, 60, 1.0);
        for simd in SimdLevel::available() {
            let mut scratch = Scratch::new(simd);
            let least_costs = least_priced_times(&problem, prices, &scratch);
            for (row, least) in problem.rows().zip(least_costs) {
                let costs = row.iter().zip(prices).map(|(time, price)| time * price);
                assert_eq!(least, costs.fold(f64::INFINITY, f64::min));
            }

            let mut table = DemandTable::new(&problem, 100.0, &mut scratch);
            // The focus is tried before it is set, within its reach, and beyond.
            for prices in [&near[0], &near[1], prices] {
                let mut demand = vec![1.0; machines];
                table.demand(prices, &mut demand);
                assert_eq!(demand, textbook::demand(&problem, prices));
                table.focus(&near[0], 1.3);
            }

            let mut usages = vec![Usage::default(); machines];
            table.limit_to(rooms);
            table.limited_demand(tariff, &mut usages);
            assert_eq!(usages, textbook::limited_demand(&problem, tariff, rooms));
        }
    }
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_checks_a_certificate_as_the_manual_does() {
    let manual = include_str!("../../../docs/mapping-bound.md");
    let script = manual.split("```").find_map(|block| block.strip_prefix("python")).unwrap();
    for (seed, law) in (0..).zip(&LAWS[..8]) {
        let mut rng = Seed(seed).rng();
        let problem = with_forbidden(&matrix(40, 12, |_| law(&mut rng)), 0.1, seed);
        let folder = tempfile::tempdir().unwrap();
        let line = |row: &[f64]| row.iter().map(f64::to_string).collect::<Vec<_>>().join(",");
        let lines: Vec<String> = problem.rows().map(line).collect();
        std::fs::write(folder.path().join("times.csv"), lines.join("\n")).unwrap();

        let assignment = common::run("min-min", &problem).plan;
        let bound = Some(bound(&problem));
        let mut solution = Solution { problem: problem.into(), assignment, bound };
        let passes = |solution: &Solution| {
            let certificate = solution.certificate().unwrap().value.to_string();
            std::fs::write(folder.path().join("certificate.json"), certificate).unwrap();
            let mut python = Command::new("python3");
            python.args(["-c", script]).current_dir(&folder).output().unwrap().status.success()
        };
        assert!(passes(&solution), "{seed}");
        let makespan = solution.problem.makespan(&solution.assignment);
        solution.bound.as_mut().unwrap().proof.limit = makespan * 1.01;
        assert!(!passes(&solution), "{seed}");
    }
}
