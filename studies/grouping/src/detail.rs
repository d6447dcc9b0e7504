//! A timed plan, in the forms that commands show.

use std::sync::Arc;

use gridsweep_core::tables::{Table, Tables};
use gridsweep_core::{Chart, Detail, Gantt, Lane, PlanJson, Result};
use serde::Serialize;

use crate::{Broker, Plan, Problem, Resource};

/// The last two follow from the others, and are passed over when a plan is read.
const GROUP_COLUMNS: [&str; 4] = ["resource", "release_s", "start_s", "end_s"];

/// One rule's plan for one set of jobs.
#[derive(Debug)]
pub struct Solution {
    /// In the order sent.
    pub groups: Vec<Group>,
    resources: Arc<[Resource]>,
    /// It is empty if the jobs have no names.
    job_names: Arc<[String]>,
    lower_bound: Option<f64>,
    oversize_jobs: usize,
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
struct JobRecord<'a> {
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
        Self {
            groups: groups.collect(),
            resources,
            job_names,
            lower_bound,
            oversize_jobs: plan.oversize_jobs,
        }
    }

    /// A record for each job, in the order sent.
    fn each_job(&self) -> impl Iterator<Item = JobRecord<'_>> {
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
    fn tables(&self) -> Tables {
        let groups = || self.groups.iter();
        let group_of_each = groups().zip(0..).flat_map(|(it, number)| vec![number; it.jobs.len()]);
        Tables(vec![
            Table::new("groups")
                .with_wholes("resource", groups().map(|group| group.resource as i64))
                .with_numbers("release_s", groups().map(|group| group.release))
                .with_numbers("start_s", groups().map(|group| group.start))
                .with_numbers("end_s", groups().map(|group| group.end)),
            Table::new("jobs")
                .with_wholes("job", groups().flat_map(|group| group.jobs.iter().copied()))
                .with_wholes("group", group_of_each),
            Table::new("counts").with_wholes("oversize_jobs", [self.oversize_jobs as i64]),
        ])
    }

    fn records(&self) -> Option<PlanJson> {
        Some(PlanJson::new("jobs", &Vec::from_iter(self.each_job())))
    }

    fn json(&self) -> Option<PlanJson> {
        Some(PlanJson::new("dispatches", &self.groups))
    }

    fn chart(&self) -> Option<Chart> {
        let mut lanes = Vec::new();
        for resource in self.resources.iter() {
            lanes.push(Lane { name: resource.name.clone(), ..Lane::default() });
        }
        let jobs: usize = self.groups.iter().map(|group| group.jobs.len()).sum();
        for group in &self.groups {
            let lane = &mut lanes[group.resource];
            lane.bars.push((group.start, group.end));
            if jobs <= Gantt::MOST_LABELLED {
                lane.labels.push(Vec::from_iter(group.jobs.iter().map(u32::to_string)).join(", "));
            }
        }
        let lower_bound = self.lower_bound;
        Some(Chart::Gantt(Gantt {
            lane: "resource",
            time: "time (s)",
            lanes,
            has_loads: true,
            lower_bound,
        }))
    }
}

/// Sends the groups of a plan that is given as tables.
pub(crate) fn follow(plan: &Tables, problem: &Problem, broker: &mut Broker) -> Result<()> {
    plan.check_names(&["groups", "jobs", "counts"])?;
    let count = problem.jobs.len();
    let groups = plan.get("groups")?.checked(1..=count, &GROUP_COLUMNS)?;
    let resources = groups.wholes("resource", 0..=problem.resources.len() as i64 - 1)?;
    let releases = groups.numbers("release_s", 0.0..=f64::MAX.sqrt())?;
    let jobs = plan.get("jobs")?.checked(count..=count, &["job", "group"])?;
    let group_of_each = jobs.wholes("group", 0..=groups.rows() as i64 - 1)?;
    let mut members = vec![Vec::new(); groups.rows()];
    for (job, group) in jobs.wholes("job", 0..=count as i64 - 1)?.into_iter().zip(group_of_each) {
        members[group as usize].push(job as u32);
    }
    for (group, jobs) in members.into_iter().enumerate() {
        if releases[group] < broker.now {
            return Err(groups.fault(group, "it is released before the group above"));
        }
        broker.now = releases[group];
        broker.send(resources[group] as usize, jobs);
    }
    broker.report_oversize(plan.count("oversize_jobs", &["oversize_jobs"])? as usize);
    Ok(())
}
