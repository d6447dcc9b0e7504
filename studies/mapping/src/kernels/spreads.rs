//! The total and the variation of 16 rows at once, one in each lane.
//!
//! It is exact because each lane adds its row's times in the twin's order. A row that has a
//! forbidden cell, or whose times are so tiny that they must be magnified, is left to the twin.

use fearless_simd::{dispatch, f64x8, prelude::*};
use gridsweep_core::SimdLevel;

use super::columns::{Columns, ROWS};
use crate::magnify::magnification;
use crate::textbook::Spread;
use crate::{Problem, textbook};

/// The [`textbook::spread`] of each row.
pub fn spreads(problem: &Problem, level: SimdLevel) -> Vec<Spread> {
    if problem.tasks() < ROWS / 2 {
        return problem.rows().map(textbook::spread).collect();
    }
    let mut spreads = dispatch!(level.0, simd => run(simd, problem));
    for (spread, row) in spreads.iter_mut().zip(problem.rows()) {
        if !spread.variation.is_some_and(f64::is_finite) || magnification(spread.total) != 1.0 {
            *spread = textbook::spread(row);
        }
    }
    spreads
}

#[inline(always)]
fn run<S: Simd>(simd: S, problem: &Problem) -> Vec<Spread> {
    let machines = problem.machines();
    let mut columns = Columns::new(machines);
    let mut spreads = Vec::with_capacity(problem.tasks() + ROWS);
    for first in (0..problem.tasks()).step_by(ROWS) {
        columns.read(simd, &problem.times, std::array::from_fn(|row| (first + row) * machines));
        let columns = &columns.0[..machines];
        for half in [0, 8] {
            let mut totals = f64x8::splat(simd, 0.0);
            for column in columns {
                totals += f64x8::from_slice(simd, &column.0[half..][..8]);
            }
            let means = totals / machines as f64;
            let mut squares = f64x8::splat(simd, 0.0);
            for column in columns {
                let deviations = f64x8::from_slice(simd, &column.0[half..][..8]) - means;
                squares += deviations * deviations;
            }
            let variations = ((squares / machines as f64).sqrt() / means).to_array();
            let lanes = totals.to_array().into_iter().zip(variations);
            spreads.extend(
                lanes.map(|(total, variation)| Spread { total, variation: Some(variation) }),
            );
        }
    }
    spreads.truncate(problem.tasks());
    spreads
}
