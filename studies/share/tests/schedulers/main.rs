//! The schedulers against their rules, their proven bounds and their twins.

mod changes;
mod fixed_clients;
mod scoring;

use gridsweep_core::Seed;
use gridsweep_share::{MAX_WEIGHT, Scheduler, registry};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The same 100 cases in every run.
fn seeded() -> ProptestConfig {
    let cases = ProptestConfig::with_cases(100);
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..cases }
}

fn names() -> Vec<String> {
    registry().descriptions().map(|description| description.name.clone()).collect()
}

fn started(name: &str, weights: &[u64]) -> Box<dyn Scheduler> {
    let mut scheduler = registry().build_named(name).unwrap();
    scheduler.start(weights, Seed(1));
    scheduler
}

fn next_picks(scheduler: &mut dyn Scheduler, count: u64) -> Vec<usize> {
    let mut picks = vec![0; count as usize];
    scheduler.pick_each(&mut picks);
    picks
}

fn order(name: &str, weights: &[u64], picks: u64) -> Vec<usize> {
    next_picks(&mut *started(name, weights), picks)
}

/// How often each client comes in an order.
fn counts(order: &[usize], clients: usize) -> Vec<u64> {
    let mut counts = vec![0; clients];
    for &client in order {
        counts[client] += 1;
    }
    counts
}

fn small_weights() -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(prop_oneof![4 => 1..4_u64, 4 => 1..20_u64, 1 => 50..200_u64], 1..40)
}

/// Weights up to `most`, many of them so near it that passes differ by as little as they can.
fn weights_up_to(most: u64) -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(prop_oneof![most - 4..=most, 1..=most], 1..12)
}

/// Small weights, the greatest for which `stride` uses narrow passes, and the greatest of all.
fn any_weights() -> impl Strategy<Value = Vec<u64>> {
    prop_oneof![small_weights(), weights_up_to(1 << 19), weights_up_to(MAX_WEIGHT)]
}
