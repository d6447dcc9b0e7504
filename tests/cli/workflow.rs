//! `workflow`, and the workflow study in a sweep.

use serde_json::json;

use crate::sandbox::{Row, Sandbox, assert_near, expected, number, public};

/// One task sends 6 to each of two others.
const TIMES: &str = "task,m0,m1,m2\nsplit,2,90,90\nleft,90,3,90\nright,90,90,5\n";
const EDGES: &str = "from,to,data\nsplit,left,6\nsplit,right,6\n";
const TABLES: &str = "workflow --times times.csv --edges edges.csv -a heft";

fn with_tables(times: &str, edges: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("times.csv", times);
    sandbox.write("edges.csv", edges);
    sandbox
}

/// A schedule as task:machine:start, counted from 1.
fn spelled(row: &Row) -> String {
    let slot = |slot: &serde_json::Value| {
        let [task, machine, start] =
            ["task", "machine", "start"].map(|it| slot[it].as_f64().unwrap());
        format!("{}:{}:{start}", task + 1.0, machine + 1.0)
    };
    Vec::from_iter(row["schedule"].as_array().unwrap().iter().map(slot)).join(" ")
}

#[test]
fn a_small_plan_has_the_metrics_worked_by_hand() {
    let rates = "--set busy_watts=3x10 --set idle_watts=3x1 --set price_per_s=1,2,3";
    let row = with_tables(TIMES, EDGES).json(&format!("{TABLES} {rates}")).remove(0);
    assert_eq!(
        row["schedule"][2],
        json!({"task": 2, "name": "right", "machine": 2, "start": 8.0, "finish": 13.0})
    );
    let metrics = ["makespan", "slr", "speedup", "data_moved", "energy", "cost", "lower_bound"];
    assert_eq!(
        metrics.map(|it| number(&row, it)),
        [13.0, 13.0 / 7.0, 14.0, 12.0, 129.0, 23.0, 13.0]
    );
}

#[test]
fn links_take_their_latency_and_are_shared_under_contention() {
    let sandbox = with_tables(TIMES, EDGES);
    sandbox.write("links.csv", "0,6,2\n1,0,1\n1,1,0\n");
    for (flags, schedule) in [
        ("--bandwidth 2 --latency 1", "1:1:0 2:2:6 3:3:6"),
        ("--bandwidth-file links.csv", "1:1:0 2:2:3 3:3:5"),
        ("--contention", "1:1:0 2:2:14 3:3:14"),
        // Both go at half speed until the first is done, and the second then has 2 left.
        ("--bandwidth-file links.csv --contention", "1:1:0 2:2:4 3:3:6"),
        ("--ccr 0", "1:1:0 2:2:2 3:3:2"),
    ] {
        assert_eq!(spelled(&sandbox.json(&format!("{TABLES} {flags}"))[0]), schedule, "{flags}");
    }
}

#[test]
fn a_matrix_of_bandwidths_is_read_by_its_size_and_its_labels() {
    let sandbox = with_tables(TIMES, EDGES);
    let line = format!("{TABLES} --bandwidth-file links.csv");
    for matrix in [
        ",6,2\n1,,1\n1,1,\n",
        "Links\n,P1,P2,P3\nP1,-,6,2\nP2,1,-,1\nP3,1,1,-\n",
        ";0;1;2\n0;inf;6;2\n1;1;inf;1\n2;1;1;inf\n",
        "M2,M0,M1\n0,1,1\n2,0,6\n1,1,0\n",
        "from,m2,m1,m0\nm1,1,0,1\nm0,2,6,0\nm2,0,1,1\n",
    ] {
        sandbox.write("links.csv", matrix);
        assert_eq!(spelled(&sandbox.json(&line)[0]), "1:1:0 2:2:3 3:3:5", "{matrix}");
    }
    sandbox.write("links.csv", "0,5,5,5\n5,0,5,5\n5,5,0,5\n5,5,5,0\n");
    sandbox.fails(&line, &["4 rows of 4 cells"]);
}

#[test]
fn a_table_of_times_has_machines_and_tasks_and_nothing_else() {
    let reordered = "id,m0,m1,task,m2\n1,2,90,sum,90\n2,90,3,left,90\n3,90,90,right,5\n";
    let row = with_tables(reordered, &EDGES.replace("split", "sum")).json(TABLES).remove(0);
    assert_eq!(spelled(&row), "1:1:0 2:2:8 3:3:8");
    with_tables(&format!("{TIMES}Total,182,183,185\n"), EDGES)
        .fails(TABLES, &["line 5", "summary"]);
    with_tables(&TIMES.replace("m0", "Run time"), EDGES).fails(TABLES, &["is a run time"]);
}

#[test]
fn wrong_estimates_are_replayed_on_the_true_times() {
    let row = with_tables(TIMES, EDGES).json(&format!("{TABLES} --estimate-error 0.1")).remove(0);
    assert_eq!(spelled(&row), "1:1:0 2:2:8 3:3:8");
}

const FORMATS: [&str; 7] = [
    r#"{"workflow": {"jobs": [
        {"name": "a", "runtime": 4, "files": [{"link": "output", "name": "x", "size": 3},
                                              {"link": "output", "name": "y", "size": 5}]},
        {"name": "b", "runtime": 10, "parents": ["a"], "files": [{"link": "input", "name": "y"}]},
        {"name": "c", "runtime": 9, "parents": ["a"], "files": [{"link": "input", "name": "x"}]}
        ]}}"#,
    r#"{"workflow": {"specification": {
        "tasks": [{"id": "a", "name": "same", "children": ["b", "c"], "outputFiles": ["x", "y"]},
                  {"id": "b", "name": "same", "parents": ["a"], "inputFiles": ["y"]},
                  {"id": "c", "name": "same", "parents": ["a"], "inputFiles": ["x", "x"]}],
        "files": [{"id": "x", "sizeInBytes": 3}, {"id": "y", "sizeInBytes": 5}]},
        "execution": {"tasks": [{"id": "c", "runtimeInSeconds": 9},
                                {"id": "b", "runtimeInSeconds": 10},
                                {"id": "a", "runtimeInSeconds": 4}]}}}"#,
    r#"<adag xmlns="http://pegasus.isi.edu/schema/DAX">
        <job id="a" runtime="4"><uses file="x" link="output" size="3"/></job>
        <job id="b" runtime="10"/>
        <job id="c" runtime="9"><uses file="x" link="input" size="99"/></job>
        <child ref="b"><parent ref="a"/></child><child ref="c"><parent ref="a"/></child></adag>"#,
    "digraph G { a [size=\"4e0\"]; b [size=10]; c [size=9];
     a -> b [size=5]; \"a\" -> c [size=3] }",
    "// A comment\ndigraph { edge [Weight=3]; a [Weight=4, Start=7];
     a -> b; a -> c; b [Weight=10] c [Weight=9] }",
    "digraph { a [weight=4] b [weight=10] c [weight=9]
     a -> b a -> c [weight=1] a -> c [weight=2] }",
    "3\n0 4 0\n1 10 1\n0 5\n2 9 1\n0 3\n# A comment\n",
];

#[test]
fn every_format_gives_the_same_schedule() {
    let sandbox = Sandbox::new();
    for text in FORMATS {
        sandbox.write("file", text);
        let row = sandbox.json("workflow file --machines 2 --bandwidth 1 -a heft").remove(0);
        assert_eq!(spelled(&row), "1:1:0 2:1:4 3:2:7", "{text}");
    }
}

#[test]
fn a_faulty_file_is_refused_by_its_cause() {
    let sandbox = Sandbox::new();
    for (text, cause) in [
        ("digraph { node [Weight=1]; z -> a -> b -> c -> a; c -> y }", "`a` -> `b` -> `c` -> `a`"),
        ("digraph { a [Weight=1]; a -> b }", "task `b` has no run time"),
        ("digraph { a [Weight=1]\n a -> }", "line 2"),
        ("graph { a -- b }", "digraph"),
        ("2\n0 1 0\n1 1 1 7\n", "line 3: the edge `7` -> `1`: there is no task `7`"),
        ("5\n0 1 0\n1 1 1 0\n", "states 5 tasks"),
        ("2\r0 0 0\r1 1 1 0\r", "states 2 tasks"),
        (
            &FORMATS[1].replace(r#""c", "runtime"#, r#""b", "runtime"#),
            "`b` has two different run times",
        ),
        ("<adag>\n<job id='a'/></adag>", "line 2: task `a` has no run time"),
        ("<!DOCTYPE a [<!ENTITY e 'x'>]><adag><job id='&e;' runtime='1'/></adag>", "DTD"),
        (
            r#"{"workflow": {"tasks": [{"name": "a", "runtime": 1, "parents": ["q"]}]}}"#,
            "no task `q`",
        ),
        (FORMATS[0], "--bandwidth"),
        (FORMATS[3], "--bandwidth"),
        (TIMES, "--times"),
    ] {
        sandbox.write("file", text);
        sandbox.fails("workflow file --machines 2 -a heft", &[cause]);
    }
    with_tables(TIMES, "from,to\nsplit,lift\n").fails(TABLES, &["edges.csv", "line 2", "`lift`"]);
    with_tables(&TIMES.replace(",3,", ",,"), EDGES)
        .fails(TABLES, &["line 3", "`left` has no run time"]);
    with_tables(TIMES, EDGES).fails(&format!("{TABLES} --speeds 1,2"), &["`speeds` has no effect"]);
}

#[test]
fn repairs_are_counted() {
    let sandbox =
        with_tables(TIMES, "from,to,data\nsplit,left,-6\nsplit,right,-1\nsplit,right,2\n");
    let notes = sandbox.ok(TABLES).stderr;
    assert!(
        notes.contains("2 negative sizes taken as 0") && notes.contains("1 repeated edge"),
        "{notes}"
    );
}

#[test]
fn a_file_has_instances_only_if_something_is_drawn() {
    for (key, rows) in [("", 1), ("heterogeneity = 1", 5), ("speed_spread = 1", 5)] {
        let sandbox = Sandbox::with_experiment(&format!(
            "study = 'workflow'\ninstances = 5\nalgorithms = ['heft']\n\
             [[scenarios]]\nfile = 'file'\nmachines = 2\nccr = 0.5\n{key}"
        ));
        sandbox.write("file", FORMATS[0]);
        sandbox.ok("run sweep.toml --out out");
        let mut makespans =
            Vec::from_iter(sandbox.runs("out").iter().map(|it| number(it, "makespan")));
        makespans.dedup();
        assert_eq!(makespans.len(), rows, "{key}");
    }
}

#[test]
#[ignore = "needs the public data"]
fn public_worked_examples_give_the_published_schedules() {
    for (graph, algorithm, schedule) in [
        (
            "topcuoglu2002",
            "heft",
            "1:3:0 2:1:27 3:3:9 4:2:18 5:3:28 6:2:26 7:3:38 8:1:57 9:2:56 10:2:73",
        ),
        (
            "topcuoglu2002",
            "cpop",
            "1:2:0 2:2:16 3:1:28 4:3:25 5:2:35 6:3:42 7:1:39 8:3:54 9:2:65 10:2:79",
        ),
        (
            "arabnejad2014",
            "peft",
            "1:1:0 2:1:29 3:1:51 4:1:22 5:3:35 6:2:29 7:1:83 8:2:54 9:3:81 10:2:106",
        ),
    ] {
        let [times, edges] =
            ["times", "edges"].map(|it| public(&format!("workflows/examples/{graph}-{it}.csv")));
        let line = format!("workflow --times {times} --edges {edges} -a {algorithm}");
        assert_eq!(spelled(&Sandbox::new().json(&line)[0]), schedule);
    }
}

#[test]
#[ignore = "needs the public data"]
fn public_workflows_have_the_expected_makespans_under_heft() {
    for case in expected("heft.csv") {
        let file = public(&format!("workflows/{}", case["file"]));
        let machines = format!("--speeds {} --bandwidth {}", case["speeds"], case["bandwidth"]);
        let row = Sandbox::new().json(&format!("workflow {file} {machines} -a heft")).remove(0);
        assert_near(number(&row, "makespan"), &case["makespan"], 1e-9);
    }
}

#[test]
#[ignore = "needs the public data"]
fn public_optima_of_workflows_are_between_every_bound_and_every_plan() {
    let algorithms =
        "heft cpop peft lookahead dls etf mcp min-min max-min search(evaluations=5000)";
    for (set, machines_at) in [("sinnen", 2), ("stg", 1)] {
        let optima =
            std::fs::read_to_string(public(&format!("workflows/{set}/optima.csv"))).unwrap();
        for case in optima.lines().skip(1).map(|line| Vec::from_iter(line.split(','))) {
            let file = public(&format!("workflows/{set}/{}", case[0]));
            let line = format!("workflow {file} --machines {} -a {algorithms}", case[machines_at]);
            // Where the optimum is open, the line ends in a bound and the best known makespan.
            let [least, most] =
                [machines_at + 1, case.len() - 1].map(|at| case[at].parse::<f64>().unwrap());
            let rows = Sandbox::new().json(&format!("{line} exact(evaluations=100000)"));
            for row in &rows {
                assert!(
                    number(row, "lower_bound") <= most && least <= number(row, "makespan"),
                    "{file}"
                );
            }
            let is_small = set == "sinnen" && case[1] == "10";
            assert!(!is_small || number(rows.last().unwrap(), "proved") == 1.0, "{file}");
        }
    }
}
