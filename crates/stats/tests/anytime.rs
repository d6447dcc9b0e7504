//! The test and the interval that hold at any stopping time, under the worst way to stop.

use gridsweep_core::{Rng, Seed};
use gridsweep_stats::{ALPHA, anytime_interval_of_values, anytime_p_value, least_anytime_pairs};

type Draw = fn(&mut Rng) -> f64;

/// Each has a mean of zero.
const NOTHING_TO_FIND: [(&str, Draw); 6] = [
    ("normal", Rng::normal),
    ("heavy tails", |rng| rng.normal() / rng.unit().sqrt()),
    ("exponential", |rng| rng.gamma(1.0, 1.0) - 1.0),
    ("log-normal", |rng| rng.normal().exp() - 0.5_f64.exp()),
    ("a large loss one time in ten", |rng| if rng.chance(0.1) { 9.0 } else { -1.0 }),
    ("tied and skewed", |rng| [0.0, -1.0, 3.0][rng.weighted(&[80.0, 15.0, 5.0])]),
];

fn sample(rng: &mut Rng, draw: Draw, count: usize) -> Vec<f64> {
    (0..count).map(|_| draw(rng)).collect()
}

#[test]
fn looking_after_every_value_finds_a_false_winner_one_time_in_20_at_most() {
    let mut rng = Seed(1).rng();
    for (name, draw) in NOTHING_TO_FIND {
        // The p-value is the least that any earlier look gave.
        let p_values = (0..500).map(|_| anytime_p_value(&sample(&mut rng, draw, 500)));
        let false_winners = p_values.filter(|&p_value| p_value < ALPHA).count();
        assert!(false_winners <= 25, "{name}: {false_winners} of 500");
    }
}

#[test]
fn the_small_p_values_that_a_large_table_needs_are_as_rare_as_they_say() {
    let mut rng = Seed(2).rng();
    let tests = 20;
    let count = 2 * least_anytime_pairs(tests);
    for (name, draw) in NOTHING_TO_FIND {
        let p_values = (0..100 * tests).map(|_| anytime_p_value(&sample(&mut rng, draw, count)));
        let false_winners = p_values.filter(|&p_value| p_value * (tests as f64) < ALPHA).count();
        assert!(false_winners <= 5, "{name}: {false_winners} in 100 tables");
    }
}

#[test]
fn intervals_cover_the_mean_at_every_look_at_once() {
    let mut rng = Seed(3).rng();
    for (name, draw) in NOTHING_TO_FIND {
        let mut misses = 0;
        for _ in 0..100 {
            let values = sample(&mut rng, draw, 150);
            let looks = [least_anytime_pairs(1), 80, 150];
            let covers =
                |&count: &usize| anytime_interval_of_values(&values[..count]).unwrap().holds(0.0);
            misses += usize::from(!looks.iter().all(covers));
        }
        assert!(misses <= 5, "{name}: {misses} of 100");
    }
}

#[test]
fn a_real_difference_is_found_and_bracketed_at_any_scale() {
    let values = sample(&mut Seed(4).rng(), |rng| rng.normal() + 0.3, 600);
    let interval = anytime_interval_of_values(&values).unwrap();
    assert!(anytime_p_value(&values) < 1e-4);
    assert!(interval.holds(0.3) && interval.high - interval.low < 0.3, "{interval:?}");

    let mirrored: Vec<f64> = values.iter().map(|value| value * -1024.0).collect();
    assert_eq!(anytime_p_value(&mirrored), anytime_p_value(&values));
    assert_eq!(anytime_interval_of_values(&mirrored).unwrap().low, interval.high * -1024.0);
}

#[test]
fn the_least_pairs_are_just_enough() {
    for tests in [1, 144, 1_000_000] {
        let values = vec![0.5; least_anytime_pairs(tests)];
        assert!(anytime_p_value(&values) * (tests as f64) < ALPHA);
        assert!(anytime_p_value(&values[1..]) * (tests as f64) >= ALPHA);
    }
}

#[test]
fn ties_and_few_values_show_nothing() {
    assert_eq!([anytime_p_value(&[0.0; 200]), anytime_p_value(&[1.0; 3])], [1.0, 1.0]);
    assert_eq!(anytime_interval_of_values(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]), None);
    assert!(anytime_interval_of_values(&[0.0; 200]).unwrap().high < 1e-300);
}
