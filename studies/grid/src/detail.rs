//! A schedule in the forms that commands show.

use std::borrow::Cow;
use std::sync::Arc;

use gridsweep_core::tables::Tables;
use gridsweep_core::{Breakdown, Chart, Detail, PlanJson, Result};
use serde::Serialize;

use crate::breakdown::breakdown;
use crate::chart::chart;
use crate::instance::Instance;
use crate::runs::{Run, runs};
use crate::{Fate, Schedule, Time, World};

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
    user: Option<Cow<'a, str>>,
    account: Option<&'a str>,
    partition: Option<&'a str>,
    recorded_wait: Option<Time>,
}

#[derive(Clone, Copy, Default)]
struct History {
    attempts: u32,
    last: Option<Run>,
}

impl Solution {
    pub(crate) fn new(instance: Arc<Instance>, schedule: Schedule) -> Self {
        Self { instance, schedule }
    }

    /// The jobs and the sites.
    pub fn world(&self) -> &World {
        &self.instance.world
    }

    /// A record for each scored job, in the order submitted.
    fn each_job(&self) -> impl Iterator<Item = JobRecord<'_>> {
        let world = self.world();
        let mut histories = vec![History::default(); world.jobs.len()];
        for run in runs(world, &self.schedule) {
            let history = &mut histories[run.job()];
            history.attempts += 1;
            history.last = Some(run);
        }
        let scored = histories.into_iter().enumerate().filter(|&(job, _)| world.is_scored(job));
        scored.map(|(position, history)| self.record(position, history))
    }

    fn record(&self, position: usize, History { attempts, last }: History) -> JobRecord<'_> {
        let instance = &self.instance;
        let world = self.world();
        let job = &world.jobs[position];
        JobRecord {
            id: instance.origins.get(position).map_or(position as i64, |origin| origin.id),
            submit: last.map_or(job.submit, |run| run.arrival),
            wait: last.map(|run| run.wait()),
            start: last.map(|run| run.attempt.start),
            end: last.map(|run| run.attempt.end),
            estimate: job.estimate,
            width: last.map_or(job.width, |run| run.processors),
            site: last.map(|run| world.sites[usize::from(run.attempt.site)].name.as_str()),
            attempts,
            status: match self.schedule.fates[position] {
                Fate::Done => "done",
                Fate::Failed => "failed",
                Fate::Rejected => "rejected",
                Fate::Cancelled => "cancelled",
            },
            user: instance.user(position),
            account: instance.account(position),
            partition: instance.partition(position),
            recorded_wait: instance.recorded_wait(position),
        }
    }
}

impl Detail for Solution {
    fn tables(&self) -> Tables {
        crate::plan::tables(self.world(), &self.schedule)
    }

    /// A schedule is as long as its trace, so it goes to a file of its own and not into JSON
    /// output.
    fn records(&self) -> Option<PlanJson> {
        Some(PlanJson::new("jobs", &Vec::from_iter(self.each_job())))
    }

    fn chart(&self) -> Option<Chart> {
        Some(chart(&self.instance, &self.schedule))
    }

    fn breakdown(&self, by: &str) -> Result<Breakdown> {
        breakdown(&self.instance, &self.schedule, by)
    }
}
