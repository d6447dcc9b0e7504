//! The heuristics on small matrices, and against their plain rules.

mod common;

use common::{algorithms, bound, generate, run, with_forbidden};
use gridsweep_core::first_least;
use gridsweep_mapping::Consistency::{Consistent, Inconsistent};
use gridsweep_mapping::Problem;

const INF: f64 = f64::INFINITY;

fn matrix<const M: usize>(rows: &[[f64; M]]) -> Problem {
    Problem::from_rows(rows).unwrap()
}

fn map(algorithm: &str, problem: &Problem) -> Vec<usize> {
    run(algorithm, problem).plan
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
        ("round-robin", [0, 1, 2, 0, 1, 2]),
        ("olb", [0, 1, 2, 0, 2, 0]),
        ("met", [2, 0, 0, 1, 0, 0]),
        ("mct", [2, 0, 1, 0, 2, 0]),
        ("kpb(percent=70)", [2, 0, 0, 1, 2, 1]),
        ("switching(low=0.2, high=0.4)", [2, 0, 1, 1, 0, 0]),
        ("longest-first", [2, 2, 0, 1, 0, 1]),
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
fn forbidden_cells_are_passed_over_and_left_out_of_means() {
    let problem = matrix(&[[1.0, 1.0, 1.0], [1.0, INF, 1.0], [1.0, 1.0, 1.0]]);
    assert_eq!(map("round-robin", &problem), [0, 2, 0]);
    // The second task is the longer, so it takes the first machine while that is still free.
    assert_eq!(map("longest-first", &matrix(&[[2.0, INF], [3.0, 4.0]])), [0, 0]);
}

/// Takes a step of Max-min where `is_max_min` says so, and otherwise one of Min-min.
fn by_turns(problem: &Problem, is_max_min: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut loads = problem.ready().to_vec();
    let mut unmapped: Vec<usize> = (0..problem.tasks()).collect();
    let mut plan = vec![0; problem.tasks()];
    for step in 0..problem.tasks() {
        let best = |task| first_least(problem.row(task).iter().zip(&loads).map(|(a, b)| a + b));
        let sign = if is_max_min(step) { -1.0 } else { 1.0 };
        let (position, _) = first_least(unmapped.iter().map(|&task| sign * best(task).1));
        let task = unmapped.remove(position);
        let (machine, completion) = best(task);
        loads[machine] = completion;
        plan[task] = machine;
    }
    plan
}

#[test]
fn the_alternating_heuristics_follow_their_plain_rules() {
    for seed in 0..48 {
        let machines = 1 + seed as usize % 6;
        let consistency = if seed < 24 { Consistent } else { Inconsistent };
        let drawn = generate(&format!("40x{machines}"), consistency, seed);
        // Coarse times tie often, and a late start makes rounding merge completions.
        let grain = if seed % 5 < 2 { 1000.0 } else { 0.001 };
        let coarse = |row: &[f64]| row.iter().map(|time| (time / grain).floor() * grain).collect();
        let problem = Problem::from_rows(&drawn.rows().map(coarse).collect::<Vec<Vec<f64>>>());
        let ready = vec![if seed % 7 == 0 { 1e18 } else { 0.0 }; machines];
        let problem = with_forbidden(&problem.unwrap(), 0.2, seed).with_ready(ready).unwrap();

        let rasa = by_turns(&problem, |step| step % 2 == machines % 2);
        assert_eq!(map("rasa", &problem), rasa, "on {seed}");
        let ljfr_sjfr = by_turns(&problem, |step| step < machines || (step - machines) % 2 == 1);
        assert_eq!(map("ljfr-sjfr", &problem), ljfr_sjfr, "on {seed}");
    }
}

#[test]
fn every_algorithm_copes_with_degenerate_matrices() {
    let problems = [
        matrix(&[[3.0]]),
        matrix(&[[1.0], [2.0]]),
        matrix(&[[2.0, 1.0, 3.0]]),
        matrix(&[[0.0; 3]; 4]),
    ];
    for problem in &problems {
        for budget in ["evaluations=500", "evaluations=500, objective=mix(makespan=1, flowtime=1)"]
        {
            let takes_it = |it: &String| !(it.starts_with("exact") && it.contains("objective"));
            for algorithm in algorithms(budget).into_iter().filter(takes_it) {
                assert_eq!(problem.check_plan(&map(&algorithm, problem)), Ok(()), "{algorithm}");
            }
        }
    }
}

#[test]
fn the_bound_reaches_the_linear_program_past_prohibitive_times() {
    // Speeds of 1 and 1/3 share 400 units of work.
    assert!((299.9..=300.0).contains(&bound(&matrix(&[[1.0, 3.0]; 400]))));
    assert!((299.0..=300.0).contains(&bound(&matrix(&[[1.0, 3.0, 1e100]; 400]))));
    assert_eq!(bound(&matrix(&[[0.0, 3.0]; 10])), 0.0);
    assert_eq!(bound(&matrix(&[[50.0, 60.0], [1.0, 1.0]])), 50.0);
}
