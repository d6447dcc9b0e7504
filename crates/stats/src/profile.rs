//! A performance profile (Dolan and Moré 2002): the share of instances on which an algorithm is
//! within some distance of the best.
//!
//! Distances are counted into fixed steps, so memory does not grow with the instances. The share
//! is exact at each step.

use std::collections::BTreeMap;

/// How many low bits of a distance are rounded away to give its step. That leaves the exponent and
/// five bits of the mantissa, so there are 32 steps to each doubling.
const DROPPED_BITS: u32 = 47;

/// One algorithm's profile, gathered one instance at a time.
#[derive(Debug, Clone, Default)]
pub struct PerformanceProfile {
    instances: u64,
    /// For each step, the instances that are within it but not within the step before.
    steps: BTreeMap<u64, u64>,
}

/// A place where a profile rises.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ProfilePoint {
    /// A distance from the best.
    pub distance: f64,
    /// The share of instances that are within it.
    pub share: f64,
}

impl PerformanceProfile {
    /// Adds one instance. A failure is given as a distance that is not finite: it counts towards
    /// the total, but falls within no step.
    ///
    /// A distance that is past a step by no more than `slack`, its rounding error, is within it.
    pub fn add(&mut self, distance: f64, slack: f64) {
        self.instances += 1;
        if distance.is_finite() {
            let least = if distance > slack { distance - slack } else { 0.0 };
            let step = least.to_bits().div_ceil(1 << DROPPED_BITS);
            *self.steps.entry(step).or_default() += 1;
        }
    }

    /// The places where the profile rises, from the nearest.
    pub fn points(&self) -> Vec<ProfilePoint> {
        let mut points = Vec::new();
        let mut within = 0;
        for (step, count) in &self.steps {
            within += count;
            points.push(ProfilePoint {
                distance: f64::from_bits(step << DROPPED_BITS),
                share: within as f64 / self.instances as f64,
            });
        }
        points
    }
}
