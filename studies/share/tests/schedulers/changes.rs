//! Joins, leaves, new weights and charges.

use gridsweep_core::Seed;
use gridsweep_share::{Churn, Ledger, Scheduler, Spread};
use proptest::prelude::*;

use crate::{any_weights, counts, names, next_picks, order, seeded, small_weights, started};

/// The schedulers that go round their clients, and so have a place to lose.
const KEEP_THEIR_PLACE: [&str; 4] = ["vtrr", "srr", "hierarchical-stride", "debf"];

/// A run with changes between its picks.
#[derive(Clone, Copy)]
struct Trial {
    picks: usize,
    churn: f64,
    /// Some picks are followed by a charge of less than this, unless it is 0.
    most_charged: u64,
    seed: Seed,
}

impl Trial {
    fn short(seed: u64) -> Self {
        Self { picks: 600, churn: 0.1, most_charged: 0, seed: Seed(seed) }
    }

    fn run(self, scheduler: &mut dyn Scheduler, weights: &[u64]) -> (Vec<usize>, Ledger) {
        let mut ledger = Ledger::new(weights);
        let mut churn = Churn::new(weights.into(), self.seed);
        let mut rng = self.seed.named("when").rng();
        let mut order = Vec::new();
        for _ in 0..self.picks {
            if rng.chance(self.churn) {
                let change = churn.change();
                change.apply(scheduler);
                ledger.apply(change);
            }
            let client = scheduler.pick();
            ledger.record(client).unwrap();
            order.push(client);
            if self.most_charged > 0 && rng.chance(0.3) {
                scheduler.charge(client, rng.bits() % self.most_charged);
            }
        }
        (order, ledger)
    }
}

/// The textbook twin of `smooth-wrr`, which goes through every client at each pick.
#[derive(Default)]
struct SmoothScan {
    /// An absent client's is 0.
    weights: Vec<i64>,
    counters: Vec<i64>,
}

impl Scheduler for SmoothScan {
    fn start(&mut self, weights: &[u64], _: Seed) {
        self.weights = weights.iter().map(|&weight| weight as i64).collect();
        self.counters = vec![0; weights.len()];
    }

    fn pick(&mut self) -> usize {
        for (counter, weight) in self.counters.iter_mut().zip(&self.weights) {
            *counter += weight;
        }
        let present = (0..self.weights.len()).filter(|&client| self.weights[client] > 0);
        let largest = present.min_by_key(|&client| -self.counters[client]).unwrap();
        self.counters[largest] -= self.weights.iter().sum::<i64>();
        largest
    }

    fn join(&mut self, client: usize, weight: u64) {
        self.weights[client] = weight as i64;
    }

    fn leave(&mut self, client: usize) {
        self.weights[client] = 0;
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn trees_match_their_linear_twins_under_churn_and_charges(
        weights in prop_oneof![3 => any_weights(), 1 => prop::collection::vec(1..9_u64, 300)],
        picks_before in 0..900_u64,
        most_charged in prop_oneof![Just(0), Just(50), Just(u64::MAX)],
        seed: u64,
    ) {
        let trial = Trial { most_charged, ..Trial::short(seed) };
        let order = |name| {
            let mut scheduler = started(name, &weights);
            next_picks(&mut *scheduler, picks_before);
            trial.run(&mut *scheduler, &weights).0
        };
        prop_assert_eq!(order("stride"), order("stride-linear"));
        prop_assert_eq!(order("wf2q"), order("ste-vft"));
    }

    #[test]
    fn smooth_wrr_matches_its_scan_however_its_clients_came(
        weights in any_weights(),
        churn in prop_oneof![Just(0.0), Just(0.1)],
        seed: u64,
    ) {
        let trial = Trial { churn, ..Trial::short(seed) };
        let mut scan = SmoothScan::default();
        scan.start(&weights, Seed(1));
        let (expected, _) = trial.run(&mut scan, &weights);
        let mut joined = started("smooth-wrr", &[]);
        for (client, &weight) in weights.iter().enumerate() {
            joined.join(client, weight);
        }
        for mut scheduler in [started("smooth-wrr", &weights), joined] {
            prop_assert_eq!(&trial.run(&mut *scheduler, &weights).0, &expected);
        }
    }

    #[test]
    fn under_churn_only_present_clients_are_picked(weights in any_weights(), seed: u64) {
        for name in names() {
            let (_, ledger) = Trial::short(seed).run(&mut *started(&name, &weights), &weights);
            prop_assert!(ledger.errors().sum::<f64>().abs() < 1e-6);
            // Leavers take their errors with them, which the rest can only owe between them.
            prop_assert!(name != "wf2q" || ledger.max_error() < weights.len() as f64 + 1.0);
        }
    }

    #[test]
    fn a_visitor_who_is_never_picked_changes_no_order(
        weights in small_weights(),
        picks_before in 0..300_u64,
        visitors_weight in 1..500_u64,
    ) {
        for name in KEEP_THEIR_PLACE {
            let mut scheduler = started(name, &weights);
            let mut picks = next_picks(&mut *scheduler, picks_before);
            scheduler.join(weights.len(), visitors_weight);
            scheduler.leave(weights.len());
            picks.extend(next_picks(&mut *scheduler, 300));
            prop_assert_eq!(picks, order(name, &weights, picks_before + 300), "{}", name);
        }
    }
}

#[test]
fn those_that_keep_their_place_err_far_less_than_wrr_under_churn() {
    let weights = Spread::Uniform.draw(256, 8192, Seed(1));
    let trial = Trial { picks: 4 * 8192, churn: 0.01, ..Trial::short(1) };
    let error = |name| {
        let (_, ledger) = trial.run(&mut *started(name, &weights), &weights);
        ledger.max_error().max(-ledger.min_error())
    };
    let wrr = error("wrr");
    for name in KEEP_THEIR_PLACE {
        assert!(error(name) < wrr / 3.0, "{name}: {} against {wrr}", error(name));
    }
}

#[test]
fn lottery_draws_in_proportion_after_changes_too() {
    let mut lottery = started("lottery", &[5, 1, 9, 3]);
    lottery.leave(2);
    lottery.join(4, 11);
    lottery.reweight(1, 21);
    let found = counts(&next_picks(&mut *lottery, 40_000), 5);
    assert_eq!(found[2], 0);
    let mut statistic = 0.0;
    for (client, expected) in [(0, 5e3), (1, 21e3), (3, 3e3), (4, 11e3)] {
        statistic += (found[client] as f64 - expected).powi(2) / expected;
    }
    // This is the 99.9th percentile of chi-squared with 3 degrees of freedom.
    assert!(statistic < 16.27, "{found:?}");
}

#[test]
fn a_leaver_resumes_where_it_left() {
    for name in ["stride", "wf2q"] {
        let mut scheduler = started(name, &[1, 1]);
        scheduler.charge(0, 10);
        scheduler.leave(0);
        assert_eq!(next_picks(&mut *scheduler, 100), [1; 100]);
        scheduler.join(0, 1);
        assert_eq!((0..).position(|_| scheduler.pick() == 0), Some(10), "{name}");
    }
}

#[test]
fn charges_are_shared_by_weight() {
    let weights = [1, 2, 3, 8];
    let costs = [900_000_000, 1_000_000_000, 20_000_000, 400_000_000];
    // Usage that decays is forgotten long before such charges add up.
    for name in names().iter().map(|name| name.replace("fair-tree", "fair-tree(half_life=0)")) {
        let mut scheduler = started(&name, &weights);
        if !scheduler.can_charge() {
            continue;
        }
        let mut used = [0.0; 4];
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
    let weights = [3, 2, 1];
    let periods = 1 << 30;
    for name in ["stride", "wf2q"] {
        let mut scheduler = started(name, &weights);
        for client in (0..3).cycle().take(3 * 4096) {
            scheduler.charge(client, weights[client] * periods);
        }
        assert_eq!(next_picks(&mut *scheduler, 12), order(name, &weights, 12), "{name}");
    }
}

#[test]
fn fair_tree_lets_a_newcomer_catch_up_on_the_usage_that_has_not_decayed() {
    let turns_in_a_row = |name: &str| {
        let mut scheduler = started(name, &[1]);
        next_picks(&mut *scheduler, 1000);
        scheduler.join(1, 2);
        (0..).position(|_| scheduler.pick() == 0).unwrap()
    };
    assert!(turns_in_a_row("fair-tree(half_life=0)").abs_diff(2000) <= 1);
    // The first has a usage of u, which halves as the other's grows to u (1 - 2^(-t / 100)). With
    // twice the weight, that takes 100 log2(3) quanta.
    assert_eq!(turns_in_a_row("fair-tree(half_life=100)"), 159);
    assert_eq!(turns_in_a_row("fair-tree(half_life=100, period=50)"), 200);
}
