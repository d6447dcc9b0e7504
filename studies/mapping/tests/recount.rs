//! The metrics against a recount in NumPy, which shares no code with them.

mod common;

use std::collections::HashMap;
use std::io::Seek;
use std::process::Command;

use common::{generate, run, with_forbidden};
use gridsweep_core::{MetricSet, Seed};
use gridsweep_mapping::Consistency::Consistent;
use gridsweep_mapping::{Metrics, Power};
use serde_json::{Value, json};

fn recount(cases: &[Value]) -> Vec<HashMap<String, f64>> {
    let mut input = tempfile::tempfile().unwrap();
    serde_json::to_writer(&input, cases).unwrap();
    input.rewind().unwrap();
    let script = include_str!("recount.py");
    let output = Command::new("python3").args(["-c", script]).stdin(input).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_recounts_every_metric_of_a_plan() {
    let mut cases = Vec::new();
    let mut measured = Vec::new();
    for seed in 0..6 {
        let mut rng = Seed(seed).rng();
        let mut draw = |most: f64| (0..7).map(|_| rng.between(0.0, most)).collect::<Vec<f64>>();
        let power = Power { busy_watts: draw(300.0), idle_watts: draw(80.0) };
        let prices = draw(0.01);
        let problem = with_forbidden(&generate("60x7", Consistent, seed), seed as f64 / 10.0, seed);
        let problem = problem.with_power(power.clone()).unwrap();
        let problem = problem.with_price_per_s(prices.clone()).unwrap();
        // On a consistent matrix, `met` leaves machines idle.
        for algorithm in ["met", "round-robin", "longest-first"] {
            let plan = run(algorithm, &problem).plan;
            measured.push(Metrics::measure(&problem, &plan, None).unwrap());
            cases.push(json!({
                "times": problem.rows().collect::<Vec<_>>(),
                "plan": plan,
                "busy_watts": power.busy_watts,
                "idle_watts": power.idle_watts,
                "price_per_s": prices,
            }));
        }
    }

    let recounts = recount(&cases);
    assert_eq!(recounts.len(), measured.len());
    for (metrics, recount) in measured.iter().zip(recounts) {
        for (metric, value) in Metrics::ALL.iter().zip(metrics.values()) {
            if !["lower_bound", "gap", "proved"].contains(&&*metric.name) {
                let ratio = value.unwrap() / recount[&*metric.name];
                assert!((ratio - 1.0).abs() < 1e-12, "{}: {ratio}", metric.name);
            }
        }
    }
}
