//! A user's function from an observation to an action, as the picker of a queue's next job.

use gridsweep_core::tables::{Table, Tables};
use gridsweep_core::{Custom, Failure, Role, Seed};

use super::Run;
use crate::FEATURES;

pub(crate) struct CustomAgent(pub(super) Run);

impl CustomAgent {
    pub fn new(custom: Custom) -> Self {
        Self(Run::new(custom, &[Role::Agent]))
    }

    /// Forgets any earlier run.
    pub fn begin(&mut self, seed: Seed) {
        self.0.begin(seed);
    }

    /// The slot that the function picks.
    pub fn act(&mut self, observation: &[[f32; FEATURES.len()]]) -> Result<usize, Failure> {
        let values: Vec<f64> = observation.as_flattened().iter().map(|&it| it.into()).collect();
        let arguments = Tables(vec![Table::matrix("observation", values, FEATURES.len())]);
        let slots = observation.len();
        match self.0.dialogue()?.score(&arguments)?[..] {
            [slot] if slot.fract() == 0.0 && (0.0..slots as f64).contains(&slot) => {
                Ok(slot as usize)
            }
            [other] => Err(Failure::invalid_plan(format!(
                "its action is {other}, and not a slot from 0 to {}",
                slots - 1
            ))),
            ref all => {
                Err(Failure::invalid_plan(format!("it gave {} numbers for one action", all.len())))
            }
        }
    }
}
