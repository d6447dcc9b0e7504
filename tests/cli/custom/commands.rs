//! Programs that speak the protocol themselves.

use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

use serde_json::json;

use super::{RUN, experiment, rows_of, statuses};
use crate::sandbox::{Row, Sandbox};

const GOOD: &str = r#"echo '{"plan": [0, 1.0, 0]}'"#;
const HANG: &str = "sleep 600 & echo $! >>pids; wait";

/// A worker that does `step` for each request, with $n counting all requests of all workers.
fn shell(step: &str) -> Sandbox {
    let sandbox = Sandbox::with_experiment(&experiment("command = ['sh', 'mine.sh']"));
    let script = format!(
        r#"echo $$ >>pids; read -r _; echo '{{"protocol": 1}}'
        while read -r request; do
            n=$(($(cat count) + 1)); echo $n >count
            {step}
        done"#
    );
    sandbox.write("mine.sh", script);
    sandbox.write("count", "0");
    sandbox
}

fn add_to_section(sandbox: &Sandbox, line: &str) {
    sandbox.write("sweep.toml", sandbox.read("sweep.toml") + line);
}

fn assert_no_worker_lives(sandbox: &Sandbox) {
    // A zombie is dead, though nothing may be there to collect it.
    let lives = |pid: &str| {
        fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
    };
    for _ in 0..3000 {
        if !sandbox.read("pids").lines().any(lives) {
            return;
        }
        thread::sleep(Duration::from_millis(10));
    }
    panic!("a worker has outlived its run");
}

#[test]
fn a_worker_is_given_the_parameters_and_the_study_scores_its_plans() {
    let sandbox = shell(&format!("echo \"$request\" >request; {GOOD}"));
    sandbox.edit("sweep.toml", "'mine'", "'mine(alpha=2.5, name=x)'");
    sandbox.ok(RUN);
    assert_eq!(sandbox.read("count").trim(), "4");
    let request: Row = serde_json::from_str(&sandbox.read("request")).unwrap();
    assert_eq!(request["parameters"], json!({"alpha": 2.5, "name": "x"}));
    assert_eq!(Vec::from_iter(request["instance"].as_object().unwrap().keys()), ["etc"]);
    let time =
        |task: usize, machine: usize| request["instance"]["etc"][task][machine].as_f64().unwrap();
    let last_row = &rows_of(&sandbox, "out", "mine(alpha=2.5, name=x)")[3];
    assert_eq!(last_row["makespan"], (time(0, 0) + time(2, 0)).max(time(1, 1)));
    assert_no_worker_lives(&sandbox);
}

#[test]
fn each_failure_is_a_row_and_the_next_run_tries_it_again() {
    let sandbox = shell(&format!(
        r#"case $n in
            1) exit 3;;
            2) {HANG};;
            3) echo '{{"plan": [0, 2, 0]}}';;
            6) echo hello;;
            7) echo '{{"error": "oops"}}';;
            *) {GOOD};;
        esac"#
    ));
    add_to_section(&sandbox, "timeout = 3");
    sandbox.fails(
        RUN,
        &["exit status: 3", "no reply within 3s", "task 1 goes to machine 2", "3 rows failed"],
    );
    assert_eq!(statuses(&sandbox, "mine"), ["crash", "timeout", "invalid-plan", "ok"]);
    assert_no_worker_lives(&sandbox);
    // The fifth request checks the row that is reused.
    sandbox.fails(RUN, &["reusing 5, computing 3", "oops"]);
    assert_eq!(statuses(&sandbox, "mine"), ["protocol", "exception", "ok", "ok"]);
    sandbox.ok(RUN);
    assert_eq!(statuses(&sandbox, "mine"), ["ok"; 4]);
}

#[test]
fn a_surplus_reply_stops_the_run_and_none_of_its_rows_is_kept() {
    for twice_at in [1, 4] {
        let sandbox = shell(&format!("{GOOD}; if [ $n = {twice_at} ]; then {GOOD}; fi"));
        sandbox.fails(RUN, &["`mine`", "more replies than it had requests"]);
        let answered: u32 = sandbox.read("count").trim().parse().unwrap();
        sandbox.ok(RUN);
        let answered_again = sandbox.read("count").trim().parse::<u32>().unwrap() - answered;
        // The rows from the surplus on are in doubt, and earlier ones may have been vouched for.
        assert!(answered_again >= 5 - twice_at, "{answered_again} rows were recomputed");
    }
}

#[test]
fn a_hung_worker_dies_with_a_killed_run() {
    let sandbox = shell(HANG);
    sandbox.write("pids", "");
    let mut run = sandbox.command(RUN).stderr(Stdio::null()).spawn().unwrap();
    // The first worker is only inspected. The second hangs, and the third process is its child.
    while sandbox.read("pids").lines().count() < 3 && run.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(5));
    }
    run.kill().unwrap();
    run.wait().unwrap();
    assert_no_worker_lives(&sandbox);
}

#[test]
fn a_worker_that_cannot_start_stops_the_run_at_once() {
    for (section, cause) in [
        ("command = ['./absent']", "there is no program `./absent`"),
        ("command = ['sh', '-c', 'exit 7']", "exit status: 7"),
        ("command = ['echo', '{\"protocol\": 2}']", "\"protocol\": 1, not 2"),
        ("command = ['sh']\npython = 'a.py:b'", "either"),
        ("comand = ['sh']", "did you mean `command`?"),
        ("command = ['sh']\ndepends = ['absent.npy']", "no file matches"),
    ] {
        let sandbox = Sandbox::with_experiment(&experiment(section));
        sandbox.fails(RUN, &[cause]);
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn a_command_cannot_decide_step_by_step() {
    let text = "study = 'share'\nalgorithms = ['mine']\n[custom.mine]\ncommand = ['sh']";
    Sandbox::with_experiment(text).fails(RUN, &["line 3", "Python or Rust"]);
}

#[test]
fn rows_of_two_versions_are_never_stored_as_one() {
    shell("echo >>mine.sh; exit 1").fails(RUN, &["changed during the run"]);
}

#[test]
fn an_edit_recomputes_only_that_algorithm() {
    let sandbox = shell(GOOD);
    add_to_section(&sandbox, "depends = ['*.txt']");
    sandbox.write("weights.txt", "1");
    sandbox.ok(RUN);
    for file in ["mine.sh", "weights.txt"] {
        sandbox.write(file, sandbox.read(file) + "\n");
        let said = sandbox.ok(RUN).stderr;
        assert!(said.contains("reusing 4, computing 4"), "{said}");
        assert!(said.contains("source has changed"), "{said}");
    }
    sandbox.ok("verify out --trust");
    sandbox.write("weights.txt", "2");
    sandbox.fails("verify out --trust", &["has changed since"]);
}

#[test]
fn nothing_that_starts_from_results_runs_their_code_without_trust() {
    let sandbox = shell(GOOD);
    sandbox.ok(RUN);
    let started = sandbox.read("pids");
    assert!(sandbox.ok("compare out").stdout.contains("not comparable"));
    assert_eq!(sandbox.json("compare out --metric elapsed_ns")[0]["verdict"], "not comparable");
    sandbox.ok("report out");
    assert!(sandbox.read("out/report/index.html").contains("not comparable"));
    sandbox.ok("replay out -a mct");
    sandbox.fails("replay out -a mine", &["sh mine.sh", "--trust"]);
    let verified = sandbox.ok("verify out");
    assert!((verified.stdout + &verified.stderr).contains("sh mine.sh"));
    assert_eq!(sandbox.read("pids"), started);
}

#[test]
fn a_section_that_no_algorithm_uses_is_noted() {
    let text = super::experiment("command = ['sh']").replace(", 'mine'", "");
    let printed = Sandbox::with_experiment(&text).ok(RUN);
    assert!(printed.stderr.contains("[custom.mine] is not run"), "{}", printed.stderr);
}

#[test]
fn a_command_whose_plans_change_for_no_visible_reason_has_its_rows_renewed() {
    let sandbox = shell("cat plan");
    for (plan, computed) in [("[0, 1, 0]", 8), ("[0, 1, 0]", 0), ("[1, 1, 0]", 4)] {
        sandbox.write("plan", format!("{{\"plan\": {plan}}}\n"));
        let said = sandbox.ok(RUN).stderr;
        assert!(said.contains(&format!("computing {computed}")), "{said}");
    }
}
