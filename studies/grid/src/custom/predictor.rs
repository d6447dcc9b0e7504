//! A user's function `predict(job, past)` as the predictor of run times.

use gridsweep_core::tables::Tables;
use gridsweep_core::{Custom, Failure, Role, Seed};

use super::{Run, job_table};
use crate::queues::Finished;
use crate::{Grid, Request, Time};

pub(crate) struct CustomPredictor(Run);

impl CustomPredictor {
    pub fn new(custom: Custom) -> Self {
        Self(Run::new(custom, &[Role::Function, Role::Agent]))
    }

    /// Forgets any earlier run.
    pub fn begin(&mut self, seed: Seed) {
        self.0.begin(seed);
    }

    pub fn predict(
        &mut self,
        grid: &Grid,
        job: &Request,
        past: &[Finished],
    ) -> Result<Time, Failure> {
        let requests: Vec<Request> = past.iter().map(|finished| finished.request).collect();
        let past = job_table("past", grid, &requests)
            .with_numbers("run", past.iter().map(|finished| finished.run as f64))
            .with_numbers("end", past.iter().map(|finished| finished.end as f64));
        let arguments = Tables(vec![job_table("job", grid, &[*job]), past]);
        match self.0.dialogue()?.score(&arguments)?[..] {
            [seconds] if !seconds.is_nan() => Ok(seconds.ceil() as Time),
            [_] => Err(Failure::invalid_plan(format!(
                "it predicted NaN for a job whose user has finished {} jobs",
                requests.len()
            ))),
            ref all => {
                Err(Failure::invalid_plan(format!("it gave {} predictions for one job", all.len())))
            }
        }
    }
}
