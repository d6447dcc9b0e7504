//! `simulate` on clusters with nodes, against logs of a real Slurm, and what-ifs on them.

use std::collections::BTreeMap;

use crate::legible::assert_legible;
use crate::sandbox::{Row, Sandbox, expected, number, public};

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/cluster");

/// A sandbox with a copy of a folder's log and of its cluster's files.
fn with_cluster(folder: &str, log: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for (from, to) in
        [(log, "jobs.sacct"), ("slurm.conf", ""), ("accounts.cfg", ""), ("qos.txt", "")]
    {
        let bytes = std::fs::read(format!("{folder}/{from}")).unwrap();
        sandbox.write(if to.is_empty() { from } else { to }, bytes);
    }
    sandbox
}

const SIMULATE: &str =
    "simulate jobs.sacct --slurm-conf slurm.conf --accounts accounts.cfg --qos qos.txt";

/// Holds `slurm` to two real runs of one workload.
fn assert_close_to(runs: [Sandbox; 2], greatest_error: f64, greatest_user_error: f64) {
    let rows = runs.each_ref().map(|run| run.json(&format!("{SIMULATE} -a slurm")).remove(0));
    let real_mean = rows.iter().map(|row| number(row, "recorded_mean_wait")).sum::<f64>() / 2.0;
    for (run, row) in runs.iter().zip(&rows) {
        assert!((number(row, "mean_wait") / real_mean - 1.0).abs() <= 0.15, "{row:?}");
        assert!(number(row, "wait_correlation") >= 0.7, "{row:?}");
        assert!(number(row, "wait_error") <= greatest_error, "{row:?}");
        let users = run.json(&format!("{SIMULATE} -a slurm --by user"));
        let error = |user: &Row| {
            (number(user, "mean_wait") / number(user, "recorded_mean_wait") - 1.0).abs()
        };
        let mean_error = users.iter().map(error).sum::<f64>() / users.len() as f64;
        assert!(mean_error <= greatest_user_error, "{users:?}");
    }
}

#[test]
#[ignore = "needs the public data"]
fn public_runs_of_a_real_controller_are_matched() {
    let runs = ["alpha-1", "alpha-2"]
        .map(|run| with_cluster(&public(&format!("slurm/{run}")), "jobs.sacct"));
    assert_close_to(runs, 55.0, 0.2);
}

#[test]
fn runs_with_nested_accounts_limits_exclusive_jobs_and_arrays_are_matched() {
    assert_close_to(
        ["jobs.sacct", "jobs-again.sacct"].map(|log| with_cluster(EXAMPLE, log)),
        65.0,
        0.25,
    );
}

#[test]
#[ignore = "needs the public data"]
fn public_predictions_give_the_published_slowdowns() {
    for case in expected("predictions.csv") {
        let trace = public(&format!("traces/{}", case["file"]));
        let policy = format!("easy(predict={},backfill={})", case["predict"], case["backfill"]);
        let row = Sandbox::new().json(&format!("simulate {trace} -a {policy}")).remove(0);
        let published: f64 = case["mean_bounded_slowdown"].parse().unwrap();
        assert!(
            (number(&row, "mean_bounded_slowdown") / published - 1.0).abs() < 0.005,
            "{policy}"
        );
    }
}

#[test]
fn a_poor_fit_is_told_before_the_results_and_a_good_one_after_them() {
    let sandbox = with_cluster(EXAMPLE, "jobs.sacct");
    let poor = sandbox.ok("simulate jobs.sacct --processors 4000 -a easy").stdout;
    assert!(poor.starts_with("The simulation is far from what the log recorded"), "{poor}");
    assert!(
        poor.replace('\n', " ").contains("a mean_wait of 0 s against a recorded 103 s"),
        "{poor}"
    );

    let good =
        sandbox.ok(&format!("{SIMULATE} -a slurm -a fcfs --plot fit.svg --jobs-out jobs.csv"));
    let good = good.stdout;
    assert!(good.starts_with("algorithm") && good.contains("\nBeside the log: slurm"), "{good}");
    assert!(good.contains("\nFar from the log: fcfs"), "{good}");
    assert!(assert_legible(&sandbox.path("fit.svg")).contains(&"recorded".to_owned()));
    let jobs = sandbox.read("jobs.csv");
    assert!(
        jobs.lines().next().unwrap().ends_with(",user,account,partition,recorded_wait,algorithm")
    );
    assert!(jobs.contains(",done,u5,life,long,"), "{jobs}");
}

#[test]
fn a_breakdown_holds_a_what_if_against_the_cluster_as_it_is() {
    let sandbox = with_cluster(EXAMPLE, "jobs.sacct");
    let whole = sandbox.json(&format!("{SIMULATE} -a slurm")).remove(0);
    for (by, groups) in [("user", 8), ("account", 4), ("partition", 3), ("width", 5)] {
        let line = format!("{SIMULATE} -a slurm --set node_scale=2 --by {by} --plot by.svg");
        let rows = sandbox.json(&line);
        assert_eq!(rows.len(), 2 * groups);
        let mut waited = BTreeMap::new();
        for row in &rows {
            let algorithm = row["algorithm"].as_str().unwrap();
            *waited.entry(algorithm).or_insert(0.0) +=
                number(row, "done") * number(row, "mean_wait");
        }
        assert!(
            (waited["slurm"] / number(&whole, "done") - number(&whole, "mean_wait")).abs() < 1e-9
        );
        assert!(waited["slurm with node_scale=2"] < waited["slurm"] / 2.0);
        assert_eq!(
            number(&rows[1], "difference"),
            number(&rows[1], "mean_wait") - number(&rows[0], "mean_wait")
        );
        assert_legible(&sandbox.path("by.svg"));
    }
}

fn what_if(keys: &str) -> Sandbox {
    let sandbox = with_cluster(EXAMPLE, "jobs.sacct");
    let experiment = std::fs::read_to_string(format!("{EXAMPLE}/what-if.toml")).unwrap();
    let (before_the_keys, _) = experiment.split_once("node_scale").unwrap();
    sandbox.write("what-if.toml", format!("{before_the_keys}{keys}"));
    sandbox
}

#[test]
fn more_nodes_are_judged_better_and_a_limit_that_cuts_jobs_is_not() {
    let sandbox = what_if("node_scale = [1, 2, 'g=2']");
    assert!(
        sandbox
            .ok("run what-if.toml")
            .stdout
            .contains("Beside the log: slurm in jobs.sacct-window=20 has")
    );
    let rows = sandbox.json("compare results/what-if --across node_scale --metric mean_wait");
    assert_eq!((rows.len(), &rows[0]["verdict"]), (2, &"better".into()), "{rows:?}");
    sandbox.ok("verify results/what-if");
    sandbox.ok("report results/what-if --across node_scale");

    let sandbox = what_if("max_time = [300, '1:00']");
    sandbox.ok("run what-if.toml");
    let rows = sandbox.json("compare results/what-if --across max_time --metric mean_wait");
    assert_eq!(rows[0]["verdict"], "incomplete");
    let rows = sandbox.json("compare results/what-if --across max_time --metric timed_out");
    assert_eq!(rows[0]["verdict"], "worse");
}

#[test]
fn a_changed_cluster_is_not_held_to_the_log_and_what_is_left_out_is_told_again() {
    let sandbox = what_if("");
    let conf = sandbox.read("slurm.conf");
    sandbox.write("new.conf", format!("{conf}\nSchedulerType=sched/builtin\nPreemptType=qos"));
    sandbox.edit("what-if.toml", "\"slurm.conf\"", "['slurm.conf', 'new.conf']");
    sandbox.ok("run what-if.toml");
    let printed = sandbox.ok("compare results/what-if --across slurm_conf").stdout;
    assert_eq!(printed.matches(" the log: ").count(), 1, "{printed}");
    sandbox.ok("report results/what-if --across slurm_conf");
    for text in [printed, sandbox.read("results/what-if/report/index.html")] {
        assert!(text.contains("Not modelled: PreemptType"), "{text}");
    }
}

#[test]
fn rows_are_not_reused_once_an_included_file_has_changed() {
    let sandbox = what_if("");
    sandbox.edit("slurm.conf", "PriorityWeightAge=2000", "Include age.conf");
    sandbox.write("age.conf", "PriorityWeightAge=2000");
    sandbox.ok("run what-if.toml");
    assert!(sandbox.ok("run what-if.toml").stderr.contains("reusing 12"));
    sandbox.write("age.conf", "PriorityWeightAge=90000");
    sandbox.fails("verify results/what-if", &["has changed since the run"]);
    assert!(sandbox.ok("run what-if.toml").stderr.contains("reusing 0"));
}

#[test]
fn a_parameter_that_is_wrong_or_not_modelled_is_refused() {
    let sandbox = with_cluster(EXAMPLE, "jobs.sacct");
    for (policy, cause) in [
        ("slurm(PriorityMaxAge=soon)", "`PriorityMaxAge` is soon, which is not a time"),
        ("slurm(PriorityFlags=NO_FAIR_TREE)", "NO_FAIR_TREE is not modelled"),
        ("slurm(PriorityTier=shrot:2)", "unknown partition `shrot`; did you mean `short`?"),
        ("conservative", "plans for pools of processors"),
    ] {
        sandbox.fails(&format!("{SIMULATE} -a {policy}"), &[cause]);
    }
}
