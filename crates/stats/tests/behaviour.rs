//! Error rates by seeded simulation, and the cases where a statistic is undefined.

use gridsweep_core::{Rng, Seed};
use gridsweep_stats::{Line, Paired, Profile, Ranks, Scale, SignedRank, Verdict, holm};

/// Instances of very different difficulty, on which the algorithm's true ratio is `ratio`.
fn simulate(rng: &mut Rng, pairs: usize, ratio: f64) -> Paired {
    let difficulty: Vec<f64> = (0..pairs).map(|_| (2.0 * rng.normal()).exp()).collect();
    let mut noisy = |factor: f64| -> Vec<f64> {
        difficulty.iter().map(|base| base * factor * (0.05 * rng.normal()).exp()).collect()
    };
    Paired::compare(noisy(ratio), &noisy(1.0), Scale::Ratio)
}

fn share(trials: usize, mut happens: impl FnMut() -> bool) -> f64 {
    (0..trials).filter(|_| happens()).count() as f64 / trials as f64
}

fn verdict_alone(paired: &Paired) -> Verdict {
    paired.verdict(paired.test.map_or(1.0, |test| test.p_value), 0.005)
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
                table.iter().zip(holm(&p_values)).map(|(row, p)| row.verdict(p, 0.005));
            verdicts.any(|verdict| matches!(verdict, Verdict::Lower | Verdict::Higher))
        });
        assert!((0.02..=0.06).contains(&fooled), "{fooled} with {pairs} pairs");
    }
}

#[test]
fn the_pairs_said_to_be_needed_settle_most_comparisons() {
    let mut rng = Seed(3).rng();
    let mut pilot = simulate(&mut rng, 20_000, 1.02);
    pilot.change.as_mut().unwrap().count = 10;
    let needed = pilot.pairs_needed(0.005, 1).unwrap();
    let settled =
        share(1000, || verdict_alone(&simulate(&mut rng, needed, 1.02)) == Verdict::Higher);
    assert!((0.68..=0.88).contains(&settled), "{settled} with {needed} pairs");
}

#[test]
fn holm_multiplies_by_the_tests_left_and_keeps_the_order() {
    assert_eq!(holm(&[0.25, 0.0625, 0.078125, 0.75]), [0.5, 0.25, 0.25, 0.75]);
}

#[test]
fn all_ties_are_equivalent_only_from_100_pairs() {
    let tied = |pairs| Paired::compare(vec![0.0; pairs], &vec![0.0; pairs], Scale::Ratio);
    assert_eq!(verdict_alone(&tied(99)), Verdict::Unresolved);
    assert_eq!(tied(99).pairs_needed(0.005, 1), Some(100));
    assert_eq!(verdict_alone(&tied(100)), Verdict::Equivalent);
    assert_eq!(tied(100).estimate(), Some(1.0));
    assert_eq!(tied(100).test, Some(SignedRank { p_value: 1.0, effect: None }));
}

#[test]
fn one_pair_or_none_has_no_interval() {
    let one = Paired::compare(vec![2.0, f64::NAN, 5.0], &[4.0, 1.0, f64::NAN], Scale::Ratio);
    assert_eq!((one.pairs(), one.dropped, one.estimate(), one.interval()), (1, 2, Some(0.5), None));
    assert_eq!(verdict_alone(&one), Verdict::Unresolved);
    let none = Paired::compare(vec![f64::NAN], &[1.0], Scale::Ratio);
    assert_eq!((none.estimate(), none.test, none.pairs_needed(0.005, 1)), (None, None, None));
}

#[test]
fn a_baseline_of_zero_turns_ratios_into_differences() {
    let paired = Paired::compare(vec![3.0, 4.0], &[0.0, 3.0], Scale::Ratio);
    assert_eq!(
        (paired.scale, paired.pairs(), paired.estimate()),
        (Scale::Difference, 2, Some(2.0))
    );
}

#[test]
fn a_single_run_pairs_with_every_repeat() {
    let repeats = [1.0, 2.0, 4.0];
    assert_eq!(Paired::compare(vec![4.0], &repeats, Scale::Ratio).higher, 2);
    assert_eq!(Paired::compare(repeats.to_vec(), &[4.0], Scale::Ratio).lower, 2);
}

#[test]
fn a_p_value_never_underflows_to_zero() {
    let mut differences: Vec<f64> = (1..5000).map(f64::from).collect();
    assert_eq!(SignedRank::test(&mut differences).p_value, SignedRank::LEAST_P);
}

#[test]
fn a_profile_never_counts_a_failure() {
    let mut profile = Profile::default();
    [0.0, 0.25, f64::NAN, 0.0].into_iter().for_each(|distance| profile.add(distance));
    assert_eq!(profile.points(), [(0.0, 0.5), (0.25, 0.75)]);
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
    let line = Line::fit(&[(0.0, 1.0), (1.0, 4.0), (2.0, 5.0)]).unwrap();
    assert!((line.slope - 2.0).abs() + (line.intercept - 4.0 / 3.0).abs() < 1e-12);
    assert_eq!(Line::fit(&[(1.0, 1.0), (1.0, 2.0)]), None);
}
