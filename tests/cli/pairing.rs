//! What scenarios and algorithms share, and what their results record of how they were made.

use crate::sandbox::{Sandbox, number};

/// A column's values in each of the two scenarios that a treatment's two levels make.
fn at_both_levels(study: &str, algorithm: &str, keys: &str, column: &str) -> [Vec<f64>; 2] {
    let sandbox = Sandbox::after_a_run(&format!(
        "study = '{study}'\nalgorithms = ['{algorithm}']\ninstances = 3\n[[scenarios]]\n{keys}"
    ));
    let values: Vec<f64> = sandbox.runs("out").iter().map(|row| number(row, column)).collect();
    assert_eq!(values.len(), 6);
    assert_ne!(values[0], values[1], "the instances of one scenario differ");
    [values[..3].to_vec(), values[3..].to_vec()]
}

#[test]
fn every_level_of_a_treatment_meets_the_same_jobs() {
    for treatment in [
        "estimates = ['users', 'exact']",
        "load = [0.5, 0.9]",
        "retries = [1, 2]",
        "deadline_share = [0, 0.5]",
        "speed_ratio = [1, 2]",
    ] {
        let keys = format!("job_count = 40\n{treatment}");
        let [first, second] = at_both_levels("grid", "fcfs", &keys, "cpu_used");
        assert_eq!(first, second, "{treatment}");
    }
}

#[test]
fn conditions_that_are_nearly_the_same_give_nearly_the_same_rows() {
    for (study, algorithm, keys) in [
        ("grouping", "ungrouped", "dispatch_overhead = [10, 10.0000001]"),
        ("grouping", "ungrouped", "speed = [100, 100.000001]"),
        ("grouping", "ungrouped", "bandwidth = [100, 200]"),
        ("grouping", "ungrouped", "resource_memory = [256, 512]"),
        ("grouping", "ungrouped", "resource_spread = [0.4, 0.4000001]"),
        ("workflow", "heft", "latency = [0, 1e-9]"),
        ("workflow", "heft", "ccr = [1, 1.000000001]"),
        ("mapping", "mct", "generator = 'related'\nspeeds = ['500, 900', '900, 500']"),
    ] {
        let [first, second] = at_both_levels(study, algorithm, keys, "makespan");
        for (first, second) in first.iter().zip(second) {
            assert!((first - second).abs() < 1e-3, "{keys}: {first} and {second}");
        }
    }
}

#[test]
fn a_longer_run_meets_the_same_clients() {
    let [first, second] =
        at_both_levels("share", "wrr", "clients = 9\nperiods = [2, 3]", "max_wait");
    assert_eq!(first, second);
}

#[test]
fn spellings_of_one_nested_algorithm_are_one_algorithm() {
    let rows_of = |algorithms: &str| {
        let mut rows = Sandbox::after_a_run(&format!(
            "study = 'grid'\nalgorithms = [{algorithms}]\ninstances = 2\n\
             [[scenarios]]\njob_count = 60\nsites = 4\nload = 1.2"
        ))
        .runs("out");
        for row in &mut rows {
            row.remove("algorithm");
        }
        rows
    };
    let spelt_out = "'casa(local=easy(order=arrival))'";
    assert_eq!(rows_of("'casa'"), rows_of(spelt_out));
    assert_eq!(rows_of(&format!("'casa', {spelt_out}")).len(), 2);
}

#[test]
fn the_record_names_the_machines_that_made_the_rows() {
    let sandbox = Sandbox::with_experiment(crate::experiments::SMALL);
    sandbox.ok("run sweep.toml --out out --shard 0/2 --threads 3 --simd off");
    sandbox.ok("run sweep.toml --out out --shard 1/2 --threads 4 --simd off");
    sandbox.ok("run sweep.toml --out out --assemble-only --threads 1");
    let results = gridsweep::Results::open(&sandbox.path("out")).unwrap();
    let machines = results.provenance.machines.iter();
    let found: Vec<_> = machines.map(|machine| (machine.threads, &*machine.simd)).collect();
    assert_eq!(found, [(3, "off"), (4, "off")]);
}

#[test]
fn too_few_instances_for_a_verdict_are_said_before_the_run() {
    let sandbox = Sandbox::with_experiment(crate::experiments::SMALL);
    let said = sandbox.ok("run sweep.toml").stderr;
    let (before, _) = said.split_once("computing").unwrap();
    assert!(before.contains("--instances 8"), "{said}");
}
