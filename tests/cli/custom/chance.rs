//! Python functions that are random, whether or not they say so.

use super::{RUN, experiment, rows_of};
use crate::sandbox::Sandbox;

const UNSEEDED: &str = "def schedule(etc): return np.random.default_rng().integers(2, size=30)";

/// `mine` on one file of 30 tasks, with 20 repeats.
fn on_a_file(source: &str) -> Sandbox {
    let text = experiment("python = 'mine.py:schedule'")
        .replace("tasks = 3\nmachines = 2", "file = 'times.csv'\nrepeats = 20");
    let sandbox = Sandbox::with_experiment(&text);
    let rows: Vec<String> =
        (1..=30).map(|task| format!("{}.5,{}\n", task * task, 31 * task)).collect();
    sandbox.write("times.csv", rows.concat());
    sandbox.write("mine.py", format!("import random, numpy as np\n{source}"));
    sandbox
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_function_that_shows_no_randomness_runs_once_on_a_file_and_is_told() {
    let sandbox = on_a_file("def schedule(etc): return etc.argmin(axis=1)");
    assert!(sandbox.ok(RUN).stderr.contains("`mine` takes no `seed`"));
    assert_eq!(rows_of(&sandbox, "out", "mine").len(), 1);
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_function_that_draws_gets_repeats_which_are_the_same_however_it_is_run() {
    for source in [
        "def schedule(etc, seed): return np.random.default_rng(seed).integers(2, size=30)",
        "def schedule(etc): return np.random.randint(2, size=30)",
        "def schedule(etc): return random.choices([0, 1], k=30)",
    ] {
        let sandbox = on_a_file(source);
        assert!(!sandbox.ok(RUN).stderr.contains("`mine`"));
        let rows = rows_of(&sandbox, "out", "mine");
        assert_eq!(rows.len(), 20);
        assert_ne!(rows[0]["flowtime"], rows[1]["flowtime"]);
        assert!(sandbox.ok(RUN).stderr.contains("reusing 21, computing 0"));
        sandbox.ok("status sweep.toml --out out");
        sandbox.ok("verify out --trust");

        for shard in [2, 1, 0] {
            sandbox.ok(&format!("run sweep.toml --out shards --shard {shard}/3"));
        }
        sandbox.ok("run sweep.toml --out shards --assemble-only");
        assert_eq!(sandbox.runs("shards"), sandbox.runs("out"));
        sandbox.ok("run sweep.toml --out settled --until-settled");
        assert_eq!(rows_of(&sandbox, "settled", "mine")[..2], rows[..2]);
    }
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_function_that_cannot_repeat_is_random_is_told_and_is_never_reused() {
    let stateful =
        "rng = np.random.default_rng(1)\ndef schedule(etc): return rng.integers(2, size=30)";
    for source in [UNSEEDED, stateful] {
        let sandbox = on_a_file(source);
        assert!(sandbox.ok(RUN).stderr.contains("The rows of mine cannot repeat"));
        assert_eq!(rows_of(&sandbox, "out", "mine").len(), 20);
        assert!(sandbox.json("compare out")[0]["p_value"].is_f64());
        assert!(sandbox.ok(RUN).stderr.contains("Recomputing: the rows of `mine` cannot repeat"));
        let verified = sandbox.ok("verify out --trust");
        assert!((verified.stdout + &verified.stderr).contains("cannot repeat"));
    }
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_function_that_cannot_repeat_gets_no_verdict_from_one_run() {
    let sandbox = on_a_file(UNSEEDED);
    sandbox.edit("sweep.toml", "repeats = 20", "");
    sandbox.ok(RUN);
    assert_eq!(sandbox.json("compare out")[0]["verdict"], "unresolved");
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_function_that_cannot_repeat_keeps_the_rows_of_an_unfinished_run() {
    let sandbox = on_a_file(UNSEEDED);
    sandbox.ok(&format!("{RUN} --shard 0/2"));
    assert!(sandbox.ok(RUN).stderr.contains("reusing 11, computing 10"));
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_queue_order_that_draws_is_random_too() {
    let sandbox = Sandbox::with_experiment(
        "study = 'grid'\nalgorithms = ['easy', 'easy(order=mine)', 'easy(order=plain)']
        [[scenarios]]\ntrace = 'jobs.swf'\nprocessors = 1\nrepeats = 4
        [custom.mine]\npython = 'mine.py:drawn'\n[custom.plain]\npython = 'mine.py:plain'",
    );
    let job = |run| format!("{run} 0 -1 {run} 1 -1 -1 1 {run} -1 1 1 1 -1 -1 -1 -1 -1\n");
    sandbox.write("jobs.swf", [9, 2, 3, 5].map(job).concat());
    sandbox.write(
        "mine.py",
        "import numpy as np
def drawn(jobs, now): return np.random.rand(len(jobs['width']))
def plain(jobs, now): return jobs['estimate']",
    );
    sandbox.ok(RUN);
    assert_eq!(rows_of(&sandbox, "out", "easy(order=mine)").len(), 4);
    assert_eq!(rows_of(&sandbox, "out", "easy(order=plain)").len(), 1);
}
