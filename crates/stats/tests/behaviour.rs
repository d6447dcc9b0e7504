//! Error rates by seeded simulation, and the cases where a statistic is undefined.

use gridsweep_core::{Rng, Seed};
use gridsweep_stats::{
    Change, Conclusion, Contrast, LinearFit, Paired, PerformanceProfile, Ranks, Rounding,
    SignedRank, holm, least_pairs, level,
};

fn ratios(values: &[f64], baseline: &[f64]) -> Paired {
    Paired::compare(values, baseline, Contrast::Ratio, Rounding::RELATIVE)
}

fn differences(values: &[f64], baseline: &[f64]) -> Paired {
    Paired::compare(values, baseline, Contrast::Difference, Rounding::AFTER_SUBTRACTION)
}

/// Instances of very different difficulty, on which the algorithm's true ratio is `ratio`.
fn simulate(rng: &mut Rng, pairs: usize, ratio: f64) -> Paired {
    let difficulty: Vec<f64> = (0..pairs).map(|_| (2.0 * rng.normal()).exp()).collect();
    let mut noisy = |factor: f64| -> Vec<f64> {
        difficulty.iter().map(|base| base * factor * (0.05 * rng.normal()).exp()).collect()
    };
    ratios(&noisy(ratio), &noisy(1.0))
}

fn share(trials: usize, mut happens: impl FnMut() -> bool) -> f64 {
    (0..trials).filter(|_| happens()).count() as f64 / trials as f64
}

fn conclusion_alone(paired: &Paired) -> Conclusion {
    paired.conclusion(paired.test.map_or(1.0, |test| test.p_value), 0.005)
}

#[test]
fn intervals_cover_the_true_ratio_95_times_in_100() {
    let mut rng = Seed(1).rng();
    for pairs in [3, 20, 250] {
        let covered = share(4000, || {
            let interval = simulate(&mut rng, pairs, 1.1).interval().unwrap();
            (interval.low..=interval.high).contains(&1.1)
        });
        assert!((0.94..=0.96).contains(&covered), "{covered} with {pairs} pairs");
    }
}

#[test]
fn when_nothing_differs_one_table_in_20_at_most_claims_a_difference() {
    let mut rng = Seed(2).rng();
    for pairs in [15, 80] {
        let fooled = share(2000, || {
            let table: Vec<Paired> = (0..10).map(|_| simulate(&mut rng, pairs, 1.0)).collect();
            let p_values: Vec<f64> = table.iter().map(|row| row.test.unwrap().p_value).collect();
            let mut verdicts =
                table.iter().zip(holm(&p_values)).map(|(row, p)| row.conclusion(p, 0.005));
            verdicts.any(|verdict| matches!(verdict, Conclusion::Lower | Conclusion::Higher))
        });
        assert!((0.02..=0.06).contains(&fooled), "{fooled} with {pairs} pairs");
    }
}

#[test]
fn the_pairs_said_to_be_needed_settle_most_comparisons() {
    let mut rng = Seed(3).rng();
    let mut pilot = simulate(&mut rng, 20_000, 1.02);
    // The same mean and spread, as if they had come from ten pairs.
    pilot.standard_error = pilot.standard_error.map(|error| error * 2000_f64.sqrt());
    pilot.lower = 4;
    pilot.higher = 6;
    let needed = pilot.pairs_needed(0.005, 1).unwrap();
    let settled =
        share(1000, || conclusion_alone(&simulate(&mut rng, needed, 1.02)) == Conclusion::Higher);
    assert!((0.68..=0.88).contains(&settled), "{settled} with {needed} pairs");
}

#[test]
fn holm_multiplies_by_the_tests_left_and_keeps_the_order() {
    assert_eq!(holm(&[0.25, 0.0625, 0.078125, 0.75]), [0.5, 0.25, 0.25, 0.75]);
}

#[test]
fn differences_that_are_all_zero_are_equivalent_only_from_100_pairs() {
    let tied = |pairs| {
        let zeros = vec![0.0; pairs];
        Paired::compare(&zeros, &zeros, Contrast::Difference, Rounding::AFTER_SUBTRACTION)
    };
    assert_eq!(conclusion_alone(&tied(99)), Conclusion::Unresolved);
    assert_eq!(tied(99).pairs_needed(0.005, 1), Some(100));
    assert_eq!(conclusion_alone(&tied(100)), Conclusion::Equivalent);
    assert_eq!(tied(100).test, Some(SignedRank { p_value: 1.0, effect: None }));
}

#[test]
fn one_pair_or_none_has_no_interval() {
    let one = ratios(&[2.0, f64::NAN, 5.0], &[4.0, 1.0, f64::NAN]);
    assert_eq!((one.pairs(), one.dropped, one.estimate(), one.interval()), (1, 2, Some(0.5), None));
    assert_eq!(conclusion_alone(&one), Conclusion::Unresolved);
    let none = ratios(&[f64::NAN], &[1.0]);
    assert_eq!((none.estimate(), none.test, none.pairs_needed(0.005, 1)), (None, None, None));
}

#[test]
fn a_baseline_of_zero_turns_ratios_into_differences() {
    let paired = ratios(&[3.0, 4.0], &[0.0, 3.0]);
    assert_eq!(
        (paired.contrast, paired.pairs(), paired.estimate()),
        (Contrast::Difference, 2, Some(2.0))
    );
}

#[test]
fn a_single_run_pairs_with_every_repeat() {
    let repeats = [1.0, 2.0, 4.0];
    assert_eq!(ratios(&[4.0], &repeats).higher, 2);
    assert_eq!(ratios(&repeats, &[4.0]).lower, 2);
}

#[test]
fn a_p_value_never_underflows_to_zero() {
    let values: Vec<f64> = (1..5000).map(f64::from).collect();
    assert_eq!(differences(&values, &[0.0]).test.unwrap().p_value, SignedRank::LEAST_P);
}

#[test]
fn a_profile_never_counts_a_failure_and_forgives_rounding() {
    let mut profile = PerformanceProfile::default();
    for distance in [0.0, 0.25 + 1e-16, f64::NAN, 2e-16] {
        profile.add(distance, 1e-11);
    }
    let points: Vec<_> = profile.points().iter().map(|it| (it.distance, it.share)).collect();
    assert_eq!(points, [(0.0, 0.5), (0.25, 0.75)]);
}

#[test]
fn ranks_count_wins_and_have_no_test_when_all_tie() {
    let mut ranks = Ranks::new(2);
    ranks.add(&[1.0, 1.0]);
    assert_eq!(ranks.friedman(), None);
    ranks.add(&[1.0, 2.0]);
    assert_eq!((ranks.wins(0, 1), ranks.wins(1, 0), ranks.mean(1)), (1, 0, Some(1.75)));
}

#[test]
fn a_line_needs_two_different_points() {
    let line = LinearFit::of(&[(0.0, 1.0), (1.0, 4.0), (2.0, 5.0)]).unwrap();
    assert!((line.slope - 2.0).abs() + (line.intercept - 4.0 / 3.0).abs() < 1e-12);
    assert_eq!(LinearFit::of(&[(1.0, 1.0), (1.0, 2.0)]), None);
}

#[test]
fn the_order_of_a_sum_is_no_difference_at_any_size() {
    let mut rng = Seed(4).rng();
    for size in [1e-300, 1.0, 1e200] {
        let terms: Vec<f64> = (0..10_000).map(|_| size * rng.normal().exp()).collect();
        let forwards: f64 = terms.iter().sum();
        let backwards: f64 = terms.iter().rev().sum();
        assert_ne!(forwards, backwards);
        assert_eq!(ratios(&[forwards; 30], &[backwards]).ties, 30);
        assert_eq!(ratios(&[forwards * (1.0 + 1e-9)], &[backwards]).higher, 1);
    }
    assert_eq!(differences(&[2e-16, -1e-16], &[0.0]).ties, 2);
}

#[test]
fn rounding_decides_neither_a_mean_nor_the_edge_of_the_margin() {
    assert_eq!(differences(&[0.1, 0.2, -0.3], &[0.0]).estimate(), Some(0.0));
    for (value, base) in [(0.2, 0.15), (0.15, 0.1)] {
        assert_eq!(differences(&[value], &[base]).plain_conclusion(0.05), Conclusion::Equivalent);
    }
    assert_eq!(differences(&[0.21], &[0.15]).plain_conclusion(0.05), Conclusion::Higher);
}

#[test]
fn levelling_joins_ties_and_nothing_else() {
    let mut values = [0.1 + 0.2, f64::INFINITY, 0.3, 0.4, f64::INFINITY];
    level(&mut values, |a, b| Rounding::RELATIVE.ties(a, b));
    assert_eq!(values, [0.3, f64::INFINITY, 0.3, 0.4, f64::INFINITY]);
}

#[test]
fn the_least_pairs_are_just_enough_for_holm() {
    for tests in [1, 2, 48, 108, 5000] {
        let adjusted = |pairs: usize| {
            let values: Vec<f64> = (0..pairs).map(|at| 2.0 + at as f64).collect();
            holm(&vec![ratios(&values, &[1.0]).test.unwrap().p_value; tests])[0]
        };
        let least = least_pairs(tests);
        assert!(adjusted(least) < 0.05 && adjusted(least - 1) >= 0.05, "{tests} tests");
    }
}

#[test]
fn intervals_of_unequal_weights_cover_the_truth() {
    let mut rng = Seed(5).rng();
    // Six files, beside one scenario of 50 instances that weighs as much as each of them.
    let weights = [vec![1.0; 6], vec![0.02; 50]].concat();
    let covered = share(4000, || {
        let changes = weights.iter().map(|&weight| Change {
            amount: rng.normal(),
            weight,
            ..Change::default()
        });
        Paired::of_changes(changes.collect(), Contrast::Difference).interval().unwrap().holds(0.0)
    });
    assert!((0.94..=0.98).contains(&covered), "{covered}");
}

#[test]
fn instances_seen_twice_add_nothing_to_the_tests_of_ranks() {
    let mut once = Ranks::new(3);
    let mut twice = Ranks::new(3).with_dependence(2.0);
    for values in [[1.0, 2.0, 3.0], [1.0, 3.0, 2.0], [1.0, 1.0, 2.0]] {
        once.add(&values);
        twice.add(&values);
        twice.add(&values);
    }
    assert_eq!(once.friedman(), twice.friedman());
    assert_eq!(once.critical_difference(), twice.critical_difference());
}
