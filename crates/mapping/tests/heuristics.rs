//! The heuristics on small matrices, and the generators' laws.

use gridsweep_core::{Seed, SimdLevel};
use gridsweep_mapping::kernels::Scratch;
use gridsweep_mapping::{
    Consistency, Context, Generator, Problem, Recipe, Shape, lower_bound, registry,
};

fn matrix<const M: usize>(rows: &[[f64; M]]) -> Problem {
    Problem::new(Shape::new(rows.len(), M).unwrap(), rows.concat()).unwrap()
}

fn map(algorithm: &str, problem: &Problem) -> Vec<usize> {
    let mut mapper = registry().build_named(algorithm).unwrap();
    mapper.map(problem, &mut Context::new(SimdLevel::detect())).unwrap()
}

fn generate(generator: Generator, consistency: Consistency) -> Problem {
    let recipe = Recipe { shape: Shape::new(4000, 8).unwrap(), generator, consistency };
    recipe.generate(Seed(7), &Scratch::new(SimdLevel::detect()))
}

fn mean_and_variation(values: &[f64]) -> (f64, f64) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (squares / (values.len() - 1) as f64).sqrt() / mean)
}

#[test]
fn each_rule_gives_its_own_plan_on_a_matrix_that_tells_them_apart() {
    let problem = matrix(&[
        [5.0, 9.0, 4.0],
        [4.0, 9.0, 4.0],
        [6.0, 9.0, 7.0],
        [4.0, 2.0, 5.0],
        [2.0, 4.0, 2.0],
        [5.0, 6.0, 9.0],
    ]);
    for (algorithm, expected) in [
        ("olb", [0, 1, 2, 0, 2, 0]),
        ("met", [2, 0, 0, 1, 0, 0]),
        ("mct", [2, 0, 1, 0, 2, 0]),
        ("kpb(percent=70)", [2, 0, 0, 1, 2, 1]),
        ("switching(low=0.2, high=0.4)", [2, 0, 1, 1, 0, 0]),
        ("min-min", [2, 0, 2, 1, 0, 1]),
        ("max-min", [2, 0, 0, 2, 1, 1]),
        ("sufferage", [2, 2, 0, 1, 0, 1]),
        ("sufferage-single", [2, 2, 0, 1, 1, 0]),
        ("duplex", [2, 0, 0, 2, 1, 1]),
    ] {
        assert_eq!(map(algorithm, &problem), expected, "{algorithm}");
    }
}

#[test]
fn the_second_phases_move_what_their_rules_allow() {
    // Min-min loads the machines 2 + 9 and 3; the mean is 7.
    let problem = matrix(&[[2.0, 4.1], [9.0, 9.5], [30.0, 3.0]]);
    assert_eq!(map("min-min", &problem), [0, 0, 1]);
    assert_eq!(map("min-mean", &problem), [0, 0, 1]);
    assert_eq!(map("improved-min-mean", &problem), [1, 0, 1]);
    assert_eq!(map("bpisg", &problem), [1, 0, 1]);
}

#[test]
fn every_algorithm_copes_with_degenerate_matrices() {
    let problems = [
        matrix(&[[3.0]]),
        matrix(&[[1.0], [2.0]]),
        matrix(&[[2.0, 1.0, 3.0]]),
        matrix(&[[0.0; 3]; 4]),
    ];
    for (problem, description) in problems.iter().flat_map(|problem| {
        let names: Vec<String> = registry().descriptions().map(|it| it.name.clone()).collect();
        names.into_iter().map(move |name| (problem, name))
    }) {
        let assignment = map(&description, problem);
        assert_eq!(assignment.len(), problem.tasks(), "{description}");
        assert!(assignment.iter().all(|&machine| machine < problem.machines()), "{description}");
    }
}

#[test]
fn the_bound_reaches_the_linear_program_past_prohibitive_times() {
    let bound = |problem| lower_bound(&problem, &mut Scratch::new(SimdLevel::detect())).value;
    // Speeds of 1 and 1/3 share 400 units of work.
    assert!((299.9..=300.0).contains(&bound(matrix(&[[1.0, 3.0]; 400]))));
    assert!((299.0..=300.0).contains(&bound(matrix(&[[1.0, 3.0, 1e100]; 400]))));
    assert_eq!(bound(matrix(&[[0.0, 3.0]; 10])), 0.0);
    assert_eq!(bound(matrix(&[[50.0, 60.0], [1.0, 1.0]])), 50.0);
}

#[test]
fn the_range_generator_has_its_mean_and_its_sorted_columns() {
    let range = Generator::Range { task: 100.0, machine: 10.0 };
    let times: Vec<f64> =
        generate(range, Consistency::Inconsistent).rows().flatten().copied().collect();
    assert!(times.iter().all(|time| (1.0..1000.0).contains(time)));
    assert!((mean_and_variation(&times).0 / (50.5 * 5.5) - 1.0).abs() < 0.03);
    assert!(generate(range, Consistency::Consistent).rows().all(|row| row.is_sorted()));
    let semi = generate(range, Consistency::SemiConsistent);
    assert!(semi.rows().all(|row| row.iter().step_by(2).is_sorted()));
    assert!(!semi.rows().all(|row| row.iter().skip(1).step_by(2).is_sorted()));
}

#[test]
fn the_gamma_generators_have_the_variation_asked_for() {
    let problem = generate(Generator::Cvb { task: 0.6, machine: 0.1 }, Consistency::Inconsistent);
    let (means, within): (Vec<f64>, Vec<f64>) = problem.rows().map(mean_and_variation).unzip();
    assert!((mean_and_variation(&means).1 - 0.6).abs() < 0.03);
    assert!((mean_and_variation(&within).0 - 0.1).abs() < 0.01);

    let noiseless = Generator::Noise { task: 0.6, machine: 0.6, noise: 0.0 };
    let problem = generate(noiseless, Consistency::Inconsistent);
    let speedup = |row: &[f64]| row[0] / row[5];
    assert!(problem.rows().all(|row| (speedup(row) / speedup(problem.row(0)) - 1.0).abs() < 1e-12));
}
