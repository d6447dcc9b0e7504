//! Experiment files, the tables that `run` makes of them, `init` and `list`.

use serde_json::json;

use crate::sandbox::{Sandbox, number};

pub const SMALL: &str = r#"
study = "mapping"
seed = 1
instances = 6
algorithms = ["min-min", "kpb(percent=[20, 50])", "sufferage-single"]

[[scenarios]]
tasks = 40
machines = 5
consistency = ["consistent", "inconsistent"]
"#;

#[test]
fn runs_has_exactly_the_experiments_rows_in_order() {
    let sandbox = Sandbox::with_experiment(SMALL);
    let table = sandbox.ok("run sweep.toml").stdout;
    assert!(
        table.contains("makespan against min-min") && table.contains("kpb(percent=50)"),
        "{table}"
    );
    let rows = sandbox.table("results/sweep/runs.parquet");
    assert_eq!(rows.len(), 2 * 4 * 6);
    let picked =
        ["scenario", "tasks", "consistency", "noise", "instance", "algorithm", "status", "message"];
    assert_eq!(
        json!(picked.map(|column| &rows[24 + 6 + 2][column])),
        json!(["i-hihi-40x5", 40, "inconsistent", null, 2, "kpb(percent=20)", "ok", null])
    );
    // Paired: every algorithm met the same instance.
    assert_eq!(rows[2]["lower_bound"], rows[6 + 2]["lower_bound"]);
    assert_ne!(rows[2]["lower_bound"], rows[3]["lower_bound"]);
    assert!(rows.iter().all(|row| number(row, "gap") >= 0.0 && row["elapsed_ns"].is_i64()));
}

#[test]
fn summary_describes_each_column_of_runs() {
    let sandbox = Sandbox::with_experiment(SMALL);
    sandbox.ok("run sweep.toml --out out");
    let mut makespans: Vec<f64> =
        sandbox.runs("out")[..6].iter().map(|it| number(it, "makespan")).collect();
    makespans.sort_by(f64::total_cmp);
    let summary = &sandbox.table("out/summary.parquet")[0];
    assert_eq!(
        json!([summary["algorithm"], summary["metric"], summary["count"]]),
        json!(["min-min", "makespan", 6])
    );
    assert_eq!([number(summary, "min"), number(summary, "max")], [makespans[0], makespans[5]]);
    assert!((number(summary, "mean") * 6.0 / makespans.iter().sum::<f64>() - 1.0).abs() < 1e-12);
    assert!(number(summary, "mean_low") < number(summary, "mean"));
}

#[test]
fn file_scenarios_are_relative_to_the_experiment_and_never_share_a_label() {
    let sandbox = Sandbox::new();
    sandbox.write("my [files]/a/times.csv", "1.5,2\n3,4\n");
    sandbox.write("my [files]/b/times.csv", "5.5,2\n3,4\n");
    let text =
        "study = 'mapping'\nalgorithms = ['met']\n[[scenarios]]\nfile = '*/times.csv'\nrepeats = 3";
    sandbox.write("my [files]/sweep.toml", text);
    sandbox.ok("run 'my [files]/sweep.toml' --out out");
    let found: Vec<_> =
        sandbox.runs("out").iter().map(|it| json!([it["scenario"], it["makespan"]])).collect();
    assert_eq!(found, [json!(["file=a/times.csv", 4.5]), json!(["file=b/times.csv", 3.0])]);
}

#[test]
fn a_bad_experiment_is_refused_before_any_work() {
    let axis: Vec<usize> = (1..=400).collect();
    let too_many = format!("tasks = {axis:?}\nmachines = {axis:?}");
    for (from, to, parts) in [
        ("seed", "sead", ["sweep.toml: line 3", "did you mean `seed`?"]),
        ("machines = 5", "machnes = 5", ["line 9", "did you mean `machines`?"]),
        ("machines = 5", "machines = 0", ["line 9", "`machines` must be a whole number from 1"]),
        ("machines = 5", "machines = []", ["line 9", "at least one item"]),
        ("machines = 5", "instances = 5", ["line 9", "move it above"]),
        ("machines = 5", "repeats = 5", ["line 7", "`repeats` is for"]),
        ("machines = 5", "file = 'no*'", ["line 9", "no file matches"]),
        ("machines = 5", "file = '.'", ["line 9", "is a folder"]),
        ("tasks = 40", "tasks = ", ["line 8", "not TOML"]),
        ("\"min-min\"", "\"min_mim\"", ["line 5", "did you mean `min-min`?"]),
        ("percent=", "pecrent=", ["line 5", "did you mean `percent`?"]),
        ("seed = 1", "baseline = 'olb'", ["line 3", "not under `algorithms`"]),
        ("\"mapping\"", "\"maping\"", ["line 2", "did you mean `mapping`?"]),
        ("tasks = 40\nmachines = 5", "tasks = 100000\nmachines = 5000", ["line 7", "2^28"]),
        ("tasks = 40\nmachines = 5", &too_many, ["320000 scenarios", "100,000"]),
    ] {
        let sandbox = Sandbox::with_experiment(SMALL);
        sandbox.edit("sweep.toml", from, to);
        sandbox.fails("run sweep.toml", &parts);
        assert!(!sandbox.path("results").exists());
    }
    Sandbox::new().fails("run brown", &["did you mean `braun`?"]);
}

#[test]
fn init_writes_every_built_in_as_a_valid_experiment_and_never_overwrites() {
    let sandbox = Sandbox::new();
    for item in sandbox.json("list").iter().filter(|item| item["kind"] == "experiment") {
        let name = item["name"].as_str().unwrap();
        sandbox.ok(&format!("init {name}.toml --from {name}"));
        // With one instance, the last of very many shards owns nothing, so nothing is run.
        let checked = sandbox.ok(&format!("run {name}.toml --instances 1 --shard 9999/10000"));
        assert!(checked.stderr.contains("0 rows"), "{}", checked.stderr);
    }
    sandbox.ok("init listed.toml --python --from grid-failures");
    assert!(sandbox.read("listed.toml").contains("algorithms = [\"easy(order=mine)\", \"easy\", "));
    sandbox.write("mine.toml", "precious");
    sandbox.fails("init mine.toml", &["exists already"]);
    assert_eq!(sandbox.read("mine.toml"), "precious");
}

#[test]
fn the_docs_name_everything_that_list_does() {
    let sandbox = Sandbox::new();
    for study in sandbox.json("list").iter().filter(|item| item["kind"] == "study") {
        let study = study["name"].as_str().unwrap();
        let docs = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap();
        let pages = docs.map(|entry| entry.unwrap().path());
        let is_its_own = |name: &str| name.starts_with(study) || name == "formulas.md";
        let pages = pages.filter(|path| is_its_own(path.file_name().unwrap().to_str().unwrap()));
        let text: String = pages.map(|path| std::fs::read_to_string(path).unwrap()).collect();
        for item in
            sandbox.json(&format!("list {study}")).iter().filter(|it| it["name"] != "elapsed_ns")
        {
            let name = item["name"].as_str().unwrap();
            let forms = [
                format!("`{name}`"),
                format!("`{name}("),
                format!("{name}="),
                format!("`{name} ="),
            ];
            assert!(forms.iter().any(|form| text.contains(form)), "the {study} docs lack `{name}`");
        }
    }
}

#[test]
fn a_default_that_other_keys_imply_may_be_spelled_out() {
    for (study, size, spelled) in [
        ("'grid'\nalgorithms = ['easy']", "job_count = 50", "load = 0.7\nprocessors = 256"),
        ("'share'\nalgorithms = ['wrr']", "clients = 10", "total_weight = 320"),
    ] {
        let sandbox = Sandbox::with_experiment(&format!(
            "study = {study}\ninstances = 2\n\
             [[scenarios]]\n{size}\n[[scenarios]]\n{size}\n{spelled}"
        ));
        sandbox.ok("run sweep.toml --out out");
        assert_eq!(sandbox.runs("out").len(), 2);
    }
}

#[test]
fn a_list_of_weights_is_not_taken_for_an_axis() {
    Sandbox::with_experiment(
        "study = 'share'\nalgorithms = ['wrr']\n[[scenarios]]\nweight_list = [3, 2, 1]",
    )
    .fails("run sweep.toml", &["line 4", "in quotes", "\"3,2,1\""]);
}
