//! Each generator draws what it says.

use std::collections::HashSet;

use gridsweep_core::{Seed, SimdLevel};
use gridsweep_mapping::kernels::Scratch;
use gridsweep_mapping::{Consistency, Generator, Problem, Recipe, Shape, Spread};

fn draw(generator: Generator, tasks: usize, machines: usize) -> Problem {
    let shape = Shape::new(tasks, machines).unwrap();
    let recipe = Recipe { shape, generator, consistency: Consistency::Inconsistent };
    recipe.generate(Seed(7), &Scratch::new(SimdLevel::OFF))
}

fn column(problem: &Problem, machine: usize) -> Vec<f64> {
    problem.rows().map(|row| row[machine]).collect()
}

fn distinct(values: &[f64]) -> usize {
    values.iter().map(|value| value.to_bits()).collect::<HashSet<_>>().len()
}

fn width(values: &[f64]) -> f64 {
    let least = values.iter().copied().fold(f64::INFINITY, f64::min);
    values.iter().copied().fold(0.0, f64::max) - least
}

fn variation(values: &[f64]) -> f64 {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count;
    variance.sqrt() / mean
}

#[test]
fn cvb_keeps_a_low_heterogeneity_low_beside_a_high_one() {
    for (task, machine) in [(0.1, 0.6), (0.6, 0.1)] {
        let problem = draw(Generator::Cvb { task, machine }, 600, 600);
        let within_machine = variation(&column(&problem, 0));
        let within_task = variation(problem.row(0));
        assert!((within_machine / task - 1.0).abs() < 0.1, "{within_machine} for {task}");
        assert!((within_task / machine - 1.0).abs() < 0.1, "{within_task} for {machine}");
    }
}

#[test]
fn related_times_are_lengths_over_speeds() {
    let lengths = Spread { top: 3000.0, distinct: Some(5) };
    for (asked, expected) in [(Some(1), 1), (Some(3), 3), (Some(99), 8), (None, 8)] {
        let speeds = Spread { top: 10.0, distinct: asked };
        let problem = draw(Generator::Related { lengths, speeds }, 40, 8);
        assert_eq!(distinct(problem.row(0)), expected);
        assert_eq!(distinct(&column(&problem, 0)), 5);
        let ratio = problem.time(0, 0) / problem.time(0, 7);
        assert!(problem.rows().all(|row| (row[0] / row[7] / ratio - 1.0).abs() < 1e-12));
    }
}

#[test]
fn uniform_reaches_both_limits() {
    let problem = draw(Generator::Uniform { low: 100, high: 120 }, 500, 1);
    let times = column(&problem, 0);
    assert!(times.iter().all(|time| (100.0..=120.0).contains(time) && time.fract() == 0.0));
    assert_eq!(distinct(&times), 21);
}

#[test]
fn correlated_times_differ_by_under_20_within_a_task_or_a_machine() {
    let by_task = draw(Generator::JobCorrelated, 300, 300);
    assert_eq!(width(by_task.row(0)), 19.0);
    assert!(width(&column(&by_task, 0)) > 100.0);
    let by_machine = draw(Generator::MachineCorrelated, 300, 300);
    assert_eq!(width(&column(&by_machine, 0)), 19.0);
    assert!(width(by_machine.row(0)) > 100.0);
}

#[test]
fn range_has_its_mean_and_its_sorted_columns() {
    let sorted = |consistency| {
        let generator = Generator::Range { task: 100.0, machine: 10.0 };
        let recipe = Recipe { shape: Shape::new(4000, 8).unwrap(), generator, consistency };
        recipe.generate(Seed(7), &Scratch::new(SimdLevel::detect()))
    };
    let problem = sorted(Consistency::Inconsistent);
    assert!(problem.rows().flatten().all(|time| (1.0..1000.0).contains(time)));
    let mean = problem.rows().flatten().sum::<f64>() / 32_000.0;
    assert!((mean / (50.5 * 5.5) - 1.0).abs() < 0.03);
    assert!(sorted(Consistency::Consistent).rows().all(|row| row.is_sorted()));
    let semi = sorted(Consistency::SemiConsistent);
    assert!(semi.rows().all(|row| row.iter().step_by(2).is_sorted()));
    assert!(!semi.rows().all(|row| row.iter().skip(1).step_by(2).is_sorted()));
}

#[test]
fn without_noise_every_task_has_the_same_speedups() {
    let problem = draw(Generator::Noise { task: 0.6, machine: 0.6, noise: 0.0 }, 100, 8);
    let speedup = |row: &[f64]| row[0] / row[5];
    assert!(problem.rows().all(|row| (speedup(row) / speedup(problem.row(0)) - 1.0).abs() < 1e-12));
}
