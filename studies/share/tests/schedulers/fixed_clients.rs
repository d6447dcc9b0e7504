//! Orders and errors when no client comes or goes.

use gridsweep_core::{Call, Size};
use gridsweep_share::{Ledger, MAX_CLIENTS, registry};
use proptest::prelude::*;

use crate::{any_weights, counts, names, order, seeded, small_weights};

/// The order of `stride`, `wf2q` or `tijdeman` by its definition, in exact whole numbers.
fn order_by_the_rule(name: &str, weights: &[u64], picks: u64) -> Vec<usize> {
    let weights: Vec<i128> = weights.iter().map(|&weight| weight.into()).collect();
    let total: i128 = weights.iter().sum();
    // Tijdeman's d is one of this many parts of a pick.
    let parts = 2 * weights.len().max(2) as i128 - 2;
    let mut served = vec![0; weights.len()];
    let mut order = Vec::new();
    for time in 0..i128::from(picks) {
        let is_eligible = |&client: &usize| match name {
            "wf2q" => served[client] * total <= time * weights[client],
            "tijdeman" => parts * ((time + 1) * weights[client] - served[client] * total) >= total,
            _ => true,
        };
        let due = |client: usize| parts * (served[client] + 1) - i128::from(name == "tijdeman");
        let client = (0..weights.len())
            .filter(is_eligible)
            .min_by(|&a, &b| (due(a) * weights[b]).cmp(&(due(b) * weights[a])))
            .unwrap();
        served[client] += 1;
        order.push(client);
    }
    order
}

/// The least and the greatest error that a scheduler may have.
fn error_bounds(name: &str, weights: &[u64]) -> (f64, f64) {
    let clients = weights.len() as f64;
    let heaviest = *weights.iter().max().unwrap() as f64;
    let depth = clients.log2().ceil();
    let groups = heaviest.log2().floor() + 1.0;
    let best_possible = if clients > 1.0 { 1.0 - 1.0 / (2.0 * clients - 2.0) } else { 0.0 };
    match name {
        "wf2q" | "ste-vft" => (-1.0, 1.0),
        "tijdeman" => (-best_possible, best_possible),
        "stride" | "stride-linear" => (-1.0, clients - 1.0),
        "hierarchical-stride" => (-depth, depth),
        "smooth-wrr" | "debf" => (1.0 - clients, 1.0),
        "gr3" | "iifs" => (-(groups - 1.0) * (groups - 2.0) / 2.0 - 4.0, groups + 3.0),
        _ => (-heaviest, heaviest),
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_pass_schedulers_follow_their_rules_exactly(weights in any_weights()) {
        for name in ["stride", "wf2q", "tijdeman"] {
            let expected = order_by_the_rule(name, &weights, 500);
            prop_assert_eq!(order(name, &weights, 500), expected, "{}", name);
        }
    }

    #[test]
    fn each_keeps_its_bound_over_two_periods(weights in small_weights()) {
        let total: u64 = weights.iter().sum();
        for name in names().iter().filter(|&name| name != "lottery" && name != "fair-tree") {
            let order = order(name, &weights, 2 * total);
            let mut ledger = Ledger::new(&weights);
            for &client in &order {
                ledger.record(client).unwrap();
            }
            let (least, greatest) = error_bounds(name, &weights);
            prop_assert!(ledger.min_error() >= least - 1e-12, "{name}: {}", ledger.min_error());
            prop_assert!(ledger.max_error() <= greatest + 1e-12, "{name}: {}", ledger.max_error());
            if !["gr3", "iifs", "debf"].contains(&name.as_str()) {
                let first_period = counts(&order[..total as usize], weights.len());
                prop_assert_eq!(&first_period, &weights, "{}", name);
            }
        }
    }
}

#[test]
fn stride_keeps_its_order_when_its_narrow_passes_run_out() {
    // With a weight this great, they last for two periods.
    let weights = [(1 << 18) + 1, 3, 1000];
    let picks = 2 * weights.iter().sum::<u64>() + 5000;
    assert!(order("stride", &weights, picks) == order("stride-linear", &weights, picks));
}

#[test]
fn every_scheduler_says_what_memory_the_most_clients_need() {
    let bytes = |name: &str| {
        let algorithm = registry().resolve(&Call::parse(name).unwrap()).unwrap();
        algorithm.memory(Size::new(MAX_CLIENTS, 1))
    };
    for name in names() {
        assert!(bytes(&name) >= 8 * MAX_CLIENTS as u64, "{name}");
    }
    assert!(bytes("tijdeman") > 3 << 30);
}
