//! Round values for an axis to mark. The axis uses as many of them as it has room for.

use gridsweep_stats::Contrast;

/// The most values in one set. No ordinary range reaches this, but one that is too narrow for
/// floating point could give an almost endless list.
const MAX_VALUES: usize = 100;

/// Sets of evenly spaced values, from the densest.
pub fn evenly(low: f64, high: f64) -> Vec<Vec<f64>> {
    let unit = 10_f64.powf((high - low).log10().floor() - 1.0);
    let mut sets = Vec::new();
    for factor in [2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0] {
        let step = factor * unit;
        let multiples = (low / step).ceil() as i64..=(high / step).floor() as i64;
        sets.push(multiples.take(MAX_VALUES).map(|multiple| multiple as f64 * step).collect());
    }
    sets
}

/// Sets of values for a logarithmic axis, from the densest.
pub fn by_decades(low: f64, high: f64) -> Vec<Vec<f64>> {
    let mut sets = vec![
        decades(low, high, 1, &[1.0, 1.5, 2.0, 3.0, 5.0, 7.0]),
        decades(low, high, 1, &[1.0, 2.0, 5.0]),
        decades(low, high, 1, &[1.0, 3.0]),
    ];
    for stride in [1, 2, 3, 5, 10, 20, 50] {
        sets.push(decades(low, high, stride, &[1.0]));
    }
    sets
}

/// The same for an axis that is about linear under `softness`, and so has a place for 0.
pub fn by_decades_from_zero(softness: f64, high: f64) -> Vec<Vec<f64>> {
    let mut sets = by_decades(softness, high);
    for set in &mut sets {
        set.retain(|&value| value >= 2.0 * softness);
        set.insert(0, 0.0);
    }
    sets
}

/// These multiples of each power of ten whose exponent is a multiple of `stride`.
fn decades(low: f64, high: f64, stride: i32, factors: &[f64]) -> Vec<f64> {
    let exponents = low.log10().floor() as i32..=high.log10().ceil() as i32;
    let mut values = Vec::new();
    for exponent in exponents.filter(|exponent| exponent % stride == 0) {
        values.extend(factors.iter().map(|factor| factor * 10_f64.powi(exponent)));
    }
    values
}

/// Values for a stretched axis, from the most wanted.
pub fn by_roundness(contrast: Contrast, softness: f64) -> Vec<f64> {
    let finest = (softness / 4.0).log10().floor() as i32;
    let mut values = vec![contrast.shown(0.0)];
    match contrast {
        Contrast::Difference => {
            values.extend(either_side(0.0, 1.0, finest, finest + 6));
            values.extend(either_side(0.0, 3.0, finest, finest + 6));
        }
        Contrast::Ratio => {
            for factor in [2.0, 10.0, 1e3, 1e2, 1e5, 1e4] {
                values.extend([factor, 1.0 / factor]);
            }
            values.extend(either_side(1.0, 1.0, finest, -1));
            values.extend([5.0, 0.2]);
            values.extend(either_side(1.0, 5.0, finest, -1));
            values.extend(either_side(1.0, 2.0, finest, -1));
            values.push(3.0);
        }
    }
    values
}

/// `middle` plus and minus `factor` times each power of ten, from the coarsest exponent down.
fn either_side(middle: f64, factor: f64, finest: i32, coarsest: i32) -> Vec<f64> {
    let mut values = Vec::new();
    for exponent in (finest..=coarsest).rev() {
        let distance = factor * 10_f64.powi(exponent);
        values.extend([middle + distance, middle - distance]);
    }
    values
}
