//! A schedule as a chart: of each job if there are few, or else of utilization and queue length,
//! and of the waits beside the recorded ones.

use gridsweep_core::{Chart, Gantt, Lane, Panel, Series};

use crate::instance::Instance;
use crate::runs::{mean, runs};
use crate::world::{DAY, total_processors};
use crate::{Job, Schedule, Time, World};

/// The run is cut into this many equal bins, and the chart shows the mean in each.
const BINS: usize = 400;
/// Waits are averaged over the jobs that arrive in each of at most this many equal periods.
const WAIT_BINS: usize = 60;
/// The most jobs that are shown one by one.
const MOST_LANES: usize = 16;

pub(crate) fn chart(instance: &Instance, schedule: &Schedule) -> Chart {
    let world = &instance.world;
    let start = world.opening();
    if world.jobs.len() <= MOST_LANES {
        return Chart::Gantt(lane_for_each_job(world, schedule));
    }
    let span = schedule.attempts.iter().map(|attempt| attempt.end - start).max().unwrap_or(1);
    let processors = total_processors(&world.sites);
    let mut utilization = Level::new(start, span);
    let mut queue_length = Level::new(start, span);
    let mut waiting_since: Vec<Time> = world.jobs.iter().map(|job| job.submit).collect();
    for run in runs(world, schedule) {
        let attempt = run.attempt;
        let job = run.job();
        let percent = 100.0 * f64::from(run.processors) / processors;
        utilization.change(attempt.start, percent);
        utilization.change(attempt.end, -percent);
        queue_length.change(waiting_since[job].max(run.arrival), 1.0);
        queue_length.change(attempt.start, -1.0);
        waiting_since[job] = attempt.end;
    }

    let in_days = span > 3 * DAY;
    let unit = if in_days { DAY } else { 1 };
    let mut panels = vec![
        utilization.panel("utilization (%)", unit),
        queue_length.panel("queue length (jobs)", unit),
    ];
    panels.extend(waits(instance, schedule, unit));
    Chart::Lines {
        time: if in_days { "days from the first submit" } else { "seconds from the first submit" },
        panels,
    }
}

/// The simulated and the recorded waits by the time of submission, if the trace recorded any.
fn waits(instance: &Instance, schedule: &Schedule, unit: Time) -> Option<Panel> {
    let world = &instance.world;
    let since_opening = |job: usize| (world.jobs[job].submit - world.opening()) as f64;
    let is_known = |&job: &usize| world.is_scored(job) && instance.recorded_wait(job).is_some();
    let known: Vec<usize> = (0..world.jobs.len()).filter(is_known).collect();
    let bins = WAIT_BINS.min(known.len().div_ceil(10));
    let bin_seconds = (since_opening(*known.last()?) + 1.0) / bins as f64;
    let series = |name: &str, waits: &mut dyn Iterator<Item = (usize, Time)>| {
        let mut binned = vec![Vec::new(); bins];
        for (job, wait) in waits {
            binned[((since_opening(job) / bin_seconds) as usize).min(bins - 1)].push(wait);
        }
        let point = |(bin, waits): (usize, &Vec<Time>)| {
            Some(((bin as f64 + 0.5) * bin_seconds / unit as f64, mean(waits)?))
        };
        Series {
            name: name.to_owned(),
            points: binned.iter().enumerate().filter_map(point).collect(),
        }
    };
    let done = runs(world, schedule).filter(|run| run.is_done() && is_known(&run.job()));
    let mut recorded = known.iter().filter_map(|&job| Some((job, instance.recorded_wait(job)?)));
    Some(Panel {
        label: "mean wait by submit time (s)",
        series: vec![series("simulated", &mut done.map(|run| (run.job(), run.wait())))],
        recorded: Some(series("recorded", &mut recorded)),
    })
}

fn lane_for_each_job(world: &World, schedule: &Schedule) -> Gantt {
    let since_first = |time: Time| (time - world.opening()) as f64;
    let name = |(number, job): (usize, &Job)| {
        format!("{number}: {} wide, from {}", job.width, since_first(job.submit))
    };
    let mut lanes: Vec<Lane> = world
        .jobs
        .iter()
        .enumerate()
        .map(|it| Lane { name: name(it), ..Lane::default() })
        .collect();
    for attempt in &schedule.attempts {
        let lane = &mut lanes[attempt.job as usize];
        lane.bars.push((since_first(attempt.start), since_first(attempt.end)));
        if world.sites.len() > 1 {
            lane.labels.push(format!("site {}", attempt.site));
        }
    }
    Gantt {
        lane: "job",
        time: "seconds from the first submit",
        lanes,
        has_loads: false,
        lower_bound: None,
    }
}

/// An amount that rises and falls in steps, and its mean in each bin.
struct Level {
    start: Time,
    bin_seconds: f64,
    /// Each bin's mean less that of the bin before. A change at the very end needs two more.
    differences: [f64; BINS + 2],
}

impl Level {
    fn new(start: Time, span: Time) -> Self {
        Self { start, bin_seconds: span as f64 / BINS as f64, differences: [0.0; BINS + 2] }
    }

    /// A change adds part of its amount to the mean of its own bin, and all of it to later ones.
    fn change(&mut self, time: Time, amount: f64) {
        let position = ((time - self.start) as f64 / self.bin_seconds).clamp(0.0, BINS as f64);
        let bin = position as usize;
        self.differences[bin] += amount * (1.0 - position.fract());
        self.differences[bin + 1] += amount * position.fract();
    }

    /// Plots the means, against time in units of this many seconds.
    fn panel(&self, label: &'static str, unit: Time) -> Panel {
        let mut points = Vec::with_capacity(BINS);
        let mut mean = 0.0;
        for (bin, difference) in self.differences[..BINS].iter().enumerate() {
            mean += difference;
            let middle = (bin as f64 + 0.5) * self.bin_seconds / unit as f64;
            // Rounding removes the floating-point error that would show where the level is 0.
            points.push((middle, (mean * 1e6).round() / 1e6));
        }
        Panel { label, series: vec![Series { name: label.to_owned(), points }], recorded: None }
    }
}
