//! Searches that lower something other than the makespan.

mod common;

use common::{all_plans, generate, run, searches, with_forbidden};
use gridsweep_core::SimdLevel;
use gridsweep_mapping::Consistency::Consistent;
use gridsweep_mapping::{Context, Metrics, Power, Problem, registry};

/// Four machines, of which the faster are much hungrier and dearer.
fn priced(problem: Problem) -> Problem {
    let busy_watts = vec![900.0, 200.0, 60.0, 20.0];
    let power = Power { busy_watts, idle_watts: vec![9.0, 4.0, 2.0, 1.0] };
    problem.with_power(power).unwrap().with_price_per_s(vec![60.0, 12.0, 4.0, 1.0]).unwrap()
}

/// Makespan, flowtime, energy and cost.
fn measures(problem: &Problem, plan: &[usize]) -> [f64; 4] {
    let metrics = Metrics::measure(problem, plan, None).unwrap();
    [metrics.makespan, metrics.flowtime, metrics.energy.unwrap(), metrics.cost.unwrap()]
}

#[test]
fn each_search_does_better_on_a_metric_when_that_is_its_objective() {
    let problem = priced(with_forbidden(&generate("24x4", Consistent, 1), 0.1, 1));
    let refusal = gridsweep_mapping::registry().build_named("exact(objective=cost)").err();
    assert!(refusal.unwrap().to_string().contains("only the makespan"));
    for method in searches().into_iter().filter(|method| method != "exact") {
        let aiming_at = |objective: &str| {
            let algorithm = format!("{method}(objective={objective}, evaluations=3000)");
            measures(&problem, &run(&algorithm, &problem).plan)
        };
        let quick = aiming_at("makespan");
        let cheap = aiming_at("cost");
        assert!(quick[0] < cheap[0] && cheap[3] < quick[3], "{method}");
        assert!(aiming_at("flowtime")[1] < cheap[1], "{method}");
        assert!(aiming_at("energy")[2] < quick[2], "{method}");
    }
}

#[test]
fn a_mix_is_of_the_metrics_relative_to_mct() {
    let objective = "mix(makespan=3, flowtime=2, energy=1, cost=4)";
    for seed in 0..5 {
        let problem = with_forbidden(&generate("5x4", Consistent, seed), 0.2, seed);
        let problem = priced(problem.with_ready(vec![700.0, 0.0, 0.0, 90.0]).unwrap());
        let under_mct = measures(&problem, &run("mct", &problem).plan);
        let value = |plan: &[usize]| -> f64 {
            let weighted = measures(&problem, plan).into_iter().zip([3.0, 2.0, 1.0, 4.0]);
            weighted.zip(under_mct).map(|((metric, weight), unit)| weight * metric / unit).sum()
        };
        let valid = all_plans(&problem).filter(|plan| problem.check_plan(plan).is_ok());
        let least = valid.map(|plan| value(&plan)).fold(f64::INFINITY, f64::min);
        // One scores whole plans, and the other keeps running totals.
        for method in ["random-search", "tabu"] {
            let algorithm = format!("{method}(objective={objective}, evaluations=10000)");
            assert_eq!(value(&run(&algorithm, &problem).plan), least, "{method} on {seed}");
        }
    }
}

#[test]
fn a_list_of_weights_traces_a_trade_off() {
    let problem = priced(generate("100x4", Consistent, 2));
    for method in ["descent", "annealing", "tabu", "price-search"] {
        let trace = [0, 3, 8, 50].map(|weight| {
            let objective = format!("mix(makespan=1, cost={weight})");
            let algorithm = format!("{method}(objective={objective}, evaluations=20000)");
            measures(&problem, &run(&algorithm, &problem).plan)
        });
        let trades = trace.is_sorted_by(|a, b| a[0] < b[0] && a[3] > b[3]);
        assert!(trades, "{method}: {trace:?}");
    }
}

#[test]
fn a_wrong_objective_is_refused_with_its_cause() {
    for (algorithm, cause) in [
        ("tabu(objective=enrgy)", "did you mean `energy`?"),
        ("tabu(objective=mix(energy=-1))", "the weight of `energy` must be from 0"),
        ("tabu(objective=mix(cost=0))", "every weight is 0"),
        ("tabu(objective=mix(cost=1, cost=2))", "`cost` is given twice"),
        ("tabu(objective=cost(energy=1))", "write weights as mix("),
        ("tabu(objective='0.5*makespan+0.5*cost')", "or write a mix"),
        ("firefly(objective=cost, flowtime=0.5)", "not both"),
    ] {
        let error = registry().build_named(algorithm).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let mut search = registry().build_named("tabu(objective=energy)").unwrap();
    let without_power = generate("5x4", Consistent, 0);
    let failure = search.map(&without_power, &mut Context::new(SimdLevel::OFF)).unwrap_err();
    assert!(failure.message.contains("no `busy_watts`"), "{failure}");
}
