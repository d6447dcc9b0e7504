//! A performance profile (Dolan and Moré 2002): the share of instances on which an algorithm is
//! within some distance of the best.
//!
//! Distances are counted into fixed steps, so memory does not grow with the instances. The share
//! is exact at each step.

use std::collections::BTreeMap;

/// Steps keep the exponent and five leading bits of a distance: 32 to each doubling.
const DROPPED_BITS: u32 = 47;

#[derive(Debug, Clone, Default)]
pub struct Profile {
    instances: u64,
    steps: BTreeMap<u64, u64>,
}

impl Profile {
    /// Adds one instance. A failure has a distance that is not finite, and is never within any.
    pub fn add(&mut self, distance: f64) {
        self.instances += 1;
        if distance.is_finite() {
            *self.steps.entry(distance.abs().to_bits().div_ceil(1 << DROPPED_BITS)).or_default() +=
                1;
        }
    }

    /// Each distance at which the share rises, with that share.
    pub fn points(&self) -> Vec<(f64, f64)> {
        let mut within = 0;
        let point = |(step, count): (&u64, &u64)| {
            within += count;
            (f64::from_bits(step << DROPPED_BITS), within as f64 / self.instances as f64)
        };
        self.steps.iter().map(point).collect()
    }
}
