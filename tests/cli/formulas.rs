//! Formulas, in each study that takes them.

use serde_json::Value;

use crate::sandbox::Sandbox;

const GRID: &str = "study = 'grid'\ninstances = 3\n\
    [[scenarios]]\njob_count = 400\nprocessors = 64\nload = 1.1\ndeadline_share = 0.5";
const MAPPING: &str = "study = 'mapping'\ninstances = 3\n[[scenarios]]\ntasks = 60\nmachines = 20";
const WORKFLOW: &str = "study = 'workflow'\ninstances = 3\n[[scenarios]]\ntasks = 60";

/// Each algorithm's values of a metric, after a run that `verify` accepts with no `--trust`.
fn values(experiment: &str, algorithms: &[String], metric: &str) -> Vec<Vec<Value>> {
    let sandbox = Sandbox::after_a_run(&format!("algorithms = {algorithms:?}\n{experiment}"));
    sandbox.ok("verify out");
    let rows = sandbox.runs("out");
    let by_algorithm = rows.chunk_by(|a, b| a["algorithm"] == b["algorithm"]);
    by_algorithm.map(|rows| rows.iter().map(|row| row[metric].clone()).collect()).collect()
}

#[test]
fn a_formula_gives_the_plans_of_the_rule_that_it_spells() {
    let order = |name: &str, formula: &str| {
        (
            GRID,
            "mean_wait",
            format!("easy(order={name})"),
            format!("easy(order=formula({formula}))"),
        )
    };
    let rule = |experiment, name: &str, written: &str| {
        (experiment, "makespan", name.to_owned(), written.to_owned())
    };
    for (experiment, metric, named, written) in [
        order("arrival", "'-wait'"),
        order("shortest", "'estimate + 0 * now'"),
        order("deadline", "'deadline - now'"),
        order("f1", "'log10(estimate) * width + a * log10(submit)', a=870"),
        order("wfp3", "'-(wait / estimate)^3 * width'"),
        rule(MAPPING, "mct", "greedy"),
        rule(MAPPING, "met", "greedy(machine=formula('time'))"),
        rule(MAPPING, "longest-first", "greedy(order=formula('-mean_time'))"),
        rule(WORKFLOW, "heft", "list(rank=formula('upward + b * downward', b=0))"),
    ] {
        let values = values(experiment, &[named, written.clone()], metric);
        assert!(values[0][0].is_number() && values[0] == values[1], "{written}");
    }
}

#[test]
fn a_list_of_a_parameter_gives_an_algorithm_for_each_value() {
    let algorithm = "list(rank=formula('b * upward', b=[1, 2, -1]))".to_owned();
    let values = values(WORKFLOW, &[algorithm], "makespan");
    assert!(values[0] == values[1] && values[1] != values[2]);
}

#[test]
fn a_parameter_can_be_tuned() {
    let sandbox = Sandbox::with_experiment(&format!("algorithms = ['mct']\n{MAPPING}"));
    let range = "greedy(order=formula('w * min_time', w=-1.0..1.0), \
        machine=formula('load + w * time', w=0.0..20.0))";
    let printed = sandbox.ok(&format!("tune sweep.toml --format json --runs 400 -a \"{range}\""));
    let tuned: Value = serde_json::from_str(&printed.stdout).unwrap();
    let value = |name: &str| tuned["parameters"][name].as_f64().unwrap();
    // With few tasks for each machine, the long ones should go first, and loads matter.
    assert!(value("order.w") < 0.0 && value("machine.w") < 5.0, "{tuned}");
}

#[test]
fn a_nan_is_an_invalid_plan_and_a_wrong_name_is_an_error() {
    for (experiment, pattern, variable) in [
        (GRID, "easy(order=formula('X'))", "width"),
        (GRID, "fcfs(order=formula('X + wait'))", "width"),
        (MAPPING, "greedy(order=formula('X'))", "min_time"),
        (MAPPING, "greedy(machine=formula('X'))", "time"),
        (WORKFLOW, "list(rank=formula('X'))", "upward"),
    ] {
        let sandbox_of = |formula: &str| {
            let algorithm = pattern.replace('X', formula);
            Sandbox::with_experiment(&format!("algorithms = [{algorithm:?}]\n{experiment}"))
        };
        let sandbox = sandbox_of(&format!("sqrt(-{variable})"));
        sandbox.fails("run sweep.toml --out out", &["NaN"]);
        assert!(sandbox.runs("out").iter().all(|row| row["status"] == "invalid-plan"));
        sandbox_of(&format!("2 * {variable}s")).fails("run sweep.toml", &["    ^", variable]);
    }
}

#[test]
fn the_usual_slips_are_told_how_to_write_it() {
    let sandbox = Sandbox::with_experiment(&format!("algorithms = ['easy']\n{GRID}"));
    sandbox.edit("sweep.toml", "'easy'", r#""easy(order='estimate * width')""#);
    sandbox.fails("run sweep.toml", &[r#"write `order` as formula("estimate * width")"#]);
    sandbox.edit("sweep.toml", "'estimate * width'", "formula('a * width'), a=2");
    sandbox.fails("run sweep.toml", &["A parameter goes inside"]);
}
