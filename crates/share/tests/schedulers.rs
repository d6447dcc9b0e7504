//! Each scheduler against its proven bound, its linear twin and its rule as the papers state it.

use gridsweep_core::Seed;
use gridsweep_share::{Change, Churn, Ledger, MAX_WEIGHT, Scheduler, Spread, registry};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn started(name: &str, weights: &[u64]) -> Box<dyn Scheduler> {
    let mut scheduler = registry().build_named(name).unwrap();
    scheduler.start(weights, Seed(1));
    scheduler
}

fn order(name: &str, weights: &[u64], picks: u64) -> Vec<usize> {
    let mut order = vec![0; picks as usize];
    started(name, weights).pick_each(&mut order);
    order
}

fn counts(order: &[usize], clients: usize) -> Vec<u64> {
    (0..clients).map(|client| order.iter().filter(|&&it| it == client).count() as u64).collect()
}

fn names() -> Vec<String> {
    registry().descriptions().map(|description| description.name.clone()).collect()
}

fn small_weights() -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(prop_oneof![4 => 1..4_u64, 4 => 1..20_u64, 1 => 50..200_u64], 1..40)
}

/// Passes then differ by as little as they ever can.
fn huge_weights() -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(prop_oneof![MAX_WEIGHT - 4..=MAX_WEIGHT, 1..=MAX_WEIGHT], 1..12)
}

/// The least (s + 1 - d) / w among the eligible, in exact whole numbers, with d = 1 / `parts`.
fn by_the_rule(name: &str, weights: &[u64], picks: u64) -> Vec<usize> {
    let w: Vec<i128> = weights.iter().map(|&weight| weight.into()).collect();
    let (total, parts, mut s) =
        (w.iter().sum::<i128>(), 2 * w.len().max(2) as i128 - 2, vec![0; w.len()]);
    let pick = |t: i128| {
        let eligible = |&i: &usize| match name {
            "wf2q" => s[i] * total <= t * w[i],
            "tijdeman" => parts * ((t + 1) * w[i] - s[i] * total) >= total,
            _ => true,
        };
        let due = |i: usize| parts * (s[i] + 1) - i128::from(name == "tijdeman");
        let client = (0..w.len())
            .filter(eligible)
            .min_by(|&a, &b| (due(a) * w[b]).cmp(&(due(b) * w[a])))
            .unwrap();
        s[client] += 1;
        client
    };
    (0..picks.into()).map(pick).collect()
}

/// The order under churn, with a charge after some picks if asked, and the ledger of its picks.
fn churned(name: &str, weights: &[u64], seed: u64, most_charged: u64) -> (Vec<usize>, Ledger) {
    let (mut scheduler, mut ledger) = (started(name, weights), Ledger::new(weights));
    let (mut churn, mut rng) =
        (Churn::new(weights.into(), Seed(seed)), Seed(seed).named("when").rng());
    let pick = |_| {
        if rng.chance(0.1) {
            let change = churn.change();
            change.apply(&mut *scheduler);
            ledger.apply(change);
        }
        let client = scheduler.pick();
        ledger.record(client).unwrap();
        if most_charged > 0 && rng.chance(0.3) {
            scheduler.charge(client, rng.bits() % most_charged);
        }
        client
    };
    ((0..600).map(pick).collect(), ledger)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(100)
    })]

    #[test]
    fn the_pass_schedulers_follow_their_rules_exactly(weights in prop_oneof![small_weights(), huge_weights()]) {
        for name in ["stride", "wf2q", "tijdeman"] {
            prop_assert_eq!(order(name, &weights, 500), by_the_rule(name, &weights, 500), "{}", name);
        }
    }

    #[test]
    fn each_keeps_its_bound_over_two_periods(weights in small_weights()) {
        let (n, total) = (weights.len() as f64, weights.iter().sum::<u64>());
        let heaviest = *weights.iter().max().unwrap() as f64;
        let (depth, groups) = (n.log2().ceil(), heaviest.log2().floor() + 1.0);
        let narrowest = if n > 1.0 { 1.0 - 1.0 / (2.0 * n - 2.0) } else { 0.0 };
        for name in names().iter().filter(|&name| name != "lottery") {
            let (least, greatest) = match name.as_str() {
                "wf2q" | "ste-vft" => (-1.0, 1.0),
                "tijdeman" => (-narrowest, narrowest),
                "stride" | "stride-linear" => (-1.0, n - 1.0),
                "hierarchical-stride" => (-depth, depth),
                "smooth-wrr" | "debf" => (1.0 - n, 1.0),
                "gr3" | "iifs" => (-(groups - 1.0) * (groups - 2.0) / 2.0 - 4.0, groups + 3.0),
                _ => (-heaviest, heaviest),
            };
            let (order, mut ledger) = (order(name, &weights, 2 * total), Ledger::new(&weights));
            order.iter().for_each(|&client| ledger.record(client).unwrap());
            let (min, max) = (ledger.min_error(), ledger.max_error());
            prop_assert!(least - 1e-12 <= min && max <= greatest + 1e-12, "{name}: {min} to {max}");
            if !["gr3", "iifs", "debf"].contains(&name.as_str()) {
                prop_assert_eq!(&counts(&order[..total as usize], weights.len()), &weights, "{}", name);
            }
        }
    }

    #[test]
    fn trees_match_their_linear_twins_under_churn_and_charges(
        weights in prop_oneof![small_weights(), huge_weights(), prop::collection::vec(1..9_u64, 300)],
        seed: u64,
        most_charged in prop_oneof![Just(0), Just(50), Just(u64::MAX)],
    ) {
        for (tree, twin) in [("stride", "stride-linear"), ("wf2q", "ste-vft")] {
            let order = |name| churned(name, &weights, seed, most_charged).0;
            prop_assert_eq!(order(tree), order(twin), "{}", tree);
        }
    }

    #[test]
    fn under_churn_only_present_clients_are_picked_and_no_pass_falls_behind(
        weights in prop_oneof![small_weights(), huge_weights()],
        seed: u64,
    ) {
        for name in names() {
            let (_, ledger) = churned(&name, &weights, seed, 0);
            // Leavers take their errors with them, which the rest can only owe between them.
            prop_assert!(name != "wf2q" || ledger.max_error() < weights.len() as f64 + 1.0);
            prop_assert!(ledger.errors().sum::<f64>().abs() < 1e-6);
        }
    }

    #[test]
    fn the_ledger_matches_a_sweep_at_every_pick(weights in small_weights(), seed: u64) {
        let (mut ledger, mut rng) = (Ledger::new(&weights), Seed(seed).rng());
        let (mut churn, mut now) = (Churn::new(weights.clone().into(), Seed(seed)), weights.clone());
        let (mut errors, mut least, mut greatest) = (vec![0.0; now.len()], 0.0_f64, 0.0_f64);
        for _ in 0..300 {
            if rng.chance(0.2) {
                let change = churn.change();
                ledger.apply(change);
                match change {
                    Change::Join { client, weight } | Change::Reweight { client, weight } => now[client] = weight,
                    Change::Leave { client } => now[client] = 0,
                }
            }
            let client = std::iter::repeat_with(|| rng.below(now.len())).find(|&it| now[it] > 0).unwrap();
            ledger.record(client).unwrap();
            errors[client] += 1.0;
            for (error, &weight) in errors.iter_mut().zip(&now) {
                *error -= weight as f64 / now.iter().sum::<u64>() as f64;
                (least, greatest) = (least.min(*error), greatest.max(*error));
            }
        }
        prop_assert!((ledger.min_error() - least).abs() + (ledger.max_error() - greatest).abs() < 1e-9);
    }

    #[test]
    fn drawn_weights_are_in_range_and_add_up(clients in 1..50_usize, fullness in 0.0..1.0_f64, seed: u64) {
        let total = (clients as f64 * (MAX_WEIGHT as f64).powf(fullness.min(0.9) / 0.9)) as u64;
        for spread in [Spread::Uniform, Spread::Skewed, Spread::Zipf, Spread::Equal] {
            let weights = spread.draw(clients, total, Seed(seed));
            prop_assert_eq!((weights.len(), weights.iter().sum::<u64>()), (clients, total));
            prop_assert!(weights.iter().all(|weight| (1..=MAX_WEIGHT).contains(weight)));
        }
    }
}

#[test]
fn lottery_draws_in_proportion_after_changes_too() {
    let mut lottery = started("lottery", &[5, 1, 9, 3]);
    lottery.leave(2);
    lottery.join(4, 11);
    lottery.reweight(1, 21);
    let mut order = vec![0; 40_000];
    lottery.pick_each(&mut order);
    let found = counts(&order, 5);
    let squared =
        |(client, expected): (usize, f64)| (found[client] as f64 - expected).powi(2) / expected;
    let statistic: f64 = [(0, 5e3), (1, 21e3), (3, 3e3), (4, 11e3)].into_iter().map(squared).sum();
    // The 99.9th percentile of chi-squared with 3 degrees of freedom.
    assert!(found[2] == 0 && statistic < 16.27, "{found:?}");
}

#[test]
fn a_leaver_resumes_where_it_left() {
    for name in ["stride", "wf2q"] {
        let mut scheduler = started(name, &[1, 1]);
        scheduler.charge(0, 10);
        scheduler.leave(0);
        (0..100).for_each(|_| assert_eq!(scheduler.pick(), 1));
        scheduler.join(0, 1);
        assert_eq!((0..).position(|_| scheduler.pick() == 0), Some(10), "{name}");
    }
}

#[test]
fn charges_are_shared_by_weight() {
    let (weights, costs) = ([1, 2, 3, 8], [900_000_000, 1_000_000_000, 20_000_000, 400_000_000]);
    let charging = names().into_iter().filter(|name| started(name, &weights).can_charge());
    for name in charging {
        let (mut scheduler, mut used) = (started(&name, &weights), [0.0; 4]);
        for _ in 0..20_000 {
            let client = scheduler.pick();
            scheduler.charge(client, costs[client]);
            used[client] += costs[client] as f64 / weights[client] as f64;
        }
        assert!(used.iter().all(|share| (share / used[0] - 1.0).abs() < 0.03), "{name}: {used:?}");
    }
}

#[test]
fn the_order_survives_more_than_2_to_the_40_quanta() {
    for name in ["stride", "wf2q"] {
        let (weights, periods) = ([3, 2, 1], 1 << 30);
        let mut scheduler = started(name, &weights);
        for client in (0..3).cycle().take(3 * 4096) {
            scheduler.charge(client, weights[client] * periods);
        }
        let mut later = vec![0; 12];
        scheduler.pick_each(&mut later);
        assert_eq!(later, order(name, &weights, 12), "{name}");
    }
}

#[test]
fn the_wait_is_over_the_ideal_wait() {
    let mut ledger = Ledger::new(&[3, 1]);
    [0, 1, 1, 0].into_iter().for_each(|client| ledger.record(client).unwrap());
    assert_eq!(ledger.max_wait(), 3.0 / (4.0 / 3.0));
    assert_eq!(ledger.record(2).unwrap_err().status, "invalid-plan");
}
