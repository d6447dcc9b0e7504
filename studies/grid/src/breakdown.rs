//! A schedule's waits for each group of its jobs, which shows who gains and who loses.

use std::borrow::Cow;
use std::collections::HashMap;

use gridsweep_core::{Breakdown, Choice, Group, MetricSet, Result, choices, find_named, quotient};

use crate::instance::Instance;
use crate::runs::{mean, percentile_95, runs};
use crate::{Fate, Metrics, Schedule, Time};

/// The metrics that each group has. Groups are compared by the first.
const METRICS: [&str; 5] =
    ["mean_wait", "p95_wait", "mean_bounded_slowdown", "done", "recorded_mean_wait"];

choices! {
    enum Grouping {
        User = "user",
        Account = "account",
        Partition = "partition",
        Width = "width",
    }
}

#[derive(Default)]
struct Tally {
    name: String,
    /// Widths go from the narrowest, and other groups from the one with the most jobs.
    order: i64,
    waits: Vec<Time>,
    recorded_waits: Vec<Time>,
    slowdown: f64,
}

pub fn breakdown(instance: &Instance, schedule: &Schedule, by: &str) -> Result<Breakdown> {
    let grouping = Grouping::ALL[find_named("grouping", by, Grouping::WORDS.iter().copied())?];
    let world = &instance.world;
    // The groups come from the instance alone, so every policy has the same ones.
    let mut tallies: Vec<Tally> = Vec::new();
    let mut positions: HashMap<Cow<str>, usize> = HashMap::new();
    let mut group_of_job = vec![0; world.jobs.len()];
    let counts = |&job: &usize| world.is_scored(job) && schedule.fates[job] != Fate::Cancelled;
    for job in (0..world.jobs.len()).filter(counts) {
        let width = world.jobs[job].width;
        let name = match grouping {
            Grouping::User => instance.user(job),
            Grouping::Account => instance.account(job).map(Cow::from),
            Grouping::Partition => instance.partition(job).map(Cow::from),
            Grouping::Width => Some(widths_like(width).into()),
        };
        let name = name.unwrap_or("unknown".into());
        group_of_job[job] = *positions.entry(name).or_insert_with_key(|name| {
            tallies.push(Tally { name: name.to_string(), ..Tally::default() });
            tallies.len() - 1
        });
        let order = &mut tallies[group_of_job[job]].order;
        *order = if grouping == Grouping::Width { width.into() } else { *order - 1 };
    }
    for run in runs(world, schedule).filter(|run| run.is_done()) {
        let tally = &mut tallies[group_of_job[run.job()]];
        tally.waits.push(run.wait());
        tally.recorded_waits.extend(instance.recorded_wait(run.job()));
        tally.slowdown += run.bounded_slowdown();
    }
    tallies.sort_by_key(|tally| tally.order);

    let group = |mut tally: Tally| {
        let done = tally.waits.len() as f64;
        let values = vec![
            mean(&tally.waits),
            percentile_95(&mut tally.waits),
            quotient(tally.slowdown, done),
            Some(done),
            mean(&tally.recorded_waits),
        ];
        Group { name: tally.name, values }
    };
    let metric = |name| Metrics::ALL.iter().find(|it| it.name == name).expect("it is a metric");
    Ok(Breakdown {
        by: grouping.word(),
        metrics: METRICS.map(metric).to_vec(),
        groups: tallies.into_iter().map(group).collect(),
    })
}

/// The range of widths up to the next power of two, such as `5 to 8`.
fn widths_like(width: u32) -> String {
    let most = u64::from(width).next_power_of_two();
    if most <= 2 { most.to_string() } else { format!("{} to {most}", most / 2 + 1) }
}
