//! Verdicts where two algorithms nearly tie on most instances, and differ a lot on a few.

use gridsweep_core::Seed;
use gridsweep_stats::{Conclusion, Contrast, Paired, Rounding, SampleSize, least_anytime_pairs};

const MARGIN: f64 = 0.005;
const SEEDS: u64 = 400;
const MOST_PAIRS: usize = 1000;

/// An algorithm's ratio to the baseline, which is `rare` one time in `period`, and else `usual`.
#[derive(Debug, Clone, Copy)]
struct Mixture {
    period: f64,
    rare: f64,
    usual: f64,
}

impl Mixture {
    /// Small wins that the rare losses just cancel.
    fn break_even(period: f64, rare: f64) -> Self {
        Self { period, rare, usual: rare.powf(-1.0 / (period - 1.0)) }
    }

    /// Ties, with rare losses that put the truth just outside the margin.
    fn barely_worse(period: f64) -> Self {
        Self { period, rare: (1.01 * MARGIN.ln_1p() * period).exp(), usual: 1.0 }
    }

    fn true_ratio(self) -> f64 {
        self.usual * (self.rare / self.usual).powf(1.0 / self.period)
    }

    fn draw(self, seed: u64) -> Vec<f64> {
        let mut rng = Seed(seed).rng();
        let ratio = |_| if rng.chance(1.0 / self.period) { self.rare } else { self.usual };
        (0..MOST_PAIRS).map(ratio).collect()
    }

    fn is_false(self, conclusion: Conclusion) -> bool {
        let change = self.true_ratio() - 1.0;
        match conclusion {
            Conclusion::Equivalent => change.abs() > MARGIN,
            Conclusion::Lower => change > -1e-9,
            Conclusion::Higher => change < 1e-9,
            Conclusion::Unresolved => false,
        }
    }
}

fn judged(ratios: &[f64], size: SampleSize) -> (Paired, Conclusion) {
    let paired = Paired::of_sample(ratios, &[1.0], Contrast::Ratio, Rounding::RELATIVE, size);
    (paired, paired.conclusion(paired.test.unwrap().p_value, MARGIN))
}

/// Looks each time that the pairs have grown by a fifth, and stops at the first conclusion.
fn until_settled(ratios: &[f64]) -> (Paired, Conclusion) {
    let mut pairs = least_anytime_pairs(1);
    loop {
        let (paired, conclusion) = judged(&ratios[..pairs], SampleSize::Adaptive);
        if conclusion != Conclusion::Unresolved || pairs == ratios.len() {
            return (paired, conclusion);
        }
        pairs = ratios.len().min(pairs + pairs.div_ceil(5));
    }
}

#[test]
fn a_stop_is_seldom_false_and_its_interval_covers() {
    for mixture in [
        Mixture::break_even(10.0, 2.0),
        Mixture::break_even(30.0, 1.34),
        Mixture::break_even(70.0, 2.0),
        Mixture::break_even(100.0, 0.5),
        Mixture::barely_worse(50.0),
        Mixture::barely_worse(135.0),
        Mixture { period: 200.0, rare: 2.0, usual: 1.0 },
    ] {
        let mut false_stops = 0;
        let mut misses = 0;
        for seed in 0..SEEDS {
            let (paired, conclusion) = until_settled(&mixture.draw(seed));
            false_stops += u64::from(mixture.is_false(conclusion));
            misses += u64::from(!paired.interval().unwrap().holds(mixture.true_ratio()));
        }
        assert!(false_stops.max(misses) <= SEEDS / 20, "{mixture:?}: {false_stops}, {misses}");
    }
}

#[test]
fn a_fixed_run_is_seldom_falsely_equivalent_and_its_interval_covers_among_ties() {
    for mixture in [10.0, 50.0, 135.0].map(Mixture::barely_worse) {
        for pairs in [100, 500, MOST_PAIRS] {
            let mut false_verdicts = 0;
            let mut misses = 0;
            for seed in 0..SEEDS {
                let (paired, conclusion) = judged(&mixture.draw(seed)[..pairs], SampleSize::Fixed);
                false_verdicts += u64::from(mixture.is_false(conclusion));
                misses += u64::from(!paired.interval().unwrap().holds(mixture.true_ratio()));
            }
            assert!(false_verdicts.max(misses) <= SEEDS / 20, "{mixture:?}, {pairs}: {misses}");
        }
    }
}

#[test]
fn a_large_effect_settles_at_once_and_a_small_one_after_some_hundred_pairs() {
    let pairs_to_settle = |ratio: f64| until_settled(&[ratio; MOST_PAIRS]).0.pairs();
    assert_eq!([0.8, 0.99, 1.0].map(pairs_to_settle), [42, 327, 681]);
}

#[test]
fn ties_are_equivalent_only_once_three_doublings_would_not_matter() {
    let (few, conclusion) = judged(&[1.0; 416], SampleSize::Fixed);
    assert_eq!(conclusion, Conclusion::Unresolved);
    assert!((few.interval().unwrap().high - 8.0_f64.powf(1.0 / 416.0)).abs() < 1e-12);
    assert_eq!(few.pairs_needed(MARGIN, 1), Some(417));
    assert_eq!(judged(&[1.0; 417], SampleSize::Fixed).1, Conclusion::Equivalent);
}

#[test]
fn the_allowance_grows_to_the_largest_change_that_was_seen() {
    let mut ratios = [1.0; MOST_PAIRS];
    (ratios[0], ratios[1]) = (8.0, 1.0 / 8.0);
    let (paired, _) = judged(&ratios, SampleSize::Fixed);
    assert!((paired.unseen_shift - 3.0 * 8.0_f64.ln() / 1000.0).abs() < 1e-12);
}

#[test]
fn a_few_losses_among_ties_are_worse_by_the_usual_test() {
    let mut ratios = [1.0; 100];
    ratios[..12].fill(1.1);
    let (paired, conclusion) = judged(&ratios, SampleSize::Fixed);
    assert!(conclusion == Conclusion::Higher && paired.interval().unwrap().low > 1.0);
}
