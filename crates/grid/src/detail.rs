//! A schedule in the forms that commands show.

use gridsweep_core::{Chart, Detail, Panel, Records, Series, Value, Wants};

use crate::world::DAY;
use crate::{Attempt, Fate, Job, Schedule, Time, World};

const STEPS: usize = 400;

/// `ids` are the trace's, if the jobs are from one.
pub(crate) fn detail(world: &World, ids: &[i64], schedule: &Schedule, wants: Wants) -> Detail {
    Detail {
        chart: wants.chart.then(|| chart(world, schedule)),
        records: wants.records.then(|| records(world, ids, schedule)),
        ..Detail::default()
    }
}

fn records(world: &World, ids: &[i64], schedule: &Schedule) -> Records {
    let mut histories: Vec<(usize, Option<&Attempt>)> = vec![(0, None); world.jobs.len()];
    for attempt in &schedule.attempts {
        histories[attempt.job as usize] = (histories[attempt.job as usize].0 + 1, Some(attempt));
    }
    let row = |(at, (job, (attempts, last))): (usize, (&Job, (usize, Option<&Attempt>)))| {
        let id = ids.get(at).copied().unwrap_or(at as i64);
        let (start, end) = last.map(|it| (it.start, it.end)).unzip();
        let numbers = [
            Some(id),
            Some(job.submit),
            start.map(|start| start - job.submit),
            start,
            end,
            Some(job.estimate),
            Some(job.width.into()),
        ];
        let status = match schedule.fates[at] {
            Fate::Done => "done",
            Fate::Failed => "failed",
            Fate::Rejected => "rejected",
        };
        let site = last.map(|it| world.sites[usize::from(it.site)].name.as_str().into());
        numbers
            .map(|number| number.map(Value::Whole))
            .into_iter()
            .chain([site, Some(attempts.into()), Some(status.into())])
            .collect()
    };
    let columns =
        ["id", "submit", "wait", "start", "end", "estimate", "width", "site", "attempts", "status"];
    Records::new(&columns, world.jobs.iter().zip(histories).enumerate().map(row))
}

fn chart(world: &World, schedule: &Schedule) -> Chart {
    let first = world.jobs[0].submit;
    let span = schedule.attempts.iter().map(|it| it.end - first).max().unwrap_or(1);
    let (unit, time) = if span > 3 * DAY {
        (DAY, "days from the first submit")
    } else {
        (1, "seconds from the first submit")
    };
    let step = span as f64 / STEPS as f64;
    // A level that rises by `amount` at a time adds part of it to that step's mean, and all of it to the later ones.
    let rise = |changes: &mut [f64], time: Time, amount: f64| {
        let position = ((time - first) as f64 / step).min(STEPS as f64);
        changes[position as usize] += amount * (1.0 - position.fract());
        changes[position as usize + 1] += amount * position.fract();
    };
    let processors: f64 = world.sites.iter().map(|site| f64::from(site.processors)).sum();
    let (mut busy, mut waiting) = ([0.0; STEPS + 2], [0.0; STEPS + 2]);
    let mut since: Vec<Time> = world.jobs.iter().map(|job| job.submit).collect();
    for &Attempt { start, end, job, .. } in &schedule.attempts {
        let share = 100.0 * f64::from(world.jobs[job as usize].width) / processors;
        rise(&mut busy, start, share);
        rise(&mut busy, end, -share);
        rise(&mut waiting, std::mem::replace(&mut since[job as usize], end), 1.0);
        rise(&mut waiting, start, -1.0);
    }
    let panel = |label: &'static str, changes: &[f64]| {
        let point = |level: &mut f64, at: usize| {
            *level += changes[at];
            Some(((at as f64 + 0.5) * step / unit as f64, (*level * 1e6).round() / 1e6))
        };
        Panel {
            label,
            series: vec![Series {
                name: label.to_owned(),
                points: (0..STEPS).scan(0.0, point).collect(),
            }],
        }
    };
    Chart::Lines {
        time,
        panels: vec![panel("utilization (%)", &busy), panel("queue length (jobs)", &waiting)],
    }
}
