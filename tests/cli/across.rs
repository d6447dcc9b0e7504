//! `--across`: each algorithm against itself, in other conditions.

use crate::sandbox::{Row, Sandbox, number};

/// A trace of 400 jobs on 10 processors, of which every `wide_period`th takes all 10.
fn with_trace(algorithms: &str, keys: &str, wide_period: usize) -> Sandbox {
    let sandbox = Sandbox::with_experiment(&format!(
        "study = 'grid'\nalgorithms = [{algorithms}]\ninstances = 12\n\
         [[scenarios]]\ntrace = 'jobs.swf'\n{keys}"
    ));
    let mut text = "; MaxProcs: 10\n".to_owned();
    for job in 1..=400 {
        let width = if job % wide_period == 0 { 10 } else { 1 + job * job % 5 };
        let run = 100 + job * 37 % 300;
        let submit = 50 * job;
        text += &format!(
            "{job} {submit} -1 {run} {width} -1 -1 {width} {run} -1 1 1 1 -1 -1 -1 -1 -1\n"
        );
    }
    sandbox.write("jobs.swf", text);
    sandbox.ok("run sweep.toml --out out");
    sandbox
}

fn column(rows: &[Row], name: &str) -> Vec<f64> {
    rows.iter().map(|row| number(row, name)).collect()
}

#[test]
fn a_larger_cluster_meets_the_same_windows_and_gets_the_paired_verdict() {
    let sandbox = with_trace("'fcfs', 'easy'", "window = 30\nprocessors = [10, 12, 20]", 7);
    let runs = sandbox.runs("out");
    let [on_10, on_12] = [&runs[..12], &runs[24..36]];
    assert_eq!(column(on_10, "cpu_used"), column(on_12, "cpu_used"));

    let rows = sandbox.json("compare out --across processors --metric mean_response");
    assert_eq!(column(&rows, "processors"), [12.0, 12.0, 20.0, 20.0]);
    assert!(rows.iter().all(|row| row["baseline"] == 10 && row["verdict"] == "better"));
    assert_eq!([&rows[0]["algorithm"], &rows[1]["algorithm"]], ["fcfs", "easy"]);
    let log_sum = |rows| column(rows, "mean_response").into_iter().map(f64::ln).sum::<f64>();
    let expected = ((log_sum(on_12) - log_sum(on_10)) / 12.0).exp();
    assert!((number(&rows[0], "ratio") - expected).abs() < 1e-12);

    let rows = sandbox.json("compare out --across processors --baseline 20.0");
    assert_eq!(column(&rows, "processors"), [10.0, 10.0, 12.0, 12.0]);
    assert!(rows.iter().all(|row| row["verdict"] == "worse"));
    sandbox.fails("compare out --across processors --baseline easy", &["10, 12 and 20"]);
    sandbox.fails("compare out --across load", &["no two scenarios", "try `processors`"]);
}

#[test]
fn a_cluster_that_is_too_small_for_some_jobs_meets_the_rest_and_is_incomplete() {
    let sandbox = with_trace("'fcfs'", "window = 30\nprocessors = [10, 8]", 100);
    let runs = sandbox.runs("out");
    for (whole, small) in runs[..12].iter().zip(&runs[12..]) {
        assert_eq!(number(small, "jobs") + number(small, "dropped"), 30.0);
        assert_eq!(small["dropped"] == 0, small["cpu_used"] == whole["cpu_used"]);
    }
    assert_eq!(sandbox.json("compare out --across processors")[0]["verdict"], "incomplete");
    sandbox.edit("sweep.toml", "window = 30", "window = 1");
    sandbox.fails("run sweep.toml", &["only jobs that are wider"]);
}

#[test]
fn a_whole_trace_gets_a_plain_verdict_and_is_paired_with_each_draw_of_its_failures() {
    let sandbox = with_trace("'easy'", "processors = [10, 20]\nlink_rate = [0, 50]", 7);
    let rows = sandbox.json("compare out --across processors");
    assert_eq!(column(&rows, "pairs"), [1.0, 12.0]);
    assert!(rows[0]["verdict"] == "better" && rows[0]["p_value"].is_null());
    let rows = sandbox.json("compare out --across link_rate");
    assert_eq!(column(&rows, "pairs"), [12.0, 12.0]);
    assert_eq!(rows[0]["verdict"], "worse");
}

#[test]
fn a_series_without_the_first_value_has_its_own_baseline() {
    let keys = "window = 30\nprocessors = [10, 12]\n\
        [[scenarios]]\ntrace = 'jobs.swf'\nwindow = 20\nprocessors = [15, 18]";
    let sandbox = with_trace("'easy'", keys, 7);
    assert_eq!(column(&sandbox.json("compare out --across processors"), "baseline"), [10.0, 15.0]);
    let printed = sandbox.ok("compare out --across processors --baseline 12").stdout;
    assert!(printed.contains("Left out: 2 scenarios"), "{printed}");
}

#[test]
fn a_key_that_changes_the_instances_is_refused() {
    let sandbox = Sandbox::after_a_run(
        "study = 'grid'\nalgorithms = ['easy']\ninstances = 2\n\
         [[scenarios]]\njob_count = [20, 30]\nprocessors = [16, 32]",
    );
    for key in ["job_count", "processors"] {
        for command in ["compare", "report"] {
            sandbox.fails(&format!("{command} out --across {key}"), &["changes the instances"]);
        }
    }
}

#[test]
fn a_report_of_one_algorithm_compares_its_conditions_unasked() {
    let sandbox = with_trace("'easy'", "window = 30\nprocessors = [10, 20]", 7);
    assert!(sandbox.ok("compare out").stdout.contains("--across"));
    sandbox.ok("report out");
    let page = sandbox.read("out/report/index.html");
    assert!(page.contains("are: 1 better") && !page.contains("nothing to compare"), "{page}");
    let printed = sandbox.ok("compare out --across processors --format csv").stdout;
    assert_eq!(sandbox.read("out/report/tables/across-processors.csv"), printed);
    assert!(sandbox.read("out/report/methods.tex").contains("To compare conditions"));
    sandbox.ok("paper out/report/paper.toml --out again");
}

#[test]
fn a_paper_takes_the_key_in_its_file_or_as_a_flag() {
    let sandbox = with_trace("'fcfs', 'easy'", "window = 30\nprocessors = [10, 12, 20]", 7);
    let entries = "[[table]]\nkind = 'verdicts'\n[[table]]\nkind = 'ranking'\n\
        [[figure]]\nkind = 'heatmap'\n[[figure]]\nkind = 'trend'\nx = 'processors'";
    sandbox.write(
        "a.toml",
        format!("results = 'out'\nacross = 'processors'\nbaseline = 10\n{entries}"),
    );
    sandbox.write("b.toml", format!("results = 'out'\nbaseline = 'fcfs'\n{entries}"));
    sandbox.ok("paper a.toml");
    sandbox.ok("paper b.toml --across processors");
    let printed = sandbox.ok("compare out --across processors --format csv").stdout;
    for folder in ["a", "b"] {
        assert_eq!(sandbox.read(&format!("{folder}/verdicts.csv")), printed);
        assert!(sandbox.read(&format!("{folder}/trend.svg")).contains("10\u{a0}processors"));
    }
    sandbox.write("c.toml", "results = 'out'\n[[table]]\nkind = 'tests'\nacross = 'window'");
    sandbox.fails("paper c.toml", &["line 4", "no two scenarios"]);
}

#[test]
fn a_scenario_that_leaves_the_key_out_is_a_baseline_and_a_load_is_said_to_scale() {
    let keys = "load = 0.8\n[[scenarios]]\ntrace = 'jobs.swf'\nload = 0.8\nprocessors = 20";
    let sandbox = with_trace("'fcfs'", keys, 7);
    let printed = sandbox.ok("compare out --across processors --baseline none").stdout;
    assert!(printed.contains("This compares at equal load"), "{printed}");
    sandbox.ok("report out");
    assert!(sandbox.read("out/report/index.html").contains("processors (10 or 20)"));

    sandbox.write("sites.csv", "processors\n10\n10\n");
    sandbox.edit("sweep.toml", "processors = 20", "sites_file = 'sites.csv'");
    sandbox.ok("run sweep.toml --out sites");
    assert_eq!(sandbox.json("compare sites --across sites_file").len(), 1);
}
