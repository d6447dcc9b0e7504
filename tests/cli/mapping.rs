//! `map`, and the mapping study on the public instances.

use std::process::Stdio;

use serde_json::json;

use crate::sandbox::{Sandbox, assert_near, expected, number, public};

const TIMES: &str = "4,5\n1,9\n2,4\n6,7.5\n";

#[test]
fn map_prints_each_algorithms_metrics_and_plan() {
    let sandbox = Sandbox::new();
    sandbox.write("times.csv", TIMES);
    let rows = sandbox.json("map times.csv -a min-min -a 'kpb(percent=[50, 100])'");
    let names: Vec<_> = rows.iter().map(|row| &row["algorithm"]).collect();
    assert_eq!(names, ["min-min", "kpb(percent=50)", "kpb(percent=100)"]);
    assert_eq!(rows[0]["assignment"], json!([1, 0, 0, 0]));
    assert_eq!([number(&rows[0], "makespan"), number(&rows[0], "flowtime")], [9.0, 18.0]);
    assert!(rows[0]["elapsed_ns"].is_u64());
    let csv = sandbox.ok("map times.csv -a met --format csv").stdout;
    assert!(csv.starts_with("algorithm,makespan,") && csv.contains("\nmet,13.0,"), "{csv}");
}

#[test]
fn map_names_the_place_and_the_cause_of_bad_input() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.csv", "1.5,2\n3,-4\n");
    sandbox.fails("map bad.csv -a met", &["bad.csv: line 2", "negative"]);
    sandbox.write("times.csv", TIMES);
    sandbox.fails("map times.csv -a minmin", &["did you mean `min-min`?"]);
    sandbox.fails(
        "map times.csv -a 'kpb(percent=120)'",
        &["`percent` must be a number from 0 to 100"],
    );
    sandbox.fails("map none.csv -a met", &["none.csv: cannot be read"]);
    sandbox.fails("map bad.csv --shape 99999x9999 -a met", &["2^28"]);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let sandbox = Sandbox::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output =
        sandbox.command("list mapping").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn delays_are_always_scored_and_only_hidden_on_request() {
    let sandbox = Sandbox::with_experiment(
        "study = 'mapping'\ninstances = 20\nalgorithms = ['met', 'met(delays=ignore)']\n\
         [[scenarios]]\ntasks = 50\nmachines = 8\ntask_heterogeneity = 1\n\
         machine_heterogeneity = 1\ndelay_packets = 2",
    );
    sandbox.ok("run sweep.toml");
    let rows = sandbox.runs("results/sweep");
    // Every time is 1, so a blind MET puts all 50 tasks on machine 0, where a packet takes 120.6.
    let blind = rows[20..].iter().map(|row| number(row, "makespan")).sum::<f64>() / 20.0;
    assert!((blind / (50.0 * (1.0 + 2.0 * 120.6)) - 1.0).abs() < 0.05, "{blind}");
    assert!(rows[..20].iter().all(|row| number(row, "makespan") < blind / 5.0));
}

#[test]
#[ignore = "needs the public data"]
fn public_values_come_from_map_and_from_a_sweep() {
    let values = expected("mapping.csv");
    let mut algorithms: Vec<&str> = values.iter().map(|row| &*row["algorithm"]).collect();
    algorithms.sort();
    algorithms.dedup();
    let patterns = [public("etc/braun") + "/u_*.0", public("etc/nesmachnow-1024x32") + "/*"];
    let sandbox = Sandbox::with_experiment(&format!(
        "study = 'mapping'\nalgorithms = {algorithms:?}\n[[scenarios]]\nfile = {patterns:?}"
    ));
    sandbox.ok("run sweep.toml");
    let swept = sandbox.runs("results/sweep");
    for row in &values {
        let (file, algorithm) = (public(&format!("etc/{}", row["file"])), &row["algorithm"]);
        let mapped = &sandbox.json(&format!("map '{file}' -a '{algorithm}'"))[0];
        let stored =
            swept.iter().find(|it| it["file"] == *file && it["algorithm"] == **algorithm).unwrap();
        for metric in ["makespan", "flowtime"].into_iter().filter(|&it| !row[it].is_empty()) {
            assert_near(number(mapped, metric), &row[metric], 1e-9);
            assert_eq!(stored[metric], mapped[metric]);
        }
    }
}

#[test]
#[ignore = "needs the public data"]
fn public_bounds_lie_between_the_linear_programs_and_the_best_plans() {
    for row in expected("bounds.csv") {
        let file = public(&format!("etc/{}", row["file"]));
        let bound = number(&Sandbox::new().json(&format!("map '{file}' -a met"))[0], "lower_bound");
        let published = |column: &str| row[column].parse::<f64>().unwrap();
        assert!(bound > (1.0 - 1e-4) * published("lp_bound"), "{file}");
        assert!(bound <= published("best_published"), "{file}");
    }
}

#[test]
#[ignore = "needs the public data"]
fn public_layouts_are_read_or_refused() {
    let sandbox = Sandbox::new();
    let line = |name: &str| format!("map '{}' -a min-min", public(&format!("etc/{name}")));
    let makespan = |name| number(&sandbox.json(&line(name))[0], "makespan");
    assert_eq!(makespan("layouts/no-header-crlf.u_c_lolo.0"), makespan("braun/u_c_lolo.0"));
    assert_eq!(makespan("layouts/two-number-header-crlf.u_i_hilo.0"), makespan("braun/u_i_hilo.0"));
    assert!(sandbox.ok(&line("layouts/no-header-crlf.u_c_lolo.0")).stderr.contains("512x16"));
    let pairs = sandbox.json(&line("layouts/fanjul-ruiz-111.txt"));
    assert_eq!(pairs[0]["assignment"].as_array().unwrap().len(), 100);
    sandbox.fails(&line("layouts/with-priorities.u_c_lolo.0"), &["8192", "8704"]);
}

#[test]
fn delays_on_a_file_are_drawn_for_each_instance_and_replay_spares_the_file() {
    let sandbox = Sandbox::with_experiment(
        "study = 'mapping'\ninstances = 2\nalgorithms = ['mct']\n\
         [[scenarios]]\nfile = 'times.csv'\ndelay_packets = 1",
    );
    sandbox.write("times.csv", "4.5,5\n1,9\n6,2\n");
    sandbox.ok("run sweep.toml --out out");
    let rows = sandbox.runs("out");
    assert_ne!(rows[0]["makespan"], rows[1]["makespan"]);
    sandbox.fails("replay out --matrix times.csv", &["would be overwritten"]);
    sandbox.fails("map times.csv -a mct --certificate a.svg --plot a.svg", &["name it .json"]);
    sandbox.ok("verify out");
}

#[test]
fn a_seed_gives_one_plan_however_the_path_is_typed() {
    let sandbox = Sandbox::new();
    sandbox.write("times.csv", "4.5,5,7\n".repeat(30));
    let plan = |path: &str| {
        sandbox.json(&format!("map {path} -a 'genetic(evaluations=9)'"))[0]["assignment"].clone()
    };
    assert_eq!(plan("times.csv"), plan("./times.csv"));
}

#[test]
fn a_column_of_means_is_no_machine() {
    let sandbox = Sandbox::new();
    sandbox.write("times.csv", "task,m1,m2,mean\na,400,500,450\nb,100,900,500\n");
    sandbox.fails("map times.csv -a mct", &["line 1", "`mean` looks like a summary"]);
}

#[test]
fn a_doubtful_file_is_read_once_a_flag_settles_it() {
    let sandbox = Sandbox::new();
    sandbox.write("times.csv", "0,4.5,NA\n1,8,3\n");
    sandbox.fails("map times.csv -a met", &["line 1: column 3", "--missing forbidden"]);
    sandbox.fails("map times.csv -a met --missing forbidden", &["--name-columns 1"]);
    let line = "map times.csv -a met --missing forbidden --name-columns 1";
    assert!(sandbox.ok(line).stderr.contains("2 tasks x 2 machines; 1 forbidden cell; names in"));
    assert_eq!(sandbox.json(line)[0]["assignment"], json!([0, 1]));
}

const MACHINES: &str = "Name,Count,MIPS,busy_watts,idle_watts,price_per_s\n\
    slow,2,100,10,1,2\nfast,1,400,50,5,3\n";

#[test]
fn lengths_are_divided_by_the_machines_speeds() {
    let sandbox = Sandbox::new();
    sandbox.write("lengths.txt", "800\n100\n");
    sandbox.write("table.csv", "id,Length (MI)\n0,800\n1,100\n");
    sandbox.write("times.csv", "8,8,2\n1,1,0.25\n");
    sandbox.write("machines.csv", MACHINES);
    for tasks in ["--lengths lengths.txt", "--lengths table.csv", "times.csv"] {
        let row = &sandbox.json(&format!("map {tasks} --machines machines.csv -a mct"))[0];
        assert_eq!(row["assignment"], json!([2, 0]));
        let found = ["makespan", "energy", "cost"].map(|metric| number(row, metric));
        assert_eq!(found, [2.0, 113.0, 8.0]);
    }
    let row = &sandbox.json("map --lengths lengths.txt --speeds 2x100,400 -a mct")[0];
    assert_eq!(json!([row["makespan"], row["energy"]]), json!([2.0, null]));
    sandbox.fails("map --lengths lengths.txt -a mct", &["--speeds or --machines"]);
    sandbox.fails("map --lengths lengths.txt --speeds 1,000 -a mct", &["cannot hold `000`"]);
    sandbox.edit("machines.csv", "slow,2", "slow,3");
    sandbox.fails("map times.csv --machines machines.csv -a mct", &["4 values for 3 machines"]);
}

#[test]
fn machines_is_a_count_or_a_file() {
    let sandbox = Sandbox::with_experiment(
        "study = 'mapping'\ninstances = 1\nalgorithms = ['mct']\n\
         [[scenarios]]\ngenerator = 'related'\ntasks = 9\nmachines = [5, 'machines.csv']",
    );
    sandbox.write("machines.csv", MACHINES);
    sandbox.ok("run sweep.toml --out out");
    let rows = sandbox.runs("out");
    let found: Vec<_> =
        rows.iter().map(|row| (number(row, "machines"), row["energy"].is_null())).collect();
    assert_eq!(found, [(5.0, true), (3.0, false)]);
}

#[test]
fn wrong_estimates_mislead_the_algorithm_but_leave_the_instance_alone() {
    let sandbox = Sandbox::with_experiment(
        "study = 'mapping'\ninstances = 4\nalgorithms = ['min-min']\n\
         [[scenarios]]\ntasks = 64\nmachines = 4\nestimate_error = [0, 2]",
    );
    sandbox.ok("run sweep.toml --out out");
    let rows = sandbox.runs("out");
    for (exact, noisy) in rows[..4].iter().zip(&rows[4..]) {
        assert_eq!(exact["lower_bound"], noisy["lower_bound"]);
        assert!(number(noisy, "makespan") > number(exact, "makespan"));
    }
}

#[test]
fn map_says_which_plans_are_proved_optimal() {
    let sandbox = Sandbox::new();
    sandbox.write("times.csv", "9.5,4\n4,9.5\n");
    let printed = sandbox.ok("map times.csv -a olb -a met").stdout;
    assert!(printed.ends_with("the lower bound is met: met\n"), "{printed}");
}

#[test]
fn the_examples_in_the_help_run_as_they_stand() {
    let sandbox = Sandbox::new();
    for folder in ["examples/data", "examples/cluster"] {
        let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        for entry in std::fs::read_dir(path).unwrap().map(Result::unwrap) {
            let name = format!("{folder}/{}", entry.file_name().display());
            sandbox.write(&name, std::fs::read(entry.path()).unwrap());
        }
    }
    for command in ["map", "group", "simulate"] {
        let help = sandbox.ok(&format!("{command} --help")).stdout;
        let (_, examples) = help.split_once("Example").unwrap();
        let lines: Vec<&str> = examples.split("  gridsweep ").skip(1).collect();
        assert!(!lines.is_empty());
        for line in lines {
            sandbox.ok(line);
        }
    }
}
