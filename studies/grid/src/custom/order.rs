//! A user's function `priority(jobs, now)` as the order of a queue.

use gridsweep_core::tables::{Table, Tables};
use gridsweep_core::{Custom, Failure, Role, Seed};

use super::{Run, job_table};
use crate::queues::Scorer;
use crate::{Grid, Request};

pub(crate) struct CustomOrder(Run);

impl CustomOrder {
    pub fn new(custom: Custom) -> Self {
        Self(Run::new(custom, &[Role::Function, Role::Agent]))
    }
}

impl Scorer for CustomOrder {
    fn begin(&mut self, seed: Seed) {
        self.0.begin(seed);
    }

    fn scores(
        &mut self,
        grid: &Grid,
        jobs: &[Request],
        scores: &mut Vec<f64>,
    ) -> Result<(), Failure> {
        let arguments =
            Tables(vec![job_table("jobs", grid, jobs), Table::whole("now", grid.now())]);
        *scores = self.0.dialogue()?.score(&arguments)?;
        if scores.len() != jobs.len() {
            let cause = format!("it gave {} scores for {} jobs", scores.len(), jobs.len());
            return Err(Failure::invalid_plan(cause));
        }
        Ok(())
    }
}
