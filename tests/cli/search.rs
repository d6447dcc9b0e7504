//! The search methods in a sweep, and `map --certificate`.

use serde_json::Value;

use crate::report::figures;
use crate::sandbox::{Sandbox, expected, number, public};

#[test]
fn a_sweep_records_curves_that_end_at_each_result() {
    let sandbox = Sandbox::new();
    sandbox.ok("init sweep.toml --from search");
    sandbox.edit("sweep.toml", "work=30000000", "work=8000");
    sandbox.edit("sweep.toml", "tasks = 512\nmachines = 16", "tasks = 20\nmachines = 3");
    sandbox.ok("run sweep.toml --instances 1 --out out");
    sandbox.ok("run sweep.toml --instances 3 --out out --threads 3");
    sandbox.ok("run sweep.toml --instances 3 --out plain --threads 1 --simd off");
    let runs = sandbox.runs("out");
    let [curves, plain_curves] = ["out", "plain"].map(|folder| {
        let mut points = sandbox.table(&format!("{folder}/curves.parquet"));
        for point in &mut points {
            assert!(point.remove("elapsed_ns").unwrap().as_i64() > Some(0));
        }
        points
    });
    assert_eq!(runs, sandbox.runs("plain"));
    assert_eq!(curves, plain_curves);
    for run in runs.iter().filter(|run| run["algorithm"] != "min-min") {
        let last = curves.iter().rfind(|point| {
            ["scenario", "algorithm", "instance"].iter().all(|&it| point[it] == run[it])
        });
        assert_eq!(last.unwrap()["best"], run["makespan"]);
    }
    assert!(figures(&sandbox).contains(&"effort".to_owned()));
}

#[test]
fn only_random_algorithms_repeat_on_a_file() {
    let sandbox = Sandbox::with_experiment(
        "study = 'mapping'
        algorithms = ['mct', 'random-search(evaluations=1)']
        [[scenarios]]
        file = 'times.csv'
        repeats = 20",
    );
    sandbox.write("times.csv", "4,5\n1,9\n2,4\n6,7.5\n");
    sandbox.ok("run sweep.toml --out out");
    let runs = sandbox.runs("out");
    assert_eq!(runs.len(), 1 + 20);
    assert!(runs[2..].iter().any(|run| run["makespan"] != runs[1]["makespan"]));
    assert_eq!(sandbox.json("compare out")[0]["pairs"], 20);
}

#[test]
fn a_certificate_proves_the_makespan_and_the_bound() {
    let (sandbox, times) = (Sandbox::new(), [[4.0, 5.0], [1.0, 9.0], [2.0, 4.0], [6.0, 7.5]]);
    sandbox.write("times.csv", "4,5\n1,9\n2,4\n6,7.5\n");
    sandbox.ok("map times.csv -a met -a price-search --certificate proof.json");
    let proof: Value = serde_json::from_str(&sandbox.read("proof.json")).unwrap();
    let price = |machine: usize| proof["prices"][machine].as_f64().unwrap();
    let load = |machine: usize| {
        (0..4)
            .filter(|&task| proof["assignment"][task] == machine)
            .map(|task| times[task][machine])
            .sum::<f64>()
    };
    let bound: f64 = times.iter().map(|row| (row[0] * price(0)).min(row[1] * price(1))).sum();
    assert_eq!(
        (&proof["algorithm"], &proof["makespan"]),
        (&"price-search".into(), &load(0).max(load(1)).into())
    );
    assert!((price(0) + price(1) - 1.0).abs() < 1e-9);
    let lower_bound = proof["lower_bound"].as_f64().unwrap();
    assert!(bound <= lower_bound && lower_bound <= load(0).max(load(1)));
    sandbox.fails("map times.csv -a met --certificate ./times.csv", &["would be overwritten"]);
    sandbox.fails(
        "map times.csv -a 'genetic(crossover=1.5)'",
        &["`crossover` must be a number from 0 to 1"],
    );
}

#[test]
#[ignore = "needs the public data"]
fn public_braun_instances_are_within_0_8_percent_at_the_default_effort() {
    let gap = |row: &std::collections::HashMap<String, String>| {
        let found = &Sandbox::new()
            .json(&format!("map '{}' -a price-search", public(&format!("etc/{}", row["file"]))))[0];
        number(found, "makespan") / row["lp_bound"].parse::<f64>().unwrap() - 1.0
    };
    let gaps: Vec<f64> = expected("bounds.csv")
        .iter()
        .filter(|row| row["file"].starts_with("braun"))
        .map(gap)
        .collect();
    assert!(gaps.len() == 12 && gaps.iter().sum::<f64>() / 12.0 <= 0.008, "{gaps:?}");
}

#[test]
fn an_exact_bound_is_every_rows_optimum_and_tables_count_its_proofs() {
    let sandbox = Sandbox::with_experiment(
        "study = 'mapping'\ninstances = 4\nbound = 'exact'\nalgorithms = ['min-min', 'exact']\n\
         [[scenarios]]\ntasks = 30\nmachines = 5\nestimate_error = [0, 0.5]",
    );
    sandbox.ok("run sweep.toml --out out");
    let runs = sandbox.runs("out");
    for (position, run) in runs.iter().enumerate() {
        // `exact` finds the optimum only if it is shown the true times.
        assert_eq!(run["lower_bound"], runs[4 + position % 4]["makespan"]);
        assert_eq!(run["proved"], 1);
    }
    assert!(runs[12..].iter().all(|run| run["gap"].as_f64() > Some(0.0)));
    sandbox.ok("verify out");
    sandbox.ok("report out");
    let table = sandbox.read("out/report/tables/values.tex");
    assert!(table.contains("Optimum & Proved") && table.contains("4/4"), "{table}");

    sandbox.edit("sweep.toml", "bound = 'exact'", "");
    sandbox.ok("run sweep.toml --out plain");
    let proofs = sandbox.runs("plain").into_iter().map(|run| run["proved"] == 1);
    assert!(proofs.eq((0..16).map(|position| (4..8).contains(&position))));
}

#[test]
#[ignore = "needs the public data"]
fn public_optima_are_proved_and_identical_machines_are_packed() {
    let solved = |file: &str, algorithm: &str| {
        let path = public(&format!("etc/{file}"));
        Sandbox::new().json(&format!("map '{path}' -a '{algorithm}'")).remove(0)
    };
    let known = expected("best-known.csv");
    let optima = Vec::from_iter(known.iter().filter(|row| row["file"].starts_with("fanjul-ruiz")));
    assert_eq!(optima.len(), 60);
    for row in optima {
        let found = solved(&row["file"], "exact(work=5000000000)");
        let optimum: f64 = row["best_known"].parse().unwrap();
        assert_eq!(
            ["makespan", "lower_bound"].map(|it| number(&found, it)),
            [optimum; 2],
            "{row:?}"
        );
    }
    let found = solved("identical/lawrinenko-class1-n100-m40.txt", "price-search(work=5000000)");
    assert_eq!(number(&found, "makespan"), 130.0);
}
