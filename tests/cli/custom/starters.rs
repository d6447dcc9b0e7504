//! What a new user starts from: the tutorial, the templates and the examples.

use super::{assert_same_rows, rows_of, statuses};
use crate::sandbox::Sandbox;

#[test]
#[ignore = "needs Python with NumPy"]
fn python_tutorial_gives_a_report_and_exactly_the_built_in_rows() {
    let first_example = include_str!("../../../docs/custom.md").split("```").nth(1).unwrap();
    let commands: Vec<&str> =
        first_example.lines().filter_map(|line| line.strip_prefix("gridsweep ")).collect();
    assert_eq!(commands.len(), 3);
    let sandbox = Sandbox::new();
    for command in commands {
        sandbox.ok(command);
    }
    assert!(sandbox.read("results/mine/report/index.html").contains(">mine<"));
    assert_eq!(rows_of(&sandbox, "results/mine", "mine"), rows_of(&sandbox, "results/mine", "mct"));
}

/// The template that `init` writes for a built-in experiment, on one small scenario.
fn started_from(experiment: &str, scenario: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("init mine.toml --python --from {experiment}"));
    let text = sandbox.read("mine.toml");
    let head = &text[..text.find("[[scenarios]]").unwrap()];
    let section = &text[text.find("[custom.mine]").unwrap()..];
    sandbox.write("mine.toml", format!("{head}[[scenarios]]\n{scenario}\n{section}"));
    sandbox
}

const RUN: &str = "run mine.toml --out out --instances 2";

#[test]
#[ignore = "needs Python with NumPy"]
fn python_templates_for_grouping_workflows_and_share_run() {
    for (experiment, scenario) in [
        ("granularity", ""),
        ("workflows", "tasks = 20"),
        ("fair-share-churn", "clients = 8\npicks = 500\nchurn = 0.1"),
    ] {
        let sandbox = started_from(experiment, scenario);
        sandbox.ok(RUN);
        assert_eq!(statuses(&sandbox, "mine"), ["ok"; 2]);
    }
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_template_for_grid_has_wfp3_and_a_whole_policy() {
    let sandbox = started_from("backfilling", "job_count = 300\nsites = 2\nsoftware_share = 0.3");
    sandbox.edit("mine.toml", "\"conservative\"", "\"easy(order=wfp3)\"");
    sandbox.ok(RUN);
    assert_same_rows(&sandbox, "easy(order=mine)", "easy(order=wfp3)");

    sandbox.edit("mine.toml", "easy(order=mine)", "mine");
    sandbox.edit("mine.toml", ":priority", ":Policy");
    sandbox.ok(RUN);
    assert_eq!(statuses(&sandbox, "mine"), ["ok"; 2]);
}

#[test]
#[ignore = "needs Python with NumPy, and Perl"]
fn python_and_command_examples_run() {
    for (example, name) in [("python", "shuffled(tries=8)"), ("command", "dealer")] {
        let root = env!("CARGO_MANIFEST_DIR");
        let printed =
            Sandbox::new().ok(&format!("run '{root}/examples/{example}/experiment.toml'"));
        assert!(printed.stdout.contains(name));
    }
}
