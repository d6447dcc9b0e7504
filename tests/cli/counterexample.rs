//! `gridsweep counterexample`

use crate::sandbox::{Row, Sandbox, number};

fn matrix(sandbox: &Sandbox, found: &Row) -> Vec<Vec<f64>> {
    let text = sandbox.read(&format!("{}/etc.csv", found["folder"].as_str().unwrap()));
    text.lines()
        .skip(1)
        .map(|line| line.split(',').map(|it| it.parse().unwrap()).collect())
        .collect()
}

/// Runs a finding's own experiment, and gives an algorithm's mean there.
fn mean_again(sandbox: &Sandbox, found: &Row, side: &str, metric: &str) -> f64 {
    let folder = found["folder"].as_str().unwrap();
    sandbox.ok(&format!("run {folder}/experiment.toml --out {folder}/again"));
    let runs = sandbox.runs(&format!("{folder}/again"));
    let own = runs.iter().filter(|run| run["algorithm"] == found[side]);
    own.clone().map(|run| number(run, metric)).sum::<f64>() / own.count() as f64
}

#[test]
fn it_finds_grahams_worst_cases_on_identical_machines() {
    let sandbox = Sandbox::with_experiment(
        "study = 'mapping'\nalgorithms = ['longest-first', 'mct']\n[[scenarios]]\n\
         generator = 'related'\ndistinct_speeds = 1\ntasks = 10\nmachines = [2, 3]",
    );
    let found = sandbox.json("counterexample sweep.toml --against exact --runs 40000");
    assert_eq!(found.len(), 4);
    for (found, known) in found.iter().zip([7.0 / 6.0, 1.5, 11.0 / 9.0, 2.0 - 1.0 / 3.0]) {
        assert!((0.99 * known..known + 1e-12).contains(&number(found, "ratio")), "{found:?}");
        let rows = matrix(&sandbox, found);
        assert!(rows.len() <= 7, "{rows:?}");
        assert!(rows.iter().all(|row| row.iter().all(|&it| it == row[0] && it.fract() == 0.0)));
    }
    let folder = "results/sweep-worst/related-10x2-distinct_speeds=1";
    assert!(sandbox.read(&format!("{folder}/worst.svg")).contains("1.17"));
    assert!(
        sandbox
            .read(&format!("{folder}/longest-first-against-exact/plans.svg"))
            .contains("machine")
    );
}

#[test]
fn an_instance_stays_in_its_family() {
    let sandbox = Sandbox::with_experiment(
        "study = 'mapping'\nalgorithms = ['min-min']\n\
         [[scenarios]]\ntasks = 7\nmachines = 3\nconsistency = 'consistent'\n\
         task_heterogeneity = 5\nmachine_heterogeneity = 4\n\
         [[scenarios]]\ntasks = 7\nmachines = 3\ngenerator = 'uniform'\n\
         min_time = 13\nmax_time = 17\n\
         [[scenarios]]\nfile = 'times.csv'",
    );
    sandbox.write("times.csv", "4,5\n1,9\n");
    let found = sandbox.json("counterexample sweep.toml -a olb --runs 3000 --out worst");
    let [ranged, uniform] = [0, 1].map(|it| matrix(&sandbox, &found[it]));
    assert!(found.len() == 2 && ranged.len() <= 7 && ranged[0].len() <= 3);
    for row in ranged {
        assert!(row.is_sorted() && 1.0 <= row[0] && row[row.len() - 1] <= (4.0 * row[0]).min(20.0));
    }
    assert!(uniform.concat().iter().all(|it| (13.0..=17.0).contains(it) && it.fract() == 0.0));
    sandbox.fails("counterexample sweep.toml -a olb --out worst", &["not an empty folder"]);
    sandbox.fails("counterexample sweep.toml", &["two different algorithms"]);
    sandbox.fails("counterexample sweep.toml -a olb --metric elapsed_ns", &["noisy"]);
}

#[test]
fn in_every_study_it_beats_random_draws_and_its_folder_gives_the_values_again() {
    for (study, scenario, [algorithm, against], metric) in [
        (
            "mapping",
            "tasks = 9\nmachines = 3\nestimate_error = 0.2",
            ["sufferage", "min-min"],
            "makespan",
        ),
        ("mapping", "tasks = 9\nmachines = 3\ngenerator = 'cvb'", ["mct", "olb"], "utilization"),
        ("share", "clients = 6", ["gr3", "stride"], "max_abs_error"),
        ("share", "clients = 4\ntotal_weight = 30", ["lottery", "stride"], "max_abs_error"),
        ("grouping", "jobs = 12\nresources = 3", ["gbjs", "balanced"], "makespan"),
        ("workflow", "tasks = 8\nmachines = 2", ["heft", "peft"], "makespan"),
        (
            "grid",
            "job_count = 12\nprocessors = 16",
            ["easy", "conservative"],
            "mean_bounded_slowdown",
        ),
    ] {
        let sandbox = Sandbox::with_experiment(&format!(
            "study = '{study}'\ninstances = 3000\nalgorithms = ['{against}', '{algorithm}']\n\
             [[scenarios]]\n{scenario}"
        ));
        let command =
            format!("counterexample sweep.toml -a {algorithm} --metric {metric} --runs 3000");
        let [found, alone] = ["3 --out worst", "1 --out alone"]
            .map(|flags| sandbox.json(&format!("{command} --threads {flags}")).remove(0));
        let ratio = number(&found, "ratio");
        assert_eq!(ratio, number(&alone, "ratio"));
        let [value, base] =
            ["algorithm", "against"].map(|it| mean_again(&sandbox, &found, it, metric));
        assert!((value / base / ratio - 1.0).abs() < 1e-12, "{found:?}");

        // The worst draw of a random algorithm is mostly bad luck, and says nothing of its mean.
        if algorithm != "lottery" {
            sandbox.ok("run sweep.toml --out out");
            let runs = sandbox.runs("out");
            let (bases, values) = runs.split_at(3000);
            let sign = if metric == "utilization" { -1.0 } else { 1.0 };
            for (value, base) in values.iter().zip(bases) {
                assert!(
                    sign * number(value, metric) / number(base, metric) < sign * ratio,
                    "{found:?}"
                );
            }
        }
    }
}

#[test]
fn a_metric_that_may_be_zero_is_compared_by_difference() {
    let sandbox = Sandbox::with_experiment(
        "study = 'mapping'\nalgorithms = ['min-min', 'mct']\n\
         [[scenarios]]\ntasks = 5\nmachines = 2",
    );
    let found = sandbox.json("counterexample sweep.toml -a mct --metric gap --runs 500").remove(0);
    assert!(!found.contains_key("ratio"));
    let [value, base] = ["algorithm", "against"].map(|it| mean_again(&sandbox, &found, it, "gap"));
    assert!(number(&found, "difference") == value - base && value > base);
}
