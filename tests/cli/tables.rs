//! Instances as tables: exported, edited and scripted.

use gridsweep::{Library, Value, Wants};

use crate::sandbox::{Row, Sandbox};

/// For each study, keys that bring in every kind of table, and algorithms of which one is random.
const CASES: [(&str, &str, [&str; 3]); 5] = [
    (
        "mapping",
        "tasks = 12\nmachines = 3\ndelay_packets = 2\nestimate_error = 0.3\n\
         busy_watts = '5,7,9'\nprice_per_s = '1,2,3'",
        ["min-min", "mct(delays=ignore)", "random-search(evaluations=9)"],
    ),
    ("share", "clients = 5\npicks = 5000\nchurn = 0.05", ["stride", "gr3", "lottery"]),
    (
        "grouping",
        "jobs = 40\ndata = 5\nbackground_load = 0.9\nload_period = 3",
        ["gbjs", "balanced", "ungrouped"],
    ),
    (
        "grid",
        "job_count = 80\nsites = 3\nspeed_ratio = 2\ndeadline_share = 0.3\nsoftware_share = 0.3\n\
         fault_rate = 0.1\noutage_rate = 9\nlink_rate = 9\nslowness_rate = 9",
        ["conservative", "hybrid", "ant-colony"],
    ),
    (
        "workflow",
        "tasks = 30\nmachines = 3\nccr = 3\nlatency = 5\nestimate_error = 0.3\ncontention = true\n\
         price_per_s = '1,2,3'\nbusy_watts = '3x5'",
        ["heft", "peft", "search(evaluations=500)"],
    ),
];

#[test]
fn an_instance_and_its_plans_come_back_from_their_tables_with_the_same_metrics() {
    let library = Library::new();
    for (study, scenario, algorithms) in CASES {
        for seed in 0..25 {
            let mut keys = library.keys(study).unwrap();
            // The first two keys give the size, and the others come and go with the seed.
            for (position, line) in scenario.lines().enumerate() {
                let (key, value) = line.split_once(" = ").unwrap();
                if position < 2 || !(seed + position as u64).is_multiple_of(4) {
                    keys.set(key, Value::parse(value.trim_matches('\''))).unwrap();
                }
            }
            let instance = library.generate(keys, seed, seed % 3).unwrap();
            let tables = library.tables(&instance).unwrap();
            let mut keys = library.keys(study).unwrap();
            keys.provide_tables(tables.clone()).unwrap();
            let again = library.read(keys, seed).unwrap();
            assert!(library.tables(&again).unwrap() == tables, "{study}, seed {seed}");
            let [first, second] = [instance, again].map(|instance| {
                let wants = Wants { plan: true, chart: false };
                let solved = library.solve(&instance, &algorithms, wants).unwrap();
                for answer in &solved.answers {
                    let metrics = library.score(&instance, &answer.plan().unwrap().tables());
                    assert_eq!(metrics.unwrap(), answer.outcome.metrics, "{study}, seed {seed}");
                }
                Vec::from_iter(solved.answers.into_iter().map(|it| it.outcome.metrics))
            });
            assert_eq!(first, second, "{study}, seed {seed}");
        }
    }
}

fn exported((study, scenario, algorithms): (&str, &str, [&str; 3])) -> (Sandbox, Vec<Row>) {
    let sandbox = Sandbox::with_experiment(&format!(
        "study = '{study}'\nseed = 7\ninstances = 3\nalgorithms = {algorithms:?}\n\
         [[scenarios]]\n{scenario}"
    ));
    sandbox.write("trace", "id,submit,run,width,estimate\n5,0,90,2,60\n6,1,9,9,9\n7,2,30,2,40\n");
    sandbox.ok("run sweep.toml --out out");
    let rows = metrics(&sandbox, "replay out --instance 2 --export case");
    (sandbox, rows)
}

fn metrics(sandbox: &Sandbox, replay: &str) -> Vec<Row> {
    let mut rows = sandbox.json(replay);
    for row in &mut rows {
        row.remove("elapsed_ns");
    }
    rows
}

#[test]
fn an_exported_experiment_gives_the_very_same_plans_and_metrics() {
    let trace = "trace = 'trace'\nprocessors = 4\nfault_rate = 0.2";
    for case in CASES.into_iter().chain([("grid", trace, ["easy", "fcfs", "random"])]) {
        let (sandbox, expected) = exported(case);
        sandbox.ok("run case/experiment.toml --out again");
        sandbox.ok("verify again");
        sandbox.ok("report again");
        assert_eq!(metrics(&sandbox, "replay again"), expected, "{}", case.0);
        sandbox.fails("replay out --export case", &["not an empty folder"]);
    }
}

#[test]
fn an_edited_table_renews_the_rows_and_a_bad_one_is_refused_by_its_place() {
    let (sandbox, _) = exported(CASES[1]);
    let run = "run case/experiment.toml --out again";
    sandbox.ok(run);
    sandbox.write("case/settings.csv", ",picks\n0,6000\n");
    assert!(sandbox.ok(run).stderr.contains("an input file has changed"));
    for (table, text, expected) in [
        ("changes", "pick;client;weight\n1;0;2\n2;9;1\n", "changes: row 2: the clients are 0 to 4"),
        ("changes", "pick,client,wieght\n1,0,2\n", "did you mean `weight`"),
        ("clients", "weight\n3\n1.5\n", "clients: row 2: `weight` is `1.5`, not a whole"),
        ("setings", "picks\n5\n", "did you mean `settings`"),
    ] {
        sandbox.write(&format!("case/{table}.csv"), text);
        sandbox.fails(run, &[expected]);
    }
}

#[test]
fn scripted_changes_come_before_their_picks() {
    let sandbox = Sandbox::new();
    let share = "share --weights 1,1,1 --changes changes.csv --picks 9 -a stride -a wrr";
    sandbox.write("changes.csv", "Pick,Client,Weight\n6,1,1\n6,0,0\n3,1,0\n3,2,0\n");
    for row in sandbox.json(share) {
        assert_eq!(row["order"], serde_json::json!([0, 1, 2, 0, 0, 0, 1, 1, 1]));
    }
    for (rows, expected) in [
        ("9,0,2", "line 2: the picks are 0 to 8"),
        ("1,0,0\n2,0,0", "line 3: client 0 has left already"),
        ("1,0,0\n1,1,0\n1,2,0", "line 4: the last client cannot leave"),
    ] {
        sandbox.write("changes.csv", format!("pick,client,weight\n{rows}\n"));
        sandbox.fails(share, &["changes.csv", expected]);
    }
}

#[test]
fn every_scheduler_takes_several_changes_before_one_pick() {
    let sandbox = Sandbox::new();
    let mut text = "pick,client,weight\n".to_owned();
    for pick in (0..200).step_by(3) {
        let [first, second] = [pick % 4, (pick + 1) % 4];
        let weight = 1 + pick % 7;
        text += &format!("{pick},{first},0\n{pick},{second},0\n{pick},{first},{weight}\n");
        text += &format!("{},{second},2\n{0},{first},9\n", pick + 2);
    }
    sandbox.write("changes.csv", text);
    for algorithm in Library::new().study("share").unwrap().algorithms() {
        let name = &algorithm.name;
        sandbox.ok(&format!("share --weights 5,3,2,1 --changes changes.csv --picks 300 -a {name}"));
    }
}

#[test]
fn a_table_that_was_saved_in_another_form_is_not_passed_over() {
    let (sandbox, _) = exported(CASES[0]);
    sandbox.write("case/outages.tsv", "");
    sandbox.fails("run case/experiment.toml --out again", &["outages.tsv", "must be a .csv"]);
}
