//! `tune`.

use std::collections::HashSet;
use std::fs;

use serde_json::Value;

use crate::sandbox::{Sandbox, number};

const MAPPING: &str = "study = 'mapping'\nalgorithms = ['mct']\nbound = false\n\
    [[scenarios]]\ntasks = 40\nmachines = 10\nconsistency = 'consistent'";
const KPB: &str = "-a 'kpb(percent=5..100)' --runs 300";

#[track_caller]
fn tune(sandbox: &Sandbox, flags: &str) -> Value {
    let printed = sandbox.ok(&format!("tune sweep.toml --out out --format json {flags}"));
    serde_json::from_str(&printed.stdout).unwrap()
}

fn column(sandbox: &Sandbox, table: &str, name: &str) -> HashSet<Value> {
    sandbox.table(table).iter().map(|row| row[name].clone()).collect()
}

#[test]
fn the_gain_is_what_a_run_of_the_pasted_winner_shows() {
    let sandbox = Sandbox::with_experiment(MAPPING);
    let tuned = tune(&sandbox, KPB);
    let trials = sandbox.table("out/trials.parquet");
    assert!(trials.len() + sandbox.runs("out").len() <= 300);
    assert!(trials.iter().all(|trial| number(trial, "instance") > 1e9));
    assert!(trials.iter().any(|trial| trial["percent"] == tuned["parameters"]["percent"]));

    sandbox.edit("sweep.toml", "['mct']", &format!("['kpb', {}]", tuned["best"]));
    sandbox.ok("run sweep.toml --out pasted --instances 20");
    let pasted = &sandbox.json("compare pasted")[0];
    assert_eq!(pasted["verdict"], "better");
    assert_eq!(tuned["gain"], 1.0 - number(pasted, "ratio"));
    assert!(sandbox.read("out/effects.svg").contains("percent"));
    sandbox.ok("verify out");
}

#[test]
fn a_search_resumes_and_is_the_same_for_any_threads() {
    let sandbox = Sandbox::with_experiment(MAPPING);
    let first = tune(&sandbox, &format!("{KPB} --threads 1"));
    let trials = sandbox.table("out/trials.parquet");
    for part in sandbox.parts("out").iter().step_by(2) {
        fs::remove_file(part).unwrap();
    }
    assert_eq!(tune(&sandbox, &format!("{KPB} --threads 3")), first);
    assert_eq!(sandbox.table("out/trials.parquet"), trials);

    let again = sandbox.ok(&format!("tune sweep.toml --out out {KPB}"));
    assert!(again.stderr.contains("computed 0"), "{}", again.stderr);
    assert!(again.stdout.contains(&format!("Best: {}\n", first["best"].as_str().unwrap())));
}

#[test]
fn a_parameter_that_does_nothing_gains_nothing() {
    // With ten machines, each of these percentages is two of them.
    let tuned = tune(&Sandbox::with_experiment(MAPPING), "-a 'kpb(percent=20.5..29.5)' --runs 200");
    assert_eq!(tuned["gain"], 0.0);
    assert!(tuned["findings"][0].as_str().unwrap().starts_with("No gain"), "{tuned}");
}

#[test]
fn files_are_trained_on_or_judged_on_but_never_both() {
    let sandbox = Sandbox::with_experiment(
        "study = 'mapping'\nalgorithms = ['mct']\n[[scenarios]]\nfile = '*.csv'",
    );
    sandbox.write("0.csv", "1.5,2\n3,4\n");
    sandbox.fails(&format!("tune sweep.toml {KPB}"), &["only one workload"]);
    for file in 1..6 {
        sandbox.write(&format!("{file}.csv"), format!("1.5,2\n3,4\n{file},7\n"));
    }
    let tuned = tune(&sandbox, KPB);
    let trained = column(&sandbox, "out/trials.parquet", "scenario");
    let judged = column(&sandbox, "out/runs.parquet", "scenario");
    assert!(trained.len() == 3 && judged.len() == 3 && trained.is_disjoint(&judged));
    assert_eq!(trained, tuned["trained_on"].as_array().unwrap().iter().cloned().collect());
}

#[test]
fn each_study_whose_algorithms_have_parameters_can_be_tuned() {
    for (study, baseline, scenario, algorithm) in [
        ("mapping", "mct", "tasks = 20", "switching(low=0..1, high=0..1)"),
        ("grouping", "gss", "jobs = 30", "gbjs(granularity=log(5..320))"),
        ("grid", "fcfs", "job_count = 30", "batch(by=[olb, min-min], period=log(10..1000))"),
    ] {
        let text =
            format!("study = '{study}'\nalgorithms = ['{baseline}']\n[[scenarios]]\n{scenario}");
        let tuned = tune(&Sandbox::with_experiment(&text), &format!("-a '{algorithm}' --runs 80"));
        assert!(tuned["candidates"].as_u64() > Some(1), "{tuned}");
        assert_eq!(tuned["verdicts"].as_array().unwrap().last().unwrap()["baseline"], baseline);
    }
}

#[test]
fn bad_requests_are_refused_before_any_work() {
    let sandbox = Sandbox::with_experiment(MAPPING);
    for (algorithm, cause) in [
        ("kpb(percent=100..5)", "`percent=100..5`: a range goes from a lower number"),
        ("kpb(percent=5..500)", "`percent` must be a number from"),
        ("kpb(percnt=5..100)", "did you mean `percent`?"),
        ("kbp(percent=5..100)", "did you mean `kpb`?"),
        ("kpb(percent=[10, many])", "`percent` must be a number"),
        ("kpb(percent=5..100", "not closed"),
        ("kpb(percent=20)", "nothing to tune"),
        ("switching(low=0.8..0.9, high=0.1..0.2)", "`low`"),
    ] {
        sandbox.fails(&format!("tune sweep.toml --out out -a '{algorithm}'"), &[cause]);
    }
    sandbox.fails("tune sweep.toml --out out -a 'kpb(percent=5..100)' --runs 9", &["--runs"]);
    assert!(!sandbox.path("out").exists());
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_candidates_that_fail_cannot_win() {
    let sandbox =
        Sandbox::with_experiment(&format!("{MAPPING}\n[custom.mine]\npython = 'mine.py:schedule'"));
    sandbox.write(
        "mine.py",
        "def schedule(etc, machines=1):\n    \
             assert machines <= 4\n    \
             return [task % machines for task in range(len(etc))]\n",
    );
    let tuned = tune(&sandbox, "-a 'mine(machines=1..6)' --runs 150");
    assert!(tuned["parameters"]["machines"].as_u64() <= Some(4), "{tuned}");
    assert!(column(&sandbox, "out/trials.parquet", "failed").contains(&true.into()));
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_defaults_that_fail_are_named_as_the_side_that_failed() {
    let sandbox =
        Sandbox::with_experiment(&format!("{MAPPING}\n[custom.mine]\npython = 'mine.py:schedule'"));
    sandbox.write("mine.py", "def schedule(etc, ways=0): return [n % ways for n in range(40)]");
    let printed = sandbox.fails("tune sweep.toml -a 'mine(ways=1..4)' --runs 150", &[]);
    assert!(printed.stdout.contains("the defaults failed in 10 runs"), "{}", printed.stdout);
    assert!(!printed.stderr.contains("is not run"), "{}", printed.stderr);
}

#[test]
fn one_file_that_is_held_out_shows_no_gain() {
    let sandbox = Sandbox::with_experiment(
        "study = 'mapping'\nalgorithms = ['mct']\n[[scenarios]]\nfile = '*.csv'",
    );
    // The default takes only each task's quickest machine, which is the same one for all.
    sandbox.write("0.csv", "1.5,2\n3,4\n2,3\n");
    sandbox.write("1.csv", "2.5,3\n3,4\n5,6\n");
    let tuned = tune(&sandbox, KPB);
    let verdict = &tuned["verdicts"][0];
    assert!(verdict["ratio"].as_f64().unwrap() < 0.9 && verdict["verdict"] == "unresolved");
    assert_eq!(tuned["gain"], 0.0);
}
