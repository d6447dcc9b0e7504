//! `import`, and what the other commands make of its folders.

use serde_json::{Value, json};

use crate::sandbox::{Row, Sandbox};

const LONG: &str = "import runs.csv --out out --algorithm method --instance seed";
const WIDE: &str = "import runs.csv --out out --instance seed --minimize time";

fn with_table(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("runs.csv", text);
    sandbox
}

/// A row for each of the `names` on each seed of each count of tasks. Later names are slower.
fn long_table(names: &[&str], scenarios: &[(u32, std::ops::Range<u32>)]) -> String {
    let mut text = "method,seed,tasks,time,rate\n".to_owned();
    for (tasks, seeds) in scenarios {
        for seed in seeds.clone() {
            for (place, name) in (0..).zip(names) {
                let time = tasks + seed * 7 % 11 + place * (3 + seed % 5);
                text += &format!("\"{name}\",{seed},{tasks},{time},{}\n", 1.0 / f64::from(time));
            }
        }
    }
    text
}

fn column(rows: &[Row], name: &str) -> Value {
    rows.iter().map(|row| row[name].clone()).collect()
}

fn save_runs_as_csv(sandbox: &Sandbox) {
    let rows = sandbox.table("out/runs.parquet");
    let mut writer = csv::Writer::from_path(sandbox.path("runs.csv")).unwrap();
    writer.write_record(rows[0].keys()).unwrap();
    for row in &rows {
        let cell = |value: &Value| match value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        writer.write_record(row.values().map(cell)).unwrap();
    }
}

// This holds for each study's primary metric, and for `elapsed_ns`. Other verdicts may differ, since
// a table does not say how a metric is compared, which jobs it covers, or that an instance is fixed.
#[test]
fn a_runs_table_gives_the_same_verdicts_to_the_last_digit() {
    let sandbox = Sandbox::after_a_run(
        r#"study = "mapping"
           instances = 30
           algorithms = ["min-min", "kpb(percent=50)", "sufferage"]
           [[scenarios]]
           tasks = [20, 40]
           machines = 4
           estimate_error = [0.1, 0.3]"#,
    );
    save_runs_as_csv(&sandbox);
    let columns = "--algorithm algorithm --instance instance --minimize makespan,elapsed_ns \
                   --maximize utilization";
    let keys = "--scenario tasks,estimate_error --independent tasks";
    sandbox.ok(&format!("import runs.csv --out labels --scenario scenario {columns}"));
    sandbox.ok(&format!("import runs.csv --out keys {keys} {columns}"));
    sandbox.ok(&format!("import out/runs.parquet --out parquet {keys} {columns}"));

    let verdicts = |folder: &str, question: &str| {
        let mut rows = sandbox.json(&format!("compare {folder} {question}"));
        for row in &mut rows {
            row.remove("scenario");
        }
        rows
    };
    assert_eq!(sandbox.json("compare labels"), sandbox.json("compare out"));
    for question in [
        "",
        "--overall",
        "--metric elapsed_ns --overall",
        "--metric utilization --baseline 'kpb(percent=50)'",
        "--across estimate_error",
    ] {
        assert_eq!(verdicts("keys", question), verdicts("out", question), "{question}");
        assert_eq!(verdicts("parquet", question), verdicts("out", question), "{question}");
    }
}

#[test]
fn a_table_is_read_as_a_spreadsheet_saves_it_and_in_any_order() {
    let plain = with_table("seed,load,A,B\n2,0.5,1.5,2\n10,0.5,3,4.25\nx,0.5,5,6\n");
    plain.ok(&format!("{WIDE} --scenario load"));
    let saved = with_table(
        "Our runs;;\r\n\r\nSeed;LOAD;A;B;remark\r\nx;0,50;5;6;slow\r\n;;;;\r\n10;0,5;3;4,25;\r\n\
         Seed;LOAD;A;B;remark\r\n2;0,5;1,5;2;\r\n",
    );
    let printed = saved.ok(&format!("{WIDE} --scenario load")).stderr;
    assert!(printed.contains("columns not used: `remark`"), "{printed}");
    assert!(printed.contains("assumed that rows with one value of `Seed`"), "{printed}");
    let rows = saved.table("out/runs.parquet");
    assert_eq!(rows, plain.table("out/runs.parquet"));
    assert_eq!(column(&rows, "instance_name"), json!(["2", "10", "x", "2", "10", "x"]));
    assert_eq!(column(&rows, "time"), json!([1.5, 3.0, 5.0, 2.0, 4.25, 6.0]));
}

#[test]
fn the_first_metric_written_is_the_primary_one() {
    let sandbox = with_table(&long_table(&["a", "b"], &[(10, 0..12)]));
    for (flags, primary) in [
        ("--maximize rate --minimize time,tasks", "rate"),
        ("--minimize time --maximize rate", "time"),
    ] {
        sandbox.ok(&format!("{LONG} {flags} --baseline b"));
        let row = &sandbox.json("compare out")[0];
        assert_eq!([&row["metric"], &row["baseline"], &row["verdict"]], [primary, "b", "better"]);
    }
}

#[test]
fn a_table_that_is_in_doubt_is_refused_and_leaves_no_folder() {
    let long = &*format!("{LONG} --minimize time");
    for (table, command, cause) in [
        ("method,seed,time\na,1,2\nb,1,3\na,1,2\n", long, "line 4: it repeats line 2"),
        ("seed,a,b\n1,2,3\n1,4,5\n", WIDE, "line 3: it repeats line 2"),
        ("Runs\nmethod,seed,tine\na,1,2\n", long, "line 2: unknown column `time`; did you mean"),
        ("method,seed,Time,TIME\na,1,2,3\n", long, "columns 3 and 4 could both be `time`"),
        ("method,seed,time\na,1,2\nb,1,inf\n", long, "line 3: `time` is `inf`"),
        ("method,seed,time\na,1,2,5\n", long, "line 2: 4 values under 3 headings"),
        ("method,seed,time\na,1,\"1,234\"\n", long, "decimals or thousands"),
        ("method,seed,time\na,1,2\n,2,3\n", long, "line 3: `method` is empty"),
        ("method,seed,time\nga,1,2\nGA,2,3\n", long, "line 3: `ga` and `GA` differ only in"),
        ("method,seed,time\na,1,2\nb,2,3\n", long, "nothing is paired"),
        ("method,seed,time\na,1,\nb,1,\n", long, "no row has a value of `time`"),
        ("method,seed,time\n", long, "no row under the headings"),
        ("seed,a,b\n1,2,3\n2,4,crashed\n", WIDE, "line 3: `b` is `crashed`"),
        ("seed,a,b\n1,2,3\nMean,2,3\n", WIDE, "line 3: `Mean` looks like a summary"),
        ("seed,a,Total\n1,2,2\n", WIDE, "line 1: `Total` looks like a summary"),
        ("seed,a,a\n1,2,2\n", WIDE, "two columns are headed `a`"),
        ("seed,a\n1,2\n", &format!("{WIDE} --maximize rate"), "only one metric"),
        ("seed,a\n1,2\n", &format!("{WIDE} --baseline z"), "unknown algorithm `z`"),
        ("seed,a\n1,2\n", &format!("{WIDE} --independent a"), "columns of --scenario"),
        ("seed,a\n1,2\n", &format!("{WIDE} --sheet one"), "not an .xlsx workbook"),
        ("method,seed,time\na,1,2\n", LONG, "give --minimize or --maximize"),
    ] {
        let sandbox = with_table(table);
        sandbox.fails(command, &[cause]);
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn an_algorithm_gains_nothing_by_a_missing_value() {
    let sandbox = with_table(
        "method,seed,time,cost,status,message\n\
         base,1,5,5,ok,\nbase,2,6,6,ok,\n\
         absent,1,1,1,ok,\n\
         empty,1,1,1,ok,\nempty,2,NaN,1,ok,\n\
         failed,1,1,1,ok,\nfailed,2,,,panic,it fell over\n\
         unpriced,1,1,1,ok,\nunpriced,2,1,,timeout,\n",
    );
    let printed = sandbox.ok(&format!("{LONG} --minimize time,cost")).stderr;
    for note in ["3 missing results", "`cost` has empty cells", "`timeout` on line 10"] {
        assert!(printed.contains(note), "{printed}");
    }
    let mut failed = sandbox.table("out/runs.parquet");
    failed.retain(|row| row["status"] != "ok");
    assert_eq!(column(&failed, "status"), json!(["missing", "missing", "panic"]));
    assert_eq!(failed[2]["message"], "it fell over");
    let verdicts =
        |metric| column(&sandbox.json(&format!("compare out --metric {metric}")), "verdict");
    assert_eq!(verdicts("time"), json!(["incomplete", "incomplete", "incomplete", "unresolved"]));
    assert_eq!(verdicts("cost"), json!(vec!["incomplete"; 4]));
    assert!(sandbox.ok("status out").stdout.contains("7 done, 3 failed, 0 missing"));
}

#[test]
fn scenarios_share_the_instances_that_have_one_name() {
    let scenarios = [(10, 0..20), (20, 10..30), (30, 100..105)];
    let sandbox = with_table(&long_table(&["a", "b"], &scenarios));
    let pairs = |flags: &str| {
        sandbox.ok(&format!("{LONG} --minimize time --scenario tasks {flags}"));
        assert_eq!(column(&sandbox.json("compare out"), "pairs"), json!([20, 20, 5]));
        sandbox.fails("compare out --across tasks", &["not paired"]);
        sandbox.json("compare out --overall")[0]["pairs"].clone()
    };
    assert_eq!(pairs(""), 35);
    assert_eq!(pairs("--independent tasks"), 45);
}

#[test]
fn a_metric_that_is_not_always_positive_is_compared_by_difference() {
    let sandbox = with_table("seed,a,b\n1,0,1\n2,-2,1\n");
    sandbox.ok(WIDE);
    assert_eq!(sandbox.json("compare out")[0]["difference"], 2.0);
}

#[test]
fn columns_may_have_the_names_that_the_runs_table_uses() {
    let sandbox = with_table("seed,instance,a,b\n1,x,1,2\n1,y,1,2\n");
    sandbox.ok("import runs.csv --out out --instance seed --scenario instance --minimize status");
    let rows = sandbox.table("out/runs.parquet");
    assert_eq!(column(&rows, "instance_"), json!(["x", "x", "y", "y"]));
    assert_eq!(column(&rows, "status_"), json!([1.0, 2.0, 1.0, 2.0]));
}

#[test]
fn a_report_keeps_names_as_text_and_claims_nothing_of_the_rows() {
    let names = ["My PSO (w=0.7, c=2", "kpb(percent=50)", "=A1 & 5%"];
    let sandbox = with_table(&long_table(&names, &[(10, 0..4), (20, 0..3)]));
    sandbox.ok(&format!("{LONG} --minimize time --scenario tasks --baseline 'kpb(percent=50)'"));
    sandbox.ok("report out");
    let ranking = sandbox.read("out/report/tables/ranking.tex");
    for name in ["My PSO (w=0.7, c=2", "kpb(percent=50) &", r"=A1 \& 5\%"] {
        assert!(ranking.contains(name), "{ranking}");
    }
    assert!(!ranking.contains("Time is") && !ranking.contains("& Time"), "{ranking}");
    assert!(sandbox.read("out/report/tables/ranking.csv").contains("'=A1 & 5%"));
    assert!(
        sandbox.read("out/report/methods.tex").contains("same seed to be of the same instance")
    );
    let words = sandbox.read("out/report/index.html") + &sandbox.ok("compare out").stdout;
    for claim in ["random inst", "with seed", " study", "SIMD", "window", "--instances", "built-in"]
    {
        assert!(!words.contains(claim), "{claim}");
    }

    sandbox.write(
        "paper.toml",
        "results = 'out'\nbaseline = 'My PSO (w=0.7, c=2'\n[names]\n'=A1 & 5%' = 'Formula'\n\
         [[table]]\nname = 'values'\nkind = 'values'\nalgorithms = ['=A1 & 5%']",
    );
    sandbox.ok("paper paper.toml --out paper");
    assert!(sandbox.read("paper/values.tex").contains("Formula"));
}

#[test]
fn only_the_hashes_are_verified() {
    let sandbox = with_table("seed,a,b\n1,2,3\n");
    sandbox.ok(WIDE);
    let printed = sandbox.ok("verify out");
    assert!(printed.stdout.contains("The hashes hold. No row was recomputed"));
    assert!(printed.stderr.contains("imported"));
    sandbox.fails("replay out", &["imported"]);
    sandbox.write("out/summary.parquet", "changed");
    sandbox.fails("verify out", &["damaged", "import runs.csv again"]);
}

#[test]
fn neither_an_import_nor_a_run_loses_earlier_tables() {
    let sandbox = Sandbox::after_a_run(
        "study = 'mapping'\ninstances = 2\nalgorithms = ['olb']\n[[scenarios]]\ntasks = 8",
    );
    let of_run = sandbox.runs("out");
    sandbox.write("runs.csv", "seed,a,b\n1,2,3\n");
    sandbox.ok(WIDE);
    sandbox.ok(WIDE);
    let status = sandbox.ok("status out");
    assert!(status.stdout.contains("Tables: current") && status.stderr.is_empty());
    sandbox.write("runs.csv", "seed,a,b\n1,2,4\n");
    sandbox.ok(WIDE);
    sandbox.ok("clean out");
    sandbox.ok("run sweep.toml --out out");

    let times = |folder| column(&sandbox.table(&format!("out/{folder}/runs.parquet")), "time");
    assert_eq!(sandbox.runs("out/previous/1"), of_run);
    assert_eq!([times("previous/2"), times("previous/3")], [json!([2.0, 3.0]), json!([2.0, 4.0])]);
    assert_eq!(sandbox.runs("out"), of_run);
}

#[test]
fn two_imports_are_combined_only_if_they_have_the_same_instances() {
    let sandbox = with_table("seed,a\n1,2\n2,3\n");
    sandbox.ok(WIDE);
    sandbox
        .write("paper.toml", "results = ['out', 'more']\n[[table]]\nname = 't'\nkind = 'values'");
    let import_more = |table: &str| {
        sandbox.write("more.csv", table);
        sandbox.ok("import more.csv --out more --instance seed --minimize time");
    };
    import_more("seed,b\n2,6\n1,4\n");
    sandbox.ok("paper paper.toml --out paper");
    import_more("seed,b\n2,6\n3,4\n");
    sandbox.fails("paper paper.toml --out paper", &["other instances"]);
}

#[test]
fn a_damaged_parquet_footer_is_an_error_and_no_panic() {
    let sandbox = Sandbox::new();
    // The footer's schema has a logical type whose flag is stored as a number.
    let footer = b"\x29\x1c\xac\xac\x25\x00\x00\x00\x00\x00";
    let length = (footer.len() as u32).to_le_bytes();
    sandbox.write("runs.csv", [&b"PAR1"[..], footer, &length, b"PAR1"].concat());
    sandbox.fails(WIDE, &["runs.csv", "footer is damaged"]);
}
