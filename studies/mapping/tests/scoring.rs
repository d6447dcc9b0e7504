//! Problems, plans and metrics, as a caller of the library meets them.

mod common;

use std::sync::Arc;

use common::{generate, with_forbidden};
use gridsweep_core::{Call, MetricSet, Result, Seed, SimdLevel};
use gridsweep_mapping::Consistency::Inconsistent;
use gridsweep_mapping::{Context, Metrics, Power, Problem, Schedule, registry, solve_from};

const INF: f64 = f64::INFINITY;

fn message<T: std::fmt::Debug>(result: Result<T>) -> String {
    result.unwrap_err().to_string()
}

fn small(unit: f64) -> Problem {
    let rows = [[4.0, 4.0], [2.0, 6.0], [6.0, 2.0]];
    Problem::from_rows(&rows.map(|row| row.map(|time| time * unit))).unwrap()
}

#[test]
fn a_small_plan_scores_as_worked_by_hand() {
    let power = Power { busy_watts: vec![100.0, 200.0], idle_watts: vec![10.0, 30.0] };
    let problem = small(1.0).with_power(power).unwrap().with_price_per_s(vec![0.5, 2.0]).unwrap();
    // The loads are 6 and 2.
    let expected = Metrics {
        makespan: 6.0,
        flowtime: 2.0 + 6.0 + 2.0,
        throughput: Some(0.5),
        utilization: Some(4.0 / 6.0),
        lower_bound: Some(4.0),
        gap: Some(0.5),
        task_cv: Some(0.0),
        machine_cv: Some(1.0 / 3.0),
        degree_of_imbalance: Some(1.0),
        energy: Some(100.0 * 6.0 + 200.0 * 2.0 + 30.0 * 4.0),
        cost: Some(0.5 * 6.0 + 2.0 * 2.0),
        proved: None,
    };
    assert_eq!(Metrics::measure(&problem, &[0, 0, 1], Some(4.0)).unwrap(), expected);
}

#[test]
fn metrics_without_a_unit_are_the_same_at_any_size_of_time() {
    let without_unit = |unit: f64| {
        let it = Metrics::measure(&small(unit), &[0, 1, 1], Some(4.0 * unit)).unwrap();
        [it.utilization, it.gap, it.task_cv, it.machine_cv, it.degree_of_imbalance]
    };
    for exponent in [-1074, -1013, -600, 320] {
        assert_eq!(without_unit(libm::scalbn(1.0, exponent)), without_unit(1.0), "2^{exponent}");
    }
}

#[test]
fn quotients_by_zero_and_metrics_without_their_columns_are_null() {
    let values = Metrics::measure(&small(0.0), &[0, 1, 0], Some(0.0)).unwrap().values();
    let known = Metrics::ALL.iter().zip(values).filter(|(_, value)| value.is_some());
    let names: Vec<&str> = known.map(|(metric, _)| &*metric.name).collect();
    assert_eq!(names, ["makespan", "flowtime", "lower_bound"]);
}

#[test]
fn heterogeneity_is_measured_on_the_allowed_cells() {
    let problem = Problem::from_rows(&[[1.0, 3.0, INF], [INF, INF, 6.0]]).unwrap();
    let metrics = Metrics::measure(&problem, &[0, 2], None).unwrap();
    assert_eq!([metrics.task_cv, metrics.machine_cv], [Some(0.5), Some(0.25)]);
}

#[test]
fn a_wrong_problem_is_refused_with_its_place() {
    for wrong in [-1.0, f64::NAN, -INF, 1e101] {
        let error = message(Problem::from_rows(&[[1.0, INF], [2.0, wrong]]));
        assert!(error.starts_with("the time of task 1 on machine 1 is"), "{error}");
    }
    let nowhere = Problem::from_rows(&[[1.0, INF], [INF, INF]]);
    assert_eq!(message(nowhere), "task 1 can run on no machine");
    let ragged = Problem::from_rows(&[vec![1.0, 2.0], vec![3.0]]);
    assert_eq!(message(ragged), "task 1 has 1 times, and task 0 has 2");
    assert!(message(small(1.0).with_price_per_s(vec![1.0])).contains("1 values for 2 machines"));
    assert!(message(small(1.0).with_ready(vec![0.0, INF])).starts_with("`ready` of machine 1"));
}

#[test]
fn a_wrong_plan_is_refused_with_its_place() {
    let problem = Problem::from_rows(&[[1.0, 2.0], [3.0, INF]]).unwrap();
    let cause = |plan: &[usize]| message(Metrics::measure(&problem, plan, None));
    assert_eq!(cause(&[0]), "it maps 1 tasks, and there are 2");
    assert_eq!(cause(&[2, 0]), "task 0 goes to machine 2, and the machines are 0 to 1");
    assert_eq!(cause(&[0, 1]), "task 1 goes to machine 1, where it cannot run");
    let error = message(problem.makespans(&[0_i64, 0, 1, -1]));
    assert!(error.starts_with("plan 1: task 1 goes to machine -1"), "{error}");
    assert!(problem.makespans(&[0, 0, 0]).is_err());
}

#[test]
fn a_schedule_foresees_and_keeps_exactly_the_loads_of_its_plan() {
    let problem = with_forbidden(&generate("30x4", Inconsistent, 1), 0.3, 1);
    let problem = Arc::new(problem.with_ready(vec![0.0, 0.1, 0.2, 1e4]).unwrap());
    let mut schedule = Schedule::new(problem.clone(), common::run("met", &problem).plan).unwrap();
    let mut rng = Seed(1).rng();
    for _ in 0..2000 {
        let before = schedule.assignment().to_vec();
        let mut after = before.clone();
        let task = rng.below(30);
        let (foreseen, done) = if rng.chance(0.5) {
            after[task] = rng.below(4);
            (schedule.makespan_after_move(task, after[task]), schedule.move_task(task, after[task]))
        } else {
            let other = rng.below(30);
            after.swap(task, other);
            (schedule.makespan_after_swap(task, other), schedule.swap(task, other))
        };
        assert_eq!(foreseen.unwrap(), problem.makespan(&after));
        assert_eq!(done.is_ok(), problem.check_plan(&after).is_ok());
        assert_eq!(schedule.assignment(), if done.is_ok() { after } else { before });
        assert_eq!(schedule.loads(), problem.loads(schedule.assignment()));
    }
    assert!(message(schedule.swap(0, 30)).starts_with("there is no task 30"));
    assert!(message(schedule.move_task(0, 4)).contains("the machines are 0 to 3"));
}

#[test]
fn only_a_search_starts_from_a_given_plan() {
    let problem = generate("40x4", Inconsistent, 2);
    let from = |start: &[usize], text: &str| {
        let algorithm = registry().resolve(&Call::parse(text)?)?;
        solve_from(start, &algorithm, &problem, &mut Context::new(SimdLevel::detect()))
    };
    let start = common::run("max-min", &problem).plan;
    for method in common::searches() {
        assert_eq!(from(&start, &format!("{method}(evaluations=1)")).unwrap(), start);
        let plan = from(&start, &format!("{method}(evaluations=500)")).unwrap();
        assert!(problem.makespan(&plan) <= problem.makespan(&start), "{method}");
    }
    assert!(message(from(&start, "mct")).starts_with("`mct` is not a search"));
    assert!(message(from(&start[1..], "descent")).starts_with("the start: it maps 39 tasks"));
}
