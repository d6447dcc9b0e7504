//! Users' own algorithms. The tests named `python_` need Python with NumPy; the rest, only a shell.

use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use crate::report::figures;
use crate::sandbox::{Row, Sandbox};

const RUN: &str = "run sweep.toml --out out --threads 1";

fn experiment(custom: &str) -> String {
    format!(
        "study = 'mapping'\ninstances = 4\nalgorithms = ['mct', 'mine']\n[[scenarios]]\ntasks = 3\nmachines = 2\n[custom.mine]\n{custom}\n"
    )
}

/// A worker that does `step` for each request, with $n counting all requests of all workers.
fn shell(step: &str) -> Sandbox {
    let sandbox = Sandbox::with_experiment(&experiment("command = ['sh', 'mine.sh']\ntimeout = 3"));
    let count = "n=$(($(cat count) + 1)); echo $n >count";
    sandbox.write("mine.sh", format!("echo $$ >>pids; read -r _; echo '{{\"protocol\": 1}}'\nwhile read -r request; do {count}\n{step}\ndone"));
    sandbox.write("count", "0");
    sandbox
}

fn python(source: &str) -> Sandbox {
    let sandbox = Sandbox::with_experiment(&experiment("python = 'mine.py:schedule'"));
    sandbox.write("mine.py", source);
    sandbox
}

const GOOD: &str = "echo '{\"plan\": [0, 1.0, 0]}'";

fn statuses(sandbox: &Sandbox) -> serde_json::Value {
    sandbox.runs("out")[4..].iter().map(|row| row["status"].clone()).collect()
}

fn assert_no_worker_lives(sandbox: &Sandbox) {
    // A zombie is dead, though nothing may be there to collect it.
    let lives = |pid: &str| {
        std::fs::read_to_string(format!("/proc/{pid}/stat"))
            .is_ok_and(|stat| !stat.contains(") Z "))
    };
    let all_dead = (0..500).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        !sandbox.read("pids").lines().any(lives)
    });
    assert!(all_dead);
}

#[test]
fn one_worker_serves_a_thread_and_the_harness_scores_its_plans() {
    let sandbox = shell(&format!("echo \"$request\" >request; {GOOD}"));
    sandbox.edit("sweep.toml", "'mine'", "'mine(alpha=[1, 2.5], name=x)'");
    sandbox.ok(RUN);
    // One checks that it can start, and one does the work.
    assert_eq!((sandbox.read("pids").lines().count(), sandbox.read("count").trim()), (2, "8"));
    let request: Row = serde_json::from_str(&sandbox.read("request")).unwrap();
    let time =
        |task: usize, machine: usize| request["instance"]["etc"][task][machine].as_f64().unwrap();
    assert_eq!(request["parameters"], json!({"alpha": 2.5, "name": "x"}));
    assert_eq!(sandbox.runs("out")[11]["makespan"], (time(0, 0) + time(2, 0)).max(time(1, 1)));
    assert_no_worker_lives(&sandbox);
}

#[test]
fn each_failure_is_a_row_and_the_next_run_tries_it_again() {
    let hang = "sleep 600 & echo $! >>pids; wait";
    let sandbox = shell(&format!(
        "case $n in 1) exit 3;; 2) {hang};; 3) echo '{{\"plan\": [0, 2, 0]}}';; 5) echo hello;; 6) echo '{{\"error\": \"oops\"}}';; *) {GOOD};; esac"
    ));
    sandbox.fails(
        RUN,
        &["exit status: 3", "no reply within 3s", "task 1 goes to machine 2", "3 rows failed"],
    );
    assert_eq!(statuses(&sandbox), json!(["crash", "timeout", "invalid-plan", "ok"]));
    assert_eq!(sandbox.json("compare out")[0]["dropped"], 3);
    assert_no_worker_lives(&sandbox);
    sandbox.fails(RUN, &["reusing 5, computing 3", "oops"]);
    assert_eq!(statuses(&sandbox), json!(["protocol", "exception", "ok", "ok"]));
    sandbox.ok(RUN);
    assert_eq!(statuses(&sandbox), json!(["ok", "ok", "ok", "ok"]));
}

#[test]
fn a_hung_worker_dies_with_a_killed_run() {
    let sandbox = shell("sleep 600 & echo $! >>pids; wait");
    sandbox.write("pids", "");
    let mut run = sandbox.command(RUN).stderr(Stdio::null()).spawn().unwrap();
    while sandbox.read("pids").lines().count() < 3 && run.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(5));
    }
    run.kill().and_then(|()| run.wait()).unwrap();
    assert_no_worker_lives(&sandbox);
}

#[test]
fn a_worker_that_cannot_start_stops_the_run_at_once() {
    for (custom, cause) in [
        ("command = ['./absent']", "there is no program `./absent`"),
        ("command = ['sh', '-c', 'exit 7']", "exit status: 7"),
        ("command = ['echo', '{\"protocol\": 2}']", "\"protocol\": 1, not 2"),
        ("command = ['sh']\npython = 'a.py:b'", "either"),
        ("comand = ['sh']", "did you mean `command`?"),
        ("command = ['sh']\ndepends = ['absent.npy']", "no file matches"),
    ] {
        let sandbox = Sandbox::with_experiment(&experiment(custom));
        sandbox.fails(RUN, &[cause]);
        assert!(!sandbox.path("out").exists());
    }
    let share = Sandbox::with_experiment(
        "study = 'share'\nalgorithms = ['mine']\n[custom.mine]\ncommand = ['sh']",
    );
    share.fails(RUN, &["line 3", "Rust"]);
    // Rows of two versions must not be stored as one's.
    let changing = shell("echo >>mine.sh; exit 1");
    changing.fails(RUN, &["changed during the run"]);
}

#[test]
fn an_edit_recomputes_only_that_algorithm_and_readers_never_run_it() {
    let sandbox = shell(GOOD);
    sandbox.write("sweep.toml", sandbox.read("sweep.toml") + "depends = ['*.txt']");
    sandbox.write("weights.txt", "1");
    sandbox.ok(RUN);
    for file in ["mine.sh", "weights.txt"] {
        sandbox.write(file, sandbox.read(file) + "\n");
        let said = sandbox.ok(RUN).stderr;
        assert!(
            said.contains("reusing 4, computing 4") && said.contains("source has changed"),
            "{said}"
        );
    }
    sandbox.ok("verify out");
    let started = sandbox.read("pids");
    assert!(sandbox.ok("compare out").stdout.contains("not comparable"));
    assert_eq!(sandbox.json("compare out --metric elapsed_ns")[0]["verdict"], "not comparable");
    figures(&sandbox);
    assert!(sandbox.read("out/report/index.html").contains("not comparable"));
    sandbox.ok("replay out -a mct");
    assert_eq!(sandbox.read("pids"), started);
    sandbox.write("weights.txt", "2");
    sandbox.fails("verify out", &["has changed since"]);
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_tutorial_gives_a_report_and_exactly_the_built_in_rows() {
    let (sandbox, docs) = (Sandbox::new(), include_str!("../../docs/custom.md"));
    let tutorial: Vec<&str> = docs
        .split("```")
        .nth(1)
        .unwrap()
        .lines()
        .filter_map(|line| line.strip_prefix("gridsweep "))
        .collect();
    assert_eq!(tutorial.len(), 3);
    tutorial.iter().for_each(|line| drop(sandbox.ok(line)));
    assert!(sandbox.read("results/mine/report/index.html").contains("<td>mine</td>"));
    let rows = |name: &str| -> Vec<Row> {
        sandbox
            .runs("results/mine")
            .into_iter()
            .filter_map(|mut row| (row.remove("algorithm").unwrap() == name).then_some(row))
            .collect()
    };
    assert!(!rows("mine").is_empty() && rows("mine") == rows("mct"));

    sandbox.ok("init batches.toml --python --from granularity");
    assert!(sandbox.ok("run batches.toml --instances 2").stdout.contains("mine"));
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_prints_are_harmless_and_a_traceback_is_shown_once() {
    let sandbox = python(
        "import os\nprint('loading')\ndef schedule(etc, seed, scale=1):\n    print({'plan': 1}); os.system('echo sub'); etc *= 0\n    \
         return [0, 0, 1 // scale]\n",
    );
    sandbox.edit("sweep.toml", "'mine'", "'mine(scale=[1, 0])'");
    let printed = sandbox.fails(RUN, &["mine.py\", line 5", "ZeroDivisionError", "4 rows failed"]);
    assert!(
        printed.stderr.matches("Traceback").count() == 1 && !printed.stdout.contains("loading")
    );
    assert_eq!(statuses(&sandbox), json!([["ok"; 4], ["exception"; 4]].concat()));
    sandbox.edit("sweep.toml", "scale=", "scael=");
    sandbox.fails(RUN, &["did you mean `scale`?"]);
    python("def schedule(etc:\n").fails(RUN, &["cannot start", "SyntaxError"]);
    python("import absent_module").fails(RUN, &["cannot start", "absent_module"]);
    python("def schedule(etc): pass").fails(RUN, &["invalid-plan"]);
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_modules_count_as_source_wherever_they_are_imported() {
    let sandbox = python(
        "import early\ndef schedule(etc):\n    from tools import late\n    return [early.A, late.B, 0]\n",
    );
    let modules = [
        ("early.py", "A = 0"),
        ("tools/late.py", "from .deep import B # 0"),
        ("tools/deep.py", "B = 0"),
    ];
    modules.iter().chain(&[("unused.py", "0")]).for_each(|(file, text)| sandbox.write(file, text));
    sandbox.ok(RUN);
    for (file, computed) in
        [("early.py", 4), ("tools/late.py", 4), ("tools/deep.py", 4), ("unused.py", 0)]
    {
        sandbox.edit(file, "0", "1");
        assert!(sandbox.ok(RUN).stderr.contains(&format!("computing {computed}")), "{file}");
    }
    sandbox.write("mine.py", "def schedule(etc):\n    return [__import__('ear' + 'ly').A] * 3\n");
    sandbox.fails(RUN, &["early.py would go unseen"]);
}

#[test]
#[ignore = "needs Python with NumPy, and Perl"]
fn python_and_command_examples_run() {
    for (example, name) in [("python", "shuffled(tries=8)"), ("command", "dealer")] {
        let line =
            format!("run '{}/examples/{example}/experiment.toml'", env!("CARGO_MANIFEST_DIR"));
        assert!(Sandbox::new().ok(&line).stdout.contains(name));
    }
}
