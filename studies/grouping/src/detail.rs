//! A timed plan, in the forms that commands show.

use std::sync::Arc;

use gridsweep_core::{Chart, Detail, Gantt, Lane, PlanJson};
use serde::Serialize;

use crate::{Plan, Resource};

/// One rule's plan for one set of jobs.
#[derive(Debug)]
pub struct Solution {
    /// In the order sent.
    pub groups: Vec<Group>,
    resources: Arc<[Resource]>,
    /// It is empty if the jobs have no names.
    job_names: Arc<[String]>,
    lower_bound: Option<f64>,
}

/// Jobs that were sent together. Times are in seconds.
#[derive(Debug, Serialize)]
pub struct Group {
    /// Where they went.
    pub resource: usize,
    /// Their positions among the problem's jobs.
    pub jobs: Vec<u32>,
    /// When the rule decided to send them.
    pub release: f64,
    /// When the broker had sent them.
    pub sent: f64,
    /// When the resource began on them.
    pub start: f64,
    /// When it had done them all.
    pub end: f64,
}

/// One job's place in a plan.
#[derive(Debug, Serialize)]
pub struct JobRecord<'a> {
    group: usize,
    resource: &'a str,
    job: u32,
    name: Option<&'a str>,
    release_s: f64,
    start_s: f64,
    end_s: f64,
}

impl Solution {
    pub(crate) fn new(plan: &Plan, job_names: Arc<[String]>, lower_bound: Option<f64>) -> Self {
        let groups = plan.timed().map(|(dispatch, jobs, timing)| Group {
            resource: dispatch.resource,
            jobs: jobs.to_vec(),
            release: dispatch.release,
            sent: timing.sent,
            start: timing.start,
            end: timing.end,
        });
        let resources = plan.problem.resources.clone();
        Self { groups: groups.collect(), resources, job_names, lower_bound }
    }

    /// A record for each job, in the order sent.
    pub fn records(&self) -> impl Iterator<Item = JobRecord<'_>> {
        self.groups.iter().enumerate().flat_map(move |(position, group)| {
            group.jobs.iter().map(move |&job| JobRecord {
                group: position,
                resource: &self.resources[group.resource].name,
                job,
                name: self.name_of(job),
                release_s: group.release,
                start_s: group.start,
                end_s: group.end,
            })
        })
    }

    fn name_of(&self, job: u32) -> Option<&str> {
        let name = self.job_names.get(job as usize)?;
        (!name.is_empty()).then_some(name)
    }
}

impl Detail for Solution {
    fn plan(&self) -> Option<PlanJson> {
        Some(PlanJson::new("dispatches", &self.groups))
    }

    fn chart(&self) -> Option<Chart> {
        let mut lanes = Vec::new();
        for resource in self.resources.iter() {
            lanes.push(Lane { name: resource.name.clone(), bars: Vec::new() });
        }
        for group in &self.groups {
            lanes[group.resource].bars.push((group.start, group.end));
        }
        let lower_bound = self.lower_bound;
        Some(Chart::Gantt(Gantt { lane: "resource", time: "time (s)", lanes, lower_bound }))
    }
}
