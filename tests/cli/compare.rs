//! `compare`, `replay` and `verify`.

use std::fs;

use serde_json::json;

use crate::sandbox::{Sandbox, number};

const TEXT: &str = "study = 'mapping'\ninstances = 120\nbaseline = 'mct'\n\
    algorithms = ['olb', 'mct', 'kpb(percent=100)', 'met']\n\
    [[scenarios]]\ntasks = 60\nmachines = 6\nconsistency = ['consistent', 'inconsistent']";

fn finished() -> Sandbox {
    let sandbox = Sandbox::with_experiment(TEXT);
    sandbox.ok("run sweep.toml --out out");
    sandbox
}

#[test]
fn compare_gives_the_paired_ratio_and_verdict_of_each_scenario() {
    let sandbox = finished();
    let (rows, runs) = (sandbox.json("compare out"), sandbox.runs("out"));
    let logs = (0..120)
        .map(|at| (number(&runs[at], "makespan") / number(&runs[120 + at], "makespan")).ln());
    assert!((number(&rows[0], "ratio") / (logs.sum::<f64>() / 120.0).exp() - 1.0).abs() < 1e-12);
    let picked = |at: usize| {
        json!(["algorithm", "baseline", "pairs", "ties", "verdict"].map(|it| &rows[at][it]))
    };
    assert_eq!(
        [picked(0), picked(1)],
        [
            json!(["olb", "mct", 120, 0, "worse"]),
            json!(["kpb(percent=100)", "mct", 120, 120, "unresolved"])
        ]
    );
    assert_eq!(rows.len(), 6);
    assert!(!rows[0].contains_key("difference"));
}

#[test]
fn compare_follows_the_metrics_direction_and_scale() {
    let sandbox = finished();
    let (makespan, throughput) =
        (&sandbox.json("compare out")[0], &sandbox.json("compare out --metric throughput")[0]);
    assert_eq!(
        json!([makespan["losses"], makespan["verdict"]]),
        json!([throughput["losses"], throughput["verdict"]])
    );
    let gap = &sandbox.json("compare out --metric gap --baseline olb")[0];
    assert!(
        number(gap, "difference_high") < 0.0
            && gap["verdict"] == "better"
            && !gap.contains_key("ratio")
    );
    sandbox.fails("compare out --metric makespam", &["did you mean `makespan`?"]);
    sandbox.fails("compare out --metric lower_bound", &["describes the instance"]);
}

#[test]
fn compare_says_when_a_verdict_changes_sign() {
    let said = finished().ok("compare out --baseline olb").stdout;
    assert!(said.contains("met changes sign between scenarios"), "{said}");
}

#[test]
fn a_missing_unfinished_or_damaged_folder_says_what_to_run() {
    let sandbox = finished();
    sandbox.ok("run sweep.toml --out half --shard 0/2");
    let mut bytes = fs::read(sandbox.path("out/runs.parquet")).unwrap();
    bytes[5000] ^= 1;
    sandbox.write("out/runs.parquet", bytes);
    for command in ["compare", "report", "verify", "replay"] {
        sandbox.fails(&format!("{command} none"), &["does not exist", "gridsweep run"]);
        sandbox.fails(&format!("{command} half"), &["no finished", "gridsweep run"]);
        sandbox
            .fails(&format!("{command} out"), &["damaged", "gridsweep run sweep.toml --out out"]);
    }
    sandbox.ok("run sweep.toml --out out");
    sandbox.ok("compare out");
}

#[test]
fn replay_finds_the_worst_instance_and_writes_its_matrix_for_map() {
    let sandbox = finished();
    let runs = sandbox.runs("out");
    let ratio = |at: &usize| number(&runs[*at], "makespan") / number(&runs[at + 120], "makespan");
    let worst = (0..120).chain(480..600).max_by(|a, b| ratio(a).total_cmp(&ratio(b))).unwrap();
    let replayed = sandbox.json("replay out --worst olb --matrix worst.csv");
    assert_eq!(
        [&replayed[0]["makespan"], &replayed[1]["makespan"]],
        [&runs[worst]["makespan"], &runs[worst + 120]["makespan"]]
    );
    let mapped = &sandbox.json("map worst.csv -a olb")[0];
    assert_eq!(
        [&mapped["makespan"], &mapped["assignment"]],
        [&replayed[0]["makespan"], &replayed[0]["assignment"]]
    );
    assert_eq!(
        sandbox.json("replay out --scenario i-hihi-60x6 --instance 7 -a mct")[0]["gap"],
        runs[607]["gap"]
    );
    sandbox.fails("replay out --scenario i-hihi-60x6 --instance 120", &["0 to 119"]);
}

#[test]
fn verify_notices_other_rows_and_other_inputs() {
    let sandbox = Sandbox::with_experiment(&format!("{TEXT}\n[[scenarios]]\nfile = 'times.csv'"));
    sandbox.write("times.csv", "1.5,2\n3,4\n");
    sandbox.ok("run sweep.toml --out results/out --instances 5");
    assert!(sandbox.ok("verify results/out --sample 9999").stdout.contains("44 rows of 44"));
    sandbox.edit("results/out/provenance.json", "\"seed\": 1", "\"seed\": 2");
    sandbox.fails("verify results/out", &["was stored as", "rows differ"]);
    sandbox.edit("times.csv", "1.5", "2.5");
    sandbox.fails("verify results/out", &["times.csv is missing or has changed"]);
}

#[test]
fn copies_of_one_instance_count_as_one() {
    let sandbox = Sandbox::with_experiment(
        "study = 'share'\ninstances = 20\nalgorithms = ['stride', 'wrr', 'lottery']\n\
         [[scenarios]]\nweights = 'zipf'\nclients = 10",
    );
    sandbox.ok("run sweep.toml --out out");
    assert_eq!(sandbox.runs("out").len(), 3 * 20);
    let rows = sandbox.json("compare out");
    assert_eq!((&rows[0]["pairs"], &rows[0]["verdict"]), (&1.into(), &"worse".into()));
    assert_eq!(rows[1]["pairs"], 20);
    sandbox.ok("report out");
    assert!(sandbox.read("out/report/methods.tex").contains("on 1 fixed instance"));
    let more = sandbox.ok("run sweep.toml --out out --instances 21");
    assert!(more.stderr.contains("the report is of the earlier rows"));
}

#[test]
fn a_policy_that_leaves_jobs_out_is_incomplete_and_cannot_lead() {
    let sandbox = Sandbox::with_experiment(
        "study = 'grid'\ninstances = 5\nalgorithms = ['hybrid', 'easy']\n\
         [[scenarios]]\njob_count = 300\nsites = 4\nsoftware_share = 0.5",
    );
    let last = &sandbox.json("run sweep.toml --out out")[1];
    assert_eq!(json!([last["algorithm"], last["rank"]]), json!(["easy", null]));
    for flags in ["", "--metric makespan", "--overall"] {
        assert_eq!(sandbox.json(&format!("compare out {flags}"))[0]["verdict"], "incomplete");
    }
}

#[test]
fn a_search_is_no_better_than_an_optimal_plan_for_summing_in_another_order() {
    let sandbox = Sandbox::with_experiment(
        "study = 'mapping'\nalgorithms = ['min-min', 'tabu(evaluations=500)']\n\
         [[scenarios]]\nfile = 'times.csv'\nrepeats = 420",
    );
    sandbox.write("times.csv", "1.9,1.8\n1.2,3.7\n2.9,1.3\n1.2,1.3\n");
    sandbox.ok("run sweep.toml --out out");
    let row = &sandbox.json("compare out")[0];
    assert_eq!(json!([row["ratio"], row["wins"], row["verdict"]]), json!([1.0, 0, "equivalent"]));
}

#[test]
fn a_suite_of_files_has_plain_verdicts_and_one_test_overall() {
    let sandbox = Sandbox::with_experiment(
        "study = 'mapping'\nalgorithms = ['mct', 'met']\n[[scenarios]]\nfile = '*.csv'",
    );
    for file in 1..=8 {
        sandbox.write(&format!("{file}.csv"), format!("10,1{file}\n10,1{file}\n"));
    }
    assert!(!sandbox.ok("run sweep.toml --out out").stderr.contains("takes at least"));
    let by_file = sandbox.json("compare out");
    assert!(by_file.iter().all(|row| row["verdict"] == "worse" && row["p_value"].is_null()));
    let overall = sandbox.json("compare out --overall");
    assert!(overall.len() == 1 && overall[0].keys().eq(by_file[0].keys()));
    assert_eq!(json!([overall[0]["pairs"], overall[0]["p_value"]]), json!([8, 2.0 / 256.0]));
}

#[test]
fn run_says_beforehand_how_many_instances_a_verdict_takes() {
    let said = Sandbox::with_experiment(TEXT).ok("run sweep.toml --instances 5").stderr;
    let advice = said.find("Use `--instances 8` or more").expect(&said);
    assert!(advice < said.find("computing").unwrap());
}

#[test]
fn no_leader_is_named_while_a_rival_has_no_figure() {
    let sandbox = Sandbox::with_experiment(
        "study = 'mapping'\ninstances = 3\nbound = false\nalgorithms = ['olb', 'mct']\n\
         [[scenarios]]\ntasks = 8",
    );
    sandbox.ok("run sweep.toml --out out");
    assert!(sandbox.ok("compare out --metric gap").stdout.contains("No leader is named"));
}

/// SciPy gives this p-value for the changes rounded to nine digits, and 0.045 for them as they are.
#[test]
fn changes_that_differ_only_by_rounding_share_a_rank() {
    let sandbox = Sandbox::with_experiment(
        "study = 'share'\nseed = 124\ninstances = 12\nalgorithms = ['stride', 'vtrr']\n\
         [[scenarios]]\nclients = 5\ntotal_weight = 20",
    );
    sandbox.ok("run sweep.toml --out out");
    let row = &sandbox.json("compare out --metric max_error")[0];
    assert_eq!(json!([row["p_value"], row["verdict"]]), json!([53.0 / 1024.0, "unresolved"]));
}
