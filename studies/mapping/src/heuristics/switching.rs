//! The switching algorithm (Maheswaran et al. 1999): MET while the load is even, MCT to even it.
//!
//! It starts as MCT. The balance is the least load over the greatest, once some load is positive.

use gridsweep_core::{Key, Kind, require};

use super::{Entry, MAHESWARAN};
use crate::textbook::Switch;
use crate::{kernels, mapper};

const LOW: Key<f64> =
    Key::new("low", Kind::Number(0.0, 1.0), "Back to `mct` under this balance").or("0.6");
const HIGH: Key<f64> =
    Key::new("high", Kind::Number(0.0, 1.0), "To `met` above this balance").or("0.9");

pub(super) fn entry() -> Entry {
    Entry::new("switching", "`met` while the loads are even, `mct` when not", |parameters| {
        let low = parameters.get(&LOW);
        let high = parameters.get(&HIGH);
        require!(low <= high, "`low` ({low}) must not be above `high` ({high})");
        let switch = Switch::new(low, high);
        Ok(mapper(move |problem, context| kernels::switching(problem, switch, &context.scratch)))
    })
    .parameters(&[LOW, HIGH])
    .citation(MAHESWARAN)
    .cost("O(t·m)")
}
