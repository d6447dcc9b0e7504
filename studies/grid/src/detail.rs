//! A schedule in the forms that commands show.

use std::sync::Arc;

use gridsweep_core::tables::Tables;
use gridsweep_core::{Chart, Detail, PlanJson};
use serde::Serialize;

use crate::chart::chart;
use crate::scenario::Instance;
use crate::{Attempt, Fate, Schedule, Time, World};

/// One policy's schedule for one workload.
#[derive(Debug)]
pub struct Solution {
    instance: Arc<Instance>,
    /// Every attempt, and what became of each job.
    pub schedule: Schedule,
}

/// What became of one job. Its start, end and site are those of its last attempt.
#[derive(Debug, Serialize)]
struct JobRecord<'a> {
    id: i64,
    submit: Time,
    wait: Option<Time>,
    start: Option<Time>,
    end: Option<Time>,
    estimate: Time,
    width: u32,
    site: Option<&'a str>,
    attempts: u32,
    status: &'static str,
}

#[derive(Clone, Copy, Default)]
struct History<'a> {
    attempts: u32,
    last: Option<&'a Attempt>,
}

impl Solution {
    pub(crate) fn new(instance: Arc<Instance>, schedule: Schedule) -> Self {
        Self { instance, schedule }
    }

    /// The jobs and the sites.
    pub fn world(&self) -> &World {
        &self.instance.world
    }

    /// A record for each job, in the order submitted.
    fn each_job(&self) -> impl Iterator<Item = JobRecord<'_>> {
        let mut histories = vec![History::default(); self.world().jobs.len()];
        for attempt in &self.schedule.attempts {
            let history = &mut histories[attempt.job as usize];
            history.attempts += 1;
            history.last = Some(attempt);
        }
        histories.into_iter().enumerate().map(|(position, history)| self.record(position, history))
    }

    fn record(&self, position: usize, History { attempts, last }: History) -> JobRecord<'_> {
        let world = self.world();
        let job = &world.jobs[position];
        JobRecord {
            id: self.instance.ids.get(position).copied().unwrap_or(position as i64),
            submit: job.submit,
            wait: last.map(|attempt| attempt.start - job.submit),
            start: last.map(|attempt| attempt.start),
            end: last.map(|attempt| attempt.end),
            estimate: job.estimate,
            width: job.width,
            site: last.map(|attempt| world.sites[usize::from(attempt.site)].name.as_str()),
            attempts,
            status: match self.schedule.fates[position] {
                Fate::Done => "done",
                Fate::Failed => "failed",
                Fate::Rejected => "rejected",
            },
        }
    }
}

impl Detail for Solution {
    fn tables(&self) -> Tables {
        crate::plan::tables(&self.schedule)
    }

    /// A schedule is as long as its trace, so it goes to a file of its own and not into JSON
    /// output.
    fn records(&self) -> Option<PlanJson> {
        Some(PlanJson::new("jobs", &Vec::from_iter(self.each_job())))
    }

    fn chart(&self) -> Option<Chart> {
        Some(chart(self.world(), &self.schedule))
    }
}
