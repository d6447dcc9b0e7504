//! The weights that are drawn, and the ledger that measures an order.

use gridsweep_core::Seed;
use gridsweep_share::{Change, Churn, Ledger, MAX_WEIGHT, Spread};
use proptest::prelude::*;

use crate::{seeded, small_weights};

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_ledger_matches_a_sweep_at_every_pick(mut weights in small_weights(), seed: u64) {
        let mut ledger = Ledger::new(&weights);
        let mut churn = Churn::new(weights.clone().into(), Seed(seed));
        let mut rng = Seed(seed).rng();
        let mut errors = vec![0.0; weights.len()];
        let mut least = 0.0_f64;
        let mut greatest = 0.0_f64;
        for _ in 0..300 {
            if rng.chance(0.2) {
                let change = churn.change();
                ledger.apply(change);
                match change {
                    Change::Join { client, weight } | Change::Reweight { client, weight } => {
                        weights[client] = weight;
                    }
                    Change::Leave { client } => weights[client] = 0,
                }
            }
            let mut draws = std::iter::repeat_with(|| rng.below(weights.len()));
            let client = draws.find(|&client| weights[client] > 0).unwrap();
            ledger.record(client).unwrap();
            errors[client] += 1.0;
            let total: u64 = weights.iter().sum();
            for (error, &weight) in errors.iter_mut().zip(&weights) {
                *error -= weight as f64 / total as f64;
                least = least.min(*error);
                greatest = greatest.max(*error);
            }
        }
        prop_assert!((ledger.min_error() - least).abs() < 1e-9);
        prop_assert!((ledger.max_error() - greatest).abs() < 1e-9);
    }

    #[test]
    fn drawn_weights_are_in_range_and_add_up(
        clients in 1..50_usize,
        exponent in prop_oneof![9 => 0.0..1.0_f64, 1 => Just(1.0)],
        seed: u64,
    ) {
        let total = (clients as f64 * (MAX_WEIGHT as f64).powf(exponent)) as u64;
        for spread in [Spread::Uniform, Spread::Skewed, Spread::Zipf, Spread::Equal] {
            let weights = spread.draw(clients, total, Seed(seed));
            prop_assert_eq!(weights.len(), clients);
            prop_assert_eq!(weights.iter().sum::<u64>(), total);
            prop_assert!(weights.iter().all(|weight| (1..=MAX_WEIGHT).contains(weight)));
        }
    }
}

#[test]
fn the_wait_is_over_the_ideal_wait() {
    let mut ledger = Ledger::new(&[3, 1]);
    for client in [0, 1, 1, 0] {
        ledger.record(client).unwrap();
    }
    assert_eq!(ledger.max_wait(), 3.0 / (4.0 / 3.0));
}

#[test]
fn picking_a_client_who_is_not_present_is_invalid() {
    assert_eq!(Ledger::new(&[3, 1]).record(2).unwrap_err().status, "invalid-plan");
}
